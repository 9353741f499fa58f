// A domino on its way from the tray or from the board, and the two cells where it would land.

import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Cell, Game, Laid } from "../../generated/core";
import { has, nameOf } from "./cells";
import { type Point, useDrag } from "./drag";
import { isUpright, type Pips } from "./moves";

/** In cells: how far from two cells a domino still lands on them, and what counts against turning it or ousting another. */
const REACH = 0.9;
const TURNING = 0.15;
const OUSTING = 0.35;

/** A domino as it is picked up. Its first pips are at the left or at the top. */
export interface Load {
  pips: Pips;
  /** Where it lay on the board. */
  from?: Laid;
  /** Its place in the tray, if it is from there. */
  place?: number;
}

export interface Carried extends Load {
  /** On the screen, in pixels. */
  centre: Point;
  side: number;
  landing: Laid | undefined;
}

/** The two cells whose shared edge is nearest to a spot, which counts in rows and columns from the centre of r1c1. */
function nearestPair(game: Game, laid: Laid[], load: Load, [row, column]: Cell): [Cell, Cell] | undefined {
  const taken = laid.flatMap((bone) => bone.cells).filter((cell) => !has(load.from?.cells ?? [], cell));
  const distance = ([one, other]: [Cell, Cell]): number =>
    Math.hypot((one[0] + other[0]) / 2 - row, (one[1] + other[1]) / 2 - column);
  const cost = (pair: [Cell, Cell]): number =>
    distance(pair) +
    (isUpright(pair) === (load.from !== undefined && isUpright(load.from.cells)) ? 0 : TURNING) +
    (pair.some((cell) => has(taken, cell)) ? OUSTING : 0);
  return game.cells
    .flatMap((cell): [Cell, Cell][] => [
      [cell, [cell[0], cell[1] + 1]],
      [cell, [cell[0] + 1, cell[1]]],
    ])
    .filter((pair) => distance(pair) <= REACH && has(game.cells, pair[1]))
    .sort((one, other) => cost(one) - cost(other))[0];
}

/** What is carried now, and how to start at a `pointerdown`. The board is somewhere in `table`. */
export function useCarry(
  table: RefObject<HTMLElement | null>,
  game: Game,
  laid: Laid[],
  onDrop: (carried: Carried) => void,
): [Carried | undefined, (press: PointerEvent, load: Load) => void] {
  const [carried, setCarried] = useState<Carried>();
  const follow = useDrag();
  // Another tab may lay a domino meanwhile.
  const drop = useRef(onDrop);
  drop.current = onDrop;
  const boxOf = (cell: Cell): DOMRect =>
    table.current?.querySelector(`[data-cell=${nameOf(cell)}]`)?.getBoundingClientRect() ?? new DOMRect();

  const pickUp = (press: PointerEvent, load: Load): void => {
    const [anchor = [0, 0]] = game.cells;
    const boxes = load.from?.cells.map(boxOf) ?? [(press.currentTarget as Element).getBoundingClientRect()];
    const mean = (of: (box: DOMRect) => number): number =>
      boxes.reduce((total, box) => total + of(box), 0) / boxes.length;
    // It stays under the pointer at the point where it was taken, though it grows to the size of the board's cells.
    const growth = boxOf(anchor).height / mean((box) => box.height);
    const across = growth * (mean((box) => box.left + box.width / 2) - press.clientX);
    const down = growth * (mean((box) => box.top + box.height / 2) - press.clientY);
    const at = ({ x, y }: Point): Carried => {
      const [centre, { left, top, width: side }] = [{ x: x + across, y: y + down }, boxOf(anchor)];
      const spot: Cell = [
        anchor[0] + (centre.y - top) / side - 0.5,
        anchor[1] + (centre.x - left) / side - 0.5,
      ];
      // The tray may be within reach of the board's last row.
      const isOverTray = document.elementFromPoint(x, y)?.closest(".dock");
      const cells = isOverTray ? undefined : nearestPair(game, laid, load, spot);
      return { ...load, centre, side, landing: cells && { cells, pips: load.pips } };
    };
    follow(press, {
      onMove: (point) => setCarried(at(point)),
      onEnd: (point) => {
        setCarried(undefined);
        if (point) drop.current(at(point));
      },
    });
  };
  return [carried, pickUp];
}
