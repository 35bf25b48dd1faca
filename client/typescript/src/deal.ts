/** The shuffle and the deal of rules version 1, as `docs/record-format.md` gives them. */

import { create } from "@bufbuild/protobuf";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes } from "@noble/hashes/utils.js";
import { type Card, CardSchema, type Deal, type Seat } from "./gen/stich/v1/cards_pb.js";

const GAMES = {
  hardenberg: { lowestRank: 2, packets: Array<number>(13).fill(1) },
  bauernheinrich: { lowestRank: 7, packets: [3, 2, 3] },
};

export type Game = keyof typeof GAMES;

/** The four hands that a seed gives: North first, each in deck order. */
export function dealOf(game: Game, seed: Uint8Array, dealer: Seat): Card[][] {
  const { lowestRank, packets } = GAMES[game];
  const deck = [1, 2, 3, 4].flatMap((suit) =>
    Array.from({ length: 15 - lowestRank }, (_, i) =>
      create(CardSchema, { suit, rank: lowestRank + i }),
    ),
  );
  const cards = shuffled(deck, seed);
  const hands: Card[][] = [[], [], [], []];
  for (const size of packets) {
    // Seats count from 1, so the dealer's number is the index of the seat after the dealer.
    for (let i = 0; i < 4; i++) hands[(dealer + i) % 4]?.push(...cards.splice(0, size));
  }
  return hands.map(inDeckOrder);
}

/** The same for an open deal, in which a hand without a seat is that of its place. */
export function openHands({ hands }: Deal): Card[][] {
  return [1, 2, 3, 4].map((seat) =>
    inDeckOrder(hands.find((hand, index) => (hand.seat || index + 1) === seat)?.cards ?? []),
  );
}

function inDeckOrder(cards: Card[]): Card[] {
  return [...cards].sort((a, b) => a.suit - b.suit || a.rank - b.rank);
}

function shuffled(deck: Card[], seed: Uint8Array): Card[] {
  const cards = [...deck];
  const source = words(seed);
  for (let last = cards.length - 1; last > 0; last--) {
    const limit = 2 ** 32 - (2 ** 32 % (last + 1));
    let word = source.next().value;
    while (word >= limit) word = source.next().value;
    const chosen = word % (last + 1);
    [cards[last], cards[chosen]] = [cards[chosen] as Card, cards[last] as Card];
  }
  return cards;
}

function* words(seed: Uint8Array): Generator<number, never> {
  const counter = new DataView(new ArrayBuffer(4));
  for (let count = 0; ; count++) {
    counter.setUint32(0, count);
    const block = new DataView(sha256(concatBytes(seed, new Uint8Array(counter.buffer))).buffer);
    for (let offset = 0; offset < 32; offset += 4) yield block.getUint32(offset);
  }
}
