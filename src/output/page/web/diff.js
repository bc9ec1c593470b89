// Starts the page of ktape diff.

/** @param {number} ns */
function formatChange(ns) {
	return `${ns < 0 ? "-" : "+"}${formatTime(Math.abs(ns))}`;
}

/** @param {DiffViewData} view */
function diffTable({ id, title, noun, counted, rows, omitted }) {
	const heads = [noun, "change", "before", "after", ...(counted ? [`${counted} before`, `${counted} after`] : [])];
	const made = rows.map(({ name, times: [before, after], counts }) => {
		/** @type {Cell[]} */
		const cells = [
			name,
			[formatChange, after - before],
			[formatTime, before],
			[formatTime, after],
			[formatCount, counts[0]],
			[formatCount, counts[1]],
		];
		return makeRow(cells.slice(0, heads.length));
	});
	return new TableSection({ id, title, heads, rows: made, omitted, absence: "nothing changed by more than noise" });
}

/** Boxes are as wide as in one run, and are coloured by the change. Noise is judged as in analyze/diff/diff.c. @param {DiffData} data */
function diffFlames({ runs, tree, floor, deviations, parts }) {
	const graph = new FlameGraph(new CallTree({ ...tree, unit: "ns" }), "On a CPU");
	const [before, after] = runs.map(({ samples, period }) => samples.map((count) => count * period));
	/** @param {number} was @param {number} is */
	const compare = (was, is) => {
		const sampling = deviations * Math.sqrt(was * runs[0].period + is * runs[1].period);
		const isNoise = Math.abs(is - was) <= Math.max(floor, Math.max(was, is) / parts, sampling);
		const text = `${formatTime(was)} before, ${formatTime(is)} after: ${formatChange(is - was)}`;
		return isNoise ? { tint: "same", text: `${text}, within noise` } : { tint: is > was ? "more" : "less", text };
	};
	/** @param {boolean} isOfBefore */
	const show = (isOfBefore) =>
		graph.show({
			weights: isOfBefore ? before : after,
			otherWeights: isOfBefore ? after : before,
			summary: isOfBefore
				? "Widths are those before, so what is new has no box."
				: "Widths are those after, so what is gone has no box.",
			compare: ({ weight, otherWeight }) => (isOfBefore ? compare(weight, otherWeight) : compare(otherWeight, weight)),
		});
	graph.linesChoice.replaceWith(checkbox("Widths of before", show).label);
	graph.key.append(
		swatch("tint-more", "more time"),
		swatch("tint-less", "less time"),
		swatch("tint-same", "within noise"),
	);
	const section = element("section", "", element("h2", "", "Flame graph"), graph.element);
	section.id = "flames";
	byId("main").append(section);
	show(false);
}

async function startDiff() {
	/** @type {DiffData} */
	const data = JSON.parse(await unpack(embeddedText("diff-data")));
	const [first, ...others] = data.views.map((view) => diffTable(view).element);
	byId("runs").append(
		...data.runs.map(({ name }, side) =>
			element("p", "", element("b", "", side ? "After " : "Before "), expandable(name)),
		),
	);
	if (first) byId("main").append(first);
	if (data.runs.some(({ samples }) => samples.length)) diffFlames(data);
	byId("main").append(...others);
	startMenu();
}

startDiff().finally(endLoading);
