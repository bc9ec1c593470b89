// What one thread was doing when. The codes are those of output/report/page_states.c.

const State = { UNKNOWN: 0, RUNNING: 1, RUNNABLE: 2, BLOCKED: 3, MIXED: 4 };
const StateFlag = { MASK: 7, UNINTERRUPTIBLE: 8, STOPPED: 16, PREEMPTED: 32, UNFINISHED: 64, CAUSE_SHIFT: 7 };
/** What is summed, in the order of StatesData's `mixes`. */
const Sum = { RUNNING: 0, RUNNABLE: 1, BLOCKED: 2, WAITS: 3, PREEMPTIONS: 4, DELAYS: 5, COUNT: 6 };

class ThreadStates {
	/**
	 * @param {StatesData} data
	 * @param {number} thread
	 * @param {{ state: number, mix: number }} cursor where its part of `data` begins; it is moved past that
	 */
	constructor(data, thread, cursor) {
		this.length = data.counts[thread] ?? 0;
		this.codes = data.codes.slice(cursor.state, cursor.state + this.length);
		this.others = data.others.slice(cursor.state, cursor.state + this.length);
		const edges = new Float64Array(this.length + 1);
		edges[0] = data.starts[thread] ?? 0;
		/** Each Sum of all the states before each one. */
		this.sums = new Float64Array((this.length + 1) * Sum.COUNT);
		for (let at = 0; at < this.length; at++) {
			const ns = data.lengths[cursor.state++];
			const state = this.codes[at] & StateFlag.MASK;
			const next = (at + 1) * Sum.COUNT;
			edges[at + 1] = edges[at] + ns;
			for (let sum = next; sum < next + Sum.COUNT; sum++)
				this.sums[sum] = this.sums[sum - Sum.COUNT] + (state === State.MIXED ? data.mixes[cursor.mix++] : 0);
			if (state >= State.RUNNING && state <= State.BLOCKED) this.sums[next + state - State.RUNNING] += ns;
			if (state === State.BLOCKED) this.sums[next + Sum.WAITS]++;
			if (state === State.RUNNABLE) this.sums[next + Sum.DELAYS]++;
			if (this.codes[at] & StateFlag.PREEMPTED) this.sums[next + Sum.PREEMPTIONS]++;
		}
		this.from = edges[0];
		this.to = edges[this.length];
		this.starts = edges.subarray(0, this.length);
		this.ends = edges.subarray(1);
	}

	/** @param {number} at */
	state(at) {
		return this.codes[at] & StateFlag.MASK;
	}

	/** The states that overlap the range, as `first` up to `end`. @param {TimeRange} range */
	overlapping({ from, to }) {
		const first = firstAbove(this.ends, from);
		return { first, end: Math.max(firstAbove(this.starts, to - 1), first) };
	}

	/** Within a run of short states, its times are taken to be spread evenly. @param {number} sum @param {number} ns */
	timeBefore(sum, ns) {
		const at = firstAbove(this.ends, ns);
		const before = this.sums[at * Sum.COUNT + sum];
		if (at === this.length || ns <= this.from) return before;
		const own = this.sums[(at + 1) * Sum.COUNT + sum] - before;
		return before + (own * (ns - this.starts[at])) / (this.ends[at] - this.starts[at]);
	}

	/** @param {number} sum @param {TimeRange} range */
	time(sum, { from, to }) {
		return this.timeBefore(sum, to) - this.timeBefore(sum, from);
	}

	/** The time in each State that is not MIXED. @param {TimeRange} range */
	times(range) {
		const known = [Sum.RUNNING, Sum.RUNNABLE, Sum.BLOCKED].map((sum) => this.time(sum, range));
		const whole = Math.max(Math.min(range.to, this.to) - Math.max(range.from, this.from), 0);
		return [Math.max(whole - known[0] - known[1] - known[2], 0), ...known].map(Math.round);
	}

	/** @param {number} sum @param {TimeRange} range */
	count(sum, range) {
		const { first, end } = this.overlapping(range);
		return this.sums[end * Sum.COUNT + sum] - this.sums[first * Sum.COUNT + sum];
	}
}
