import type { Cell } from "../../generated/core";
import { range } from "../controls";

export function isSame(one: Cell, other: Cell | undefined): boolean {
  return one[0] === other?.[0] && one[1] === other[1];
}

export function has(cells: readonly Cell[], cell: Cell): boolean {
  return cells.some((own) => isSame(own, cell));
}

export function touch(one: Cell, other: Cell): boolean {
  return Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]) === 1;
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
