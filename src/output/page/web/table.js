// A section with a table that sorts and filters.

/** In a narrow window a table has no scroll bar of its own. See page.css. */
const TABLE_ROWS_AT_FIRST = matchMedia("(max-width: 900px)").matches ? 10 : 50;
const TABLE_DEPTH_MAX = 24;
const STATE_NAMES = ["unknown", "running", "runnable", "blocked"];
const collator = new Intl.Collator("en", { numeric: true });

/** @typedef {[format: (value: number) => string, value: number] | string} Cell */

/** @param {Cell[]} cells @param {Partial<RowData>} [more] @returns {RowData} */
function makeRow(cells, more) {
	return {
		cells: cells.map((cell) => (typeof cell === "string" ? cell : cell[1] ? cell[0](cell[1]) : "-")),
		values: cells.map((cell) => (typeof cell === "string" ? 0 : cell[1])),
		...more,
	};
}

class TableSection {
	/** @param {TableData} data @param {(thread: number) => void} [showThread] */
	constructor(data, showThread) {
		this.data = data;
		this.showThread = showThread;
		this.wanted = "";
		this.limit = TABLE_ROWS_AT_FIRST;
		/** @type {{ column: number, descending: boolean } | null} */
		this.order = null;
		this.scope = element("small");
		this.filter = searchBox("Filter", (wanted) => {
			this.wanted = wanted;
			this.draw();
		});
		this.note = element("p", "note");
		this.body = element("tbody");
		this.axis = element("th", "axis note");
		this.heads = data.heads.map((head, column) =>
			element(
				"th",
				"",
				button(head, () => this.sortBy(column), "link"),
			),
		);
		const head = element("thead", "", element("tr", "", ...this.heads, this.axis));
		this.scroll = element("div", "scroll", element("table", "", head, this.body));
		this.foot = element("p", "note");
		const heading = element("div", "heading", element("h2", "", data.title, " ", this.scope), this.filter);
		this.element = element("section", "", heading, this.note, this.scroll, this.foot);
		this.element.id = data.id;
		this.show(data);
	}

	/** @param {TableData} data @param {string} [scope] which time it covers @param {string} [note] */
	show(data, scope = "", note = "") {
		this.data = data;
		this.scope.textContent = scope;
		this.note.textContent = note;
		this.note.hidden = !note;
		this.scroll.hidden = this.filter.hidden = !data.rows.length;
		this.draw();
	}

	/** Figures sort with the largest first, and a third click restores the table's own order. @param {number} column */
	sortBy(column) {
		const descending = this.data.rows.some(({ values }) => values[column]);
		if (this.order?.column !== column) this.order = { column, descending };
		else this.order = this.order.descending === descending ? { column, descending: !descending } : null;
		for (const head of this.heads) head.removeAttribute("aria-sort");
		if (this.order) this.heads[column].setAttribute("aria-sort", this.order.descending ? "descending" : "ascending");
		this.draw();
	}

	/** Those that hold every word of the filter, in order. */
	chosenRows() {
		const words = this.wanted.split(/\s+/).filter(Boolean);
		const rows = this.data.rows.filter(({ cells }) =>
			words.every((word) => cells.join("\n").toLowerCase().includes(word)),
		);
		if (!this.order) return rows;
		const { column, descending } = this.order;
		const sign = descending ? -1 : 1;
		return rows.sort(
			(a, b) => sign * (a.values[column] - b.values[column] || collator.compare(a.cells[column], b.cells[column])),
		);
	}

	/** @param {RowData} row @param {number} column */
	drawCell({ cells, thread }, column) {
		const { showThread } = this;
		const text = cells[column];
		const isLink = thread !== undefined && column === Math.max(this.data.heads.indexOf("pid"), 0);
		const cell = element("td", column && text === "-" ? "blank" : "");
		cell.append(isLink && showThread ? button(text, () => showThread(thread), "link") : expandable(text));
		if (column) cell.dataset.head = this.data.heads[column];
		return cell;
	}

	/** @param {RowData} row @param {Axis} axis */
	drawRow(row, axis) {
		const chart = element("td");
		if (row.octaves) chart.append(histogram(row.octaves, axis));
		if (row.states)
			chart.append(
				shareBar(row.states.map((ns, state) => ({ kind: STATE_NAMES[state], name: STATE_NAMES[state], ns }))),
			);
		const drawn = element("tr", "", ...row.cells.map((_, column) => this.drawCell(row, column)), chart);
		if (row.depth && !this.order && !this.wanted)
			drawn.style.setProperty("--depth", `${Math.min(row.depth, TABLE_DEPTH_MAX)}`);
		return drawn;
	}

	draw() {
		const { absence, omitted } = this.data;
		const rows = this.chosenRows();
		const axis = axisOf(this.data.rows);
		this.axis.textContent = rows.some(({ octaves }) => octaves) ? axisEnds(axis).join(" to ") : "";
		this.body.replaceChildren(...rows.slice(0, this.limit).map((row) => this.drawRow(row, axis)));
		this.foot.replaceChildren();
		if (!this.data.rows.length) this.foot.append(`${absence.charAt(0).toUpperCase()}${absence.slice(1)}.`);
		else if (!rows.length) this.foot.append("No row matches. ");
		if (rows.length > this.limit) {
			const showMore = () => {
				this.limit *= 4;
				this.draw();
			};
			this.foot.append(
				`${formatCount(this.limit)} of ${formatCount(rows.length)} rows. `,
				button("Show more", showMore, "link"),
				" ",
			);
		}
		if (omitted) this.foot.append(`The page leaves out ${formatCount(omitted)} smaller rows; --limit N keeps more.`);
		this.foot.hidden = !this.foot.hasChildNodes();
	}
}
