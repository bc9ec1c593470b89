// What the page says about one item of the timeline: its times, arguments and stack, and who woke it.

/** By enum wake_cause. */
const WAKE_CAUSES = ["", "a task", "a timer", "block I/O", "the network", "an interrupt"];

/** @param {ThreadStates} states @param {number} at */
function stateName(states, at) {
	const code = states.codes[at];
	const state = states.state(at);
	if (state === State.MIXED) return "many short states";
	if (state === State.RUNNABLE)
		return code & StateFlag.PREEMPTED ? "preempted, waiting for a CPU" : "woken, waiting for a CPU";
	if (state !== State.BLOCKED) return STATE_NAMES[state];
	return code & StateFlag.STOPPED
		? "stopped"
		: code & StateFlag.UNINTERRUPTIBLE
			? "blocked, uninterruptible"
			: "blocked";
}

/** @param {Trace} trace @param {Item} item */
function itemName({ events, samples, names, objects, errnos }, { lane, at }) {
	const row = lane.rows[at];
	if (lane.type === "states") return stateName(lane.thread.states, at);
	if (lane.type === "summaries") return "short events, summed up";
	if (lane.type === "samples")
		return `${formatCounted(samples.count[row] || 1, "sample")} ${objects[samples.object[row]]}`;
	return [names[events.name[row]].text, objects[events.object[row]], errnos[events.error[row]]]
		.filter(Boolean)
		.join(" ");
}

/** The longest wait within the item, and what ended it. @param {Item} item */
function wakeOf(item) {
	const { states } = item.lane.thread;
	const { first, end } = states.overlapping(itemRange(item));
	const isWait = item.lane.type === "events" || item.lane.type === "states";
	let longest = -1;
	/** @param {number} at */
	const lengthOf = (at) => (at < 0 ? 0 : states.ends[at] - states.starts[at]);
	for (let at = first; isWait && at < end; at++)
		if (states.state(at) === State.BLOCKED && lengthOf(at) > lengthOf(longest)) longest = at;
	if (longest < 0) return null;
	const code = states.codes[longest];
	return {
		from: states.starts[longest],
		to: states.ends[longest],
		waker: states.others[longest] - 1,
		cause: WAKE_CAUSES[code >> StateFlag.CAUSE_SHIFT] ?? "",
		isUnfinished: Boolean(code & StateFlag.UNFINISHED),
	};
}

/** @typedef {[term: string, ...description: (Node | string)[]]} Fact */

class Details {
	/** @param {Trace} trace @param {Timeline} timeline */
	constructor(trace, timeline) {
		this.trace = trace;
		this.timeline = timeline;
		this.element = element("div", "details");
		this.element.setAttribute("aria-live", "polite");
		this.clear();
	}

	clear() {
		const hint =
			"Click a span for its details, and drag to select a range. Ctrl and the wheel, or W and S, zoom. " +
			"Shift and a drag, or A and D, pan. The arrow keys go from span to span, and Enter zooms to one.";
		this.element.replaceChildren(element("p", "note", hint));
	}

	/** @param {string} title @param {Fact[]} facts @param {HTMLElement[]} [tools] */
	showFacts(title, facts, tools = []) {
		const list = facts.flatMap(([term, ...description]) => [
			element("dt", "", term),
			element("dd", "", ...description),
		]);
		const heading = element("div", "heading", element("h3", "", expandable(title)), element("div", "tools", ...tools));
		this.element.replaceChildren(heading, element("dl", "", ...list));
	}

	/** @param {number} index @param {number} ns when to look at it */
	threadLink(index, ns) {
		const { name } = this.trace.threads[index];
		if (!this.timeline.layout.byThread.has(index)) return `${name}, which is not traced`;
		return button(name, () => this.timeline.showThreadAt(index, ns), "link");
	}

	/** @param {number} node */
	stackList(node) {
		const { tree } = this.trace;
		const frames = tree
			.stack(node)
			.slice(0, -1)
			.map((frame) => tree.describe(frame));
		return element(
			"ol",
			"stack",
			...frames.map(({ name, tint, source, file }) =>
				element("li", `tint-${tint}`, name, " ", element("span", "note", source || baseName(file))),
			),
		);
	}

	/** The stack of the recorded wait that covers this time, or 0. @param {Thread} thread @param {TimeRange} range */
	waitStack({ index }, { from, to }) {
		const { waits } = this.trace;
		const { first, end } = waits.rowsOf(index);
		const middle = (from + to) / 2;
		const row = first + firstAbove(waits.ts.subarray(first, end), middle) - 1;
		return row >= first && !waits.count[row] && waits.ts[row] + waits.dur[row] >= middle ? waits.stack[row] : 0;
	}

	/** @param {Item} item @returns {Fact[]} */
	stateFacts(item) {
		const { lane, at } = item;
		const { states } = lane.thread;
		const shares = states
			.times(itemRange(item))
			.flatMap((ns, state) => (ns ? [`${STATE_NAMES[state]} ${formatTime(ns)}`] : []));
		if (lane.type !== "states" || states.state(at) === State.MIXED)
			return shares.length ? [["States", shares.join(", ")]] : [];
		const holder = states.state(at) === State.RUNNABLE ? states.others[at] - 1 : -1;
		return holder < 0 ? [] : [["Behind", this.threadLink(holder, lane.starts[at])]];
	}

	/** @param {NonNullable<ReturnType<typeof wakeOf>>} wake @returns {Fact} */
	wakeFact({ from, to, waker, cause, isUnfinished }) {
		const when = `, at ${formatMoment(to)}, after ${formatTime(to - from)}`;
		if (isUnfinished)
			return ["Woken by", this.trace.summary.cut ? "not known: the recording is cut here" : "nothing, up to the end"];
		return ["Woken by", waker < 0 ? cause || "something that was not recorded" : this.threadLink(waker, to), when];
	}

	/** @param {number} row @returns {Fact[]} */
	eventFacts(row) {
		const { events, names } = this.trace;
		const call = element("code", "call");
		this.trace.argumentsOf(row).then((text) => {
			call.textContent =
				text === null
					? "The page had no room for the arguments of so short an event."
					: names[events.name[row]].text + text;
		});
		/** @type {Fact[]} */
		const facts = [[names[events.name[row]].kind === "request" ? "Request" : "Arguments", call]];
		if (events.flags[row] & SpanFlag.UNFINISHED) facts.push(["Unfinished", "Its end is not in the recording."]);
		if (events.flags[row] & SpanFlag.BEGAN_EARLIER) facts.push(["Began earlier", "Its start is not in the recording."]);
		return facts;
	}

	/** @param {Item} item @returns {Fact[]} */
	summaryFacts({ lane, at }) {
		const { events, names } = this.trace;
		const end = lane.rows[at + 1] ?? events.rowsOf(lane.thread.index).end;
		/** @type {Map<number, Times>} */
		const byName = new Map();
		for (let row = lane.rows[at]; row < end; row++)
			if (events.count[row])
				entryOf(byName, events.name[row], () => new Times()).addSum(events.count[row], events.total[row]);
		const lines = [...byName].map(([name, { count, total }]) =>
			element("li", "", `${formatCount(count)} ${names[name].text}, ${formatTime(total)}`),
		);
		return [
			["Events", element("ol", "", ...lines)],
			["To see each", element("code", "", this.trace.commandFor(itemRange({ lane, at })))],
		];
	}

	/** @param {Item} item */
	show(item) {
		const { events, samples } = this.trace;
		const { thread, type, rows } = item.lane;
		const range = itemRange(item);
		const wake = wakeOf(item);
		const isEvent = type === "events" || type === "marks";
		const length = range.to > range.from ? `, for ${formatTime(range.to - range.from)}` : "";
		const ownStack = isEvent ? events.stack[rows[item.at]] : type === "samples" ? samples.stack[rows[item.at]] : 0;
		const stack = ownStack || (wake ? this.waitStack(thread, wake) : 0);
		/** @type {Fact[]} */
		const facts = [["When", `${formatMoment(range.from, 1)}${length}, in ${thread.name}`]];
		if (isEvent) facts.push(...this.eventFacts(rows[item.at]));
		if (type === "summaries") facts.push(...this.summaryFacts(item));
		facts.push(...this.stateFacts(item));
		if (wake) facts.push(this.wakeFact(wake));
		if (stack) facts.push([ownStack ? "Stack" : "Waited at", this.stackList(stack)]);
		for (const { text } of this.timeline.lossesIn(range).slice(0, 3)) facts.push(["Loss", text]);
		const { places } = this.timeline;
		const tools = [button("Zoom to it", () => places.go({ view: places.around(range) }))];
		const subject = this.trace.summary.why.subjects.findIndex(
			(each) => each.isRequest && each.thread === thread.index && each.from === range.from && each.to === range.to,
		);
		if (subject >= 0)
			tools.push(button("Show its path", () => places.go({ subject, cause: -1, view: places.around(range) })));
		if (length) tools.push(button("Select its range", () => places.go({ range })));
		this.showFacts(itemName(this.trace, item), facts, tools);
	}

	/** @param {Thread} thread */
	showThread({ name, pid, command, states }) {
		const shares = states
			.times(this.trace.whole)
			.map((ns, state) => ({ kind: STATE_NAMES[state], name: STATE_NAMES[state], ns }));
		/** @type {Fact[]} */
		const facts = pid > 0 ? [["Process", `${pid}`]] : [];
		if (command) facts.push(["Command", element("code", "", expandable(command))]);
		if (states.length) facts.push(["Lived", formatRange(states)], ["States", shareBar(shares), shareKey(shares)]);
		this.showFacts(name, facts);
	}
}
