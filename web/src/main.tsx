/** The page that a server serves. */

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { AuditPage } from "./audit/page.js";
import { Home } from "./home/home.js";
import { MatchPage } from "./match/page.js";
import { ServedReplay } from "./replay/served.js";
import { Message, mount, useHash } from "./shell.js";
import { useIsDown } from "./state/connection.js";
import { fieldsIn, readLink } from "./state/links.js";
import { SiteContext, loadConfig, siteOf, useSite } from "./state/site.js";
import { useAsync } from "./state/use-async.js";
import { language, messageOf, t } from "./words/index.js";

function App(): JSX.Element {
  const { value: config, error } = useAsync(loadConfig, []);
  const site = useMemo(() => config && siteOf(config, language), [config, language]);
  const isDown = useIsDown();
  // A screen that asks the server nothing would never learn that it is back.
  useAsync(async (signal) => isDown && site?.patient.getServerInfo({ signal }), [isDown, site]);
  return (
    <SiteContext.Provider value={site}>
      <p class="offline" role="status">
        {isDown && t.noConnection}
      </p>
      {site ? <Screen /> : <Message>{error ? messageOf(error) : t.connecting}</Message>}
    </SiteContext.Provider>
  );
}

function Screen(): JSX.Element {
  const { client } = useSite();
  const fields = fieldsIn(useHash());
  const [link, replayed] = [readLink(fields), fields.get("replay")];
  if (link) return <MatchPage key={link.matchId} link={link} />;
  if (replayed) return <ServedReplay key={replayed} matchId={replayed} />;
  return fields.has("audit") ? <AuditPage client={client} /> : <Home />;
}

mount(App);
