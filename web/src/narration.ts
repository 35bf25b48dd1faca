/** An event in words, for the list beside the table and for screen readers. */

import {
  Actor,
  MatchAborted_Cause as Cause,
  type MatchAborted,
  type MatchEvent,
  type Outcome,
  type Seat,
  type SeatActed,
  type View,
  seatName,
} from "stich-client/web";
import { cardName, contractName, count, list, nameAt, ordinal, plain, points } from "./words.js";

/** A seat's name with a verb: "Anna plays", "You play". */
type Subject = (seat: Seat, verb: string) => string;

export function narrate({ cause, outcomes }: MatchEvent, view: View): string {
  const subject: Subject = (seat, verb) => {
    if (seat === view.viewer) return `You ${verb}`;
    return `${nameAt(view, seat)} ${verb}${/(s|o)$/.test(verb) ? "es" : "s"}`;
  };
  const sentences = [
    cause.case === "joined" &&
      cause.value.player &&
      `${subject(cause.value.player.seat, "sit")} down.`,
    cause.case === "acted" && action(cause.value, subject, view),
    cause.case === "removed" && `${seatName(cause.value.seat)}'s seat has been freed.`,
    cause.case === "aborted" && whyAborted(cause.value),
    ...outcomes.map((it) => outcome(it, subject, view)),
  ];
  return sentences.filter(Boolean).join(" ");
}

function action({ seat, action, actor }: SeatActed, subject: Subject, view: View): string {
  const late = actor === Actor.CLOCK ? "Time is up. " : "";
  const kind = action?.kind;
  switch (kind?.case) {
    case "playCard":
      return `${late}${subject(seat, "play")} the ${cardName(kind.value)}.`;
    case "passTurn":
      return `${late}${subject(seat, "pass")}.`;
    case "challenge":
      return `${subject(seat, "challenge")} ${nameAt(view, kind.value.seat)}.`;
    case "requestEnd":
      return `${subject(seat, "ask")} for the end: this game, and at most one more.`;
    case "cut":
      return `${subject(seat, "cut")}.`;
    case "callClock": {
      const called = kind.value.seat === view.viewer ? "you" : nameAt(view, kind.value.seat);
      return `${subject(seat, "call")} the clock on ${called}.`;
    }
    case "comeBack":
      return `${subject(seat, "come")} back.`;
    case "leave":
      return `${subject(seat, "leave")}.`;
    default:
      return late.trim();
  }
}

function outcome({ kind }: Outcome, subject: Subject, view: View): string {
  switch (kind.case) {
    case "trickWon": {
      const cost = kind.value.points ? `: ${points(kind.value.points)}` : "";
      return `${subject(kind.value.seat, "win")} the trick${cost}.`;
    }
    case "trickTaken":
      return `${subject(kind.value.seat, "take")} ${count(kind.value.plays.length, "card")}.`;
    case "trickCleared":
      return "The trick is complete.";
    case "seatWentOut":
      return `${subject(kind.value.seat, "go")} out ${ordinal(kind.value.place)}.`;
    case "challengeFailed":
      return "There was no false pass.";
    case "falsePassCaught":
      return `Caught in a false pass: ${list(kind.value.seats.map((it) => nameAt(view, it)))}.`;
    case "roundStarted": {
      const { contract } = kind.value;
      return contract ? `New deal: ${contractName(contract)}.` : "The cards are dealt.";
    }
    case "matchEnded":
      return "The match is over.";
    default:
      return "";
  }
}

export function whyAborted({ cause, note }: MatchAborted): string {
  const reasons: Partial<Record<Cause, string>> = {
    [Cause.HOST]: "The host closed the table.",
    [Cause.OPERATOR]: "The server's operator stopped the match.",
    [Cause.IDLE]: "Nobody had played for too long.",
    [Cause.RESTORED]: "The server was restored from a backup.",
    [Cause.CUT_MISSING]: "A player did not cut in time.",
  };
  return `${reasons[cause] ?? "The match was stopped."}${note && ` “${plain(note)}”`}`;
}
