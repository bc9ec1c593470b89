// What every part of a page uses: making elements, and putting figures as ktape's terminal output does.
// The scripts of a page share one scope, and its template names them in order.

const XHTML = "http://www.w3.org/1999/xhtml";
const TEXT_SHOWN_MAX = 120;

/**
 * A string among the children becomes text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className = "", ...children) {
	// With its namespace, so that this works in an SVG file too.
	const made = /** @type {HTMLElementTagNameMap[Tag]} */ (document.createElementNS(XHTML, tag));
	if (className) made.className = className;
	made.append(...children);
	return made;
}

/** @param {string} id */
function byId(id) {
	const found = document.getElementById(id);
	if (!found) throw new Error(`the page lacks #${id}`);
	return found;
}

/** @param {string} label @param {() => void} action @param {string} [className] */
function button(label, action, className = "") {
	const made = element("button", className, label);
	made.type = "button";
	made.addEventListener("click", action);
	return made;
}

/** @param {string} text @param {(checked: boolean) => void} action */
function checkbox(text, action) {
	const input = element("input");
	input.type = "checkbox";
	input.addEventListener("change", () => action(input.checked));
	return { input, label: element("label", "", input, ` ${text}`) };
}

/** @param {string} label @param {(lowerCase: string) => void} action */
function searchBox(label, action) {
	const input = element("input");
	input.type = "search";
	input.placeholder = label;
	input.setAttribute("aria-label", label);
	input.addEventListener("input", () => action(input.value.trim().toLowerCase()));
	return input;
}

/** A long text, shortened, with a button that shows all of it. @param {string} text */
function expandable(text) {
	const characters = [...text];
	if (characters.length <= TEXT_SHOWN_MAX + 10) return element("span", "", text);
	const brief = `${characters.slice(0, TEXT_SHOWN_MAX).join("")}…`;
	const shown = element("span", "", brief);
	const toggle = button("more", () => expand(shown.textContent !== text), "link more");
	/** @param {boolean} whole */
	const expand = (whole) => {
		shown.textContent = whole ? text : brief;
		toggle.textContent = whole ? "less" : "more";
		toggle.setAttribute("aria-expanded", `${whole}`);
	};
	expand(false);
	return element("span", "", shown, " ", toggle);
}

/** One entry of a key to colours. @param {string} className @param {string} text */
function swatch(className, text) {
	return element("span", "", element("i", className), text);
}

/** @param {number} ns */
function formatTime(ns) {
	if (ns < 999.5) return `${Math.round(ns)} ns`;
	if (ns < 1e6 - 50) return `${(ns / 1e3).toFixed(1)} us`;
	if (ns < 1e9 - 5e4) return `${(ns / 1e6).toFixed(1)} ms`;
	return `${(ns / 1e9).toFixed(3)} s`;
}

/** A moment, in the milliseconds of `ktape show`, with digits enough for `step`. @param {number} ns */
function formatMoment(ns, step = 1e3) {
	const digits = Math.min(Math.max(6 - Math.floor(Math.log10(Math.max(step, 1))), 0), 6);
	return `${(ns / 1e6).toFixed(digits)} ms`;
}

/** @param {TimeRange} range */
function formatRange({ from, to }) {
	const step = (to - from) / 100;
	return `${formatMoment(from, step)} to ${formatMoment(to, step)}`;
}

/** @param {number} count */
function formatCount(count) {
	return `${Math.round(count)}`.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @param {number} count @param {string} noun */
function formatCounted(count, noun) {
	return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
function formatSize(bytes) {
	const power = Math.floor(Math.log2(Math.max(bytes, 1)) / 10);
	return power ? `${(bytes / 1024 ** power).toFixed(1)} ${"KMGTPE"[power - 1]}iB` : `${bytes} B`;
}

/** @param {number} part @param {number} whole */
function formatShare(part, whole) {
	return `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
}

/** @param {string} path */
function baseName(path) {
	return path.slice(path.lastIndexOf("/") + 1);
}

/** Undoes page_add_packed(). @param {string} packed */
function unpack(packed) {
	const binary = atob(packed);
	const bytes = new Uint8Array(binary.length);
	for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
	return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

function endLoading() {
	document.querySelector("[aria-busy]")?.removeAttribute("aria-busy");
}

/** @param {string} id */
function embeddedText(id) {
	return byId(id).textContent ?? "";
}

/** The index of the first of the sorted numbers that is above `limit`. @param {Float64Array} sorted @param {number} limit */
function firstAbove(sorted, limit, low = 0) {
	let high = sorted.length;
	while (low < high) {
		const middle = (low + high) >>> 1;
		if (sorted[middle] > limit) high = middle;
		else low = middle + 1;
	}
	return low;
}

/** @template Key, Value @param {Map<Key, Value>} map @param {Key} key @param {() => Value} make */
function entryOf(map, key, make) {
	let value = map.get(key);
	if (value === undefined) {
		value = make();
		map.set(key, value);
	}
	return value;
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
	return Math.max(least, Math.min(value, most));
}
