// Draws the timeline on a canvas. The work for a frame depends on the pixels, and not on the count of events:
// once a pixel is taken, a binary search skips all that end within it.

const GUTTER_PX = 210;
const NARROW_PX = 640;
const OVERVIEW_PX = 26;
const RULER_PX = OVERVIEW_PX + 22;
const TICK_PX_MIN = 110;
/** States narrower than this are drawn as a column of their shares. */
const COLUMN_PX = 2;
const SPAN_LABEL_PX_MIN = 26;
const FONT = "12px system-ui, sans-serif";
const SMALL_FONT = "11px system-ui, sans-serif";

/** The style sheet's colours, which differ in dark mode. @param {Trace} trace */
function readPalette(trace) {
	const style = getComputedStyle(document.documentElement);
	/** @param {string} name */
	const value = (name) => style.getPropertyValue(`--${name}`).trim();
	/** Reds are left for failure. @param {string} text */
	const hueOf = (text) => 40 + ([...text].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 7919, 0) % 260);
	/** @param {number} hue */
	const box = (hue) => `hsl(${hue} ${value("box-saturation")} ${value("box-lightness")})`;
	const colours = [
		"card",
		"page",
		"ink",
		"faint",
		"rule",
		"accent",
		"alert",
		"box-ink",
		"uninterruptible",
		...STATE_NAMES,
	];
	return {
		/** @type {Record<string, string>} */
		of: Object.fromEntries(colours.map((name) => [name, value(name)])),
		names: trace.names.map(({ text }) => box(hueOf(text))),
		failed: box(2),
	};
}

class Painter {
	/** @param {HTMLCanvasElement} canvas @param {Trace} trace */
	constructor(canvas, trace) {
		const context = canvas.getContext("2d");
		if (!context) throw new Error("this browser cannot draw on a canvas");
		this.canvas = canvas;
		this.context = context;
		this.trace = trace;
		this.palette = readPalette(trace);
		this.view = trace.whole;
		this.width = 0;
		this.height = 0;
		this.left = 0;
		/** Pixels for each nanosecond. */
		this.scale = 1;
	}

	/** Starts a frame. @param {TimeRange} view @param {number} width @param {number} height */
	begin(view, width, height) {
		const { canvas, context } = this;
		const [wide, high] = [width, height].map((px) => Math.round(px * devicePixelRatio));
		if (canvas.width !== wide || canvas.height !== high) {
			Object.assign(canvas, { width: wide, height: high });
			Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
		}
		Object.assign(this, { view, width, height, left: width < NARROW_PX ? 0 : GUTTER_PX });
		this.scale = (width - this.left) / (view.to - view.from);
		context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
		context.textBaseline = "middle";
		context.font = FONT;
		this.fill(this.palette.of.card, 0, 0, width, height);
	}

	/** Where a time is, held to the edges of the view. @param {number} ns */
	x(ns) {
		return clamp(this.left + (ns - this.view.from) * this.scale, this.left, this.width);
	}

	/** @param {number} x */
	time(x) {
		return this.view.from + (x - this.left) / this.scale;
	}

	/** @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
	fill(colour, x, y, width, height, alpha = 1) {
		this.context.fillStyle = colour;
		this.context.globalAlpha = alpha;
		this.context.fillRect(x, y, width, height);
		this.context.globalAlpha = 1;
	}

	/** Shortens the text to fit. @param {string} text @param {string} colour @param {number} x @param {number} y @param {number} width */
	text(text, colour, x, y, width) {
		let shown = text.slice(0, Math.ceil(width / 3));
		for (let taken = this.context.measureText(shown).width; taken > width && shown.length > 1; ) {
			shown = `${shown.slice(0, Math.min(Math.floor((shown.length * width) / taken), shown.length - 1) - 1)}…`;
			taken = this.context.measureText(shown).width;
		}
		this.context.fillStyle = colour;
		this.context.fillText(shown, x, y);
	}

	/** Round times, for the ruler and the grid. */
	ticks() {
		const least = Math.max(TICK_PX_MIN / this.scale, 1);
		const decade = 10 ** Math.floor(Math.log10(least));
		const step = decade * ([1, 2, 5].find((factor) => decade * factor >= least) ?? 10);
		const times = [];
		for (let tick = Math.ceil(this.view.from / step); tick * step < this.view.to; tick++) times.push(tick * step);
		return { step, times };
	}

	/**
	 * Calls `draw` for each item that gets pixels of its own.
	 * @param {{ starts: Float64Array, ends: Float64Array }} items
	 * @param {Float64Array} reach
	 * @param {(at: number, x: number, width: number) => void} draw
	 */
	eachVisible({ starts, ends }, reach, draw) {
		for (let at = firstAbove(reach, this.view.from - 1); at < starts.length && starts[at] <= this.view.to; ) {
			const x = Math.min(Math.floor(this.x(starts[at])), this.width - 1);
			const right = Math.max(Math.floor(this.x(ends[at])), x + 1);
			draw(at, x, right - x);
			if (right >= this.width) return;
			at = firstAbove(reach, right - x > 1 ? ends[at] - 1 : this.time(right), at + 1);
		}
	}

	/** @param {ThreadStates} states @param {number} at */
	stateColour(states, at) {
		const isOnDisk = states.state(at) === State.BLOCKED && states.codes[at] & StateFlag.UNINTERRUPTIBLE;
		return this.palette.of[isOnDisk ? "uninterruptible" : STATE_NAMES[states.state(at)]];
	}

	/** Many states in one column: each is as high as its share. @param {number[]} times @param {number} x @param {number} width @param {number} y @param {number} height */
	shares(times, x, width, y, height) {
		const whole = times[0] + times[1] + times[2] + times[3];
		let [sum, bottom] = [0, y + height];
		for (const state of [State.RUNNING, State.RUNNABLE, State.BLOCKED, State.UNKNOWN]) {
			sum += times[state];
			// A thread that ran at all must not look idle.
			const top = y + height - Math.max(Math.round((height * sum) / whole), sum ? 1 : 0);
			if (top < bottom) this.fill(this.palette.of[STATE_NAMES[state]], x, top, width, bottom - top);
			bottom = top;
		}
	}

	/** @param {Lane} lane @param {number} y */
	states({ thread: { states }, height }, y) {
		const last = Math.ceil(this.x(states.to));
		for (let x = Math.floor(this.x(states.from)); x < last; ) {
			const at = Math.min(firstAbove(states.ends, this.time(x + 0.5)), states.length - 1);
			const whole = Math.round(this.x(states.ends[at])) - x;
			const width = Math.min(Math.max(whole, COLUMN_PX), last - x);
			if (whole >= COLUMN_PX && states.state(at) !== State.MIXED)
				this.fill(this.stateColour(states, at), x, y, width, height);
			else this.shares(states.times({ from: this.time(x), to: this.time(x + width) }), x, width, y, height);
			x += width;
		}
	}

	/** @param {Lane} lane @param {number} y */
	events(lane, y) {
		const { events, names, objects } = this.trace;
		this.eachVisible(lane, lane.reach, (at, x, width) => {
			const row = lane.rows[at];
			const colour = events.error[row] ? this.palette.failed : this.palette.names[events.name[row]];
			this.fill(colour, x, y, width > 3 ? width - 1 : width, lane.height);
			if (width < SPAN_LABEL_PX_MIN) return;
			const label = `${names[events.name[row]].text} ${objects[events.object[row]]}`.trimEnd();
			this.text(label, this.palette.of["box-ink"], x + 3, y + lane.height / 2 + 1, width - 7);
		});
	}

	/** @param {Lane} lane @param {number} y */
	lane(lane, y) {
		const { faint, accent, unknown } = this.palette.of;
		if (lane.type === "states") this.states(lane, y);
		else if (lane.type === "events") this.events(lane, y);
		else if (lane.type === "summaries")
			this.eachVisible(lane, lane.reach, (_, x, width) => this.fill(unknown, x, y + 3, width, lane.height - 6, 0.6));
		else
			this.eachVisible(lane, lane.reach, (_, x, width) =>
				this.fill(lane.type === "marks" ? accent : faint, x, y + 1, width, lane.height - 2),
			);
	}

	/** @param {Track} track @param {number} scrollTop @param {boolean} isMarked */
	track(track, scrollTop, isMarked) {
		const { ink, faint, page, rule, accent } = this.palette.of;
		const top = track.top - scrollTop;
		const indent = track.isNested ? 16 : 4;
		const isAcross = track.isHeading || !this.left;
		if (track.isHeading) this.fill(page, 0, top, this.width, track.height);
		if (isMarked) this.fill(accent, 0, top, this.width, track.height, 0.12);
		this.fill(rule, 0, top + track.height - 1, this.width, 1);
		this.context.font = FONT;
		const room = (isAcross ? this.width : this.left) - indent - 6;
		this.text(track.label, ink, indent, top + 11, room);
		const taken = this.context.measureText(track.label).width + 10;
		this.context.font = SMALL_FONT;
		if (isAcross && room - taken > SPAN_LABEL_PX_MIN)
			this.text(track.detail, faint, indent + taken, top + 11, room - taken);
		else if (!isAcross && track.height > 34) this.text(track.detail, faint, indent, top + 26, room);
		for (const lane of track.lanes) this.lane(lane, track.lanesTop + lane.top - scrollTop);
	}

	/** @param {TimeRange} range @param {string} colour @param {number} alpha */
	shade({ from, to }, colour, alpha, top = 0, height = this.height) {
		if (to < this.view.from || from > this.view.to) return;
		this.fill(colour, this.x(from), top, Math.max(this.x(to) - this.x(from), 1), height, alpha);
	}

	losses(top = 0, height = this.height) {
		let taken = -1;
		for (const loss of this.trace.losses) {
			const right = Math.floor(this.x(loss.to));
			if (right !== taken || right - this.x(loss.from) > 1) this.shade(loss, this.palette.of.alert, 0.22, top, height);
			if (loss.to >= this.view.from) taken = right;
		}
	}

	/** @param {[number, number][]} points @param {string} colour @param {number} width */
	line(points, colour, width) {
		const { context } = this;
		context.beginPath();
		for (const [x, y] of points) context.lineTo(x, y);
		Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "bevel" });
		context.stroke();
	}

	/** A line through the threads on the path, with the chosen cause's stretches lit. @param {Path} path @param {number} cause @param {Layout} layout @param {number} scrollTop */
	path(path, cause, layout, scrollTop) {
		const { accent, ink, card } = this.palette.of;
		/** @type {[number, number][]} */
		const points = [];
		this.eachVisible(path, path.ends, (at, x, width) => {
			const track = layout.shown(path.threads[at]);
			if (!track) return;
			const y = clamp(track.lanesTop + LANE_PX.states / 2 - scrollTop, -4, this.height + 4);
			if (cause < 0 || path.causes[at] === cause)
				this.fill(accent, x, track.top - scrollTop, width, track.height, 0.18);
			points.push([x, y], [x + width, y]);
		});
		this.line(points, card, 4);
		this.line(points, ink, 2);
	}

	/** @param {TimeRange} range @param {number} y @param {number} height */
	outline({ from, to }, y, height) {
		if (to < this.view.from || from > this.view.to) return;
		Object.assign(this.context, { strokeStyle: this.palette.of.accent, lineWidth: 2 });
		this.context.strokeRect(this.x(from) - 1, y - 1, Math.max(this.x(to) - this.x(from), 1) + 2, height + 2);
	}

	/** From a waker's track to that of the thread that it woke. @param {number} ns @param {number} fromY @param {number} toY */
	arrow(ns, fromY, toY) {
		if (ns < this.view.from || ns > this.view.to) return;
		const x = this.x(ns);
		const back = toY + (fromY < toY ? -6 : 6);
		this.line(
			[
				[x, fromY],
				[x, toY],
			],
			this.palette.of.alert,
			2,
		);
		this.line(
			[
				[x - 4, back],
				[x, toY],
				[x + 4, back],
			],
			this.palette.of.alert,
			2,
		);
	}

	/** The whole recording in small, with the part that `view` shows. @param {number[]} busy for each column, from 0 to 1 @param {TimeRange} view */
	overview(busy, view) {
		const { page, running, accent, faint } = this.palette.of;
		const width = (this.width - this.left) / busy.length;
		if (this.left) this.text("Threads running", faint, 4, OVERVIEW_PX / 2, this.left);
		this.fill(page, this.left, 0, this.width, OVERVIEW_PX);
		busy.forEach((share, column) => {
			const height = Math.ceil(share * (OVERVIEW_PX - 2));
			this.fill(running, Math.floor(this.left + column * width), OVERVIEW_PX - height, Math.ceil(width), height);
		});
		this.losses(0, OVERVIEW_PX);
		if (view.to - view.from >= this.view.to - this.view.from) return;
		this.shade(view, accent, 0.25, 0, OVERVIEW_PX);
		this.outline(view, 2, OVERVIEW_PX - 4);
	}

	/** @param {TimeRange} view */
	ruler(view) {
		this.view = view;
		this.scale = (this.width - this.left) / (view.to - view.from);
		const { step, times } = this.ticks();
		this.context.font = SMALL_FONT;
		for (const ns of times) {
			const x = Math.floor(this.x(ns));
			const label = formatMoment(ns, step);
			this.fill(this.palette.of.faint, x, OVERVIEW_PX + 6, 1, RULER_PX);
			if (x + 4 + this.context.measureText(label).width <= this.width)
				this.text(label, this.palette.of.faint, x + 4, OVERVIEW_PX + 13, 2 * TICK_PX_MIN);
		}
	}
}
