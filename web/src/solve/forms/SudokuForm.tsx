// A Sudoku, typed into a grid.

import { useMemo, useState } from "preact/hooks";

import { Action, Choice, classes } from "../../controls";
import { range } from "../../range";
import { sourceOf } from "../../source/desk";
import { useUndoable } from "../../undo";
import { Questions } from "../Questions";
import { BOXES, cellOf, clashes, EMPTY, pasted, sideOf } from "./sudoku";
import { nameOf, useArrows } from "./useArrows";

/** There is a grid of each size, so that choosing another loses nothing. */
interface Draft {
  side: number;
  grids: Record<number, string | undefined>;
}

const INITIAL: Draft = { side: 9, grids: {} };
const SIZES = [...BOXES.keys()].map((side) => [side, `${side}×${side}`] as const);

export function SudokuForm() {
  const [{ side, grids }, change, undo] = useUndoable({ key: "solve.sudoku", initial: INITIAL });
  const blank = EMPTY.repeat(side * side);
  const cells = grids[side] ?? blank;
  const setCells = (next: string): void =>
    change({ side: sideOf(next), grids: { ...grids, [sideOf(next)]: next } });
  const source = useMemo(() => sourceOf(() => cells, { input: "sudoku" }), [cells]);
  return (
    <Questions source={source}>
      <SudokuGrid cells={cells} onChange={setCells} />
      <div class="row">
        <Choice
          label="Size"
          value={side}
          choices={SIZES}
          onChange={(chosen) => change({ side: chosen, grids })}
        />
        <Action onPress={cells !== blank && (() => setCells(blank))}>Clear</Action>
        <Action onPress={undo}>Undo</Action>
      </div>
    </Questions>
  );
}

function SudokuGrid({ cells, onChange }: { cells: string; onChange: (cells: string) => void }) {
  const side = sideOf(cells);
  const [tall, wide] = BOXES.get(side) ?? [1, 1];
  const { grid, focus, cell } = useArrows(side, side);
  const [refusal, setRefusal] = useState<string>();
  const places = range(0, cells.length - 1);
  const shown = (place: number): string => cells.charAt(place).replace(EMPTY, "");

  const put = (place: number, character: string): void => {
    setRefusal(undefined);
    if (cells[place] !== character) onChange(cells.slice(0, place) + character + cells.slice(place + 1));
  };
  const paste = (text: string): void => {
    const whole = pasted(text);
    setRefusal(
      whole ? undefined : "That is not one whole Sudoku of these sizes. Paste it under Text or file.",
    );
    if (whole) onChange(whole);
  };
  // A phone's keyboard does not say which key was pressed, but it does say what was put in.
  const onInput = (place: number, field: HTMLInputElement, typed: string): void => {
    const character = cellOf(typed, side);
    field.value = shown(place);
    if (typed === "") put(place, EMPTY);
    else if (typed.length > 1) paste(typed);
    else if (character === undefined) setRefusal(`A cell takes a digit from 1 to ${side}.`);
    else {
      put(place, character);
      focus(place + 1);
    }
  };

  const field = (place: number) => {
    const [row, column, { onKeyDown, ...rest }] = [Math.floor(place / side), place % side, cell(place)];
    return (
      <input
        key={place}
        {...rest}
        type="text"
        class={classes({
          "below-line": row % tall === 0 && row > 0,
          "after-line": column % wide === 0 && column > 0,
        })}
        inputMode="numeric"
        autocomplete="off"
        aria-label={nameOf(place, side)}
        aria-invalid={clashes(cells, place)}
        value={shown(place)}
        onInput={({ currentTarget, data }) => onInput(place, currentTarget, data ?? currentTarget.value)}
        onKeyDown={(event) => {
          onKeyDown(event);
          if (event.key !== "Backspace" && event.key !== "Delete") return;
          event.preventDefault();
          // Typing has moved on from the digit that Backspace is meant for.
          const target = event.key === "Backspace" && shown(place) === "" ? Math.max(place - 1, 0) : place;
          put(target, EMPTY);
          focus(target);
        }}
      />
    );
  };
  const hasClash = places.some((place) => clashes(cells, place));
  const complaint = refusal ?? (hasClash && "The underlined digits clash.");
  return (
    <>
      {/* Below the grid it would be under a phone's keyboard. */}
      {complaint ? (
        <p class="quiet complaint" role="alert">
          {complaint}
        </p>
      ) : (
        <p class="quiet">Type the given digits. 0 skips a cell.</p>
      )}
      <div ref={grid} class="sudoku" role="group" aria-label="Sudoku grid" style={{ "--columns": side }}>
        {places.map(field)}
      </div>
    </>
  );
}
