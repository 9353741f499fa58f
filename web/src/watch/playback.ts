// Moves the two engines through their steps together.

import type { Engine, Frame, Scene } from "../../generated/core";
import type { Core } from "../core/client";

export type ByEngine<Value> = Record<Engine, Value>;
/** The step that an engine is to go to. */
type Target = (frame: Frame, engine: Engine) => number;

/** Frames a second at most; a higher speed takes several steps for each. */
const FRAME_RATE = 20;
/** On the way to a solution, the steps between frames. */
const LEAP = 5000;

export class Playback {
  /** In steps a second. */
  speed = 1;
  onChange: () => void = () => undefined;
  /** It settles only if the worker fails. */
  readonly failure: Promise<never>;
  #fail: (error: unknown) => void = () => undefined;
  /** Each move starts from the frames of the one before. */
  #moves = Promise.resolve();
  /** Stands for the run that is going on. */
  #run: object | undefined;

  private constructor(
    private readonly core: Core,
    private readonly signal: AbortSignal,
    readonly scene: Scene,
    public frames: ByEngine<Frame>,
  ) {
    this.failure = new Promise((_, reject) => (this.#fail = reject));
  }

  /** The worker must be watching the scene, until the signal aborts. */
  static async at(steps: ByEngine<number>, core: Core, signal: AbortSignal, scene: Scene): Promise<Playback> {
    return new Playback(
      core,
      signal,
      scene,
      await both((engine) => core.call("seek", engine, steps[engine], false)),
    );
  }

  get steps(): ByEngine<number> {
    return { links: this.frames.links.steps, backtrack: this.frames.backtrack.steps };
  }

  get isRunning(): boolean {
    return this.#run !== undefined;
  }

  get isOver(): boolean {
    return Object.values(this.frames).every(({ event }) => event.kind === "end");
  }

  readonly pause = (): void => {
    this.#run = undefined;
    this.onChange();
  };

  readonly step = (): void => this.#jump((frame) => frame.steps + 1);

  readonly restart = (): void => this.#jump(() => 0);

  /** An engine that ended early waits until the other has come back to it. */
  readonly back = (): void =>
    this.#jump(({ event, steps }) =>
      event.kind === "end" && steps < Math.max(...Object.values(this.steps)) ? steps : Math.max(steps - 1, 0),
    );

  readonly run = (): void =>
    this.#keepOn(async () => {
      const stride = Math.ceil(this.speed / FRAME_RATE);
      const wait = new Promise((resolve) => setTimeout(resolve, (1000 * stride) / this.speed));
      await Promise.all([this.#move((frame) => frame.steps + stride), wait]);
      return true;
    });

  /** An engine that is at a solution leaves it only once the user has seen both at theirs. */
  readonly toSolution = (): void => {
    const hasArrived = ({ event }: Frame): boolean => event.kind === "solution" || event.kind === "end";
    const haveArrived = (): boolean => Object.values(this.frames).every(hasArrived);
    const seen = haveArrived() ? this.steps : undefined;
    const target: Target = (frame, engine) =>
      frame.steps + (hasArrived(frame) && frame.steps !== seen?.[engine] ? 0 : LEAP);
    this.#keepOn(async () => {
      await this.#move(target, true);
      return !haveArrived();
    });
  };

  #jump(target: Target): void {
    this.pause();
    void this.#move(target);
  }

  #keepOn(goOn: () => Promise<boolean>): void {
    const run = (this.#run = {});
    const loop = async (): Promise<void> => {
      while (this.#run === run && !this.signal.aborted && !this.isOver && (await goOn()));
      if (this.#run === run) this.pause();
    };
    this.onChange();
    void loop();
  }

  #move(target: Target, stopsAtSolution = false): Promise<void> {
    const move = async (): Promise<void> => {
      if (this.signal.aborted) return;
      this.frames = await both((engine) =>
        this.core.call("seek", engine, target(this.frames[engine], engine), stopsAtSolution),
      );
      this.onChange();
    };
    return (this.#moves = this.#moves.then(move).catch((error: unknown) => {
      this.#run = undefined;
      this.#fail(error);
    }));
  }
}

async function both(ask: (engine: Engine) => Promise<Frame>): Promise<ByEngine<Frame>> {
  const [links, backtrack] = await Promise.all([ask("links"), ask("backtrack")]);
  return { links, backtrack };
}
