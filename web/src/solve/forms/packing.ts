// A packing as it is drawn, and the puzzle file that says the same.

import sets from "virtual:pieces";

import { Refusal } from "../../core/refusal";
import { range } from "../../range";
import { counted } from "../../words";

/** Rows of one length, as in a puzzle file: `#` is a cell and `.` is none. */
export type Drawing = string[];
/** As in a puzzle file: a number, `0:1` or `any`. */
export type Copies = string;

export interface Piece {
  name: string;
  shape: Drawing;
}

export interface Draft {
  board: Drawing;
  /** The name of a set of pieces, or none. */
  set: string | null;
  own: Piece[];
  /** A piece that is still being drawn. */
  sketch: Drawing;
  /** By `keyOf` a piece, so that another set may be looked at and nothing lost. One that is missing is used once. */
  copies: Record<string, Copies | undefined>;
  flip: boolean;
  gaps: boolean;
}

export const SET_NAMES = sets.map(([name]) => name);

export function drawn(
  rows: number,
  columns: number,
  isCell: (row: number, column: number) => boolean,
): Drawing {
  return range(0, rows - 1).map((row) =>
    range(0, columns - 1)
      .map((column) => (isCell(row, column) ? "#" : "."))
      .join(""),
  );
}

export function widthOf(drawing: Drawing): number {
  return drawing[0]?.length ?? 0;
}

export function cellsOf(drawing: Drawing): [number, number][] {
  return drawing.flatMap((line, row) =>
    [...line.matchAll(/#/g)].map(({ index }): [number, number] => [row, index]),
  );
}

/** In the smallest rectangle. There must be a cell. */
export function shapeOf(cells: [number, number][]): Drawing {
  const [rows, columns] = [cells.map(([row]) => row), cells.map(([, column]) => column)];
  const [top, left] = [Math.min(...rows), Math.min(...columns)];
  return drawn(Math.max(...rows) - top + 1, Math.max(...columns) - left + 1, (row, column) =>
    cells.some((cell) => cell[0] === top + row && cell[1] === left + column),
  );
}

export function piecesOf({ set, own }: Draft): Piece[] {
  const named = sets.find(([name]) => name === set)?.[1] ?? [];
  return [...named.map(([name, cells]) => ({ name, shape: shapeOf(cells) })), ...own];
}

export function keyOf({ set, own }: Draft, piece: Piece): string {
  return own.includes(piece) ? piece.name : `${set ?? ""} ${piece.name}`;
}

export function copiesOf(draft: Draft, piece: Piece): Copies {
  return draft.copies[keyOf(draft, piece)] ?? "1";
}

/** Makes a piece of the sketch, under a name that no set has. */
export function withSketchAdded(draft: Draft): Draft {
  const { own, sketch, copies } = draft;
  const name = `p${1 + Math.max(0, ...own.map((piece) => Number(piece.name.slice(1))))}`;
  return {
    ...draft,
    own: [...own, { name, shape: shapeOf(cellsOf(sketch)) }],
    sketch: sketch.map((line) => line.replaceAll("#", ".")),
    copies: { ...copies, [name]: "1" },
  };
}

/** Compares the area of the board with that of the pieces. */
export function tally(draft: Draft): string {
  let [least, most] = [0, 0];
  for (const piece of piecesOf(draft)) {
    const [area, copies] = [cellsOf(piece.shape).length, copiesOf(draft, piece)];
    least += area * (Number(copies) || 0);
    most += area * (copies === "any" ? Infinity : copies === "0:1" ? 1 : Number(copies));
  }
  const covered = least === most ? least : most === Infinity ? `${least} or more` : `${least} to ${most}`;
  return `The board has ${counted(cellsOf(draft.board).length, "cell")}, and the pieces cover ${covered}.`;
}

export function fileOf(draft: Draft): string {
  const { board, flip, gaps } = draft;
  const pieces = piecesOf(draft).filter((piece) => copiesOf(draft, piece) !== "0");
  const line = (piece: Piece): string => {
    const copies = copiesOf(draft, piece);
    const shape = JSON.stringify(piece.shape.join("\n"));
    return `${piece.name} = { shape = ${shape}, copies = ${Number(copies) || `"${copies}"`} }`;
  };
  const settings = ["version = 1", `flip = ${String(flip)}`, `gaps = ${String(gaps)}`];
  return [...settings, 'board = """', ...board, '"""', "", "[pieces]", ...pieces.map(line), ""].join("\n");
}

/** Refuses what the solver would, in words that do not speak of a file. */
export function checkedFileOf(draft: Draft): string {
  if (cellsOf(draft.board).length === 0)
    throw Refusal.of("the board has no cells", "tap some, or press Fill");
  if (piecesOf(draft).every((piece) => copiesOf(draft, piece) === "0")) {
    throw Refusal.of("no piece is used", "choose some, or draw your own");
  }
  return fileOf(draft);
}
