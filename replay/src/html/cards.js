// The faces of the cards, put together from the shapes in art.svg.

import { html, svg } from "./dom.js";

export const BACK = "??";

/** @type {Record<string, string>} */
const SUIT_NAMES = { C: "clubs", S: "spades", H: "hearts", D: "diamonds" };
/** @type {Record<string, string>} */
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

/**
 * For each number, the heights of its pips: in both outer columns, and in the middle one.
 * @type {Record<string, [number[], number[]]>}
 */
const PIPS = {
  2: [[], [75, 275]],
  3: [[], [75, 175, 275]],
  4: [[75, 275], []],
  5: [[75, 275], [175]],
  6: [[75, 175, 275], []],
  7: [[75, 175, 275], [125]],
  8: [
    [75, 175, 275],
    [125, 225],
  ],
  9: [[70, 140, 210, 280], [175]],
  T: [
    [70, 140, 210, 280],
    [105, 245],
  ],
};

/**
 * @param {string} code Rank and suit, such as `TH`, or `BACK`.
 * @returns {HTMLElement}
 */
export function makeCard(code) {
  const [rank, suit] = code;
  const shapes = code === BACK ? [svg("use", { href: "#card-back" })] : face(rank, suit);
  const card = html("div", "card", svg("svg", { viewBox: "0 0 250 350" }, ...shapes));
  card.classList.toggle("warm", suit === "H" || suit === "D");
  card.dataset.card = code;
  card.setAttribute("role", "img");
  return card;
}

/**
 * @param {string} code
 * @returns {string}
 */
export function cardName(code) {
  const [rank, suit] = code;
  return code === BACK ? "a card face down" : `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;
}

/**
 * @param {string} rank
 * @param {string} suit
 * @returns {SVGElement[]}
 */
function face(rank, suit) {
  /** @type {(x: number, y: number, size: number) => SVGElement} */
  const pip = (x, y, size) => {
    const transform = `translate(${x} ${y}) scale(${size / 100}) rotate(${y > 175 ? 180 : 0})`;
    return svg("use", { href: `#suit-${suit}`, transform });
  };
  /** @type {(make: () => SVGElement[]) => SVGElement[]} */
  const atBothEnds = (make) => [
    ...make(),
    svg("g", { transform: "rotate(180 125 175)" }, ...make()),
  ];

  /** @type {Record<string, string | number>} */
  const narrowed = rank === "T" ? { textLength: 58, lengthAdjust: "spacingAndGlyphs" } : {};
  const corners = atBothEnds(() => [
    svg("text", { class: "rank", x: 35, y: 68, ...narrowed }, rank === "T" ? "10" : rank),
    pip(35, 106, 46),
  ]);
  if (rank === "A") return [...corners, pip(125, 175, 124)];
  if (rank in PIPS) {
    const [outer, middle] = PIPS[rank];
    const columns = outer.flatMap((y) => [pip(88, y, 43), pip(162, y, 43)]);
    return [...corners, ...columns, ...middle.map((y) => pip(125, y, 43))];
  }
  const frame = {
    x: 66,
    y: 32,
    width: 118,
    height: 286,
    rx: 6,
    fill: "#fbf1d7",
    stroke: "#2f5da8",
  };
  const figure = atBothEnds(() => [svg("use", { href: `#court-${rank}` }), pip(81, 49, 21)]);
  return [...corners, svg("rect", { ...frame, "stroke-width": 2.5 }), ...figure];
}
