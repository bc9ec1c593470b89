// The section Why: each subject's causes, with the chains of threads that waited for them.

/** So many causes are open if they have a hundredth, and any more that have a tenth. */
const CAUSES_OPEN = 3;

/**
 * @typedef {object} WhyActions
 * @property {(subject: number, cause: number) => void} locate `cause` is -1 for the whole subject
 * @property {(thread: number) => void} showThread
 */

class WhySection {
	/** @param {WhyData} why @param {HTMLElement} section @param {WhyActions} actions */
	constructor(why, section, actions) {
		this.why = why;
		this.actions = actions;
		this.subject = -1;
		this.body = element("div");
		/** @type {HTMLElement[]} */
		this.causes = [];
		this.choices = why.subjects.map(({ title }, subject) => button(title, () => actions.locate(subject, -1), "link"));
		section.dataset.name = "Why";
		section.hidden = !why.subjects.length && !why.notes.length;
		if (why.deadlocked.length)
			section.append(
				element("h2", "alert", "Deadlock"),
				element("ul", "steps scroll deadlock", ...why.deadlocked.map((step) => this.drawStep(step, 0))),
			);
		if (why.subjects.length > 1)
			section.append(
				element("h3", "", why.subjects.some(({ isRequest }) => isRequest) ? "The slowest requests" : "Threads"),
				element("ol", "subjects", ...this.choices.map((choice) => element("li", "", choice))),
			);
		section.append(this.body);
		if (why.stuck.length)
			section.append(
				element("h2", "", "Threads that were blocked to the end"),
				element("ul", "steps scroll stuck", ...why.stuck.map((step) => this.drawStep(step, 0))),
			);
		if (why.stuckCount > why.stuck.length)
			section.append(element("p", "note", `And ${formatCount(why.stuckCount - why.stuck.length)} more.`));
		section.append(...why.notes.map((note) => element("p", "note", note)));
		this.show(0, -1);
	}

	/** @param {StepData} step @param {number} depth */
	drawStep({ actor, thread, text, stack }, depth) {
		const link = button(actor, () => this.actions.showThread(thread), "link");
		const item = element("li", "", element("b", "", link), ` ${text} `, element("code", "", stack));
		item.style.setProperty("--depth", `${Math.max(depth - 1, 0)}`);
		return item;
	}

	/** @param {CauseData} cause @param {number} index @param {number} whole */
	drawCause({ kind, ns, title, crossesLoss, steps }, index, whole) {
		// The marks stay in sight when a long title is shortened.
		const marks = /( \[(inferred|crosses lost events)\])*$/.exec(title)?.[0] ?? "";
		const name = title.slice(0, title.length - marks.length);
		const amount = element("b", "", formatTime(ns), element("small", "", formatShare(ns, whole)));
		const locate = button("Show", () => this.actions.locate(this.subject, index), "locate");
		const heading = element("b", crossesLoss ? "alert" : "", expandable(name), marks, locate);
		const chain = element("ol", "steps", ...steps.map((step, depth) => this.drawStep(step, depth)));
		heading.addEventListener("click", ({ target }) => target instanceof HTMLSpanElement && locate.click());
		return element("div", `cause ${kind}`, amount, element("div", "", heading, chain));
	}

	/** @param {SubjectData} subject */
	drawSubject({ title, from, to, totals, causes, causeCount }) {
		const whole = to - from;
		const small = causes.findIndex(({ ns }, index) => ns < whole / (index < CAUSES_OPEN ? 100 : 10));
		const open = small < 0 ? causes.length : small;
		/** @param {number} shown */
		const rest = (shown) => {
			const ns = causes.slice(0, shown).reduce((left, cause) => left - cause.ns, whole);
			return `${formatCounted(causeCount - shown, "smaller cause")}, with ${formatTime(ns)}`;
		};
		this.causes = causes.map((cause, index) => this.drawCause(cause, index, whole));
		const heading = element(
			"h2",
			"",
			`Why: ${title}`,
			button("Show the path", () => this.actions.locate(this.subject, -1), "locate"),
		);
		this.body.replaceChildren(heading, shareBar(totals), shareKey(totals), ...this.causes.slice(0, open));
		if (open === causeCount) return;
		const more = this.body.appendChild(
			element("details", "", element("summary", "", rest(open)), ...this.causes.slice(open)),
		);
		if (causeCount > causes.length)
			more.append(element("p", "note", `${rest(causes.length)}, are left out; ktape why --all lists them.`));
	}

	/** @param {number} subject @param {number} cause */
	show(subject, cause) {
		if (subject !== this.subject && this.why.subjects[subject]) {
			this.subject = subject;
			this.drawSubject(this.why.subjects[subject]);
		}
		for (const [index, choice] of this.choices.entries())
			choice.setAttribute("aria-pressed", `${index === this.subject}`);
		for (const [index, drawn] of this.causes.entries()) drawn.classList.toggle("chosen", index === cause);
	}
}
