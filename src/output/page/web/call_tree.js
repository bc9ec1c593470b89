// Stacks, and the boxes of a flame graph that a weight for each stack gives.

class CallTree {
	/** @param {TreeData} data */
	constructor(data) {
		this.data = data;
		this.size = data.nodeBacks.length;
	}

	/** The frames of the stack that ends at `node`, leaf first. The last is its thread's name. @param {number} node */
	stack(node) {
		const frames = [];
		for (; node; node -= this.data.nodeBacks[node]) frames.push(this.data.nodeFrames[node]);
		return frames;
	}

	/** @param {number} frame */
	describe(frame) {
		const [func, source, line] = this.data.frames[frame];
		const [name, file, tint] = this.data.functions[func];
		const path = this.data.sources[source];
		return { name, file, tint, source: path && line ? `${path}:${line}` : path };
	}

	/** For each frame, the first of the same function, or also of the same line. @param {boolean} byLine */
	representatives(byLine) {
		/** @type {Map<number | string, number>} */
		const first = new Map();
		return this.data.frames.map((frame, index) => entryOf(first, byLine ? frame.join() : frame[0], () => index));
	}

	/** @param {number} weight */
	formatWeight(weight) {
		const formats = { ns: formatTime, bytes: formatSize, count: formatCount, share: () => "" };
		return formats[this.data.unit](weight);
	}
}

/** @typedef {{ frames: number[], weight: number, otherWeight: number }} WeighedStack */

/** A call in a flame graph. Its callees are worked out when they are first drawn. */
class FlameBox {
	/** @param {FlameBox | null} parent @param {number} frame -1 for the root */
	constructor(parent, frame) {
		this.parent = parent;
		this.frame = frame;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		this.weight = 0;
		/** In the run that a differential graph compares it with. */
		this.otherWeight = 0;
		/** @type {WeighedStack[]} */
		this.stacks = [];
		/** @type {FlameBox[] | null} */
		this.knownChildren = null;
	}

	/** @param {WeighedStack} stack */
	add(stack) {
		this.stacks.push(stack);
		this.weight += stack.weight;
		this.otherWeight += stack.otherWeight;
	}

	/** @param {(a: FlameBox, b: FlameBox) => number} order */
	children(order) {
		if (!this.knownChildren) {
			/** @type {Map<number, FlameBox>} */
			const byFrame = new Map();
			for (const stack of this.stacks) {
				const frame = stack.frames[this.depth];
				if (frame !== undefined) entryOf(byFrame, frame, () => new FlameBox(this, frame)).add(stack);
			}
			this.knownChildren = [...byFrame.values()].filter((box) => box.weight).sort(order);
		}
		return this.knownChildren;
	}
}

/**
 * @param {CallTree} tree
 * @param {{ weights: ArrayLike<number>, otherWeights?: ArrayLike<number> }} profile by node
 * @param {{ inverted: boolean, byLine: boolean }} view
 */
function flameRoot(tree, { weights, otherWeights }, { inverted, byLine }) {
	const root = new FlameBox(null, -1);
	const representatives = tree.representatives(byLine);
	for (let node = 1; node < weights.length; node++) {
		const otherWeight = otherWeights ? otherWeights[node] : 0;
		if (!weights[node] && !otherWeight) continue;
		const frames = tree.stack(node).map((frame) => representatives[frame]);
		root.add({ frames: inverted ? frames : frames.reverse(), weight: weights[node], otherWeight });
	}
	return root;
}
