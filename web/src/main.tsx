import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Home } from "./home/home.js";
import { MatchPage } from "./match/page.js";
import { readLink } from "./state/links.js";
import { type Site, SiteContext, loadSite } from "./state/site.js";
import { messageOf } from "./words.js";

function App({ site }: { site: Site }): JSX.Element {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    // The address may have changed since the first render.
    setHash(location.hash);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const link = readLink(hash);
  return (
    <SiteContext.Provider value={site}>
      {link ? <MatchPage key={link.matchId} link={link} /> : <Home />}
    </SiteContext.Provider>
  );
}

const root = document.getElementById("app") ?? document.body;
try {
  render(<App site={await loadSite()} />, root);
} catch (error) {
  render(<p role="alert">The table cannot start: {messageOf(error)}</p>, root);
}
