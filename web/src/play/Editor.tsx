// Enters a Pips board: its regions on a grid, and its bones in a tray.

import type { Game } from "../../generated/core";
import { Action, Choice, classes } from "../controls";
import { range } from "../range";
import { load } from "../stored";
import { change as changeWork, useUndoable, type Work } from "../undo";
import { End, Ends } from "./Bone";
import { rectangle } from "./cells";
import {
  BLANK,
  cornerOf,
  type Draft,
  draftOf,
  erased,
  extent,
  gameOfDraft,
  lackOfBones,
  lackOfRegions,
  MOST_PIPS,
  painted,
  pressed,
  ruled,
  withEnd,
} from "./draft";
import { Grid } from "./Grid";
import { gameOf, linkOf, LONGEST_SIDE } from "./link";
import { carried } from "./moves";
import { spoken } from "./rules";
import { Screenful } from "./Screenful";
import { laidOn } from "./Table";

const RULE_KEYS = ["=", "≠", "<", ">"];
/** Keys of a keyboard that stand for another. */
const ALIASES: Record<string, string | undefined> = { "!": "≠", "#": "≠", ".": "" };

interface Props {
  /** Without it, a new board is entered. */
  edited: Game | undefined;
  onPlay: (game: Game) => void;
}

/** Each game that is edited has a draft of its own, apart from that of the new board. */
function draftFor(edited: Game | undefined): Work<Draft> {
  if (!edited) return { key: "play.draft", initial: BLANK };
  const link = linkOf(edited);
  return { key: `play.draft.${link}`, initial: { ...draftOf(edited), mends: { link, corner: [0, 0] } } };
}

/** A mended board has a new link, which should not cost the bones that were laid. */
function carryBones(draft: Draft, game: Game): void {
  if (!draft.mends || draft.mends.link === linkOf(game)) return;
  const [[top, left], [newTop, newLeft]] = [draft.mends.corner, cornerOf(draft)];
  const laid = carried(game, load(laidOn(gameOf(draft.mends.link)).key, []), [top - newTop, left - newLeft]);
  if (laid.length > 0) changeWork(laidOn(game), laid);
}

/** Says back the rule that was just typed, so that a slip shows. */
function progress({ patches, isRuled }: Draft): string {
  const label = patches.at(-1)?.label;
  const last = isRuled && label ? `That region: ${spoken(label)}. ` : "";
  return `${last}Go on with the next region, or with the dominoes below.`;
}

export function Editor({ edited, onPlay }: Props) {
  const work = draftFor(edited);
  const [draft, change, undo] = useUndoable(work);
  const play = (): void => {
    const game = gameOfDraft(draft);
    carryBones(draft, game);
    change(edited ? work.initial : { ...draft, mends: { link: linkOf(game), corner: cornerOf(draft) } });
    onPlay(game);
  };
  const { rows, columns, patches, selection, bones, half } = draft;
  const [leastRows, leastColumns] = extent(draft);
  const regionLack = lackOfRegions(draft);
  const missing = lackOfBones(draft) ?? regionLack;
  const hasSelection = selection.length > 0;
  const sides = (least: number) => range(least, LONGEST_SIDE).map((side) => [side, String(side)] as const);

  const onRuleKey = (event: KeyboardEvent): void => {
    const key = ALIASES[event.key] ?? event.key;
    if (event.ctrlKey || event.metaKey || !hasSelection || event.target instanceof HTMLSelectElement) return;
    if (key === "Delete" || key === "Backspace") change(erased(draft));
    else if (key === "Escape") change({ ...draft, selection: [], isRuled: false });
    else if (/^[\d=≠<>]?$/.test(key)) change(ruled(draft, key));
  };
  const onTrayKey = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey) return;
    if (/^[0-6]$/.test(event.key)) change(withEnd(draft, Number(event.key)));
    else if (event.key === "Backspace")
      change({ ...draft, half: null, bones: half === null ? bones.slice(0, -1) : bones });
  };
  const key = (label: string) => (
    <button
      key={label}
      type="button"
      aria-label={RULE_KEYS.includes(label) ? spoken(label).trim() : undefined}
      aria-disabled={!hasSelection}
      onClick={() => hasSelection && change(ruled(draft, label))}
    >
      {label}
    </button>
  );

  return (
    <div class="editor">
      <section class="stack" aria-label="Regions" onKeyDown={onRuleKey}>
        <Screenful
          rows={rows}
          columns={columns}
          board={
            <Grid
              rows={rows}
              columns={columns}
              cells={rectangle(rows, columns)}
              patches={patches}
              selection={selection}
              lit={regionLack?.cells}
              onPress={(cell) => change(pressed(draft, cell))}
              onDrag={(way) => change(painted(draft, way))}
            />
          }
        >
          <p class={classes({ notice: true, bad: regionLack?.cells })} role="status">
            {regionLack?.text ?? progress(draft)}
          </p>
          <div class="keypad" role="group" aria-label="Rule">
            {["1", "2", "3", "4", "5", "=", "≠", "6", "7", "8", "9", "0", "<", ">"].map(key)}
          </div>
          <div class="row even">
            <Action onPress={hasSelection && (() => change(ruled(draft, "")))}>No rule</Action>
            <Action onPress={hasSelection && (() => change(erased(draft)))}>Erase</Action>
            <Action onPress={undo}>Undo</Action>
          </div>
        </Screenful>
        <div class="row">
          <Choice
            label="Rows"
            value={rows}
            choices={sides(leastRows)}
            onChange={(side) => change({ ...draft, rows: side })}
          />
          <Choice
            label="Columns"
            value={columns}
            choices={sides(leastColumns)}
            onChange={(side) => change({ ...draft, columns: side })}
          />
          <Action onPress={() => change(BLANK)}>Start again</Action>
        </div>
      </section>
      <div class="stack">
        <section class="stack" aria-label="Dominoes" onKeyDown={onTrayKey}>
          <h2>Then tap both ends of each domino</h2>
          <div class="keypad" role="group" aria-label="Pips">
            {range(0, MOST_PIPS).map((pips) => (
              <button
                key={pips}
                type="button"
                class="bone"
                aria-label={`End with ${pips}`}
                onClick={() => change(withEnd(draft, pips))}
              >
                <End pips={pips} />
              </button>
            ))}
          </div>
          <div class="tray" role="group" aria-label="Tray">
            {bones.map((bone, place) => (
              <button
                key={place}
                type="button"
                class="bone"
                aria-label={`Remove ${bone.join("-")}`}
                onClick={() => change({ ...draft, bones: bones.toSpliced(place, 1) })}
              >
                <Ends pips={bone} />
              </button>
            ))}
            {half !== null && (
              <button
                type="button"
                class="bone half"
                aria-label={`Remove the end with ${half}`}
                onClick={() => change({ ...draft, half: null })}
              >
                <End pips={half} />
              </button>
            )}
          </div>
        </section>
        <p class={missing ? "notice" : "notice good"} role="status">
          {missing?.text ?? "The dominoes match the cells."}
        </p>
        <div class="row even">
          <Action isPrimary onPress={!missing && play}>
            Play this board
          </Action>
        </div>
        <p class="quiet">
          Tap a region to change its rule, or a domino to remove it.{" "}
          <span class="for-keyboards">
            With a keyboard: arrows and Space select cells; type the rule, with ! for ≠ and . for none. For
            the dominoes, type their numbers.
          </span>
        </p>
      </div>
    </div>
  );
}
