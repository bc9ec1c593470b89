// The menu of a page's sections.

/** Lists the sections that are shown. Its entries are no links, so that Back is left to undo a zoom. */
function drawMenu() {
	const entries = [...document.querySelectorAll("section")]
		.filter((section) => !section.hidden)
		.map((section) => {
			const name = section.dataset.name ?? section.querySelector("h2")?.firstChild?.textContent ?? "";
			return button(name, () => section.scrollIntoView(), "link");
		});
	byId("menu").replaceChildren(...entries);
}

/** Keeps a section's heading from under the menu, however many lines that takes. */
function startMenu() {
	const menu = byId("menu");
	new ResizeObserver(() => byId("main").style.setProperty("--nav-height", `${menu.offsetHeight}px`)).observe(menu);
	drawMenu();
}
