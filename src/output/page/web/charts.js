// Small charts made of elements: a bar of shares, and histograms of times.

const CHART_OCTAVES_MIN = 8;
const CHARTS_PER_TABLE = 3;
const SHARE_SHOWN_MIN = 1 / 2000;

/** @typedef {{ first: number, last: number }} Axis the powers of two that some histograms share */

/** @param {Share[]} shares */
function visibleShares(shares) {
	const whole = shares.reduce((sum, { ns }) => sum + ns, 0);
	return { whole, shown: shares.filter(({ ns }) => ns > whole * SHARE_SHOWN_MIN) };
}

/** @param {Share[]} shares */
function shareBar(shares) {
	const { whole, shown } = visibleShares(shares);
	const parts = shown.map(({ kind, name, ns }) => {
		const part = element("i", kind);
		part.style.flex = `${(100 * ns) / whole}`;
		part.title = `${name} ${formatTime(ns)}`;
		return part;
	});
	return element("div", "bar", ...parts);
}

/** @param {Share[]} shares */
function shareKey(shares) {
	const { whole, shown } = visibleShares(shares);
	return element("p", "key", ...shown.map(({ kind, name, ns }) => swatch(kind, `${name} ${formatShare(ns, whole)}`)));
}

/** @param {RowData[]} rows @returns {Axis} */
function axisOf(rows) {
	let [first, last] = [Infinity, 0];
	for (const { octaves } of rows) {
		if (!octaves) continue;
		first = Math.min(first, Math.max(octaves.findIndex(Boolean), 0));
		last = Math.max(last, octaves.length - 1);
	}
	return { first: clamp(last - CHART_OCTAVES_MIN, 0, first), last };
}

/** @param {Axis} axis */
function axisEnds({ first, last }) {
	return [formatTime(2 ** first), formatTime(2 ** (last + 1))];
}

/** @param {number[]} octaves @param {Axis} axis */
function histogram(octaves, axis) {
	const most = Math.max(...octaves);
	const chart = element("div", "columns");
	for (let octave = axis.first; octave <= axis.last; octave++) {
		const column = chart.appendChild(element("i"));
		if (!octaves[octave]) continue;
		// One slow call among a million must still show.
		column.style.height = `max(2px, ${(100 * octaves[octave]) / most}%)`;
		column.title = `${formatCount(octaves[octave])} from ${axisEnds({ first: octave, last: octave }).join(" to ")}`;
	}
	return chart;
}

/** The first few rows of each table that have more than one time. @param {TableData[]} tables */
function latencyCharts(tables) {
	return tables.flatMap((table) => {
		const isDelay = table.id === "delay";
		const rows = table.rows.filter(({ octaves }) => octaves && octaves.reduce((sum, count) => sum + count, 0) > 1);
		return rows.slice(0, isDelay ? 1 : CHARTS_PER_TABLE).map((row) => {
			const axis = axisOf([row]);
			const name = element("code", "", isDelay ? "scheduling delay" : row.cells[0]);
			const median = element("span", "note", `median ${row.cells[table.heads.indexOf("p50")]}`);
			const ends = element("p", "note", ...axisEnds(axis).map((end) => element("span", "", end)));
			return element("figure", "", element("figcaption", "", name, median), histogram(row.octaves ?? [], axis), ends);
		});
	});
}
