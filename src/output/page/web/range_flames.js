// The report's two flame graphs, for any range of time.

/** @param {Trace} trace @param {TimeRange} range @param {SpanLog} log @param {(row: number) => number} weigh */
function weighStacks({ tree, losses }, range, log, weigh) {
	const weights = new Float64Array(tree.size);
	const counts = new Float64Array(tree.size);
	for (let row = 0; row < log.length; row++) {
		if (!log.isIn(row, range)) continue;
		weights[log.stack[row]] += weigh(row);
		counts[log.stack[row]] += log.count[row] || 1;
	}
	let [count, total, cut] = [0, 0, 0];
	const isCut = new Uint8Array(tree.size);
	for (let node = 1; node < tree.size; node++) {
		const [func] = tree.data.frames[tree.data.nodeFrames[node]];
		isCut[node] = isCut[node - tree.data.nodeBacks[node]] || Number(tree.data.functions[func][2] === "cut");
		count += counts[node];
		total += weights[node];
		cut += isCut[node] * counts[node];
	}
	const lost = losses.some(({ from, to }) => from <= range.to && to >= range.from)
		? " Events were lost in this time."
		: "";
	return { weights, count, total, caveats: `${formatCounted(cut, "cut stack")} (${formatShare(cut, count)}).${lost}` };
}

/** @param {Trace} trace @param {TimeRange} range @returns {FlameProfile} */
function runningProfile(trace, range) {
	const { samples, sampleHz } = trace;
	const period = sampleHz ? 1e9 / sampleHz : 1;
	const { weights, count, total, caveats } = weighStacks(
		trace,
		range,
		samples,
		(row) => (samples.count[row] || 1) * period,
	);
	const rate = sampleHz ? ` at ${sampleHz} Hz, ${formatTime(total)} in all` : "";
	return { weights, summary: `${formatCounted(count, "sample")}${rate}; ${caveats}` };
}

/** Short waits have no stack, so the summary says how much time the graph lacks. @param {Trace} trace @param {TimeRange} range @returns {FlameProfile} */
function blockedProfile(trace, range) {
	const { waits, threads } = trace;
	const { weights, count, total, caveats } = weighStacks(trace, range, waits, (row) => waits.timeIn(row, range));
	const blocked = threads.reduce((sum, { states }) => sum + states.time(Sum.BLOCKED, range), 0);
	const unseen = threads.reduce((sum, { states }) => sum + states.count(Sum.WAITS, range), 0) - count;
	let summary = `${formatCounted(count, "wait")}, ${formatTime(total)} in all; ${caveats}`;
	summary += " Waits under --min-wait, 1 ms unless given, have no stack and are left out";
	if (unseen > 0 && blocked > total)
		summary += `: about ${formatCounted(unseen, "wait")} with ${formatTime(blocked - total)}, ${formatShare(blocked - total, blocked)} of the time blocked`;
	return { weights, summary: `${summary}.` };
}

class FlameSection {
	/** @param {Trace} trace @param {HTMLElement} section */
	constructor(trace, section) {
		const sampled = new CallTree({ ...trace.tree.data, unit: trace.sampleHz ? "ns" : "count" });
		const hasWaits = trace.waits.length > 0 || trace.threads.some(({ states }) => states.count(Sum.WAITS, trace.whole));
		this.trace = trace;
		this.scope = element("small");
		this.running = new FlameGraph(sampled, "On a CPU");
		this.running.element.id = "on-cpu";
		this.running.element.hidden = !trace.samples.length;
		this.blocked = new FlameGraph(trace.tree, "Blocked");
		this.blocked.element.id = "off-cpu";
		this.blocked.element.hidden = !hasWaits;
		section.replaceChildren(
			element("h2", "", "Flame graphs", " ", this.scope),
			this.running.element,
			this.blocked.element,
		);
		section.hidden = !trace.samples.length && !hasWaits;
	}

	/** @param {TimeRange | null} range */
	show(range) {
		this.scope.textContent = range ? formatRange(range) : "";
		this.running.show(runningProfile(this.trace, range ?? this.trace.whole));
		this.blocked.show(blockedProfile(this.trace, range ?? this.trace.whole));
	}
}
