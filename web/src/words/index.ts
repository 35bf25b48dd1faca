/** The page's language, and how names, cards and numbers are written in it. */

import {
  type Card,
  type Seat,
  SeatStoreError,
  type Settings,
  StichError,
  Unreachable,
  type View,
  formatCard,
} from "stich-client/web";
import { read, write } from "../state/storage.js";
import { de } from "./de.js";
import { en } from "./en.js";

export type Language = "en" | "de";

/** The one that was chosen here before, or else the first of the browser's that there is. */
export let language: Language =
  [read("language"), ...navigator.languages.map((it) => it.slice(0, 2))].find(
    (it) => it === "en" || it === "de",
  ) ?? "en";
export let t = { en, de }[language];

export function chooseLanguage(chosen: Language): void {
  language = chosen;
  t = { en, de }[chosen];
  write("language", chosen);
}

export function seatName(seat: Seat): string {
  return t.seats[seat] ?? "";
}

export function cardName({ rank, suit }: Pick<Card, "rank" | "suit">): string {
  return t.card(suit, rank);
}

/** As the server's sentences have it. */
export function cardInText(card: Card): string {
  return language === "en" ? formatCard(card, { symbols: true }) : cardName(card);
}

export function gameName(settings: Settings | undefined): string {
  const name = settings?.game.case ?? "";
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** Without the marks by which a name could reorder the sentence around it. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, "\ufffd");
}

export function nameAt({ players }: Pick<View, "players">, seat: Seat): string {
  return plain(players.find((it) => it.seat === seat)?.name ?? seatName(seat));
}

export function points(value: number): string {
  return value > 0 ? `+${value}` : String(value).replace("-", "−");
}

export function list(names: string[], type: Intl.ListFormatType = "conjunction"): string {
  return new Intl.ListFormat(language === "en" ? "en-GB" : language, { type }).format(names);
}

export function messageOf(error: unknown): string {
  if (error instanceof Unreachable) return t.noAnswer;
  if (error instanceof SeatStoreError && error.cause) return t.noStorage;
  const text = plain(error instanceof Error ? error.message : String(error));
  if (!(error instanceof StichError)) return text;
  if (error.field === "name") return t.badName;
  // Only the English message names the line, the field or the limit.
  if (error.reason === "MALFORMED") return `${t.cannotUse} ${text.replace(/^source\.file:? /, "")}`;
  if (error.reason === "LIMIT_REACHED") return `${error.localizedMessage ?? ""} (${text})`;
  return error.localizedMessage ?? text;
}
