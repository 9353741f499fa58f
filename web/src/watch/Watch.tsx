// Dancing Links and plain backtracking side by side, a step at a time.

import { useEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";

import type { Engine } from "../../generated/core";
import { Action, Choice, FaultNotice, Figure, Panel, Warnings } from "../controls";
import { useTask } from "../core/useTask";
import { type Source, useDesk } from "../source/desk";
import { FlagShortcuts } from "../source/FlagFields";
import { PuzzleChoice, SourceField } from "../source/SourceField";
import { loadPlace, storePlace, useStored } from "../stored";
import { counted } from "../words";
import { Matrix, STATES } from "./Matrix";
import { narration } from "./narration";
import { Picture } from "./Picture";
import { Playback } from "./playback";
import "./watch.css";

const ENGINES: [Engine, string][] = [
  ["links", "Dancing Links"],
  ["backtrack", "Backtracking"],
];
const SPEEDS = [1, 4, 20, 200, 5000, 100_000].map((speed) => [speed, speed.toLocaleString("en")] as const);
const START = { links: 0, backtrack: 0 };
/** A reload takes the steps again, and more would keep the user waiting. */
const MOST_RESUMED = 50_000;
const MOST_WARNINGS = 10;
/** In milliseconds. */
const PAUSE_IN_TYPING = 250;

export function Watch({ isShown }: { isShown: boolean }) {
  const desk = useDesk("watch", "A small layout");
  const { source, opened, shelf } = desk;
  const [speed, setSpeed] = useStored("watch.speed", 4);
  const resumed = useRef(useMemo(() => loadPlace("watch.steps", START), []));
  const [latest, setLatest] = useState<{ playback: Playback; source: Source }>();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [attempt, tryAgain] = useReducer((count: number) => count + 1, 0);
  const { start, fault } = useTask();

  useEffect(() => {
    const steps = resumed.current;
    resumed.current = START;
    const open = (): void =>
      start(async (core, signal) => {
        const input = await source.load();
        if (signal.aborted) return;
        const playback = await Playback.at(steps, core, signal, await core.call("watch", ...input));
        playback.onChange = () => {
          const canResume =
            source.name === undefined && Math.max(...Object.values(playback.steps)) <= MOST_RESUMED;
          storePlace("watch.steps", canResume ? playback.steps : START);
          redraw(undefined);
        };
        playback.onChange();
        setLatest({ playback, source });
        await playback.failure;
      });
    const timer = setTimeout(open, PAUSE_IN_TYPING);
    return () => clearTimeout(timer);
  }, [source, start, attempt]);

  useEffect(() => {
    if (!isShown) latest?.playback.pause();
  }, [isShown, latest]);

  const isBlank = !opened && shelf.typed.text.trim() === "";
  const playback = fault ? undefined : latest?.playback;
  if (playback) playback.speed = speed;
  return (
    <div class="stack watch">
      <div class="choices">
        <PuzzleChoice desk={desk} />
        <Choice label="Steps a second" value={speed} choices={SPEEDS} onChange={setSpeed} />
      </div>
      <Panel title="Paste or open your own" isNeeded={isBlank}>
        <SourceField desk={desk} />
      </Panel>
      <FaultNotice fault={isBlank ? undefined : fault} file={source.name}>
        <FlagShortcuts fault={fault} fields={desk.flagFields} />
      </FaultNotice>
      {fault?.remedy?.includes("try again") && (
        <div class="row">
          <Action onPress={() => tryAgain(undefined)}>Try again</Action>
        </div>
      )}
      {!latest && !fault && <p class="quiet">Loading…</p>}
      {playback && <Stage playback={playback} steps={playback.steps} isStale={latest?.source !== source} />}
    </div>
  );
}

interface StageProps {
  playback: Playback;
  steps: Playback["steps"];
  /** The puzzle before stays while the next is loaded, so that nothing jumps. A press would be lost with it. */
  isStale: boolean;
}

function Stage({ playback, steps, isStale }: StageProps) {
  const { scene, frames, isRunning, isOver } = playback;
  const canGoOn = !isStale && !isOver;
  const canGoBack = !isStale && steps.links + steps.backtrack > 0;
  // The lanes show all there is to a layout, or to a board with regions.
  const isWhole = scene.regions.length > 0 || scene.squares.every(({ given }) => given !== undefined);
  return (
    <>
      <Warnings warnings={scene.warnings.slice(0, MOST_WARNINGS)} />
      <div class="row transport">
        <Action isPrimary onPress={canGoOn && playback.step}>
          Step
        </Action>
        <Action onPress={isRunning ? playback.pause : canGoOn && playback.run}>
          {isRunning ? "Pause" : "Run"}
        </Action>
        <Action onPress={canGoOn && playback.toSolution}>Solution</Action>
        <Action onPress={canGoBack && playback.back}>Back</Action>
        <Action onPress={canGoBack && playback.restart}>Reset</Action>
      </div>
      <div class="lanes" aria-busy={isStale}>
        {ENGINES.map(([engine, name]) => (
          <section key={engine} class="card lane" aria-label={name}>
            <header>
              <h2>{name}</h2>
              <p class="tally">
                <strong>{counted(frames[engine].nodes, "node")}</strong>{" "}
                <span>{counted(frames[engine].solutions, "solution")}</span>
              </p>
            </header>
            <Picture scene={scene} frame={frames[engine]} />
            <p class="narration" role="status" aria-live={isRunning ? "off" : "polite"}>
              {narration(engine, frames[engine], scene)}
            </p>
          </section>
        ))}
        {scene.figure && (
          <div class="whole">
            <Panel title="The puzzle, with all its rules" isNeeded={!isWhole}>
              <Figure svg={scene.figure} alt="The puzzle, unsolved" />
            </Panel>
          </div>
        )}
        <ul class="row legend quiet" aria-label="Colours of the options">
          {Object.entries(STATES).map(([state, meaning]) => (
            <li key={state} class={state}>
              {meaning}
            </li>
          ))}
        </ul>
        {ENGINES.map(([engine, name]) => (
          <figure key={engine} class="card">
            <figcaption>
              {name}: {counted(scene.options.length, "option")} × {counted(scene.items.length, "item")}
            </figcaption>
            <Matrix scene={scene} frame={frames[engine]} label={`The matrix of ${name}`} />
          </figure>
        ))}
      </div>
      <p class="quiet">
        Each column is an <em>item</em>: a thing to cover, such as a cell or a domino. It is shaded once it is
        covered. Each row is an <em>option</em>, which covers some items. A <em>node</em> is an option tried.
      </p>
    </>
  );
}
