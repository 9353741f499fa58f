// The questions about one puzzle, however it is entered, and their results.

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import type { Question } from "../../generated/core";
import { Action, Choice, classes, FaultNotice, Tick, Warnings } from "../controls";
import { useTask } from "../core/useTask";
import type { Desk, Source } from "../source/desk";
import { FlagShortcuts } from "../source/FlagFields";
import { useStored } from "../stored";
import { counted } from "../words";
import { ResultCard } from "./ResultCard";
import { Results } from "./results";

const PUZZLES_AT_ONCE = 50;
const LIMITS = [1, 10, 100].map((limit) => [limit, limit === 1 ? "one" : `up to ${limit}`] as const);

interface Props {
  source: Source;
  flagFields?: Desk["flagFields"];
  /** Where the puzzle is entered. */
  children: ComponentChildren;
}

export function Questions({ source, flagFields, children }: Props) {
  const [{ limit, distinct }, setWishes] = useStored("solve.wishes", { limit: 1, distinct: false });
  const [results, setResults] = useState<Results>();
  const [shown, setShown] = useState(PUZZLES_AT_ONCE);
  const task = useTask();
  const section = useRef<HTMLElement>(null);
  const now = useClock(task.isBusy);

  const ask = (question: Question) => (): void => {
    const fresh = new Results(question, source);
    setResults(fresh);
    setShown(PUZZLES_AT_ONCE);
    // The results are below the form on a phone, and otherwise beside its top. Either may be off the screen.
    requestAnimationFrame(() => section.current?.scrollIntoView());
    task.start(async (core, signal) => {
      const [text, reading] = await source.load();
      if (signal.aborted) return;
      core.onFinding = (finding) => fresh.add(finding);
      await core.call("answer", text, reading, question);
      fresh.isComplete = true;
    });
  };

  const askForMore = (question: Question) => (): void => {
    // The button goes away, and would drop the keyboard's focus.
    section.current?.focus({ preventScroll: true });
    ask(question)();
  };
  const more = results?.source === source ? questionForMore(results) : undefined;

  return (
    <div class="solve">
      <section class="stack" aria-label="Puzzle">
        {children}
        <div class="row">
          <Choice
            label="Solutions to show"
            value={limit}
            choices={LIMITS}
            onChange={(chosen) => setWishes({ limit: chosen, distinct })}
          />
          <Tick
            label="Up to symmetry"
            isOn={distinct}
            onChange={(isOn) => setWishes({ limit, distinct: isOn })}
          />
        </div>
        <div class="row questions">
          <Action isPrimary onPress={ask({ kind: "solve", limit, distinct })}>
            Solve
          </Action>
          <Action onPress={ask({ kind: "count", distinct })}>Count</Action>
          <Action onPress={ask({ kind: "explain" })}>Explain</Action>
          <Action onPress={task.isBusy && task.stop}>Stop</Action>
        </div>
      </section>
      <section class={classes({ stack: true, results })} aria-label="Results" tabIndex={-1} ref={section}>
        <p class="quiet">
          <span role="status">{results && !task.fault && standing(results, task.isBusy)}</span>
          {results &&
            task.isBusy &&
            now > results.start + 1000 &&
            ` ${Math.floor((now - results.start) / 1000)} s`}
        </p>
        {results && results.source !== source && (
          <p class="notice">The puzzle has changed since these results.</p>
        )}
        <FaultNotice fault={task.fault} file={results?.source.name}>
          {flagFields && <FlagShortcuts fault={task.fault} fields={flagFields} />}
        </FaultNotice>
        <Warnings warnings={results?.warnings.slice(0, shown) ?? []} />
        {results?.puzzles.slice(0, shown).map((result, place) => (
          <ResultCard key={place} result={result} number={place + 1} question={results.question} />
        ))}
        {more && <Action onPress={askForMore(more)}>{`Show up to ${more.limit} solutions`}</Action>}
        {results && results.puzzles.length > shown && (
          <Action
            onPress={() => setShown(4 * shown)}
          >{`Show more of the ${counted(results.puzzles.length, "puzzle")}`}</Action>
        )}
      </section>
    </div>
  );
}

/** The same question with the next limit, if that would show more. */
function questionForMore({
  question,
  puzzles,
  isComplete,
}: Results): (Question & { kind: "solve" }) | undefined {
  if (question.kind !== "solve" || !isComplete || !puzzles.some(({ outcome }) => outcome?.hasMore))
    return undefined;
  const [limit] = LIMITS.find(([own]) => own > question.limit) ?? [];
  return limit === undefined ? undefined : { ...question, limit };
}

function standing({ puzzles, isComplete }: Results, isBusy: boolean): string {
  if (isComplete) return `Done: ${counted(puzzles.length, "puzzle")}.`;
  if (!isBusy) return puzzles.length > 0 ? "Stopped. This is what was known by then." : "Stopped.";
  if (puzzles.length === 0) return "Loading…";
  const doing = puzzles.at(-1)?.solutions.length ? "Looking for another solution" : "Searching";
  return puzzles.length > 1 ? `${doing}, in puzzle ${puzzles.length}…` : `${doing}…`;
}

/** Findings come too fast to draw each, so the view is drawn by the clock. */
function useClock(isRunning: boolean): number {
  const [now, setNow] = useState(0);
  useEffect(() => {
    const timer = isRunning ? setInterval(() => setNow(performance.now()), 200) : undefined;
    return () => clearInterval(timer);
  }, [isRunning]);
  return now;
}
