// The words around the table: what happened, the scores, and the audit's and the review's marks.

import { byId, html, prose } from "./dom.js";
import { SEATS, SEAT_NAMES, lastStep, match, seen, stepIds } from "./match.js";

/** @import { Eyes, Mark, Step } from "./match.js" */

/** @typedef {{step: number, tone: Mark["tone"], text: string}} SeenMark */

const SIGNS = { fault: "✕", note: "!", advice: "" };
/** The timeline has room for about this many marks of each kind. */
const TIMELINE_SLOTS = 100;

/**
 * @param {number} step
 * @param {Eyes} eyes
 * @returns {string}
 */
export function linkTo(step, eyes) {
  return `#at=${stepIds[step]}${eyes === "all" ? "" : `&as=${eyes}`}`;
}

/**
 * @param {Eyes} eyes
 * @returns {SeenMark[]}
 */
export function marksFor(eyes) {
  const marks = match.marks.map(({ step, tone, owner, text }) => ({
    step,
    tone,
    text: seen(text, owner, eyes),
  }));
  return marks.filter((mark) => mark.text);
}

export function drawSummary() {
  document.title = `${match.title} · Stich replay`;
  byId("title").textContent = match.title;
  byId("verdict").textContent = `Audit: ${match.verdict}`;
  byId("verdict").className = match.verdict;
  byId("summary").append(...match.summary.map((line) => html("p", "", line)));
  byId("review").textContent = match.review;
  byId("unit").textContent = match.unit;
  byId("last").textContent = `of ${parseInt(stepIds[lastStep])}`;
}

/**
 * @param {SeenMark[]} marks
 * @param {Eyes} eyes
 * @param {(step: number) => void} onPick
 */
export function drawMarks(marks, eyes, onPick) {
  /** @type {(element: HTMLElement, step: number) => HTMLElement} */
  const onTimeline = (element, step) => {
    element.style.left = `${(100 * step) / Math.max(lastStep, 1)}%`;
    return element;
  };
  /** @type {(mark: SeenMark) => string} */
  const slot = ({ step, tone }) =>
    `${tone} ${Math.round((TIMELINE_SLOTS * step) / Math.max(lastStep, 1))}`;
  const pins = [...new Map(marks.toReversed().map((mark) => [slot(mark), mark])).values()].map(
    (mark) => {
      const pin = html("button", mark.tone, SIGNS[mark.tone]);
      Object.assign(pin, { title: mark.text, ariaLabel: mark.text, tabIndex: -1 });
      pin.addEventListener("click", () => onPick(mark.step));
      return onTimeline(pin, mark.step);
    },
  );
  const stride = match.rounds.length > 50 ? 25 : 1;
  const ticks = match.rounds
    .filter((_, i) => i % stride === 0)
    .map((step) => onTimeline(html("span", ""), step));
  byId("marks").replaceChildren(...ticks, ...pins);

  const [findings, advice] = [new DocumentFragment(), new DocumentFragment()];
  for (const { step, tone, text } of marks) {
    const link = html("a", "", `${match.unit} ${parseInt(stepIds[step])}`);
    link.href = linkTo(step, eyes);
    (tone === "advice" ? advice : findings).append(html("li", tone, link, ...prose(text)));
  }
  byId("next-finding").toggleAttribute("disabled", !findings.hasChildNodes());
  byId("next-advice").toggleAttribute("disabled", !advice.hasChildNodes());
  byId("findings").replaceChildren(findings);
  byId("advice").replaceChildren(advice);
}

/**
 * @param {Step} step
 * @param {SeenMark[]} marks Those of this step.
 * @param {Eyes} eyes
 */
export function drawStory(step, marks, eyes) {
  byId("heading").textContent = step.heading;
  byId("aim").textContent = step.aim;
  byId("story").replaceChildren(...prose(step.story));
  byId("remarks").replaceChildren(
    ...marks.map(({ tone, text }) => html("li", tone, ...prose(text))),
  );
  byId("prospect").replaceChildren(...prose(seen(step.prospect, step.turn, eyes)));
  const rows = SEATS.map((seat) => {
    const { name, score, total } = step.seats[seat];
    const who = html("th", "", html("i", "", SEAT_NAMES[seat]), " ", html("bdi", "", name));
    return html("tr", `seat-${seat}`, who, html("td", "", score), html("td", "", total));
  });
  byId("score-rows").replaceChildren(...rows);
  byId("score-head").hidden = !step.seats.N.score;
}
