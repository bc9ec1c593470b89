// A flame graph: in the report, in a diff, and as a file of its own.

const FLAME_ROW_PX = 18;
const FLAME_BOX_PX_MIN = 2;
const FLAME_LABEL_PX_MIN = 20;
const FLAME_HINT = "Click a call, or use the arrow keys and Enter, to zoom in. Escape zooms out.";

/** @type {Record<string, string>} */
const TINT_NAMES = {
	group: "thread",
	native: "native code",
	cut: "callers missing",
	cpython: "Python",
	go: "Go",
	jvm: "Java",
	v8js: "JavaScript",
	dotnet: ".NET",
	ruby: "Ruby",
	php: "PHP",
	perl: "Perl",
};

/**
 * @typedef {object} FlameProfile
 * @property {ArrayLike<number>} weights by node
 * @property {ArrayLike<number>} [otherWeights]
 * @property {string} summary
 * @property {(box: FlameBox) => { tint: string, text: string }} [compare] colours a box by its change
 */

class FlameGraph {
	/** @param {CallTree} tree @param {string} title */
	constructor(tree, title) {
		this.tree = tree;
		this.view = { inverted: false, byLine: false };
		/** @type {FlameProfile} */
		this.profile = { weights: [], summary: "" };
		this.root = this.zoomed = this.focused = new FlameBox(null, -1);
		this.wanted = "";
		this.width = 0;
		/** @type {Map<FlameBox, HTMLElement>} */
		this.drawn = new Map();
		/** @type {WeakMap<EventTarget, FlameBox>} */
		this.boxOf = new WeakMap();

		this.summary = element("p", "note summary");
		this.search = searchBox("Search", (wanted) => {
			this.wanted = wanted;
			this.draw();
		});
		this.matched = element("span", "note matched");
		this.key = element("p", "key");
		this.status = element("p", "status", FLAME_HINT);
		this.status.setAttribute("aria-live", "polite");
		this.boxes = element("div", "boxes");
		this.graph = element("div", "graph", this.boxes);
		this.graph.tabIndex = 0;
		this.graph.setAttribute("role", "application");
		this.graph.setAttribute("aria-label", `Flame graph: ${title}`);
		const inverted = checkbox("Inverted", (checked) => this.change({ inverted: checked }));
		const lines = checkbox("Source lines", (checked) => this.change({ byLine: checked }));
		if (!tree.data.sources.some(Boolean)) {
			lines.input.disabled = true;
			lines.label.title = "No frame has a source line. Build with -g, and record again.";
		}
		this.linesChoice = lines.label;
		this.tools = element("div", "tools", this.search, inverted.label, lines.label, this.matched);
		this.element = element("div", "flame", element("h3", "", title), this.summary, this.tools);
		this.element.append(this.graph, this.status, this.key);
		this.listen();
	}

	listen() {
		this.boxes.addEventListener("click", ({ target }) => {
			const box = target && this.boxOf.get(target);
			if (box) this.zoom(box);
		});
		this.boxes.addEventListener("mouseover", ({ target }) => {
			const box = target && this.boxOf.get(target);
			if (box) this.status.textContent = this.describe(box);
		});
		this.graph.addEventListener("keydown", (event) => {
			if (!event.ctrlKey && !event.altKey && !event.metaKey && this.press(event.key)) event.preventDefault();
		});
		new ResizeObserver(() => this.boxes.clientWidth !== this.width && this.draw()).observe(this.boxes);
	}

	/** @param {FlameProfile} profile */
	show(profile) {
		this.profile = profile;
		this.summary.textContent = profile.summary;
		this.change({});
	}

	/** @param {{ inverted?: boolean, byLine?: boolean }} view */
	change(view) {
		Object.assign(this.view, view);
		this.root = flameRoot(this.tree, this.profile, this.view);
		if (!this.profile.compare) this.drawKey();
		this.zoom(this.root);
		this.status.textContent = FLAME_HINT;
	}

	drawKey() {
		const frames = new Set();
		for (const stack of this.root.stacks) for (const frame of stack.frames) frames.add(frame);
		const tints = new Set([...frames].map((frame) => this.tree.describe(frame).tint));
		this.key.replaceChildren(...[...tints].map((tint) => swatch(`tint-${tint}`, TINT_NAMES[tint] ?? tint)));
	}

	/** Callees go by name, so that a graph keeps its shape; inverted, the heaviest come first. @param {FlameBox} box */
	children(box) {
		return box.children((a, b) => {
			const [first, second] = [this.label(a), this.label(b)];
			return (this.view.inverted && b.weight - a.weight) || Number(first > second) - Number(first < second);
		});
	}

	/** @param {FlameBox} box */
	label(box) {
		return box.parent ? this.frameLabel(box.frame) : "all";
	}

	/** @param {number} frame */
	frameLabel(frame) {
		const { name, source } = this.tree.describe(frame);
		return this.view.byLine && source ? `${name} ${baseName(source)}` : name;
	}

	/** @param {FlameBox} box */
	describe(box) {
		const { name, file, source } = box.parent ? this.tree.describe(box.frame) : { name: "all", file: "", source: "" };
		const amount = this.profile.compare?.(box).text ?? this.tree.formatWeight(box.weight);
		const figures = [formatShare(box.weight, this.root.weight), amount].filter(Boolean).join(", ");
		const place = this.view.byLine ? source : source.replace(/:\d+$/, "");
		return [`${name} (${figures})`, place, file].filter(Boolean).join("  ");
	}

	/** @param {FlameBox} box */
	zoom(box) {
		this.zoomed = box;
		this.draw();
		this.focus(box);
	}

	/** @param {FlameBox} box */
	focus(box) {
		this.drawn.get(this.focused)?.classList.remove("focused");
		this.focused = box;
		this.drawn.get(box)?.classList.add("focused");
		this.status.textContent = this.describe(box);
		const top = box.depth * FLAME_ROW_PX;
		this.graph.scrollTop = clamp(this.graph.scrollTop, top + 2 * FLAME_ROW_PX - this.graph.clientHeight, top);
	}

	/** The box that an arrow key leads to. @param {string} key */
	neighbour(key) {
		const box = this.focused;
		if (key === "ArrowUp") return box.parent;
		if (key === "ArrowDown")
			return this.children(box)
				.filter((child) => this.drawn.has(child))
				.sort((a, b) => b.weight - a.weight)[0];
		const row = [...this.drawn.keys()].filter(({ depth }) => depth === box.depth);
		return row[row.indexOf(box) + (key === "ArrowRight" ? 1 : -1)];
	}

	/** Whether the key meant something. @param {string} key */
	press(key) {
		if (key.startsWith("Arrow")) this.focus(this.neighbour(key) ?? this.focused);
		else if (key === "Enter" || key === " ") this.zoom(this.focused);
		else if (key === "Escape") this.zoom(this.root);
		else if (key === "/") this.search.focus();
		else return false;
		return true;
	}

	/** The frames that the search finds. Shows their share, in which a stack counts once. */
	find() {
		const found = new Set();
		this.matched.textContent = "";
		if (!this.wanted) return found;
		for (let frame = 0; frame < this.tree.data.frames.length; frame++)
			if (this.frameLabel(frame).toLowerCase().includes(this.wanted)) found.add(frame);
		const stacks = this.root.stacks.filter(({ frames }) => frames.some((frame) => found.has(frame)));
		const weight = stacks.reduce((sum, stack) => sum + stack.weight, 0);
		this.matched.textContent = `Matched: ${formatShare(weight, this.root.weight)}`;
		return found;
	}

	/** @param {FlameBox} box @param {number} left @param {number} width both as parts of the whole width */
	drawBox(box, left, width) {
		const tint = this.profile.compare?.(box).tint ?? (box.parent ? this.tree.describe(box.frame).tint : "group");
		const drawn = element("div", `tint-${tint}`, width * this.width < FLAME_LABEL_PX_MIN ? "" : this.label(box));
		drawn.style.cssText = `top:${box.depth * FLAME_ROW_PX}px;left:${left * 100}%;width:${width * 100}%`;
		this.drawn.set(box, drawn);
		this.boxOf.set(drawn, box);
		return drawn;
	}

	draw() {
		const found = this.find();
		const fragment = document.createDocumentFragment();
		const whole = this.zoomed.weight;
		let rows = 0;
		this.width = this.boxes.clientWidth;
		this.drawn.clear();
		for (let above = this.zoomed.parent; above; above = above.parent)
			fragment.appendChild(this.drawBox(above, 0, 1)).classList.add("above");
		// Breadth first, so that each row's boxes are drawn from left to right.
		const queue = whole && this.width ? [{ box: this.zoomed, start: 0 }] : [];
		for (const { box, start } of queue) {
			const drawn = fragment.appendChild(this.drawBox(box, start / whole, box.weight / whole));
			drawn.classList.toggle("found", found.has(box.frame));
			drawn.classList.toggle("focused", box === this.focused);
			rows = box.depth + 1;
			let at = start;
			for (const child of this.children(box)) {
				if ((child.weight / whole) * this.width >= FLAME_BOX_PX_MIN) queue.push({ box: child, start: at });
				at += child.weight;
			}
		}
		this.boxes.style.height = `${rows * FLAME_ROW_PX}px`;
		this.boxes.replaceChildren(fragment);
	}
}
