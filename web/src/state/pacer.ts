import type { Frame } from "./frames.js";

/** Further behind than this, as after a while in a hidden tab, the table jumps to the present. */
const MOST_FRAMES_WAITING = 30;

/** Shows frames in order, each for as long as it asks. */
export class Pacer {
  #waiting: Frame[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly show: (frame: Frame) => void,
    private readonly factor: () => number,
  ) {}

  /** `budgetMs` is how long the last frame may be kept waiting: the player's clock is running. */
  add(frames: Frame[], budgetMs: number): void {
    this.#waiting.push(...frames);
    const behindMs = this.#waiting.slice(0, -1).reduce((sum, it) => sum + this.#holdMs(it), 0);
    if (this.#waiting.length > MOST_FRAMES_WAITING || behindMs > budgetMs) {
      this.#waiting = this.#waiting.slice(-1);
      this.stop();
    }
    if (this.#timer === undefined) this.#next();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #next(): void {
    this.#timer = undefined;
    for (let frame; (frame = this.#waiting.shift());) {
      const holdMs = this.#holdMs(frame);
      this.show({ ...frame, holdMs });
      if (holdMs > 0) {
        this.#timer = setTimeout(() => this.#next(), holdMs);
        return;
      }
    }
  }

  #holdMs(frame: Frame): number {
    return frame.holdMs * this.factor();
  }
}
