// The report's tables for a range of time, worked out from the events. Their columns are those of
// output/report/report_tables.c, which makes the tables of the whole recording.

/** @param {RowData[]} rows @param {number} column */
function largestFirst(rows, column) {
	return rows.sort((a, b) => b.values[column] - a.values[column]);
}

/** Lengths of time. Where some are known only as a sum, it gives no percentiles. */
class Times {
	constructor() {
		this.count = 0;
		this.errors = 0;
		this.total = 0;
		this.summed = false;
		/** @type {number[]} */
		this.lengths = [];
	}

	/** @param {number} ns */
	add(ns) {
		this.count++;
		this.total += ns;
		this.lengths.push(ns);
	}

	/** @param {number} count @param {number} ns */
	addSum(count, ns) {
		this.count += count;
		this.total += ns;
		this.summed ||= count > 0;
	}

	/** @param {Cell[]} first the cells before the times @param {number} [thread] */
	row(first, thread) {
		const sorted = new Float64Array(this.lengths).sort();
		/** @type {Cell[]} */
		const cells = [50, 90, 99, 100].map((percent) => {
			const isKnown = sorted.length && (percent === 100 || !this.summed);
			return [formatTime, isKnown ? sorted[Math.ceil((sorted.length * percent) / 100) - 1] : 0];
		});
		const row = makeRow([...first, [formatTime, this.total], ...cells], { thread });
		if (this.summed || !sorted.length) return row;
		/** @param {number} ns */
		const octaveOf = (ns) => Math.floor(Math.log2(Math.max(ns, 1)));
		row.octaves = Array(octaveOf(sorted[sorted.length - 1]) + 1).fill(0);
		for (const ns of sorted) row.octaves[octaveOf(ns)]++;
		return row;
	}
}

/** Calls `visit` for each finished event of the range. @param {Trace} trace @param {TimeRange} range @param {(row: number) => void} visit */
function eachEvent({ events }, range, visit) {
	for (let row = 0; row < events.length; row++)
		if (events.isIn(row, range) && !(events.flags[row] & SpanFlag.UNFINISHED)) visit(row);
}

/** @param {Trace} trace @param {TimeRange} range @param {SpanKind[]} kinds */
function timingRows(trace, range, kinds) {
	const { events, names } = trace;
	const byName = names.map(({ kind }) => (kinds.includes(kind) ? new Times() : null));
	if (!byName.some(Boolean)) return [];
	eachEvent(trace, range, (row) => {
		const times = byName[events.name[row]];
		if (!times) return;
		if (events.count[row]) times.addSum(events.count[row], events.total[row]);
		else if (events.flags[row] & SpanFlag.BEGAN_EARLIER || names[events.name[row]].kind === "hit") times.count++;
		else times.add(events.dur[row]);
		if (events.error[row]) times.errors += events.count[row] || 1;
	});
	const isOfCalls = kinds.includes("syscall");
	const rows = byName.flatMap((times, name) => {
		if (!times?.count) return [];
		/** @type {Cell[]} */
		const cells = [names[name].text, [formatCount, times.count], [formatCount, times.errors]];
		return [times.row(isOfCalls ? cells : cells.slice(0, 2))];
	});
	return largestFirst(rows, isOfCalls ? 3 : 2);
}

/** @param {Trace} trace @param {number} object @param {number} row */
function objectName({ objects, events }, object, row) {
	return objects[object] || (events.count[row] && events.objectsDropped ? "[not kept for short calls]" : "-");
}

/** @param {Trace} trace @param {TimeRange} range */
function failureRows(trace, range) {
	const { events, names, errnos } = trace;
	/** @type {Map<string, { row: number, count: number, ns: number }>} */
	const failures = new Map();
	eachEvent(trace, range, (row) => {
		if (!events.error[row] || names[events.name[row]].kind !== "syscall") return;
		const key = `${events.object[row]} ${events.target[row]} ${events.error[row]} ${events.name[row]}`;
		const failure = entryOf(failures, key, () => ({ row, count: 0, ns: 0 }));
		failure.count += events.count[row] || 1;
		failure.ns += events.count[row] ? events.total[row] : events.dur[row];
	});
	const rows = [...failures.values()].map(({ row, count, ns }) => {
		const target = events.target[row] ? ` to ${trace.objects[events.target[row]]}` : "";
		const path = objectName(trace, events.object[row], row) + target;
		return makeRow([
			path,
			errnos[events.error[row]],
			names[events.name[row]].text,
			[formatCount, count],
			[formatTime, ns],
		]);
	});
	return largestFirst(rows, 3);
}

/** @param {Trace} trace @param {TimeRange} range */
function trafficRows(trace, range) {
	const { events, names } = trace;
	const newTraffic = () => ({ read: [0, 0], write: [0, 0], flush: [0, 0], ns: 0 });
	/** @type {Map<string, ReturnType<typeof newTraffic>>} */
	const files = new Map();
	/** @param {number} row @param {number} object @param {"read" | "write" | "flush"} action */
	const add = (row, object, action) => {
		const name = objectName(trace, object, row);
		if (name === "-") return;
		const file = entryOf(files, name, newTraffic);
		file[action][0] += events.count[row] || 1;
		file[action][1] += events.bytes[row];
		file.ns += events.count[row] ? events.total[row] : events.dur[row];
	};
	eachEvent(trace, range, (row) => {
		const { action } = names[events.name[row]];
		if (action) add(row, events.object[row], action === "copy" ? "read" : action);
		if (action === "copy") add(row, events.target[row], "write");
	});
	const rows = [...files].map(([name, { read, write, flush, ns }]) =>
		makeRow([
			name,
			[formatCount, read[0]],
			[formatSize, read[1]],
			[formatCount, write[0]],
			[formatSize, write[1]],
			[formatCount, flush[0]],
			[formatTime, ns],
		]),
	);
	return largestFirst(rows, 6);
}

/** @param {Trace} trace @param {TimeRange} range */
function threadRows({ threads }, range) {
	const rows = threads.flatMap(({ name, index, states }) => {
		const times = states.times(range);
		if (!times.some(Boolean)) return [];
		/** @type {Cell[]} */
		const cells = [State.RUNNING, State.RUNNABLE, State.BLOCKED, State.UNKNOWN].map((state) => [
			formatTime,
			times[state],
		]);
		cells.push([formatCount, states.count(Sum.WAITS, range)], [formatCount, states.count(Sum.PREEMPTIONS, range)]);
		return [makeRow([name, ...cells], { thread: index, states: times })];
	});
	return largestFirst(rows, 1);
}

/** @param {Trace} trace @param {TimeRange} range */
function delayRows({ threads }, range) {
	const all = new Times();
	const rows = threads.flatMap(({ name, index, states }) => {
		const own = new Times();
		const { first, end } = states.overlapping(range);
		for (let at = first; at < end; at++) {
			if (states.state(at) === State.RUNNABLE) {
				own.add(states.ends[at] - states.starts[at]);
				all.add(states.ends[at] - states.starts[at]);
			} else if (states.state(at) === State.MIXED) {
				const run = { from: states.starts[at], to: states.ends[at] };
				for (const times of [own, all]) times.addSum(states.count(Sum.DELAYS, run), states.time(Sum.RUNNABLE, run));
			}
		}
		return own.count ? [own.row([name, [formatCount, own.count]], index)] : [];
	});
	largestFirst(rows, 2);
	return rows.length > 1 ? [all.row(["all threads", [formatCount, all.count]]), ...rows] : rows;
}

/** @param {Trace} trace @param {TimeRange} range @param {SpanLog} log its samples or its waits */
function stackRows(trace, range, log) {
	const isSampled = log === trace.samples;
	/** @type {Map<number, number>} */
	const weights = new Map();
	let whole = 0;
	for (let row = 0; row < log.length; row++) {
		if (!log.isIn(row, range)) continue;
		const weight = isSampled ? log.count[row] || 1 : log.timeIn(row, range);
		whole += weight;
		if (log.object[row]) weights.set(log.object[row], (weights.get(log.object[row]) ?? 0) + weight);
	}
	const rows = [...weights].map(([object, weight]) =>
		makeRow([
			trace.objects[object],
			[isSampled ? formatCount : formatTime, weight],
			[(part) => formatShare(part, whole), weight],
		]),
	);
	return largestFirst(rows, 1);
}

/** Those of the whole recording's rows that were alive, with their running time in the range. @param {Trace} trace @param {TimeRange} range @param {TableData} table */
function processRows({ threads }, range, { heads, rows }) {
	const [start, elapsed, running] = ["start", "elapsed", "running"].map((head) => heads.indexOf(head));
	/** @type {Map<number, number>} */
	const byLeader = new Map();
	for (const { leader, states } of threads)
		byLeader.set(leader, (byLeader.get(leader) ?? 0) + states.time(Sum.RUNNING, range));
	return rows
		.filter(({ values }) => values[start] <= range.to && values[start] + values[elapsed] >= range.from)
		.map((whole) => {
			const row = structuredClone(whole);
			row.values[running] = byLeader.get(row.thread ?? -1) ?? 0;
			row.cells[running] = row.values[running] ? formatTime(row.values[running]) : "-";
			return row;
		});
}

/** @type {Record<string, ((trace: Trace, range: TimeRange, table: TableData) => RowData[]) | undefined>} */
const RANGE_ROWS = {
	requests: (trace, range) => timingRows(trace, range, ["request"]),
	threads: threadRows,
	syscalls: (trace, range) => timingRows(trace, range, ["syscall"]),
	failures: failureRows,
	io: trafficRows,
	probes: (trace, range) => timingRows(trace, range, ["probe", "hit"]),
	processes: processRows,
	delay: delayRows,
	interrupts: (trace, range) => timingRows(trace, range, ["interrupt"]),
	spans: (trace, range) => timingRows(trace, range, ["span"]),
	stacks: (trace, range) => stackRows(trace, range, trace.samples),
	waits: (trace, range) => stackRows(trace, range, trace.waits),
};

/** The table narrowed to the range, or null for one that is only known as a whole. @param {Trace} trace @param {TimeRange} range @param {TableData} table @returns {TableData | null} */
function narrowTable(trace, range, table) {
	const rowsOf = RANGE_ROWS[table.id];
	if (!rowsOf || !table.rows.length) return null;
	const omitted = table.id === "processes" ? table.omitted : 0;
	return { ...table, rows: rowsOf(trace, range, table), omitted, absence: "none in this range" };
}
