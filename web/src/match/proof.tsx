import type { JSX } from "preact";
import { formatReceipt } from "stich-client/web";
import { hex } from "../bytes.js";
import { Problem, download } from "../controls.js";
import { useSite } from "../state/site.js";
import type { Live } from "../state/use-match.js";
import { useTask } from "../state/use-task.js";
import { t } from "../words/index.js";

/** What this browser has checked, what it has not, and the files for an audit. */
export function Proof({ live }: { live: Live }): JSX.Element {
  const { client } = useSite();
  const task = useTask();
  const { matchId, openDealCount, result, round } = live.latest;
  const { receipt, serverKey, deals, ownCut } = live.verified;
  const saveRecord = async () => download(`${matchId}.stich`, await client.exportRecord(matchId));
  return (
    <section class="panel proof">
      <h2>{t.proof.checked}</h2>
      <ul>
        <li>{t.proof.chain(receipt.sequence)}</li>
        {live.session && <li>{t.proof.ownKey}</li>}
        {ownCut && round > openDealCount && <li>{t.proof.ownCut}</li>}
        {deals > 0 && <li>{t.proof.deals(deals)}</li>}
        {!result && round > openDealCount && <li class="pending">{t.proof.pending}</li>}
        {openDealCount > 0 && <li class="pending">{t.lobby.openDeals(openDealCount)}.</li>}
      </ul>
      <details>
        <summary>{t.proof.notChecked}</summary>
        <p>{t.proof.limits}</p>
        <p>
          {t.proof.serverKey}: <code>{hex(serverKey)}</code>
        </p>
      </details>
      <div class="buttons">
        <button onClick={() => task.run("record", saveRecord)}>{t.proof.record}</button>
        <button onClick={() => download(`${matchId}.receipt.json`, formatReceipt(receipt))}>
          {t.proof.receipt}
        </button>
      </div>
      <Problem text={task.problem} />
    </section>
  );
}
