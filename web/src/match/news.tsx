/** The line over the hand: a refusal, a notice, or what has just happened. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Problem } from "../controls.js";
import { useSite } from "../state/site.js";
import { useAsync } from "../state/use-async.js";
import type { Live } from "../state/use-match.js";
import { cardInText, list, nameAt, t } from "../words/index.js";
import { caughtIn, textOf } from "./notices.js";
import { offerOf } from "./offers.js";
import type { Props } from "./player.js";

export function News({ live, player }: Props): JSX.Element {
  const { view } = live.frame;
  const [isNewSpectator, setNewSpectator] = useState(!live.session && !view.result);
  const [notice, ...others] = player.notices.waiting;
  const comeBack = offerOf(live, "come-back");
  const answer = () => {
    if (comeBack) player.sideAction(comeBack.action);
    else if (notice) player.notices.markSeen();
    else setNewSpectator(false);
  };
  return (
    <div class="news">
      <Problem text={player.task.problem} />
      {notice || comeBack || isNewSpectator ? (
        <div class="notices">
          <div>
            {comeBack && <p>{t.table.youAreAway}</p>}
            {notice && (
              <p key={notice.event.sequence}>
                {notice.text}{" "}
                {caughtIn(notice.event).length > 0 && (
                  <Fitted live={live} sequence={notice.event.sequence} />
                )}
              </p>
            )}
            {!notice && isNewSpectator && <p>{`${t.lobby.full} ${t.lobby.ifYours}`}</p>}
          </div>
          {!view.result && (
            <button class="primary" onClick={answer}>
              {comeBack?.label ?? t.table.seen(others.length)}
            </button>
          )}
        </div>
      ) : (
        !view.result && <p class="ticker">{textOf(live.told[view.sequence - 1])}</p>
      )}
    </div>
  );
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
