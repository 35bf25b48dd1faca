/** The page that `stich-replay html` writes: the viewer, with its answers inside. */

import { fromBinary } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import {
  AuditMatchResponseSchema,
  ListStepsResponseSchema,
  ReviewMovesResponseSchema,
} from "stich-client/web";
import { unpack } from "../bytes.js";
import { Message, mount } from "../shell.js";
import { useAsync } from "../state/use-async.js";
import { type Language, language, t } from "../words/index.js";
import type { Source } from "./source.js";
import { Viewer } from "./viewer.js";

/** From `replay/src/html.rs`. Each message is deflated, in base64. */
interface Data extends Record<Language, { audit: string; steps: string[] }> {
  at: number | null;
  as: string | null;
  players: string[];
  review: string | null;
}

const data = JSON.parse(document.getElementById("match")?.textContent ?? "") as Data;
const start = `at=${data.at ?? ""}&as=${data.as ?? "all"}`;

async function sourceIn({ audit, steps }: Data[Language]): Promise<Source> {
  return {
    verdict: async () => fromBinary(AuditMatchResponseSchema, await unpack(audit)),
    steps: async function* () {
      for (const page of steps)
        yield* fromBinary(ListStepsResponseSchema, await unpack(page)).steps;
    },
    review:
      data.review === null
        ? undefined
        : fromBinary(ReviewMovesResponseSchema, await unpack(data.review)),
  };
}

function App(): JSX.Element {
  const source = useAsync(() => sourceIn(data[language]), [language]).value;
  const url = location.href.replace(/#.*/, "");
  return source ? (
    <Viewer source={source} word={t.audit.pagesWord} url={url} start={start} isFile />
  ) : (
    <Message>{data.players.join(", ")}</Message>
  );
}

mount(App);
