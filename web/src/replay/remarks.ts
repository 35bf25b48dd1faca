/** What the audit and the review say of the frames, and how much of it some eyes may read. */

import {
  type Decision,
  Mark_Kind,
  ResultUnit,
  type SeatAction,
  formatCard,
} from "stich-client/web";
import { cardInText, language, t } from "../words/index.js";
import { type Eyes, type Playback, indexOf, nameIn } from "./playback.js";

export interface Remark {
  index: number;
  tone: "finding" | "note" | "costly";
  /** Names no card. A card that a seat saw in one step is another's secret in the next. */
  summary: string;
  /** In the page's language, and the audit's own words, which are English. */
  text: string;
  detail: string;
  /** The card that was refused, or the better one. */
  card?: string;
  cost: number;
}

export interface Review {
  decisions: Decision[];
  unit: ResultUnit;
}

/** The findings, then the notes, then the costly moves, of which the worst is first. */
export function remarksFor(playback: Playback, review: Review | undefined, eyes: Eyes): Remark[] {
  const marked = ofMarks(playback, eyes);
  const own =
    review?.decisions.filter((it) => it.costly && (eyes === "all" || eyes === it.seat)) ?? [];
  return [
    ...marked.filter((it) => it.tone === "finding"),
    ...ofEvidence(playback),
    ...marked.filter((it) => it.tone === "note"),
    ...own.map((it) => ofDecision(playback, it, review?.unit)).sort((a, b) => b.cost - a.cost),
  ];
}

function finding(index: number, reason: string, detail: string): Remark {
  const text = t.audit.reasons[reason] ?? "";
  return { index, tone: "finding", summary: text || t.replay.finding, text, detail, cost: 0 };
}

function ofMarks({ frames }: Playback, eyes: Eyes): Remark[] {
  return frames.flatMap(({ marks }, index) =>
    marks.flatMap((mark) => {
      const isKnown = eyes === "all" || eyes === mark.owner;
      const detail = isKnown ? mark.text : mark.openText;
      if (!detail) return [];
      if (mark.kind !== Mark_Kind.FINDING) {
        return {
          index,
          tone: "note",
          summary: t.replay.note,
          text: "",
          detail,
          cost: 0,
        } satisfies Remark;
      }
      const card = isKnown && mark.card ? formatCard(mark.card) : undefined;
      return { ...finding(index, mark.reason, detail), card };
    }),
  );
}

/** What only a receipt or a key has shown is in the verdict, and on no frame. */
function ofEvidence(playback: Playback): Remark[] {
  const marked = new Set(playback.frames.flatMap((it) => it.marks.map((mark) => mark.reason)));
  return playback.audit.findings
    .filter((it) => !marked.has(it.reason))
    .map((it) => finding(indexOf(playback, String(it.sequence)) ?? 0, it.reason, it.message));
}

function ofDecision(playback: Playback, decision: Decision, unit: ResultUnit | undefined): Remark {
  const { sequence, seat, played, best, cost, margin } = decision;
  const index = indexOf(playback, String(sequence)) ?? 0;
  const digits = unit === ResultUnit.PLACES ? 2 : 1;
  const number = (it: number) => it.toFixed(digits).replace(".", language === "de" ? "," : ".");
  const amount = `${number(cost)} ± ${number(margin)} ${digits === 2 ? t.replay.places : t.replay.points}`;
  const summary = t.replay.costs(nameIn(playback.frames[index], seat), amount);
  const text = `${summary} ${t.replay.insteadOf(moveName(played), moveName(best))}`;
  const card = best?.kind.case === "playCard" ? formatCard(best.kind.value) : undefined;
  return { index, tone: "costly", summary, text, detail: "", card, cost };
}

function moveName(action: SeatAction | undefined): string {
  if (action?.kind.case === "playCard") return cardInText(action.kind.value);
  return action?.kind.case === "takeTrick" ? t.replay.take : t.replay.pass;
}
