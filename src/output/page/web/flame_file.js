// Starts a flame graph that is a file of its own: the live graph takes the place of the still picture.

async function startFlameFile() {
	const tree = new CallTree(JSON.parse(await unpack(embeddedText("tree"))));
	const graph = new FlameGraph(tree, embeddedText("title"));
	const summary = embeddedText("summary");
	byId("picture").remove();
	byId("live").setAttribute("height", "100%");
	byId("live").append(graph.element);
	document.documentElement.setAttribute("height", "100%");
	graph.show({ weights: tree.data.nodeWeights, summary });
}

startFlameFile().finally(endLoading);
