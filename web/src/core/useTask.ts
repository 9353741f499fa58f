// One piece of work at a time on a worker of its own, with what a view must know of it.

import { useCallback, useEffect, useRef, useState } from "preact/hooks";

import type { Fault } from "../../generated/core";
import { Core, Stopped } from "./client";
import { Refusal } from "./refusal";

export interface Task {
  isBusy: boolean;
  fault: Fault | undefined;
  /** Stops the work before, and forgets its fault. */
  start: (work: (core: Core, signal: AbortSignal) => Promise<void>) => void;
  stop: () => void;
}

export function useTask(): Task {
  const [core] = useState(() => new Core());
  const latest = useRef(new AbortController());
  const [state, setState] = useState<Pick<Task, "isBusy" | "fault">>({ isBusy: false, fault: undefined });

  const stop = useCallback(() => {
    latest.current.abort();
    core.stop();
    setState({ isBusy: false, fault: undefined });
  }, [core]);

  const start = useCallback<Task["start"]>(
    (work) => {
      stop();
      const { signal } = (latest.current = new AbortController());
      const end = (fault?: Fault): void => {
        if (!signal.aborted) setState({ isBusy: false, fault });
      };
      setState({ isBusy: true, fault: undefined });
      work(core, signal).then(
        () => end(),
        (error: unknown) => {
          if (error instanceof Stopped) return;
          end((error instanceof Refusal ? error : Refusal.of(String(error), "try again")).fault);
        },
      );
    },
    [core, stop],
  );

  useEffect(
    () => () => {
      latest.current.abort();
      core.close();
    },
    [core],
  );
  return { ...state, start, stop };
}
