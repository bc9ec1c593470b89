// The timeline's section: its tools, what is selected, and when to draw.

const OVERVIEW_COLUMNS = 400;
const PICK_PX = 4;
/** With more threads than this, a path hides those that it does not cross. */
const THREADS_IN_SIGHT = 8;
/** With more than this, the busiest come first. */
const MANY_THREADS = 16;

/** How many threads ran in each column of the overview, as a share of the most. @param {Trace} trace */
function busyColumns({ threads, whole }) {
	const step = (whole.to - whole.from) / OVERVIEW_COLUMNS;
	const busy = Array(OVERVIEW_COLUMNS).fill(0);
	for (const { states } of threads) {
		const end = Math.min((states.to - whole.from) / step, OVERVIEW_COLUMNS);
		for (let column = Math.max(Math.floor((states.from - whole.from) / step), 0); column < end; column++)
			busy[column] += states.time(Sum.RUNNING, {
				from: whole.from + column * step,
				to: whole.from + (column + 1) * step,
			});
	}
	const most = Math.max(...busy, step);
	return busy.map((ns) => ns / most);
}

/** What a page of a large recording lacks. @param {Trace} trace */
function thinningText({ events, samples, waits, leastState, args }) {
	const parts = [
		events.folded &&
			`${formatCount(events.folded)} events under ${formatTime(events.least)} are summed up in grey lanes`,
		samples.folded && "samples are summed up",
		waits.folded && `waits under ${formatTime(waits.least)} are summed up`,
		leastState && `runs of states under ${formatTime(leastState)} show only their shares`,
		args.least && `events under ${formatTime(args.least)} lack their arguments`,
	];
	return `This recording is too large to show whole, so the page keeps summaries and the longest spans: ${parts.filter(Boolean).join("; ")}.`;
}

class Timeline {
	/** @param {Trace} trace @param {Places} places @param {HTMLElement} section */
	constructor(trace, places, section) {
		this.trace = trace;
		this.places = places;
		this.section = section;
		this.layout = new Layout(trace);
		this.busy = busyColumns(trace);
		this.details = new Details(trace, this);
		/** @type {Item | null} */
		this.selected = null;
		/** @type {ReturnType<typeof wakeOf>} */
		this.wake = null;
		/** @type {TimeRange | null} A range that is still being dragged out. */
		this.dragged = null;
		this.markedThread = -1;
		this.wanted = "";
		this.isFramePending = false;

		this.ruler = new Painter(element("canvas", "ruler"), trace);
		this.painter = new Painter(element("canvas"), trace);
		this.spacer = element("div", "", this.painter.canvas);
		this.scroller = element("div", "tracks", this.spacer);
		this.scroller.tabIndex = 0;
		this.scroller.setAttribute("role", "application");
		this.scroller.setAttribute("aria-label", "Timeline");
		this.filter = searchBox("Filter threads", (wanted) => {
			this.wanted = wanted;
			this.arrange();
		});
		this.busiestFirst = checkbox("Busiest first", () => this.arrange());
		this.busiestFirst.input.checked = this.layout.byThread.size > MANY_THREADS;
		this.onlyPath = checkbox("Only threads on the path", () => this.arrange());
		this.onlyPath.input.checked = this.layout.byThread.size > THREADS_IN_SIGHT;
		this.onlyInView = checkbox("Only threads active in view", () => this.arrange());
		this.chosen = element("div", "tools chosen");
		this.command = element("code");
		this.build();
		this.scroller.addEventListener("scroll", () => this.redraw());
		new ResizeObserver(() => this.arrange()).observe(section);
		matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
			this.ruler.palette = this.painter.palette = readPalette(trace);
			this.redraw();
		});
	}

	build() {
		const { trace, places } = this;
		const tools = element(
			"div",
			"tools",
			button("Zoom in", () => places.go({ view: places.fit(this.zoomed(1 / 3)) })),
			button("Zoom out", () => places.go({ view: places.fit(this.zoomed(3)) })),
			button("Show all", () => places.go({ view: trace.whole })),
			this.filter,
			this.busiestFirst.label,
			this.onlyInView.label,
			this.onlyPath.label,
		);
		const key = element(
			"p",
			"key",
			...["running", "runnable", "blocked", "uninterruptible", "unknown"].map((state) => swatch(state, state)),
		);
		key.append(swatch("tint-cut", "failed call"), swatch("mark", "instant"), swatch("sample", "sample"));
		if (trace.losses.length) key.append(swatch("lost", "events were lost"));
		const thinned = element(
			"p",
			"note thinned",
			thinningText(trace),
			" To see every event of a part, zoom in on it and run ",
			this.command,
		);
		thinned.hidden = !trace.isThinned();
		this.section.replaceChildren(
			element("h2", "", "Timeline"),
			thinned,
			tools,
			this.ruler.canvas,
			this.scroller,
			key,
			this.chosen,
			this.details.element,
		);
	}

	/** The view, so many times as long, with `ns` where it was. @param {number} factor */
	zoomed(factor, ns = this.centre()) {
		const { from, to } = this.places.current.view;
		const limited = Math.max(factor, VIEW_NS_MIN / (to - from));
		return { from: ns - (ns - from) * limited, to: ns + (to - ns) * limited };
	}

	/** The middle of the selected item if that is in view, and otherwise of the view. */
	centre() {
		const { view } = this.places.current;
		const { from, to } = this.selected ? itemRange(this.selected) : view;
		const middle = (from + to) / 2;
		return middle >= view.from && middle <= view.to ? middle : (view.from + view.to) / 2;
	}

	/** @returns {Path | undefined} */
	path() {
		return this.trace.paths[this.places.current.subject];
	}

	/** @param {TimeRange} range */
	lossesIn(range) {
		return this.trace.losses.filter(({ from, to }) => from <= range.to && to >= range.from);
	}

	arrange() {
		const { threads } = this.trace;
		const path = this.path();
		const subject = this.trace.summary.why.subjects[this.places.current.subject];
		const onPath = path && this.onlyPath.input.checked ? new Set(path.threads).add(subject.thread) : null;
		/** @param {Thread} thread */
		const matches = (thread) =>
			[thread, threads[thread.leader]].some(({ name, command }) =>
				`${name} ${command}`.toLowerCase().includes(this.wanted),
			);
		/** @param {Thread} thread */
		const isInView = ({ index }) =>
			!this.onlyInView.input.checked || Boolean(this.layout.byThread.get(index)?.reaches(this.places.current.view));
		this.onlyPath.label.hidden = !path;
		this.layout.arrange({
			wanted: (thread) => (onPath?.has(thread.index) ?? true) && isInView(thread) && (!this.wanted || matches(thread)),
			busiestFirst: this.busiestFirst.input.checked,
			labelsAbove: this.scroller.clientWidth < NARROW_PX,
		});
		this.spacer.style.height = `${Math.max(this.layout.height, TRACK_PX_MIN)}px`;
		this.redraw();
	}

	/** Says what is chosen, with the buttons that undo it. */
	showChoices() {
		const { places } = this;
		const { range, subject, cause } = places.current;
		const explained = this.trace.summary.why.subjects[subject];
		this.chosen.replaceChildren();
		if (range) {
			const text = `The flame graphs and tables show ${formatRange(range)}, which is ${formatTime(range.to - range.from)}.`;
			this.chosen.append(
				element("b", "", text),
				button("Zoom to the range", () => places.go({ view: places.around(range) })),
				button("Clear the range", () => places.go({ range: null })),
			);
		}
		if (explained) {
			const omitted = this.path()?.omitted
				? ` It leaves out its ${formatCount(this.path()?.omitted ?? 0)} shortest stretches.`
				: "";
			const lit = explained.causes[cause] ? ` Lit: ${explained.causes[cause].title}` : "";
			const text = expandable(`The line is the critical path of: ${explained.title}.${omitted}${lit}`);
			this.chosen.append(
				text,
				button("Hide the path", () => places.go({ subject: -1, cause: -1 })),
			);
		}
	}

	redraw() {
		if (this.isFramePending) return;
		this.isFramePending = true;
		requestAnimationFrame(() => {
			this.isFramePending = false;
			this.draw();
		});
	}

	draw() {
		const { painter, ruler, layout, scroller } = this;
		const { view, cause } = this.places.current;
		const { scrollTop, clientWidth, clientHeight } = scroller;
		const range = this.dragged ?? this.places.current.range;
		const path = this.path();
		const { rule, accent, faint } = painter.palette.of;
		ruler.begin(this.trace.whole, clientWidth, RULER_PX);
		ruler.overview(this.busy, view);
		ruler.ruler(view);
		painter.begin(view, clientWidth, clientHeight);
		for (const ns of painter.ticks().times) painter.fill(rule, Math.floor(painter.x(ns)), 0, 1, clientHeight);
		for (const track of layout.between(scrollTop, scrollTop + clientHeight))
			painter.track(track, scrollTop, !track.isHeading && track.thread.index === this.markedThread);
		if (!layout.tracks.length) painter.text("No thread to show.", faint, 4, 12, clientWidth);
		painter.losses();
		if (path) painter.path(path, cause, layout, scrollTop);
		if (range) {
			painter.shade(range, accent, 0.15);
			ruler.shade(range, accent, 0.35, OVERVIEW_PX + 2);
		}
		this.drawSelection();
		if (this.trace.isThinned()) this.command.textContent = this.trace.commandFor(view);
	}

	drawSelection() {
		const { selected, wake, painter } = this;
		const track = selected && this.layout.shown(selected.lane.thread.index);
		if (!track) return;
		const { scrollTop } = this.scroller;
		painter.outline(itemRange(selected), track.lanesTop + selected.lane.top - scrollTop, selected.lane.height);
		const waker = wake && this.layout.shown(wake.waker);
		/** @param {Track} of */
		const middle = (of) => of.lanesTop + LANE_PX.states / 2 - scrollTop;
		if (waker) painter.arrow(wake.to, middle(waker), middle(track));
	}

	/** What is at a point of the canvas. @param {number} x @param {number} y */
	pick(x, y) {
		const top = y + this.scroller.scrollTop;
		/** @type {Track | undefined} */
		const track = this.layout.between(top, top)[0];
		const lane =
			x < this.painter.left
				? undefined
				: track?.lanes.find(
						(each) => top >= track.lanesTop + each.top && top <= track.lanesTop + each.top + each.height,
					);
		if (!track || !lane) return { track, item: null };
		const ns = this.painter.time(x);
		const at = lane.nearest(ns);
		return { track, item: lane.distance(at, ns) * this.painter.scale <= PICK_PX ? { lane, at } : null };
	}

	/** @param {Item | null} item */
	select(item) {
		this.selected = item;
		this.wake = item && wakeOf(item);
		this.markedThread = -1;
		if (item) this.details.show(item);
		else this.details.clear();
		this.redraw();
	}

	/** Selects the item, and moves the view if that is needed to see it. @param {Item} item */
	reveal(item) {
		const { from, to } = itemRange(item);
		const { view } = this.places.current;
		const shift = (from + to - view.from - view.to) / 2;
		if (to < view.from || from > view.to) this.places.glide({ from: view.from + shift, to: view.to + shift });
		this.scrollTo(item.lane.thread.index);
		this.select(item);
	}

	/** Brings the thread's track into sight, undoing whatever hides it. @param {number} thread */
	scrollTo(thread) {
		const track = this.layout.byThread.get(thread);
		const process = track && this.layout.processes.get(track.thread.leader);
		if (!track || !process) return;
		if (!track.height) {
			process.collapsed = this.onlyPath.input.checked = this.onlyInView.input.checked = false;
			this.wanted = this.filter.value = "";
			this.arrange();
		}
		const { scroller } = this;
		scroller.scrollTop = clamp(scroller.scrollTop, track.top + track.height - scroller.clientHeight, track.top);
	}

	/** @param {number} thread */
	markThread(thread) {
		this.select(null);
		this.markedThread = thread;
		this.details.showThread(this.trace.threads[thread]);
	}

	/** For a link from elsewhere in the page. @param {number} thread */
	showThread(thread) {
		const { view } = this.places.current;
		const { states } = this.trace.threads[thread];
		if (states.length && (states.to < view.from || states.from > view.to))
			this.places.go({ view: this.places.around(states) });
		this.scrollTo(thread);
		this.markThread(thread);
		this.focus();
	}

	/** Selects what the thread was doing then: its innermost span, or else its state. @param {number} thread @param {number} ns */
	showThreadAt(thread, ns) {
		const lanes = this.layout.byThread.get(thread)?.lanes ?? [];
		const items = lanes
			.filter(({ type }) => type === "events" || type === "states")
			.map((lane) => ({ lane, at: lane.nearest(ns) }));
		const item = items.findLast(({ lane, at }) => !lane.distance(at, ns));
		if (item) this.reveal(item);
		else this.showThread(thread);
	}

	focus() {
		this.section.scrollIntoView();
		this.scroller.focus({ preventScroll: true });
	}
}
