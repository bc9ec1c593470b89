// Lays the threads out as tracks, each a stack of lanes in which nothing overlaps.

const LANE_PX = { states: 12, events: 16, summaries: 12, marks: 8, samples: 6 };
const TRACK_PX_MIN = 24;
const TRACK_PADDING_PX = 3;
const LABEL_PX = 17;
const PROCESS_PX = 22;
/** Past this many lanes of one kind, spans share the last. */
const LANES_MAX = 32;
/** @type {SpanKind[][]} */
const LANE_ORDER = [["request"], ["probe"], ["syscall"], ["span", "interrupt"]];

/** @typedef {keyof typeof LANE_PX} LaneType */

class Lane {
	/**
	 * @param {Thread} thread
	 * @param {LaneType} type
	 * @param {Float64Array} starts
	 * @param {Float64Array} ends
	 * @param {number[]} rows in its log, for each item; of summaries, the first of each stretch
	 */
	constructor(thread, type, starts, ends, rows) {
		this.thread = thread;
		this.type = type;
		this.starts = starts;
		this.ends = ends;
		this.rows = rows;
		this.height = LANE_PX[type];
		/** Within its track's lanes. */
		this.top = 0;
		/** The latest end so far, which rises even where items do overlap. */
		this.reach = ends.slice();
		for (let at = 1; at < ends.length; at++) this.reach[at] = Math.max(this.reach[at - 1], ends[at]);
	}

	/** The item at that time, or else the nearest. @param {number} ns */
	nearest(ns) {
		const after = Math.min(firstAbove(this.reach, ns), this.starts.length - 1);
		return after && this.distance(after - 1, ns) < this.distance(after, ns) ? after - 1 : after;
	}

	/** @param {number} at @param {number} ns */
	distance(at, ns) {
		return Math.max(this.starts[at] - ns, ns - this.ends[at], 0);
	}
}

/** @typedef {{ lane: Lane, at: number }} Item */

/** @param {Item} item @returns {TimeRange} */
function itemRange({ lane, at }) {
	return { from: lane.starts[at], to: lane.ends[at] };
}

/** @param {Thread} thread @param {LaneType} type @param {SpanLog} log @param {number[]} rows */
function laneOfRows(thread, type, log, rows) {
	const [starts, ends] = [new Float64Array(rows.length), new Float64Array(rows.length)];
	for (let at = 0; at < rows.length; at++) {
		starts[at] = log.ts[rows[at]];
		ends[at] = starts[at] + log.dur[rows[at]];
	}
	return new Lane(thread, type, starts, ends, rows);
}

/** Each span goes to the first lane that is free, so a call lies below its caller. @param {SpanLog} log @param {number[]} rows */
function packRows(log, rows) {
	/** @type {{ rows: number[], end: number }[]} */
	const lanes = [];
	for (const row of rows) {
		let at = 0;
		while (at < lanes.length && at < LANES_MAX - 1 && lanes[at].end > log.ts[row]) at++;
		lanes[at] ??= { rows: [], end: 0 };
		lanes[at].rows.push(row);
		lanes[at].end = log.ts[row] + log.dur[row];
	}
	return lanes.map((lane) => lane.rows);
}

/** One item for all the summaries of each stretch. @param {Thread} thread @param {SpanLog} log @param {number[]} rows */
function summaryLane(thread, log, rows) {
	/** @type {number[][]} */
	const [firsts, starts, ends] = [[], [], []];
	/** @param {number} row */
	const stretchOf = (row) => Math.floor(log.ts[row] / log.stretch);
	for (const row of rows) {
		if (!firsts.length || stretchOf(firsts[firsts.length - 1]) !== stretchOf(row)) {
			firsts.push(row);
			starts.push(log.ts[row]);
			ends.push(0);
		}
		ends[ends.length - 1] = Math.max(ends[ends.length - 1], log.ts[row] + log.dur[row]);
	}
	return new Lane(thread, "summaries", new Float64Array(starts), new Float64Array(ends), firsts);
}

/** @param {Trace} trace @param {Thread} thread */
function lanesOf({ events, samples, names }, thread) {
	const groupOfName = names.map(({ kind }) => LANE_ORDER.findIndex((kinds) => kinds.includes(kind)));
	/** @type {number[][]} */
	const [summaries, marks, ...groups] = Array.from({ length: 2 + LANE_ORDER.length }, () => []);
	const own = events.rowsOf(thread.index);
	for (let row = own.first; row < own.end; row++) {
		const group = groupOfName[events.name[row]];
		(events.count[row] ? summaries : group < 0 ? marks : groups[group]).push(row);
	}
	const sampled = samples.rowsOf(thread.index);
	const sampleRows = Array.from({ length: sampled.end - sampled.first }, (_, at) => sampled.first + at);
	return [
		new Lane(thread, "states", thread.states.starts, thread.states.ends, []),
		...groups.flatMap((rows) => packRows(events, rows)).map((rows) => laneOfRows(thread, "events", events, rows)),
		summaryLane(thread, events, summaries),
		laneOfRows(thread, "marks", events, marks),
		laneOfRows(thread, "samples", samples, sampleRows),
	].filter((lane) => lane.starts.length);
}

/** A thread's lanes, or the heading of a process that has several threads. */
class Track {
	/** @param {Thread} thread @param {Lane[]} lanes none for a heading */
	constructor(thread, lanes) {
		this.thread = thread;
		this.lanes = lanes;
		this.isHeading = !lanes.length;
		this.isNested = false;
		this.lanesHeight = 0;
		for (const lane of lanes) {
			lane.top = this.lanesHeight;
			this.lanesHeight += lane.height + 1;
		}
		this.label = thread.name;
		this.detail = thread.command;
		this.top = 0;
		this.lanesTop = 0;
		this.height = 0;
	}

	/** Whether the thread does anything in that time but stay blocked. @param {TimeRange} range */
	reaches(range) {
		const { states } = this.thread;
		return (
			states.time(Sum.RUNNING, range) + states.time(Sum.RUNNABLE, range) > 0 ||
			this.lanes.some(({ type, starts, reach }) => {
				const at = firstAbove(reach, range.from);
				return type !== "states" && (starts[at] >= range.from ? starts[at] : reach[at]) <= range.to;
			})
		);
	}
}

/** @typedef {{ heading: Track, tracks: Track[], running: number, collapsed: boolean }} Process */

class Layout {
	/** @param {Trace} trace */
	constructor(trace) {
		/** @type {Map<number, Track>} */
		this.byThread = new Map();
		/** @type {Map<number, Process>} */
		this.processes = new Map();
		for (const thread of trace.threads) {
			const lanes = lanesOf(trace, thread);
			if (!lanes.length) continue;
			const track = new Track(thread, lanes);
			const process = entryOf(this.processes, thread.leader, () => ({
				heading: new Track(trace.threads[thread.leader], []),
				tracks: [],
				running: 0,
				collapsed: false,
			}));
			this.byThread.set(thread.index, track);
			process.tracks.push(track);
			process.running += thread.states.time(Sum.RUNNING, trace.whole);
		}
		this.whole = trace.whole;
		/** @type {Track[]} Those that are shown, from the top down. */
		this.tracks = [];
		this.bottoms = new Float64Array(0);
		this.height = 0;
	}

	/** @param {{ wanted: (thread: Thread) => boolean, busiestFirst: boolean, labelsAbove: boolean }} how */
	arrange({ wanted, busiestFirst, labelsAbove }) {
		const processes = [...this.processes.values()];
		/** @param {Track} track */
		const running = ({ thread }) => thread.states.time(Sum.RUNNING, this.whole);
		if (busiestFirst) processes.sort((a, b) => b.running - a.running);
		for (const track of this.byThread.values()) track.height = 0;
		this.tracks = processes.flatMap(({ heading, tracks, collapsed }) => {
			const shown = tracks.filter(({ thread }) => wanted(thread));
			if (tracks.length === 1 || !shown.length) return shown;
			if (busiestFirst) shown.sort((a, b) => running(b) - running(a));
			for (const track of shown) Object.assign(track, { isNested: true, detail: "" });
			heading.label = `${collapsed ? "▸" : "▾"} ${heading.thread.name}, ${tracks.length} threads`;
			return collapsed ? [heading] : [heading, ...shown];
		});
		this.height = 0;
		for (const track of this.tracks) {
			const above = TRACK_PADDING_PX + (labelsAbove ? LABEL_PX : 0);
			track.top = this.height;
			track.lanesTop = track.top + above;
			track.height = track.isHeading
				? PROCESS_PX
				: Math.max(above + track.lanesHeight + TRACK_PADDING_PX, TRACK_PX_MIN);
			this.height += track.height;
		}
		this.bottoms = Float64Array.from(this.tracks, ({ top, height }) => top + height);
	}

	/** The thread's track, if that is shown. @param {number} thread */
	shown(thread) {
		const track = this.byThread.get(thread);
		return track?.height ? track : undefined;
	}

	/** @param {number} top @param {number} bottom */
	between(top, bottom) {
		return this.tracks.slice(firstAbove(this.bottoms, top), firstAbove(this.bottoms, bottom) + 1);
	}
}
