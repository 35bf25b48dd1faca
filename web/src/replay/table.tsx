/** One frame: four hands around a trick. */

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Frame, SEATS, Seat, parseCard } from "stich-client/web";
import { Face } from "../cards/face.js";
import { type Place, Rows, Trick, placeOf } from "../cards/middle.js";
import { points, seatName, t } from "../words/index.js";
import type { Eyes } from "./playback.js";
import type { Remark } from "./remarks.js";

/** Where there is room for whole faces. */
const ROOMY = matchMedia("(min-width: 44rem) and (min-height: 36rem)");

interface Props {
  frame: Frame;
  eyes: Eyes;
  /** Those of this frame. */
  remarks: Remark[];
}

export function seenHand({ seats }: Frame, seat: Seat, eyes: Eyes): string[] {
  const { hand = "", openHand = "" } = seats[seat - 1] ?? {};
  return (eyes === "all" || eyes === seat ? hand : openHand).split(" ").filter(Boolean);
}

export function ReplayTable(props: Props): JSX.Element {
  const { frame, eyes } = props;
  const [isRoomy, setRoomy] = useState(ROOMY.matches);
  useEffect(() => {
    ROOMY.onchange = () => setRoomy(ROOMY.matches);
  }, []);
  const near = typeof eyes === "number" ? eyes : Seat.SOUTH;
  const top = frame.topCard ? parseCard(frame.topCard) : undefined;
  return (
    <section class={`replay-table felt ${isRoomy ? "roomy" : ""}`} aria-label={t.table.table}>
      {SEATS.map((seat) => (
        <Holder key={seat} {...props} seat={seat} place={placeOf(seat, near)} isRoomy={isRoomy} />
      ))}
      <div class="centre">
        <div class="middle">
          {frame.hasRows ? (
            <Rows rows={frame.rows} />
          ) : (
            <Trick plays={frame.trick} near={near} top={top} isSmall={!isRoomy} />
          )}
        </div>
        <p class="caption">{frame.caption}</p>
      </div>
    </section>
  );
}

interface HolderProps extends Props {
  seat: Seat;
  place: Place;
  isRoomy: boolean;
}

function Holder({ frame, eyes, remarks, seat, place, isRoomy }: HolderProps): JSX.Element {
  const { name = "", cardCount = 0, badges = [], totalPoints = 0 } = frame.seats[seat - 1] ?? {};
  const cards = seenHand(frame, seat, eyes);
  const hidden = cardCount - cards.length;
  const legal = frame.turn === seat && hidden === 0 ? frame.legalCards.split(" ") : [];
  const markOf = (code: string) => {
    const tone = remarks.find((it) => it.card === code)?.tone;
    if (tone) return tone === "finding" ? "refused" : "better";
    return legal.includes(code) ? "legal" : undefined;
  };
  const isSide = place === "left" || place === "right";
  const isLong = !isRoomy && cardCount > 16;
  const columns = isSide
    ? Math.max(Math.ceil(Math.sqrt(cardCount)), isRoomy ? 5 : 4)
    : Math.max(isLong ? Math.ceil(cardCount / 2) : cardCount, 13);
  const rows = Math.max(Math.ceil(cardCount / columns), isSide ? 3 : 1);
  return (
    <div class={`holder at-${place} seat-${seat}`} role="group" aria-label={seatName(seat)}>
      <p class={`label ${frame.turn === seat ? "on-turn" : ""}`}>
        <span>
          <i>{seatName(seat)}</i> <bdi title={name}>{name}</bdi>
        </span>
        <small>
          {[frame.hasPoints && frame.round > 0 && points(totalPoints), ...badges]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </p>
      <div class="held">
        <ol style={{ "--columns": columns, "--rows": rows }}>
          {cards.map((code) => {
            const mark = markOf(code);
            return (
              <li key={code} class={mark} data-card={code} title={mark && t.replay[mark]}>
                <Face card={parseCard(code)} isSmall={!isRoomy} />
              </li>
            );
          })}
          {Array.from({ length: hidden }, (_, index) => (
            <li key={index} aria-hidden="true">
              <i class="back" />
            </li>
          ))}
        </ol>
        {hidden > 0 && <span class="unseen">{t.replay.hidden(hidden)}</span>}
      </div>
    </div>
  );
}
