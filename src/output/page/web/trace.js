// The recording as the page holds it: threads, and columns of events, samples and waits.

const SpanFlag = { UNFINISHED: 4, BEGAN_EARLIER: 8 };

/** Rows in order of thread and then of time. A row with a `count` is a summary of so many short events. */
class SpanLog {
	/** @param {LogData} data */
	constructor({ length, least, folded, stretchBits, objectsDropped, columns }) {
		const zeros = new Float64Array(length);
		/** @param {string} name */
		const column = (name) => (columns[name] ? new Float64Array(columns[name]) : zeros);
		/** @param {string} name */
		const steps = (name) => {
			const numbers = column(name);
			for (let row = 1; row < length; row++) numbers[row] += numbers[row - 1];
			return numbers;
		};
		this.length = length;
		this.least = least;
		this.folded = folded;
		this.stretch = 2 ** stretchBits;
		this.objectsDropped = objectsDropped;
		this.thread = steps("thread");
		this.ts = steps("ts");
		this.dur = column("dur");
		this.name = column("name");
		this.stack = column("stack");
		this.error = column("error");
		this.object = column("object");
		this.target = column("target");
		this.flags = column("flags");
		this.bytes = column("bytes");
		this.count = column("count");
		this.total = column("total");
	}

	/** @param {number} thread */
	rowsOf(thread) {
		return { first: firstAbove(this.thread, thread - 1), end: firstAbove(this.thread, thread) };
	}

	/** An event counts if it overlaps the range, and a summary if its middle is there. @param {number} row @param {TimeRange} range */
	isIn(row, { from, to }) {
		const [start, end] = [this.ts[row], this.ts[row] + this.dur[row]];
		return this.count[row] ? start + end >= 2 * from && start + end <= 2 * to : start <= to && end >= from;
	}

	/** How much of its time counts for the range, if it is in that. @param {number} row @param {TimeRange} range */
	timeIn(row, { from, to }) {
		if (this.count[row]) return this.total[row];
		return Math.min(this.ts[row] + this.dur[row], to) - Math.max(this.ts[row], from);
	}
}

/** @typedef {ThreadData & { index: number, states: ThreadStates }} Thread */

/** The stretches of a critical path, in order of time. */
class Path {
	/** @param {PathData} data */
	constructor({ stretches, omitted }) {
		const count = stretches.length / 4;
		this.omitted = omitted;
		this.threads = new Uint32Array(count);
		this.causes = new Int32Array(count);
		this.starts = new Float64Array(count);
		this.ends = new Float64Array(count);
		for (let at = 0; at < count; at++) {
			const [thread, gap, length, cause] = stretches.slice(4 * at, 4 * at + 4);
			this.threads[at] = thread;
			this.causes[at] = cause;
			this.starts[at] = (at ? this.ends[at - 1] : 0) + gap;
			this.ends[at] = this.starts[at] + length;
		}
	}

	/** From the cause's first stretch to its last, if it has any. @param {number} cause */
	extent(cause) {
		const first = this.causes.indexOf(cause);
		return first < 0 ? null : { from: this.starts[first], to: this.ends[this.causes.lastIndexOf(cause)] };
	}
}

class Trace {
	/** @param {TraceData} data @param {ArgumentsData} args @param {SummaryData} summary */
	constructor(data, args, summary) {
		const cursor = { state: 0, mix: 0 };
		/** @type {Thread[]} */
		this.threads = data.threads.map((thread, index) => ({
			...thread,
			index,
			states: new ThreadStates(data.states, index, cursor),
		}));
		this.leastState = data.states.least;
		this.events = new SpanLog(data.events);
		this.samples = new SpanLog(data.samples);
		this.waits = new SpanLog(data.waits);
		this.names = data.names;
		this.objects = data.objects;
		this.errnos = data.errnos;
		this.losses = data.losses;
		this.sampleHz = data.sampleHz;
		this.tree = new CallTree(data.tree);
		this.paths = data.paths.map((path) => new Path(path));
		this.args = args;
		/** @type {Promise<number[]> | null} */
		this.textSteps = null;
		this.summary = summary;
		/** @type {TimeRange} */
		this.whole = { from: summary.from, to: Math.max(summary.to, summary.from + 1) };
	}

	/** The event's arguments and result, or null if the page had no room for them. @param {number} row */
	async argumentsOf(row) {
		this.textSteps ??= unpack(this.args.numbers).then(JSON.parse);
		const number = (await this.textSteps).slice(0, row + 1).reduce((sum, step) => sum + step, -1);
		if (number < 0) return null;
		const block = await unpack(this.args.blocks[Math.floor(number / this.args.blockSize)]);
		return block.split("\n")[number % this.args.blockSize];
	}

	/** Whether anything is summed up, and not there one by one. */
	isThinned() {
		return this.leastState + this.args.least + this.events.folded + this.samples.folded + this.waits.folded > 0;
	}

	/** The command that makes a page of just this range. @param {TimeRange} range */
	commandFor({ from, to }) {
		const { file } = this.summary;
		const word = /^\w[\w.+-]*$/.test(file) ? file : `'./${file.replaceAll("'", "'\\''")}'`;
		return `ktape report ${word} --from ${Math.floor(from / 1e3) / 1e3}ms --to ${Math.ceil(to / 1e3) / 1e3}ms --html range.html`;
	}
}
