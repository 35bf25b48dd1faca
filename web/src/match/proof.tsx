import type { JSX } from "preact";
import { formatReceipt } from "stich-client/web";
import { Problem, download } from "../controls.js";
import { hex } from "../state/opening.js";
import { useSite } from "../state/site.js";
import type { Live } from "../state/use-match.js";
import { useTask } from "../state/use-task.js";
import { count } from "../words.js";

/** What this browser has checked, what it has not, and the files for an audit. */
export function Proof({ live }: { live: Live }): JSX.Element {
  const { client } = useSite();
  const task = useTask();
  const { matchId, openDealCount, result } = live.latest;
  const { receipt, serverKey, deals, ownCut } = live.verified;
  const saveRecord = async () => download(`${matchId}.stich`, await client.exportRecord(matchId));
  return (
    <section class="panel proof">
      <h2>Checked in this browser</h2>
      <ul>
        <li>All {count(receipt.sequence, "event")} form one chain, signed by the server.</li>
        {live.session && <li>Your seat and the moves you made carry your own key.</li>}
        {ownCut && live.latest.round > openDealCount && (
          <li>You cut the cards: nobody could choose a shuffle.</li>
        )}
        {deals > 0 && <li>{count(deals, "deal")} shuffled again here, to the same cards.</li>}
        {!result && live.latest.round > openDealCount && (
          <li class="pending">This deal is checked when its round ends.</li>
        )}
        {openDealCount > 0 && (
          <li class="pending">The host chose the cards for {count(openDealCount, "round")}.</li>
        )}
      </ul>
      <details>
        <summary>What is not checked</summary>
        <p>
          The server's operator can see every hand, and can act for a player who has no key. The
          rules of play and the scores are checked by{" "}
          <code>stich-replay audit RECORD --receipt RECEIPT</code>.
        </p>
        <p>
          The server's key is <code>{hex(serverKey)}</code>.
        </p>
      </details>
      <div class="buttons">
        <button onClick={() => task.run(saveRecord)}>Download record</button>
        <button onClick={() => download(`${matchId}.receipt.json`, formatReceipt(receipt))}>
          Download receipt
        </button>
      </div>
      <Problem text={task.problem} />
    </section>
  );
}
