/** A verdict in plain words. */

import type { ComponentChildren, JSX } from "preact";
import type { AuditMatchResponse } from "stich-client/web";
import { hex } from "../bytes.js";
import { t } from "../words/index.js";

const TONES = ["", "valid", "invalid"];

export function VerdictChip({ audit }: { audit: AuditMatchResponse }): JSX.Element {
  return (
    <span class={`verdict ${audit.unreadable ? "" : (TONES[audit.verdict] ?? "")}`}>
      {audit.unreadable ? t.audit.unreadable : t.audit.verdicts[audit.verdict]}
    </span>
  );
}

interface Props {
  audit: AuditMatchResponse;
  /** Whose word it is. */
  word: string;
  findings: JSX.Element;
  children?: ComponentChildren;
}

export function Verdict({ audit, word, findings, children }: Props): JSX.Element {
  return (
    <>
      <p>
        <VerdictChip audit={audit} /> {audit.findings.length === 0 && audit.conclusion}
      </p>
      {findings}
      {audit.findings.length > 0 && <p>{audit.conclusion}</p>}
      {children}
      <p class="quiet">{word}</p>
      {audit.serverKey.length > 0 && (
        <p class="quiet">
          {audit.trusted ? t.audit.confirmed : t.audit.unconfirmed}{" "}
          <code>{hex(audit.serverKey)}</code>
        </p>
      )}
    </>
  );
}
