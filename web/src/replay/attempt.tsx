/** "Would this have been legal?" */

import { create } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  type Attempt as Answer,
  CardSchema,
  type Replay,
  Suit,
  formatCard,
} from "stich-client/web";
import { rankLabel } from "../cards/face.js";
import { Choice, Problem } from "../controls.js";
import { useTask } from "../state/use-task.js";
import { t } from "../words/index.js";
import { type Eyes, type Playback, nameIn } from "./playback.js";

const SUITS = [Suit.CLUBS, Suit.SPADES, Suit.HEARTS, Suit.DIAMONDS];
const RANKS = Array.from({ length: 13 }, (_, index) => 14 - index);

interface Props {
  explain: Replay["explain"];
  playback: Playback;
  index: number;
  eyes: Eyes;
}

export function Attempt({ explain, playback, index, eyes }: Props): JSX.Element {
  const task = useTask();
  const frame = playback.frames[index];
  const viewer = typeof eyes === "number" ? eyes : undefined;
  const sequence = playback.sequences[index] ?? 0;
  const chances = [
    { sequence, seat: playback.actors[index], label: t.replay.insteadOfThis },
    { sequence: sequence + 1, seat: frame?.turn, label: t.replay.asTheNext },
  ].flatMap(({ seat, ...it }) =>
    seat && (eyes === "all" || eyes === seat) ? { ...it, seat, name: nameIn(frame, seat) } : [],
  );
  // At a finding, the move in question is the one that was refused.
  if (frame?.marks.some((it) => it.card)) chances.reverse();
  const place = `${index} ${eyes}`;
  const [answered, setAnswered] = useState<{ place: string; name: string; answer?: Answer }>();
  const answer = answered?.place === place ? answered.answer : undefined;
  const shown = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (answer) shown.current?.scrollIntoView({ block: "nearest" });
  }, [answer]);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const [move, rank] = [form.get("move") as string, Number(form.get("rank"))];
    const action = Number(move)
      ? formatCard(create(CardSchema, { suit: Number(move), rank }))
      : move;
    const chance = chances[Number(form.get("chance"))];
    if (!chance) return;
    task.run("try", async () => {
      const { attempt } = await explain(chance.sequence, { viewer, seat: chance.seat, action });
      setAnswered({ place, name: chance.name, answer: attempt });
    });
  };
  return (
    <form class="panel" onSubmit={submit}>
      <h2>{t.replay.tryTitle}</h2>
      {chances.length === 0 ? (
        <p class="quiet">{t.replay.tryNobody}</p>
      ) : (
        <Choice
          key={place}
          label={t.replay.when}
          name="chance"
          options={chances.map((it, at) => [at, it.label(it.name)])}
        />
      )}
      <div class="inline">
        <Choice
          label={t.replay.move}
          name="move"
          options={[
            ...SUITS.map((it): [Suit, string] => [it, t.suits[it] ?? ""]),
            ["pass", t.replay.pass],
            ["take", t.replay.take],
          ]}
        />
        <Choice
          label={t.replay.rank}
          name="rank"
          options={RANKS.map((it) => [it, rankLabel(it)])}
        />
        <button disabled={chances.length === 0}>{t.replay.tryIt}</button>
      </div>
      <div role="status" ref={shown}>
        {answer && (
          <p>
            <b>{t.replay.legality[answer.legality]}</b>{" "}
            {[
              answer.refusal && t.replay.told(answered?.name ?? "", answer.refusal),
              answer.rule,
              ...answer.results,
            ].join(" ")}
          </p>
        )}
      </div>
      <Problem text={task.problem} />
    </form>
  );
}
