// The match as `stich-replay html` wrote it into the page. Every card's place, every legal move
// and every sentence is in there: no script knows a rule.

/** @typedef {"N" | "E" | "S" | "W"} Seat */
/** @typedef {Seat | "all"} Eyes */

/**
 * Something that reads differently to the seat that it belongs to and to the others.
 * @template T
 * @typedef {{own: T, open: T}} Private
 */

/**
 * @typedef {object} Sitter
 * @property {string} name Empty for a free seat, or a player without a name.
 * @property {Private<string>} hand Two letters for each card, and `??` for one that is face down.
 * @property {string} score
 * @property {string} total
 * @property {string} badges
 */

/**
 * @typedef {object} Step
 * @property {string} id What a link calls it: `57`, or `57.2` for a second step with that number.
 * @property {string} heading
 * @property {string} aim
 * @property {string} story
 * @property {Record<Seat, Sitter>} seats
 * @property {Seat | ""} turn
 * @property {Private<string | false>} legal The cards that the seat on turn may play, if known.
 * @property {Private<string>} prospect
 * @property {string} middle A seat's letter and its card, for each card of the trick.
 * @property {string} telling The card of the trick that stands out.
 * @property {string} caption
 * @property {string} rows The solitaire's cards.
 */

/**
 * @typedef {object} Mark
 * @property {number} step
 * @property {"fault" | "note" | "advice"} tone
 * @property {Seat | ""} owner The one seat that may read the `own` text.
 * @property {Private<string>} text Empty where the reader is not to know of it.
 */

/**
 * @typedef {object} Match
 * @property {string} title
 * @property {string} verdict
 * @property {string[]} summary
 * @property {string} review
 * @property {string} unit `event` or `line`.
 * @property {{step: number, eyes: Eyes}} start
 * @property {number[]} rounds The steps at which a round starts.
 * @property {number[]} tricks The steps at which a trick is finished.
 * @property {Mark[]} marks
 * @property {{title: string, points: number[][]}} chart Each point is a step and four values.
 * @property {object[]} steps Whole where a round starts, and otherwise what has changed.
 */

/** @type {Seat[]} */
export const SEATS = ["N", "E", "S", "W"];
export const SEAT_NAMES = { N: "North", E: "East", S: "South", W: "West" };

/** @type {Match} */
export const match = JSON.parse(document.getElementById("match")?.textContent ?? "");
export const lastStep = match.steps.length - 1;
export const stepIds = match.steps.map((step) => /** @type {Step} */ (step).id);

/**
 * @param {number} index
 * @returns {Step}
 */
export function stepAt(index) {
  const start = match.rounds.findLast((first) => first <= index) ?? 0;
  return /** @type {Step} */ (match.steps.slice(start, index + 1).reduce(patched, {}));
}

/**
 * @param {object} before
 * @param {object} changes
 * @returns {object}
 */
function patched(before, changes) {
  /** @type {Record<string, unknown>} */
  const after = { ...before };
  for (const [key, value] of Object.entries(changes)) {
    after[key] = typeof value === "object" ? patched(after[key] ?? {}, value) : value;
  }
  return after;
}

/**
 * @template T
 * @param {Private<T>} value
 * @param {Seat | ""} owner
 * @param {Eyes} eyes
 * @returns {T}
 */
export function seen(value, owner, eyes) {
  return eyes === "all" || eyes === owner ? value.own : value.open;
}

/**
 * @param {string} text
 * @param {number} length
 * @returns {string[]}
 */
export function pieces(text, length) {
  return Array.from({ length: text.length / length }, (_, i) =>
    text.slice(i * length, (i + 1) * length),
  );
}
