// Laying and lifting bones.

import type { Cell, Game, Laid } from "../../generated/core";
import { has, inReadingOrder, isSame } from "./cells";

export type Pips = [number, number];

export function isUpright([one, other]: [Cell, Cell]): boolean {
  return one[1] === other[1];
}

export function turned([one, other]: Pips): Pips {
  return [other, one];
}

export function isSameBone(one: Pips, other: Pips): boolean {
  return Math.min(...one) === Math.min(...other) && Math.max(...one) === Math.max(...other);
}

export function givenOn({ cells, pips }: Game, cell: Cell): number | undefined {
  return pips[cells.findIndex((own) => isSame(own, cell))];
}

/** For each bone of the tray, whether it lies on the board. Of equal bones the first ones do. */
export function usedBones({ bones }: Game, laid: Laid[]): boolean[] {
  const copies = (all: Pips[], bone: Pips): number => all.filter((own) => isSameBone(own, bone)).length;
  const pips = laid.map((bone) => bone.pips);
  return bones.map((bone, place) => copies(bones.slice(0, place), bone) < copies(pips, bone));
}

/** Bones in its way go back to the tray, and so does its twin if there are no more like it. */
export function withLaid(game: Game, laid: Laid[], bone: Laid): Laid[] {
  const clear = without(laid, bone.cells);
  const twins = clear.filter((own) => isSameBone(own.pips, bone.pips));
  const isSpent =
    game.pips.length === 0 && twins.length >= game.bones.filter((own) => isSameBone(own, bone.pips)).length;
  return [...clear.filter((own) => !isSpent || own !== twins[0]), bone];
}

export function without(laid: Laid[], cells: Cell[]): Laid[] {
  return laid.filter((bone) => !bone.cells.some((cell) => has(cells, cell)));
}

export function holds(laid: Laid[], { cells, pips }: Laid): boolean {
  const pipsOn = (bone: Laid, cell: Cell) => bone.pips[bone.cells.findIndex((own) => isSame(own, cell))];
  return laid.some((bone) => cells.every((cell, end) => pipsOn(bone, cell) === pips[end]));
}

/** The `earlier` bones, with those laid and lifted that were between `from` and `to`. */
export function rebased(game: Game, earlier: Laid[], from: Laid[], to: Laid[]): Laid[] {
  const kept = earlier.filter((bone) => holds(to, bone) || !holds(from, bone));
  return to.filter((bone) => !holds(from, bone)).reduce((laid, bone) => withLaid(game, laid, bone), kept);
}

/** Those of another board's bones that this one has the cells and the tray for, once they are shifted. */
export function carried(game: Game, laid: Laid[], [down, across]: Cell): Laid[] {
  const shifted = ([row, column]: Cell): Cell => [row + down, column + across];
  return laid
    .map(({ cells, pips }): Laid => ({ cells: [shifted(cells[0]), shifted(cells[1])], pips }))
    .filter(({ cells }) => cells.every((cell) => has(game.cells, cell)))
    .filter(({ pips }) => game.bones.some((bone) => isSameBone(bone, pips)))
    .reduce<Laid[]>((kept, bone) => withLaid(game, kept, bone), []);
}

function fromOtherEnd({ cells, pips }: Laid): Laid {
  return { cells: [cells[1], cells[0]], pips: turned(pips) };
}

/** As hints name it: the smaller end first. */
export function byPips(bone: Laid): Laid {
  return bone.pips[0] <= bone.pips[1] ? bone : fromOtherEnd(bone);
}

/** As it is drawn: the left or upper end first. */
export function byCells(bone: Laid): Laid {
  return inReadingOrder(...bone.cells) < 0 ? bone : fromOtherEnd(bone);
}
