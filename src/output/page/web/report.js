// Starts the report. Why and the tables are there at once; the timeline and flame graphs once they are unpacked.

const RANGE_IS_ROUGH =
	"Short events are summed up in this page, so these figures are rough at the range's edges, and some percentiles are not known.";

class ReportPage {
	/** @param {SummaryData} summary */
	constructor(summary) {
		this.summary = summary;
		this.ready = this.unpackTrace();
		/** @param {number} thread */
		const showThread = (thread) => this.ready.then(({ timeline }) => timeline.showThread(thread));
		this.why = new WhySection(summary.why, byId("why"), {
			showThread,
			locate: (subject, cause) => this.locate(subject, cause),
		});
		this.tables = summary.tables
			.filter(({ rows, absence }) => rows.length || absence)
			.map((whole) => ({ whole, section: new TableSection(whole, showThread) }));
		byId("main").append(...this.tables.map(({ section }) => section.element));
		byId("target").replaceChildren(expandable(embeddedText("target")));
		this.showLatency("");
		startMenu();
	}

	async unpackTrace() {
		const data = JSON.parse(await unpack(embeddedText("trace-data")));
		const trace = new Trace(data, JSON.parse(embeddedText("arguments-data")), this.summary);
		const flames = new FlameSection(trace, byId("flames"));
		/** @param {Place} place @param {Place | null} before */
		const changed = (place, before) => {
			const isRangeNew = !before || place.range?.from !== before.range?.from || place.range?.to !== before.range?.to;
			const isPathNew = !before || place.subject !== before.subject || place.cause !== before.cause;
			if (isRangeNew) flames.show(place.range);
			if (isRangeNew && (before || place.range)) this.narrowTables(trace, place.range);
			if (isPathNew) this.why.show(Math.max(place.subject, 0), place.cause);
			if (isPathNew || timeline.onlyInView.input.checked) timeline.arrange();
			if (isRangeNew || isPathNew) timeline.showChoices();
			timeline.redraw();
		};
		const places = new Places(trace.whole, changed);
		/** @type {Timeline} */
		const timeline = new Timeline(trace, places, byId("timeline"));
		new TimelineInput(timeline).listen();
		changed(places.current, null);
		timeline.draw();
		drawMenu();
		return { trace, places, timeline };
	}

	/** Zooms to a subject of Why, or to one of its causes, and draws its path. @param {number} subject @param {number} cause */
	async locate(subject, cause) {
		const { trace, places, timeline } = await this.ready;
		const explained = this.summary.why.subjects[subject];
		const extent = trace.paths[subject]?.extent(cause) ?? explained;
		places.go({ subject, cause, view: places.around(extent) });
		timeline.scrollTo(explained.thread);
		timeline.markThread(explained.thread);
		const last = explained.causes[cause]?.steps.at(-1);
		if (last) timeline.scrollTo(last.thread);
		timeline.focus();
	}

	/** @param {Trace} trace @param {TimeRange | null} range */
	narrowTables(trace, range) {
		for (const { whole, section } of this.tables) {
			const narrowed = range && narrowTable(trace, range, whole);
			if (narrowed)
				section.show(narrowed, formatRange(range), trace.events.folded || trace.leastState ? RANGE_IS_ROUGH : "");
			else section.show(whole, range ? "of the whole recording" : "");
		}
		this.showLatency(range ? formatRange(range) : "");
		drawMenu();
	}

	/** @param {string} scope */
	showLatency(scope) {
		const charts = latencyCharts(this.tables.map(({ section }) => section.data));
		byId("latency").replaceChildren(
			element("h2", "", "Latency", " ", element("small", "", scope)),
			element("div", "charts", ...charts),
		);
		byId("latency").hidden = !charts.length;
	}
}

const page = new ReportPage(JSON.parse(embeddedText("summary-data")));
page.ready
	.catch((error) => {
		byId("timeline").replaceChildren(
			element("h2", "", "Timeline"),
			element("p", "warning", `The timeline and flame graphs cannot be shown: ${error}`),
		);
		throw error;
	})
	.finally(endLoading);
