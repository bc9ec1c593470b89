// The data that ktape puts in a page. Times are nanoseconds since the start of the recording, and a thread is an
// index in TraceData's `threads`. Every string is only ever shown as text.

/** From output/page/page_tree.c. Node 0 is the root, and a node comes after its parent. */
interface TreeData {
	unit: "ns" | "count" | "bytes" | "share";
	functions: [name: string, file: string, tint: string][];
	frames: [func: number, source: number, line: number][];
	sources: string[];
	/** How far before each node its parent is. */
	nodeBacks: number[];
	nodeFrames: number[];
	/** Empty where the weights are elsewhere. */
	nodeWeights: number[];
}

interface RowData {
	cells: string[];
	/** What the cells sort by; where two are equal, their texts decide. */
	values: number[];
	depth?: number;
	thread?: number;
	/** Unknown, running, runnable and blocked. */
	states?: number[];
	/** How many times lie between each power of two and the next. */
	octaves?: number[];
}

interface TableData {
	id: string;
	title: string;
	heads: string[];
	rows: RowData[];
	omitted: number;
	/** Why it has no rows; if this is empty too, it is not shown. */
	absence: string;
}

interface StepData {
	actor: string;
	thread: number;
	text: string;
	stack: string;
}

interface CauseData {
	kind: string;
	ns: number;
	title: string;
	crossesLoss: boolean;
	steps: StepData[];
}

interface Share {
	kind: string;
	name: string;
	ns: number;
}

interface SubjectData {
	title: string;
	isRequest: boolean;
	thread: number;
	from: number;
	to: number;
	totals: Share[];
	causeCount: number;
	causes: CauseData[];
}

/** From output/report/page_why.c. */
interface WhyData {
	subjects: SubjectData[];
	stuck: StepData[];
	stuckCount: number;
	deadlocked: StepData[];
	notes: string[];
}

/** From output/report/report_html.c. */
interface SummaryData {
	file: string;
	cut: boolean;
	from: number;
	to: number;
	why: WhyData;
	tables: TableData[];
}

/** From output/report/page_arguments.c. Each block is packed, and has a text on each line. */
interface ArgumentsData {
	blockSize: number;
	blocks: string[];
	/** Packed JSON: for each event, the step to the number of its text, which counts from 1. */
	numbers: string;
	/** Shorter events have none. */
	least: number;
}

type SpanKind = "request" | "probe" | "syscall" | "span" | "interrupt" | "hit" | "instant";

/** A column that is all zeros is left out. `thread` and `ts` hold the step from the row before. */
interface LogData {
	length: number;
	/** Shorter events are in summaries, which are the rows that have a `count`. */
	least: number;
	folded: number;
	stretchBits: number;
	objectsDropped: boolean;
	columns: Record<string, number[] | undefined>;
}

/** From output/report/page_states.c. `counts` and `starts` are by thread. */
interface StatesData {
	least: number;
	counts: number[];
	starts: number[];
	lengths: number[];
	codes: number[];
	/** The thread, plus 1, that woke it or had its CPU. */
	others: number[];
	/** For each run of short states: the three known states' times, and waits, preemptions and delays. */
	mixes: number[];
}

interface ThreadData {
	name: string;
	command: string;
	pid: number;
	tid: number;
	leader: number;
	traced: boolean;
}

/** A subject's critical path. */
interface PathData {
	/** In order of time, four numbers each: thread, time since the end of the one before, length and cause. */
	stretches: number[];
	/** The shortest, of a path that has too many. */
	omitted: number;
}

interface TimeRange {
	from: number;
	to: number;
}

/** From output/report/page_trace.c. */
interface TraceData {
	sampleHz: number;
	threads: ThreadData[];
	states: StatesData;
	events: LogData;
	samples: LogData;
	waits: LogData;
	names: { text: string; kind: SpanKind; action: "" | "read" | "write" | "copy" | "flush" }[];
	objects: string[];
	errnos: Record<number, string>;
	losses: (TimeRange & { text: string })[];
	tree: TreeData;
	/** By subject. */
	paths: PathData[];
}

interface DiffViewData {
	id: string;
	title: string;
	noun: string;
	/** What `counts` are of, or "". */
	counted: string;
	/** Each pair is before and after. */
	rows: { name: string; times: number[]; counts: number[] }[];
	omitted: number;
}

/** From output/diff/diff_html.c. */
interface DiffData {
	floor: number;
	deviations: number;
	parts: number;
	/** `samples` are by node. */
	runs: { name: string; period: number; samples: number[] }[];
	views: DiffViewData[];
	tree: TreeData;
}
