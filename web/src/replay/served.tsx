/** The replay of a match on the page's server. */

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { linkTo } from "../state/links.js";
import { seatIn, useSite } from "../state/site.js";
import { t } from "../words/index.js";
import { sourceOf } from "./source.js";
import { Viewer } from "./viewer.js";

export function ServedReplay({ matchId }: { matchId: string }): JSX.Element {
  const site = useSite();
  const source = useMemo(() => {
    const replay = site.patient.replay(matchId);
    return sourceOf(replay, async (signal) => {
      const receipt = (await seatIn(site, matchId, signal))?.receipt;
      return replay.audit({ receipts: receipt ? [receipt] : [], signal });
    });
  }, [site]);
  const back = { href: linkTo({ matchId }), label: t.replay.toTable };
  return <Viewer source={source} word={t.audit.serversWord} url={site.inviteUrl} back={back} />;
}
