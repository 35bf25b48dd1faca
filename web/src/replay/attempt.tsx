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
  const seat = frame?.turn && eyes !== "none" ? (viewer ?? frame.turn) : undefined;
  const place = `${index} ${eyes}`;
  const [answered, setAnswered] = useState<{ place: string; answer?: Answer }>();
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
    task.run("try", async () => {
      const { attempt } = await explain((playback.sequences[index] ?? 0) + 1, {
        viewer,
        seat,
        action,
      });
      setAnswered({ place, answer: attempt });
    });
  };
  return (
    <form class="panel" onSubmit={submit}>
      <h2>{t.replay.tryTitle}</h2>
      <p class="quiet">{seat ? t.replay.tryFor(nameIn(frame, seat)) : t.replay.tryNobody}</p>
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
        <button disabled={!seat}>{t.replay.tryIt}</button>
      </div>
      <div role="status" ref={shown}>
        {answer && (
          <p>
            <b>{t.replay.legality[answer.legality]}</b>{" "}
            {[answer.refusal, answer.rule, ...answer.results].join(" ")}
          </p>
        )}
      </div>
      <Problem text={task.problem} />
    </form>
  );
}
