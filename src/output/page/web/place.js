// Where the reader is in the recording. It is kept in the page's address, so that Back undoes a zoom and a
// colleague can be sent to the same spot.

const VIEW_NS_MIN = 100;
/** Steps of the wheel or a key that come within this time are one entry in the history. */
const GESTURE_MS = 400;

/**
 * @typedef {object} Place
 * @property {TimeRange} view what the timeline shows
 * @property {TimeRange | null} range what the flame graphs and tables are narrowed to
 * @property {number} subject of Why, whose path is drawn; or -1
 * @property {number} cause of that subject; or -1
 */

class Places {
	/** @param {TimeRange} whole @param {(place: Place, before: Place) => void} changed */
	constructor(whole, changed) {
		this.whole = whole;
		this.changed = changed;
		this.current = this.fromAddress();
		/** The timer that ends a gesture, or 0. */
		this.gesture = 0;
		addEventListener("popstate", () => {
			clearTimeout(this.gesture);
			this.gesture = 0;
			this.set(this.fromAddress());
		});
	}

	/** The nearest view that lies within the recording. @param {TimeRange} range */
	fit({ from, to }) {
		const length = Math.min(Math.max(to - from, VIEW_NS_MIN), this.whole.to - this.whole.from);
		const start = clamp((from + to - length) / 2, this.whole.from, this.whole.to - length);
		return { from: start, to: start + length };
	}

	/** The range with a margin. @param {TimeRange} range */
	around({ from, to }) {
		const margin = (to - from) / 20 || 10 * VIEW_NS_MIN;
		return this.fit({ from: from - margin, to: to + margin });
	}

	/** @returns {Place} */
	fromAddress() {
		const words = new URLSearchParams(location.hash.slice(1));
		/** @param {string} name */
		const rangeOf = (name) => {
			const [, from, to] = /^(\d{1,18})-(\d{1,18})$/.exec(words.get(name) ?? "")?.map(Number) ?? [];
			return from < to ? { from, to } : null;
		};
		/** @param {string} name */
		const indexOf = (name) => Number(/^\d+$/.exec(words.get(name) ?? "")?.[0] ?? -1);
		return {
			view: this.fit(rangeOf("view") ?? this.whole),
			range: rangeOf("range"),
			subject: indexOf("subject"),
			cause: indexOf("cause"),
		};
	}

	address() {
		const { view, range, subject, cause } = this.current;
		/** @param {TimeRange} times */
		const spell = ({ from, to }) => `${Math.round(from)}-${Math.round(to)}`;
		const words = [
			`view=${spell(view)}`,
			range && `range=${spell(range)}`,
			subject >= 0 && `subject=${subject}`,
			cause >= 0 && `cause=${cause}`,
		];
		return `#${words.filter(Boolean).join("&")}`;
	}

	/** @param {Partial<Place>} change */
	set(change) {
		const before = this.current;
		this.current = { ...before, ...change };
		this.changed(this.current, before);
	}

	endGesture() {
		if (!this.gesture) return;
		clearTimeout(this.gesture);
		this.gesture = 0;
		history.replaceState(null, "", this.address());
	}

	/** A step that Back undoes. @param {Partial<Place>} change */
	go(change) {
		this.endGesture();
		const before = this.address();
		this.set(change);
		if (this.address() !== before) history.pushState(null, "", this.address());
	}

	/** One of the many small steps of a gesture. @param {TimeRange} view */
	glide(view) {
		const before = this.address();
		this.set({ view: this.fit(view) });
		if (this.address() === before) return;
		if (!this.gesture) history.pushState(null, "", this.address());
		clearTimeout(this.gesture);
		this.gesture = setTimeout(() => this.endGesture(), GESTURE_MS);
	}
}
