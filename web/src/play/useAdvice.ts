// Asks the solver about a position, and keeps the player's place among the steps of its reply.

import { useCallback, useLayoutEffect, useState } from "preact/hooks";

import type { Game, Laid } from "../../generated/core";
import type { Core } from "../core/client";
import { type Task, useTask } from "../core/useTask";
import { type Step, stepsOf, type Told } from "./advice";

export interface Adviser extends Omit<Task, "start"> {
  told: Told | undefined;
  steps: Step[];
  /** That of the step that is shown. */
  place: number;
  turnTo: (place: number) => void;
  ask: (asked: Told["asked"]) => void;
  /** Finds a solution, or else says why there is none. */
  finish: (onFound: (solution: Laid[]) => void) => void;
  dismiss: () => void;
}

export function useAdvice(game: Game, laid: Laid[]): Adviser {
  const [reply, setReply] = useState<Told>();
  const [place, turnTo] = useState(0);
  const { start, ...task } = useTask();
  const { stop } = task;
  const consult = useCallback(
    async (core: Core, asked: Told["asked"]): Promise<void> => {
      setReply({ asked, advice: await core.call("advise", { game, laid }) });
      turnTo(0);
    },
    [game, laid],
  );
  // A full board is checked unasked, and work on an earlier position is dropped.
  useLayoutEffect(() => {
    setReply(undefined);
    if (2 * laid.length < game.cells.length) stop();
    else start((core) => consult(core, "check"));
  }, [game, laid, consult, start, stop]);

  const told = task.isBusy ? undefined : reply;
  return {
    ...task,
    told,
    steps: told ? stepsOf(told) : [],
    place,
    turnTo,
    ask: (asked) => start((core) => consult(core, asked)),
    finish: (onFound) =>
      start(async (core) => {
        const finished = await core.call("finish", { game, laid });
        if (finished) onFound(finished.laid);
        else await consult(core, "hint");
      }),
    dismiss: () => setReply(undefined),
  };
}
