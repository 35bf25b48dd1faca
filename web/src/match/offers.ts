/** The side actions that are open, with the server's words for them. */

import { type SeatAction, formatAction } from "stich-client/web";
import type { Live } from "../state/use-match.js";
import type { Player } from "./player.js";

export interface Offer {
  action: SeatAction;
  label: string;
  rule: string;
}

/** `text` is as in `challenge E`, or its start. */
export function offerOf({ latest }: Live, text: string): Offer | undefined {
  const index = latest.sideActions.findIndex((it) => formatAction(it).startsWith(text));
  const [action, guide] = [latest.sideActions[index], latest.guide];
  const [label = text, rule = ""] = [guide?.sideActionLabels[index], guide?.sideActionRules[index]];
  return action && { action, label, rule };
}

export function askBefore(player: Player, { action, label, rule }: Offer, yes = label): void {
  player.ask({
    title: `${label}?`,
    text: rule,
    yes,
    onYes: () => player.sideAction(action),
    isOpen: (live) => offerOf(live, formatAction(action)) !== undefined,
  });
}
