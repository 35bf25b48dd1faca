/** The double-headed jack, queen and king. Each half is drawn on a card of 200 by 280. */

import type { JSX } from "preact";
import { Rank, Suit } from "stich-client/web";
import { Pip } from "./suits.js";

const GOLD = "#e2b13c";
const SKIN = "#f8dfc2";
const INK = "#2b2433";
const RED = "#bf2f2f";
const BLUE = "#27508f";
const WHITE = "#fffdf6";

interface Dress {
  robe: string;
  trim: string;
  hair: string;
}

const CLUBS: Dress = { robe: "#246b52", trim: RED, hair: "#6d4426" };
const DRESSES: Partial<Record<Suit, Dress>> = {
  [Suit.SPADES]: { robe: BLUE, trim: RED, hair: "#453a3f" },
  [Suit.HEARTS]: { robe: RED, trim: BLUE, hair: "#d9a441" },
  [Suit.DIAMONDS]: { robe: "#d2691e", trim: BLUE, hair: "#94502a" },
};

export function Court({ rank, suit }: { rank: Rank; suit: Suit }): JSX.Element {
  const dress = DRESSES[suit] ?? CLUBS;
  const Figure = rank === Rank.KING ? King : rank === Rank.QUEEN ? Queen : Jack;
  const half = (
    <>
      <g stroke={INK} stroke-width="1.3" stroke-linejoin="round" stroke-linecap="round">
        <Figure {...dress} />
      </g>
      <Pip suit={suit} x={62} y={43} size={24} />
    </>
  );
  return (
    <>
      <rect
        x="46"
        y="24"
        width="108"
        height="232"
        rx="4"
        fill="#f6ecd0"
        stroke={BLUE}
        stroke-width="1.5"
      />
      {half}
      <g transform="rotate(180 100 140)">{half}</g>
      <path d="M46 135h108v10H46z" fill={GOLD} stroke={INK} stroke-width="1.2" />
      <path
        d="M53 140h96"
        stroke={dress.trim}
        stroke-width="4"
        stroke-dasharray="0 9.4"
        stroke-linecap="round"
      />
    </>
  );
}

function Robe({ robe, trim }: Dress): JSX.Element {
  return (
    <>
      <path d="M47 140v-14q6-20 39-26h32q31 6 35 26v14z" fill={robe} />
      <path d="M86 100l5 40h22l5-40z" fill={trim} />
      <path d="M86 100l5 40h-9l-5-38zM118 100l-5 40h9l5-38z" fill={GOLD} />
      <path
        d="M56 134q2-14 13-21M147 134q-2-14-13-21M102 120v14"
        fill="none"
        stroke={GOLD}
        stroke-width="3"
        stroke-dasharray="0 6"
      />
    </>
  );
}

function Face(): JSX.Element {
  return (
    <>
      <path d="M94 88v14q8 7 16 0v-14z" fill={SKIN} />
      <path d="M86 60h32v16q-2 19-16 20q-14-1-16-20z" fill={SKIN} />
      <path d="M90 68q4-3 8 0M106 68q4-3 8 0M102 72l-2.5 9h4" fill="none" stroke-width="1.1" />
      <path d="M94.5 72.5h0M109.5 72.5h0" stroke-width="3.4" />
      <path d="M98 87q4 2.5 8 0" fill="none" stroke={RED} stroke-width="2" />
    </>
  );
}

function King(dress: Dress): JSX.Element {
  return (
    <>
      <path d="M85 58q-9 16-7 30q-3 9 8 10h32q11-1 8-10q2-14-7-30z" fill="#e4e0d8" />
      <Robe {...dress} />
      <path d="M66 107q10-7 22-9h28q12 2 22 9q-14 15-36 15t-36-15z" fill={WHITE} />
      <path d="M78 107v3M88 112v3M116 112v3M126 107v3" stroke-width="2.4" />
      <Face />
      <path d="M86 77q3 8 8 8q4-4 8-2q4-2 8 2q5 0 8-8q2 24-16 35q-18-11-16-35z" fill="#e4e0d8" />
      <path d="M98 89h8" stroke={RED} stroke-width="2" />
      <path d="M97 95l1 7M102 96v9M107 95l-1 7" stroke-width=".8" />
      <path d="M86 52q16-28 32 0z" fill={dress.trim} />
      <path d="M84 61l-5-25l13 12l10-17l10 17l13-12l-5 25z" fill={GOLD} />
      <path d="M92 56h0M102 56h0M112 56h0" stroke={RED} stroke-width="4.5" />
      <path d="M138 112v-68l4-11l4 11v68z" fill="#dde5ec" />
      <path d="M132 110h20v5h-7v20h-6v-20h-7z" fill={GOLD} />
      <rect x="135" y="119" width="14" height="11" rx="5" fill={SKIN} />
    </>
  );
}

function Queen(dress: Dress): JSX.Element {
  return (
    <>
      <path d="M86 54q-11 12-9 30q-9 14-4 28h58q5-14-4-28q2-18-9-30z" fill={dress.hair} />
      <Robe {...dress} />
      <path d="M86 100h32q-2 17-16 18q-14-1-16-18z" fill={SKIN} />
      <Face />
      <path
        d="M91 103q11 15 22 0"
        fill="none"
        stroke={RED}
        stroke-width="3.2"
        stroke-dasharray="0 4.4"
      />
      <path d="M102 56q-4 11-18 14v-14h36v14q-14-3-18-14z" fill={dress.hair} />
      <path d="M91 80h0M113 80h0" stroke="#f0b3a2" stroke-width="5.5" />
      <path d="M86 57l-4-15l9 6l3-9l5 7l3-12l3 12l5-7l3 9l9-6l-4 15q-16-5-32 0z" fill={GOLD} />
      <path d="M141 132q-3-20 0-44M140 108q9-3 10-12q-9 2-10 12z" fill="#3f8a4f" stroke="#23552f" />
      <path d="M141 92q-12-4-9-21l6 5l3-9l3 9l6-5q3 17-9 21z" fill={RED} />
      <rect x="133" y="118" width="13" height="10" rx="5" fill={SKIN} />
    </>
  );
}

function Jack(dress: Dress): JSX.Element {
  return (
    <>
      <path d="M85 58q-8 14-6 24q-2 9 9 8h28q11 1 9-8q2-10-6-24z" fill={dress.hair} />
      <Robe {...dress} />
      <Face />
      <path d="M90 97l12 8l12-8l9 7l-12 11l-9-10l-9 10l-12-11z" fill={WHITE} />
      <path d="M104 48q2-21 28-19q-5 17-28 19z" fill={WHITE} />
      <path d="M84 60q-12-8 0-15q20-9 40 2q7 7-4 13z" fill={dress.robe} />
      <path d="M84 57q18-5 36 0v6q-18-5-36 0z" fill={GOLD} />
      <path d="M140 135v-80h4v80z" fill="#9b6a38" />
      <path
        d="M142 32l5 17l-5 8l-5-8zM140 62q-6 0-10-5q-5 11 0 21q4-5 10-5zM144 64l7 4l-7 4z"
        fill="#dde5ec"
      />
      <rect x="135" y="116" width="14" height="11" rx="5" fill={SKIN} />
    </>
  );
}
