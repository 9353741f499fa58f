// Laying and lifting bones.

import type { Cell, Game, Laid } from "../../generated/core";
import { has, isSame } from "./cells";

type Pips = [number, number];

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

/** As hints name it: the smaller end first. */
export function byPips({ cells, pips }: Laid): Laid {
  return pips[0] <= pips[1] ? { cells, pips } : { cells: [cells[1], cells[0]], pips: [pips[1], pips[0]] };
}
