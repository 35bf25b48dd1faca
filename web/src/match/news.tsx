/** What has just happened, and what must not be missed: that stays until it has been seen. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Actor, type MatchEvent, type Seat, type Sentence } from "stich-client/web";
import { Problem } from "../controls.js";
import { useSite } from "../state/site.js";
import { useAsync } from "../state/use-async.js";
import type { Live } from "../state/use-match.js";
import { cardInText, list, nameAt, t } from "../words/index.js";
import { offerOf } from "./offers.js";
import type { Props } from "./player.js";

export function textOf(sentences: Sentence[] | undefined): string {
  return sentences?.map((it) => it.text).join(" ") ?? "";
}

export function caughtIn(event: MatchEvent | undefined): Seat[] {
  return (
    event?.outcomes.flatMap(({ kind }) =>
      kind.case === "falsePassCaught" ? kind.value.seats : [],
    ) ?? []
  );
}

export function News({ live, player }: Props): JSX.Element {
  const { view } = live.frame;
  const [isNewSpectator, setNewSpectator] = useState(!live.session && !view.result);
  const notices = noticesOf(live, player.seenUpTo);
  const comeBack = offerOf(live, "come-back");
  const dismiss = () => {
    player.markSeen();
    setNewSpectator(false);
    if (comeBack) player.sideAction(comeBack.action);
  };
  const hasNotices = notices.length > 0 || isNewSpectator || comeBack !== undefined;
  return (
    <div class="news">
      <Problem text={player.task.problem} />
      {hasNotices ? (
        <div class="notices">
          <ul tabIndex={0} aria-label={t.table.news}>
            {comeBack && <li>{t.table.youAreAway}</li>}
            {notices.map(({ event, text }) => (
              <li key={event.sequence}>
                {text}{" "}
                {caughtIn(event).length > 0 && <Fitted live={live} sequence={event.sequence} />}
              </li>
            ))}
            {isNewSpectator && <li>{`${t.lobby.full} ${t.lobby.ifYours}`}</li>}
          </ul>
          {!view.result && (
            <button class="primary" onClick={dismiss}>
              {comeBack?.label ?? t.table.seen}
            </button>
          )}
        </div>
      ) : (
        !view.result && <p class="ticker">{textOf(live.told[view.sequence - 1])}</p>
      )}
    </div>
  );
}

/** The latest first. Of a seat's moves by the clock, there is only the latest. */
function noticesOf(live: Live, seenUpTo: number): { event: MatchEvent; text: string }[] {
  const { sequence, result, guide } = live.frame.view;
  const notices = new Map<string, { event: MatchEvent; text: string }>();
  for (const event of live.events.slice(seenUpTo, sequence).reverse()) {
    // The result's heading says how the match ended.
    const all = live.told[event.sequence - 1]?.filter(
      (it) => !result || !guide?.prompt.includes(it.text),
    );
    const isByClock = event.cause.case === "acted" && event.cause.value.actor === Actor.CLOCK;
    const key = textOf(all?.filter((it) => it.notable));
    // The sentence after the clock's says what it has played.
    const text = textOf(all?.filter((it, index) => it.notable || (isByClock && index === 1)));
    if (key && !notices.has(key)) notices.set(key, { event, text });
  }
  return [...notices.values()];
}

/** The cards that fitted when a seat passed. They are public once the catch has ended the round. */
function Fitted({ live: { latest }, sequence }: { live: Live; sequence: number }): JSX.Element {
  const { patient } = useSite();
  const { value } = useAsync(
    (signal) => patient.replay(latest.matchId).explain(sequence, { signal }),
    [],
  );
  const passes = value?.score?.entries.flatMap((it) => it.falsePasses.slice(-1)) ?? [];
  const lines = passes.map(({ seat, fitted }) =>
    t.table.couldHaveLaid(nameAt(latest, seat), list(fitted.map(cardInText), "disjunction")),
  );
  return <b>{lines.join(" ")}</b>;
}
