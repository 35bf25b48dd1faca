/** Drop files or type a transcript, and get the verdict: from a server, or from the offline module. */

import { equals } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import {
  type AuditMatchResponse,
  type Client,
  type Finding,
  type Note,
  type Receipt,
  ReceiptSchema,
} from "stich-client/web";
import { keyIn } from "../bytes.js";
import { Choice, Problem } from "../controls.js";
import { type Source, sourceOf } from "../replay/source.js";
import { Viewer } from "../replay/viewer.js";
import { Bar, useHash, useTitle } from "../shell.js";
import { fieldsIn } from "../state/links.js";
import { useAsync } from "../state/use-async.js";
import { useTask } from "../state/use-task.js";
import { list, messageOf, t } from "../words/index.js";
import { type Exhibits, readExhibits } from "./exhibits.js";
import { Verdict } from "./verdict.js";

const EXAMPLE = "game hardenberg\nE AS, S 2S, W 5S, N 7S";

interface Judged {
  audit: AuditMatchResponse;
  source: Source;
}

export function AuditPage({ client, isFile }: { client: Client; isFile?: boolean }): JSX.Element {
  const task = useTask();
  const [{ match, receipts }, setExhibits] = useState<Exhibits>({ receipts: [] });
  const [matchIndex, setMatchIndex] = useState(0);
  const [typed, setTyped] = useState("");
  const [keyText, setKeyText] = useState("");
  const key = useMemo(() => keyIn(keyText), [keyText]);
  const {
    value: judged,
    error,
    isDone,
  } = useAsync<Judged>(
    async (signal) => {
      if (!match) return undefined;
      const replay = client.replay(match.bytes, { matchIndex });
      const judge = (receipts: Receipt[]) =>
        replay.audit({ receipts, trustedKeys: key && [key], signal });
      // A receipt that is left over from another match must not turn this one red.
      const alone = await judge([]);
      const own = receipts.map((it) => it.receipt).filter((it) => it.matchId === alone.matchId);
      const audit = own.length > 0 ? await judge(own) : alone;
      return { audit, source: sourceOf(replay, () => Promise.resolve(audit)) };
    },
    [client, match, receipts, key, matchIndex],
  );

  const add = (more: Exhibits) => {
    if (more.match) setMatchIndex(0);
    setExhibits((old) => {
      const isNew = ({ receipt }: Exhibits["receipts"][number]) =>
        !old.receipts.some((it) => equals(ReceiptSchema, it.receipt, receipt));
      return {
        match: more.match ?? old.match,
        receipts: [...old.receipts, ...more.receipts.filter(isNew)],
      };
    });
  };
  const addFiles = (files: FileList | null | undefined) => {
    const chosen = Array.from(files ?? []);
    location.hash = "audit";
    task.run(`read ${Math.random()}`, async () => add(await readExhibits(chosen)));
  };
  useDrops(addFiles);

  const word = isFile ? t.audit.ownWord : t.audit.serversWord;
  if (fieldsIn(useHash()).get("audit") === "replay" && judged) {
    return (
      <Viewer
        source={judged.source}
        word={word}
        back={{ href: "#audit", label: t.replay.toVerdict }}
        isFile={isFile}
      />
    );
  }
  const auditTyped = (event: Event) => {
    event.preventDefault();
    task.dismiss();
    add({
      match: { name: t.audit.typedName, bytes: new TextEncoder().encode(typed) },
      receipts: [],
    });
  };
  const roleOf = ({ matchId, sequence }: Receipt) =>
    judged && judged.audit.matchId !== matchId ? t.audit.otherMatch : t.audit.receipt(sequence);
  const takeAway = (exhibit: object) =>
    setExhibits({
      match: match === exhibit ? undefined : match,
      receipts: receipts.filter((it) => it !== exhibit),
    });
  return (
    <>
      <Heading isFile={isFile} />
      <main class="lobby auditing felt">
        <section class="paper">
          <label class="drop">
            <b>{t.audit.drop}</b>
            <span class="button">{t.audit.choose}</span>
            <input
              class="unseen"
              type="file"
              multiple
              onChange={({ currentTarget: input }) => {
                addFiles(input.files);
                input.value = "";
              }}
            />
            <small class="quiet">{isFile ? t.audit.staysHere : t.audit.sentToServer}</small>
          </label>
          <ul class="exhibits">
            {[...(match ? [match] : []), ...receipts].map((it, index) => (
              <li key={index}>
                <span>
                  <b>{it.name}</b> {"receipt" in it && <small>{roleOf(it.receipt)}</small>}
                </span>
                <button
                  class="slim"
                  aria-label={t.audit.takeAway(it.name)}
                  onClick={() => takeAway(it)}
                >
                  ×
                </button>
              </li>
            ))}
          </ul>
          <Problem text={task.problem || (error ? messageOf(error) : "")} />
          <p class="quiet" role="status">
            {match ? !isDone && t.audit.working : receipts.length > 0 && t.audit.needsMatch}
          </p>
        </section>
        {judged && isDone && (
          <Report
            audit={judged.audit}
            word={word}
            matchIndex={matchIndex}
            onChoose={setMatchIndex}
          />
        )}
        <form class="paper" onSubmit={auditTyped}>
          <label class="field">
            <span>{t.audit.typed}</span>
            <textarea
              rows={6}
              required
              spellcheck={false}
              autocapitalize="off"
              placeholder={EXAMPLE}
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          </label>
          <button>{t.audit.auditTyped}</button>
        </form>
        <section class="paper">
          <label class="field">
            <span>{t.audit.trustedKey}</span>
            <input
              type="text"
              value={keyText}
              onInput={(event) => setKeyText(event.currentTarget.value)}
            />
          </label>
          <Problem text={keyText.trim() && !key ? t.audit.badKey : ""} />
        </section>
      </main>
    </>
  );
}

function Heading({ isFile }: { isFile?: boolean }): JSX.Element {
  useTitle(t.audit.title);
  return (
    <Bar isFile={isFile}>
      <h1>{t.audit.title}</h1>
    </Bar>
  );
}

/** Anywhere on the page: a file that missed its mark would replace the page. */
function useDrops(onFiles: (files: FileList) => void): void {
  useLayoutEffect(() => {
    const stop = new AbortController();
    const take = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") onFiles(event.dataTransfer.files);
    };
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, take, { signal: stop.signal });
    return () => stop.abort();
  }, []);
}

interface ReportProps {
  audit: AuditMatchResponse;
  word: string;
  matchIndex: number;
  onChoose: (matchIndex: number) => void;
}

function Report({ audit, word, matchIndex, onChoose }: ReportProps): JSX.Element {
  const { findings, notes, matchCount, seats, game } = audit;
  const report = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    report.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const item = (it: Finding | Note, index: number) => (
    <li key={index}>
      <b>
        {it.line ? t.audit.line(it.line) : t.audit.event(it.sequence)}:{" "}
        {"reason" in it && t.audit.reasons[it.reason]}
      </b>{" "}
      <span lang="en">{it.message}</span>
    </li>
  );
  return (
    <section class="paper report" ref={report} aria-live="polite">
      {matchCount > 1 && (
        <Choice
          label={t.audit.which}
          name="match"
          initial={matchIndex}
          options={Array.from({ length: matchCount }, (_, index) => [
            index,
            t.audit.matchOf(index + 1, matchCount),
          ])}
          onChange={(it) => onChoose(Number(it))}
        />
      )}
      <Verdict
        audit={audit}
        word={word}
        findings={<ul class="remarks finding">{findings.map(item)}</ul>}
      >
        {game && (
          <a class="button primary" href="#audit=replay">
            {t.audit.openReplay}
          </a>
        )}
        <p class="quiet">{list(seats.map((it) => it.name).filter(Boolean))}</p>
      </Verdict>
      {notes.length > 0 && (
        <details open={findings.length === 0 && notes.length < 4}>
          <summary>{t.audit.notes(notes.length)}</summary>
          <ul class="remarks note">{notes.map(item)}</ul>
        </details>
      )}
    </section>
  );
}
