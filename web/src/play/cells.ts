import type { Cell } from "../../generated/core";
import { range } from "../range";

export function isSame(one: Cell, other: Cell | undefined): boolean {
  return one[0] === other?.[0] && one[1] === other[1];
}

export function has(cells: readonly Cell[], cell: Cell): boolean {
  return cells.some((own) => isSame(own, cell));
}

export function touch(one: Cell, other: Cell): boolean {
  return Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]) === 1;
}

/** Whether each of the cells can be reached from any other, side by side. */
export function isConnected(cells: Cell[]): boolean {
  const reached = cells.slice(0, 1);
  for (const cell of reached) reached.push(...cells.filter((own) => touch(own, cell) && !has(reached, own)));
  return reached.length === cells.length;
}

export function inReadingOrder(one: Cell, other: Cell): number {
  return one[0] - other[0] || one[1] - other[1];
}

export function rectangle(rows: number, columns: number): Cell[] {
  return range(0, rows - 1).flatMap((row) => range(0, columns - 1).map((column): Cell => [row, column]));
}

/** As hints name it. */
export function nameOf([row, column]: Cell): string {
  return `r${row + 1}c${column + 1}`;
}

/** The cells on a line, with both its ends. */
export function between([row, column]: Cell, to: Cell): Cell[] {
  const [down, across] = [to[0] - row, to[1] - column];
  const steps = Math.max(Math.abs(down), Math.abs(across), 1);
  return range(0, steps).map((step) => [
    row + Math.round((down * step) / steps),
    column + Math.round((across * step) / steps),
  ]);
}
