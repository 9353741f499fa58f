// A board that is drawn, and the pieces that are to go into it.

import { useMemo } from "preact/hooks";

import { Action, Choice, Panel, Tick } from "../../controls";
import { range } from "../../range";
import { sourceOf } from "../../source/desk";
import { useUndoable } from "../../undo";
import { Questions } from "../Questions";
import { DrawingField } from "./DrawingField";
import {
  cellsOf,
  checkedFileOf,
  type Draft,
  drawn,
  fileOf,
  tally,
  widthOf,
  withSketchAdded,
} from "./packing";
import { PieceList } from "./PieceList";

const LONGEST_SIDE = 20;
const SIDES = range(1, LONGEST_SIDE).map((side) => [side, `${side}`] as const);
const INITIAL: Draft = {
  board: drawn(6, 10, () => true),
  set: "Pentominoes",
  own: [],
  sketch: drawn(6, 6, () => false),
  copies: {},
  flip: true,
  gaps: false,
};

export function PackingForm() {
  const [draft, change, undo] = useUndoable({ key: "solve.packing", initial: INITIAL });
  const { board, sketch, flip, gaps } = draft;
  const [rows, columns] = [board.length, widthOf(board)];
  const source = useMemo(() => sourceOf(() => checkedFileOf(draft)), [draft]);
  const resize = (down: number, across: number): void =>
    change({ ...draft, board: drawn(down, across, (row, column) => board[row]?.[column] !== ".") });
  const fill = (isCell: boolean) => (): void =>
    change({ ...draft, board: drawn(rows, columns, () => isCell) });

  return (
    <Questions source={source}>
      <p class="quiet">
        Fit the pieces below into this board. Tap a square to take it out, or to put it back.
      </p>
      <DrawingField
        label="Board to fill"
        drawing={board}
        onChange={(next) => change({ ...draft, board: next })}
      />
      <div class="row sizes">
        <Choice label="Rows" value={rows} choices={SIDES} onChange={(down) => resize(down, columns)} />
        <Choice label="Columns" value={columns} choices={SIDES} onChange={(across) => resize(rows, across)} />
        <Action onPress={fill(true)}>Fill</Action>
        <Action onPress={fill(false)}>Empty</Action>
        <Action onPress={undo}>Undo</Action>
      </div>
      <p role="status">{tally(draft)}</p>
      <PieceList draft={draft} onChange={change} />
      <Panel title="Draw a piece of your own" isNeeded={draft.set === null}>
        <div class="row sketch">
          <DrawingField
            label="New piece"
            drawing={sketch}
            onChange={(next) => change({ ...draft, sketch: next })}
          />
          <Action onPress={cellsOf(sketch).length > 0 && (() => change(withSketchAdded(draft)))}>
            Add this piece
          </Action>
        </div>
      </Panel>
      <div>
        <Tick
          label="Pieces may be turned over"
          isOn={flip}
          onChange={(isOn) => change({ ...draft, flip: isOn })}
        />
        <Tick
          label="Cells may stay empty"
          isOn={gaps}
          onChange={(isOn) => change({ ...draft, gaps: isOn })}
        />
      </div>
      <Panel title="As a puzzle file" isNeeded={false}>
        <pre tabIndex={0}>{fileOf(draft)}</pre>
      </Panel>
    </Questions>
  );
}
