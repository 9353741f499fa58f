// A Pips board while it is entered. Cells are selected, and a key then makes a region of them.

import type { Cell, Game } from "../../generated/core";
import { counted } from "../words";
import { dominoes } from "./advice";
import { has, inReadingOrder, isConnected, isSame } from "./cells";
import { MOST_REGIONS } from "./link";
import { labelOf, ruleOf } from "./rules";

/** Its label is a rule, the start of one, or empty for cells without a rule. */
export interface Patch {
  cells: Cell[];
  label: string;
}

export interface Draft {
  rows: number;
  columns: number;
  patches: Patch[];
  selection: Cell[];
  /** The selection is the last patch: a digit goes on with its label, and a cell starts a new selection. */
  isRuled: boolean;
  bones: [number, number][];
  /** The first end of the next bone. */
  half: number | null;
  /** The game that it mends, whose bones stay laid, and the cell of the draft that is that game's r1c1. */
  mends?: { link: string; corner: Cell };
}

/** On one end of a domino that is entered. */
export const MOST_PIPS = 6;

export const BLANK: Draft = {
  rows: 8,
  columns: 8,
  patches: [],
  selection: [],
  isRuled: false,
  bones: [],
  half: null,
};

function selected(draft: Draft, selection: Cell[]): Draft {
  return { ...draft, selection, isRuled: false };
}

/** The first cell of a selection brings its region along, so that a rule is quickly changed. */
export function pressed(draft: Draft, cell: Cell): Draft {
  const selection = draft.isRuled ? [] : draft.selection;
  if (has(selection, cell))
    return selected(
      draft,
      selection.filter((own) => !isSame(own, cell)),
    );
  const region = draft.patches.find(({ cells, label }) => label !== "" && has(cells, cell));
  return selected(draft, selection.length === 0 && region ? region.cells : [...selection, cell]);
}

export function painted(draft: Draft, cells: Cell[]): Draft {
  const selection = draft.isRuled ? [] : draft.selection;
  return selected(draft, [...selection, ...cells.filter((cell) => !has(selection, cell))]);
}

export function erased(draft: Draft): Draft {
  const left = draft.patches.map(({ cells, label }) => ({
    label,
    cells: cells.filter((cell) => !has(draft.selection, cell)),
  }));
  return selected({ ...draft, patches: left.filter(({ cells }) => cells.length > 0) }, []);
}

/** A digit goes on with a number only if the region could hold that many pips. Otherwise it corrects the number. */
function withDigit(label: string, digit: string, { selection, bones }: Draft): string {
  const [, sign = "", digits = ""] = /^([<>]?)([1-9]\d?$)?/.exec(label) ?? [];
  const most = selection.length * Math.max(MOST_PIPS, ...bones.flat());
  return sign + (Number(digits + digit) <= most ? digits + digit : digit);
}

/** The key is a digit, one of `= ≠ < >`, or empty for no rule. Cells in several pieces take no rule. */
export function ruled(draft: Draft, key: string): Draft {
  const { selection, patches, isRuled } = draft;
  if (selection.length === 0 || (key !== "" && !isConnected(selection))) return draft;
  const label = /\d/.test(key) ? withDigit(isRuled ? (patches.at(-1)?.label ?? "") : "", key, draft) : key;
  return { ...draft, patches: [...erased(draft).patches, { cells: selection, label }], isRuled: true };
}

export function withEnd(draft: Draft, pips: number): Draft {
  return draft.half === null
    ? { ...draft, half: pips }
    : { ...draft, half: null, bones: [...draft.bones, [draft.half, pips]] };
}

/** The rows and the columns that it needs. */
export function extent({ patches, selection }: Draft): [number, number] {
  const cells = [...patches.flatMap((patch) => patch.cells), ...selection];
  const end = (axis: 0 | 1): number => 1 + Math.max(0, ...cells.map((cell) => cell[axis]));
  return [end(0), end(1)];
}

/** What must be done before a draft can be played. */
export interface Lack {
  text: string;
  /** Those to light, if something is wrong with them. */
  cells?: Cell[];
}

export function lackOfRegions({ patches, selection, isRuled }: Draft): Lack | undefined {
  const regions = patches.filter(({ label }) => label !== "");
  if (selection.length > 0 && !isRuled) {
    return isConnected(selection)
      ? { text: "Give the selected cells a rule, or press No rule." }
      : { text: "A region is in one piece. Join the selected cells up, or press No rule.", cells: [] };
  }
  if (patches.length === 0)
    return { text: "Tap the cells of a region, or hold one and drag. Then press its rule." };
  const open = regions.find(({ label }) => !ruleOf(label));
  if (open) return { text: `The ${open.label} still needs its number.` };
  const split = regions.find(({ cells }) => !isConnected(cells));
  if (split)
    return {
      text: "The lit region is in pieces. Join them up, or give each its own rule.",
      cells: split.cells,
    };
  return regions.length > MOST_REGIONS
    ? { text: `A board can have ${MOST_REGIONS} regions at most.` }
    : undefined;
}

export function lackOfBones({ patches, bones, half }: Draft): Lack | undefined {
  const cells = patches.flatMap((patch) => patch.cells).length;
  if (half !== null)
    return {
      text: `Half a domino is left over: tap its other end, or tap the ${half} in the tray to remove it.`,
    };
  if (cells === 0) return { text: "The board has no cells yet." };
  if (cells === 2 * bones.length) return undefined;
  return { text: `${counted(cells, "cell")} and ${dominoes(bones.length)}: each domino needs two cells.` };
}

/** The first row and the first column that it uses. */
export function cornerOf({ patches }: Draft): Cell {
  const cells = patches.flatMap((patch) => patch.cells);
  return [Math.min(...cells.map(([row]) => row)), Math.min(...cells.map(([, column]) => column))];
}

/** The draft must lack nothing. Empty rows and columns around it are dropped. */
export function gameOfDraft(draft: Draft): Game {
  const { patches, bones } = draft;
  const all = patches.flatMap((patch) => patch.cells);
  const [top, left] = cornerOf(draft);
  const moved = (cells: Cell[]): Cell[] =>
    cells.map(([row, column]): Cell => [row - top, column - left]).sort(inReadingOrder);
  const regions = patches.flatMap(({ cells, label }) => {
    const rule = ruleOf(label);
    return rule ? [{ cells: moved(cells), rule }] : [];
  });
  regions.sort(({ cells: [one = [0, 0]] }, { cells: [other = [0, 0]] }) => inReadingOrder(one, other));
  const [rows, columns] = extent({ ...draft, selection: [] });
  return { rows: rows - top, columns: columns - left, cells: moved(all), pips: [], regions, bones };
}

export function draftOf({ rows, columns, cells, regions, bones }: Game): Draft {
  const free = {
    cells: cells.filter((cell) => !regions.some((region) => has(region.cells, cell))),
    label: "",
  };
  const patches = [free, ...regions.map((region) => ({ cells: region.cells, label: labelOf(region.rule) }))];
  return {
    ...BLANK,
    rows: Math.max(rows, BLANK.rows),
    columns: Math.max(columns, BLANK.columns),
    patches,
    bones,
  };
}
