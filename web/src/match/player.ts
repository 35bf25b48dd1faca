import type { SeatAction } from "stich-client/web";
import type { Live } from "../state/use-match.js";
import type { Task } from "../state/use-task.js";
import type { Notices } from "./notices.js";

/** Asked before something that cannot be taken back. */
export interface Question {
  title: string;
  text: string;
  yes: string;
  onYes: () => void;
  /** It goes away once this is false, or the match is over. */
  isOpen: (live: Live) => boolean;
}

/** What the person at the screen can do. */
export interface Player {
  isSeated: boolean;
  /** The legal moves: none unless it is their turn. */
  moves: SeatAction[];
  move: (action: SeatAction | string) => void;
  sideAction: (action: SeatAction) => void;
  leave: () => void;
  ask: (question: Question) => void;
  notices: Notices;
  task: Task;
}

export interface Props {
  live: Live;
  player: Player;
}

/** The token of a seat that was left shows what a spectator sees. */
export function hasLeft({ session, latest }: Live): boolean {
  return session !== undefined && latest.viewer !== session.seat;
}
