// The timeline's mouse, touch and keyboard.

const DRAG_PX_MIN = 4;
const KEY_ZOOM = 1.5;
const KEY_PAN = 0.15;
const WHEEL_LINE_PX = 16;
const TIP_OFFSET_PX = 14;
const TIP_TEXT_MAX = 300;

/**
 * Tells a click from a drag, and follows the drag past the canvas's edges.
 * @param {HTMLCanvasElement} canvas
 * @param {(start: PointerEvent) => { move: (x: number) => void, end: (x: number) => void, click: () => void }} begin
 */
function onDrag(canvas, begin) {
	canvas.addEventListener("pointerdown", (start) => {
		if (start.button) return;
		const drag = begin(start);
		const listening = new AbortController();
		const options = { signal: listening.signal };
		let x = start.offsetX;
		let isDragging = false;
		/** @param {PointerEvent} event */
		const move = (event) => {
			x = event.offsetX;
			isDragging ||= Math.abs(x - start.offsetX) >= DRAG_PX_MIN;
			if (isDragging) drag.move(x);
		};
		/** @param {PointerEvent} event */
		const end = (event) => {
			listening.abort();
			if (isDragging) drag.end(x);
			else if (event.type === "pointerup") drag.click();
		};
		canvas.setPointerCapture(start.pointerId);
		canvas.addEventListener("pointermove", move, options);
		canvas.addEventListener("pointerup", end, options);
		canvas.addEventListener("pointercancel", end, options);
	});
}

class TimelineInput {
	/** @param {Timeline} timeline */
	constructor(timeline) {
		this.timeline = timeline;
		this.places = timeline.places;
		this.tip = element("div", "tip");
		this.tip.hidden = true;
		timeline.section.append(this.tip);
	}

	listen() {
		const { painter, ruler, scroller } = this.timeline;
		onDrag(painter.canvas, (start) => {
			const drag = start.shiftKey || start.pointerType === "touch" ? this.panning(start) : this.selecting(start);
			return { ...drag, click: () => this.click(start) };
		});
		onDrag(ruler.canvas, (start) =>
			start.offsetY < OVERVIEW_PX
				? this.steering(start)
				: { ...this.selecting(start), click: () => this.places.go({ range: null }) },
		);
		for (const canvas of [painter.canvas, ruler.canvas])
			canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
		painter.canvas.addEventListener("dblclick", () => this.press("Enter"));
		painter.canvas.addEventListener("pointermove", (event) => this.hover(event));
		painter.canvas.addEventListener("pointerleave", () => {
			this.tip.hidden = true;
		});
		scroller.addEventListener("keydown", (event) => {
			if (!event.ctrlKey && !event.altKey && !event.metaKey && this.press(event.key)) event.preventDefault();
		});
	}

	/** @param {PointerEvent} start */
	selecting(start) {
		const { timeline } = this;
		const { painter } = timeline;
		/** @param {number} x */
		const rangeTo = (x) => {
			const [first, second] = [start.offsetX, x].map((edge) =>
				Math.round(painter.time(clamp(edge, painter.left, painter.width))),
			);
			return first === second ? null : { from: Math.min(first, second), to: Math.max(first, second) };
		};
		return {
			move: (/** @type {number} */ x) => {
				timeline.dragged = rangeTo(x);
				timeline.redraw();
			},
			end: (/** @type {number} */ x) => {
				timeline.dragged = null;
				this.places.go({ range: rangeTo(x) });
			},
		};
	}

	/** @param {PointerEvent} start */
	panning(start) {
		const { from, to } = this.places.current.view;
		return {
			move: (/** @type {number} */ x) => {
				const shift = (start.offsetX - x) / this.timeline.painter.scale;
				this.places.glide({ from: from + shift, to: to + shift });
			},
			end: () => this.places.endGesture(),
		};
	}

	/** In the overview a drag sets the view, and a click moves it. @param {PointerEvent} start */
	steering(start) {
		const { ruler, trace } = this.timeline;
		const { view } = this.places.current;
		/** @param {number} x */
		const timeAt = (x) =>
			trace.whole.from +
			clamp((x - ruler.left) / (ruler.width - ruler.left), 0, 1) * (trace.whole.to - trace.whole.from);
		const ns = timeAt(start.offsetX);
		const half = (view.to - view.from) / 2;
		return {
			move: (/** @type {number} */ x) =>
				this.places.glide({ from: Math.min(ns, timeAt(x)), to: Math.max(ns, timeAt(x)) }),
			end: () => this.places.endGesture(),
			click: () => this.places.go({ view: this.places.fit({ from: ns - half, to: ns + half }) }),
		};
	}

	/** @param {PointerEvent} event */
	click({ offsetX, offsetY }) {
		const { timeline } = this;
		const { track, item } = timeline.pick(offsetX, offsetY);
		const process = track?.isHeading && timeline.layout.processes.get(track.thread.index);
		if (process) {
			process.collapsed = !process.collapsed;
			timeline.arrange();
		} else if (track && !item) {
			timeline.markThread(track.thread.index);
		} else {
			timeline.select(item);
		}
	}

	/** @param {PointerEvent} event */
	hover(event) {
		const { timeline, tip } = this;
		const { track, item } = timeline.pick(event.offsetX, event.offsetY);
		const ns = timeline.painter.time(event.offsetX);
		const slack = 1 / timeline.painter.scale;
		let text = "";
		if (item) {
			const { from, to } = itemRange(item);
			text = `${to > from ? formatTime(to - from) : ""} ${itemName(timeline.trace, item)}`;
		} else if (track && (track.isHeading || event.offsetX < timeline.painter.left)) {
			text = `${track.thread.name} ${track.thread.command}`;
		} else {
			text = timeline.lossesIn({ from: ns - slack, to: ns + slack })[0]?.text ?? "";
		}
		tip.hidden = !text || event.buttons !== 0;
		tip.textContent = text.length > TIP_TEXT_MAX ? `${text.slice(0, TIP_TEXT_MAX)}…` : text;
		tip.style.left = "0";
		tip.style.top = `${Math.min(event.clientY + TIP_OFFSET_PX, innerHeight - tip.offsetHeight)}px`;
		tip.style.left = `${clamp(event.clientX + TIP_OFFSET_PX, 0, document.documentElement.clientWidth - tip.offsetWidth - 1)}px`;
	}

	/** @param {number} share of the view's length */
	pan(share) {
		const { from, to } = this.places.current.view;
		const shift = share * (to - from);
		this.places.glide({ from: from + shift, to: to + shift });
	}

	/** The wheel alone is left to scroll. A pinch on a touchpad comes as the wheel with Ctrl. @param {WheelEvent} event */
	wheel(event) {
		const { painter } = this.timeline;
		const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
		const sideways = event.shiftKey
			? event.deltaX || event.deltaY
			: Math.abs(event.deltaX) > Math.abs(event.deltaY)
				? event.deltaX
				: 0;
		const { from, to } = this.places.current.view;
		const ns = from + clamp((event.offsetX - painter.left) / (painter.width - painter.left), 0, 1) * (to - from);
		if (event.ctrlKey || event.metaKey)
			this.places.glide(this.timeline.zoomed(Math.exp(clamp((event.deltaY * unit) / 100, -0.4, 0.4)), ns));
		else if (sideways) this.pan((sideways * unit) / painter.width);
		else return;
		event.preventDefault();
	}

	/** Along the lane, or to the one above or below. With nothing selected, any arrow selects. @param {string} key */
	step(key) {
		const { timeline } = this;
		const { selected, layout, scroller } = timeline;
		const ns = timeline.centre();
		if (selected && (key === "ArrowLeft" || key === "ArrowRight")) {
			const at = clamp(selected.at + (key === "ArrowLeft" ? -1 : 1), 0, selected.lane.starts.length - 1);
			timeline.reveal({ lane: selected.lane, at });
			return;
		}
		const lanes = layout.tracks.flatMap((track) => track.lanes);
		const first =
			layout.shown(timeline.markedThread) ??
			layout.between(scroller.scrollTop, layout.height).find((track) => !track.isHeading);
		const lane = selected ? lanes[lanes.indexOf(selected.lane) + (key === "ArrowUp" ? -1 : 1)] : first?.lanes[0];
		if (lane) timeline.reveal({ lane, at: lane.nearest(ns) });
	}

	/** Whether the key meant something. @param {string} key */
	press(key) {
		const { timeline, places } = this;
		const target = timeline.selected ? itemRange(timeline.selected) : places.current.range;
		const letter = key.toLowerCase();
		if (key.startsWith("Arrow")) this.step(key);
		else if (["w", "+", "="].includes(letter)) places.glide(timeline.zoomed(1 / KEY_ZOOM));
		else if (["s", "-"].includes(letter)) places.glide(timeline.zoomed(KEY_ZOOM));
		else if (letter === "a" || letter === "d") this.pan(letter === "a" ? -KEY_PAN : KEY_PAN);
		else if (key === "Enter" && target) places.go({ view: places.around(target) });
		else if (letter === "r" && target && target.to > target.from) places.go({ range: target });
		else if (key === "0") places.go({ view: places.whole });
		else if (key === "Escape" && timeline.selected) timeline.select(null);
		else if (key === "Escape") places.go({ range: null });
		else return false;
		return true;
	}
}
