import assert from "node:assert/strict";
import { test } from "node:test";
import { Seat, formatAction, formatCard, parseAction, parseCard, parseSeat } from "stich-client";

test("actions are read as they are written", () => {
  for (const text of [
    "7H",
    "TS",
    "AD",
    "2C",
    "pass",
    "take",
    "challenge E",
    "request-end",
    "call-clock E",
    "come-back",
    "leave",
  ]) {
    assert.equal(formatAction(parseAction(text)), text);
  }
});

test("cards and seats are read in any order and case", () => {
  for (const text of ["10s", "S10", "♠T", " ts\r\n"])
    assert.equal(formatCard(parseCard(text)), "TS");
  assert.equal(formatCard(parseCard("TH"), { symbols: true }), "♥10");
  assert.deepEqual(["w", "North"].map(parseSeat), [Seat.WEST, Seat.NORTH]);
});

test("other text is refused, and quoted as text", () => {
  for (const text of [
    "",
    "1S",
    "7",
    "7HH",
    "XX",
    "constructor",
    "challenge X",
    "call-clock",
    "cut 00",
  ]) {
    assert.throws(() => parseAction(text), SyntaxError, text);
  }
  assert.throws(() => parseCard("\x1b[2J"), { message: /^"\\u001b\[2J" is not a card/ });
});
