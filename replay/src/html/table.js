// Lays the cards of one step out on the felt. A card keeps its element, so it slides to its next place.

import { BACK, cardName, makeCard } from "./cards.js";
import { byId, html, prose } from "./dom.js";
import { SEATS, SEAT_NAMES, pieces, seen } from "./match.js";

/** @import { Eyes, Seat, Step } from "./match.js" */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{x: number, y: number, width: number, tilt: number}} Spot A card's centre and size. */
/** @typedef {{plate: Box, cards: Box, cardWidth: number, perRow: number}} Place */

const ASPECT = 1.4;
const felt = byId("table");
/** @type {Map<string, HTMLElement>} */
let lying = new Map();
const plates = SEATS.map(() => felt.appendChild(html("div", "plate")));

/**
 * Where everything goes on a felt of this size. The places run clockwise from the bottom.
 * @param {number} width
 * @param {number} height
 * @returns {{places: Place[], middle: Box, cardWidth: number}}
 */
function floorPlan(width, height) {
  const isNarrow = width < 620;
  const [edge, plate] = isNarrow ? [6, 26] : [14, 38];
  const free = height - 2 * edge - 2 * plate;
  const size = isNarrow
    ? Math.min(width / 7.6, (free - 80) / 7.6)
    : Math.min(width / 11.5, (free - 56) / 6.1);
  const tall = size * ASPECT;
  /** @type {(x: number, y: number, width: number, height: number) => Box} */
  const box = (x, y, width, height) => ({ x, y, width, height });
  /** @type {(y: number, height: number) => Box} */
  const band = (y, height) => box(edge, y, width - 2 * edge, height);

  const far = {
    plate: band(edge, plate),
    cards: band(edge + plate, tall),
    cardWidth: size,
    perRow: 32,
  };
  const nearCards = band(height - edge - plate - tall * 1.2, tall * 1.2);
  const near = {
    plate: band(height - edge - plate + 7, plate - 7),
    cards: nearCards,
    cardWidth: size * 1.2,
    perRow: 32,
  };

  const top = far.cards.y + tall + 6;
  const sideWidth = isNarrow ? width / 2 - 2 * edge : width * 0.26;
  const sideHeight = tall * (isNarrow ? 1.42 : 1.6);
  const sideY = isNarrow ? top + 40 : (height - sideHeight) / 2 + 14;
  /** @type {(x: number) => Place} */
  const side = (x) => ({
    plate: box(x, sideY - 62, sideWidth, 56),
    cards: box(x, sideY, sideWidth, sideHeight),
    cardWidth: size,
    perRow: 7,
  });
  const [middleX, middleY] = isNarrow
    ? [edge, sideY + sideHeight + 8]
    : [2 * edge + sideWidth, top + 8];
  const middle = box(middleX, middleY, width - 2 * middleX, nearCards.y - middleY - size * 0.25);
  return {
    places: [near, side(edge), far, side(width - edge - sideWidth)],
    middle,
    cardWidth: size,
  };
}

/**
 * The spot of one card in a hand, which is fanned in as many rows as it needs.
 * @param {Place} place
 * @param {number} index
 * @param {number} count
 * @returns {Spot}
 */
function spotInHand({ cards, cardWidth, perRow }, index, count) {
  const rows = Math.min(Math.ceil(count / perRow), 3);
  const columns = Math.ceil(count / rows);
  const row = Math.floor(index / columns);
  const across = (index % columns) - (Math.min(columns, count - row * columns) - 1) / 2;
  const step = Math.min(
    cardWidth * 0.46,
    (cards.width - cardWidth * 1.1) / Math.max(columns - 1, 1),
  );
  const drop = Math.min(
    cardWidth * 0.8,
    (cards.height - cardWidth * ASPECT) / Math.max(rows - 1, 1),
  );
  const bend = across / Math.max(columns / 2, 6);
  return {
    x: cards.x + cards.width / 2 + across * step,
    y: cards.y + (cardWidth * ASPECT) / 2 + row * drop + bend * bend * cardWidth * 0.1,
    width: cardWidth,
    tilt: bend * 4,
  };
}

/**
 * @param {Box} middle
 * @param {number} cardWidth
 * @param {number} place Clockwise from the bottom.
 * @returns {Spot}
 */
function spotInTrick(middle, cardWidth, place) {
  const reach = Math.min(cardWidth * 0.74, (middle.height - 20 - cardWidth * ASPECT) / 2);
  const [right, down, tilt] = [
    [0, 1, 2],
    [-1, 0, -6],
    [0, -1, -2],
    [1, 0, 6],
  ][place];
  const [x, y] = [middle.x + middle.width / 2, middle.y + (middle.height - 20) / 2];
  return { x: x + right * cardWidth * 1.12, y: y + down * reach, width: cardWidth, tilt };
}

/**
 * Each card of the deck has a spot of its own in the solitaire: a row for its suit, a column for its rank.
 * @param {Box} middle
 * @param {number} cardWidth
 * @param {string} code
 * @returns {Spot}
 */
function spotInRows(middle, cardWidth, code) {
  const width = cardWidth * 0.8;
  const [column, row] = ["23456789TJQKA".indexOf(code[0]), "CHSD".indexOf(code[1])];
  const step = Math.min(width * 0.6, (middle.width - width) / 12);
  const drop = Math.min(width * ASPECT + 4, (middle.height - width * ASPECT) / 3);
  const [x, y] = [middle.x + middle.width / 2, middle.y + middle.height / 2];
  return { x: x + (column - 6) * step, y: y + (row - 1.5) * drop, width, tilt: 0 };
}

/**
 * @param {HTMLElement} card
 * @param {Spot} spot
 */
function moveCard(card, { x, y, width, tilt }) {
  const height = width * ASPECT;
  const transform = `translate(${x - width / 2}px, ${y - height / 2}px) rotate(${tilt}deg)`;
  Object.assign(card.style, { transform, width: `${width}px`, height: `${height}px` });
}

/**
 * @param {HTMLElement} element
 * @param {Box} box
 */
function moveTo(element, { x, y, width, height }) {
  Object.assign(element.style, {
    left: `${x}px`,
    top: `${y}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
}

/**
 * @param {Step} step
 * @param {Seat} seat
 * @returns {HTMLElement}
 */
function nameplate(step, seat) {
  const { name, total, badges } = step.seats[seat];
  const who = html("b", "", html("i", "", SEAT_NAMES[seat]), " ", html("bdi", "", name));
  return html(
    "div",
    "",
    who,
    html("small", "", ...prose([total, badges].filter(Boolean).join(" · "))),
  );
}

/**
 * @param {Step} step
 * @param {Eyes} eyes
 */
export function drawTable(step, eyes) {
  const { places, middle, cardWidth } = floorPlan(felt.clientWidth, felt.clientHeight);
  /** @type {(seat: string) => number} */
  const placeOf = (seat) =>
    ("NESW".indexOf(seat) + 4 - SEATS.indexOf(eyes === "all" ? "S" : eyes)) % 4;
  const before = lying;
  lying = new Map();

  /** @type {(key: string, code: string, where: string, spot: Spot, layer: number) => HTMLElement} */
  const lay = (key, code, where, spot, layer) => {
    const card = before.get(key) ?? felt.appendChild(makeCard(code));
    before.delete(key);
    lying.set(key, card);
    card.dataset.where = where;
    card.setAttribute("aria-label", `${where}: ${cardName(code)}`);
    card.classList.remove("barred", "legal", "telling");
    card.style.zIndex = String(layer);
    moveCard(card, spot);
    return card;
  };

  const legal = seen(step.legal, step.turn, eyes);
  for (const [number, seat] of SEATS.entries()) {
    const place = places[placeOf(seat)];
    const hand = pieces(seen(step.seats[seat].hand, seat, eyes), 2);
    const playable = seat === step.turn && legal !== false ? pieces(legal, 2) : undefined;
    for (const [index, code] of hand.entries()) {
      const spot = spotInHand(place, index, hand.length);
      const isLegal = playable?.includes(code);
      if (isLegal) spot.y -= place.cardWidth * 0.07;
      const card = lay(
        code === BACK ? `${seat}#${index}` : code,
        code,
        SEAT_NAMES[seat],
        spot,
        index,
      );
      if (playable) card.classList.add(isLegal ? "legal" : "barred");
    }
    const plate = plates[number];
    plate.className = `plate seat-${seat}${seat === step.turn ? " on-turn" : ""}`;
    plate.style.alignItems = placeOf(seat) === 2 ? "start" : "end";
    plate.replaceChildren(nameplate(step, seat));
    moveTo(plate, place.plate);
  }
  for (const [index, play] of pieces(step.middle, 3).entries()) {
    const code = play.slice(1);
    const card = lay(
      code,
      code,
      "trick",
      spotInTrick(middle, cardWidth, placeOf(play[0])),
      100 + index,
    );
    card.classList.toggle("telling", code === step.telling);
  }
  for (const code of pieces(step.rows, 2)) {
    const layer = 100 + "CHSD".indexOf(code[1]) * 13 + "23456789TJQKA".indexOf(code[0]);
    lay(code, code, "rows", spotInRows(middle, cardWidth, code), layer);
  }
  for (const card of before.values()) card.remove();

  const caption = byId("caption");
  caption.replaceChildren(...prose(step.caption));
  moveTo(caption, { ...middle, y: middle.y + middle.height - 16, height: 20 });
}
