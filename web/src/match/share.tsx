/** Links to pass on, as text and as a QR code. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { encode } from "uqr";
import { CopyField, Dialog, Problem } from "../controls.js";
import { handOver } from "../state/handover.js";
import { type MatchLink, linkTo } from "../state/links.js";
import { isLoopback, useSite } from "../state/site.js";
import { useAsync } from "../state/use-async.js";
import { messageOf, t } from "../words/index.js";

export function Share({ label, link }: { label: string; link: MatchLink }): JSX.Element {
  const url = useSite().inviteUrl + linkTo(link);
  const [showsCode, setShowsCode] = useState(false);
  return (
    <CopyField label={label} value={url}>
      <button aria-label={`${t.qrCode}: ${label}`} onClick={() => setShowsCode(true)}>
        QR
      </button>
      {showsCode && (
        <Dialog title={label} onClose={() => setShowsCode(false)}>
          <QrCode text={url} />
          <OnlyHere />
        </Dialog>
      )}
    </CopyField>
  );
}

export function OnlyHere(): JSX.Element | null {
  return isLoopback(useSite().inviteUrl) ? <p class="quiet">{t.lobby.onlyHere}</p> : null;
}

export function OtherDevice({ matchId }: { matchId: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>{t.table.otherDevice}</button>
      {isOpen && (
        <Dialog title={t.table.otherDevice} onClose={() => setOpen(false)}>
          <SeatLink matchId={matchId} />
        </Dialog>
      )}
    </>
  );
}

function SeatLink({ matchId }: { matchId: string }): JSX.Element {
  const { memory, inviteUrl } = useSite();
  const { value: handover, error } = useAsync(() => handOver(memory.seat(matchId)), []);
  const url = handover && inviteUrl + linkTo({ matchId, handover });
  return (
    <>
      <p class="warning">{t.table.seatWarning}</p>
      {url && <CopyField label={t.table.seatLink} value={url} />}
      {url && <QrCode text={url} />}
      <OnlyHere />
      <Problem text={error ? messageOf(error) : ""} />
    </>
  );
}

function QrCode({ text }: { text: string }): JSX.Element {
  const { size, data } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={t.qrCode}>
      <path d={squares.join("")} />
    </svg>
  );
}
