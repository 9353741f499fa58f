// The cells of a board as buttons, for taps, strokes and arrow keys. What lies on them is drawn by the children.

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Cell } from "../../generated/core";
import { classes } from "../controls";
import { regionHue } from "../hues";
import { range } from "../range";
import { between, has, inReadingOrder, isSame, nameOf } from "./cells";
import type { Patch } from "./draft";
import { useDrag } from "./drag";
import "./grid.css";
import { lettersOf, spoken } from "./rules";

const ARROWS: Record<string, Cell | undefined> = {
  ArrowUp: [-1, 0],
  ArrowRight: [0, 1],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
};

interface Props {
  rows: number;
  columns: number;
  /** Those that can be pressed. */
  cells: Cell[];
  patches: Patch[];
  /** Whether regions have the letters that hints call them by. A region shows its letter while a cell of it is lit. */
  isLettered?: boolean;
  selection: Cell[];
  /** The cells that a hint or a complaint is about. */
  lit?: Cell[];
  /** Those with a domino on them, whose pips a rule must not hide. */
  covered?: Cell[];
  /** Whether a finger that lands on the cell drags at once. Elsewhere it may be about to scroll the page. */
  isGrip?: (cell: Cell) => boolean;
  /** What else a screen reader is to say of a cell. */
  describe?: (cell: Cell) => string | undefined;
  onPress: (cell: Cell) => void;
  onDelete?: (cell: Cell) => void;
  /** The way from the cell where a stroke was to the one where it is. */
  onDrag?: (way: Cell[], isFirst: boolean) => void;
  /** Takes over a drag that starts on the cell, if it returns true. */
  onGrab?: (cell: Cell, event: PointerEvent) => boolean;
  children?: ComponentChildren;
}

/** The style that lays something over these cells. The first row and column hold the numbers. */
export function over(...cells: Cell[]): { gridArea: string } {
  const [rows, columns] = [cells.map(([row]) => row), cells.map(([, column]) => column)];
  const lines = [
    Math.min(...rows) + 2,
    Math.min(...columns) + 2,
    Math.max(...rows) + 3,
    Math.max(...columns) + 3,
  ];
  return { gridArea: lines.join(" / ") };
}

/** Straight on if there is a cell, else the nearest on that side, so that every island can be reached. */
function nextFrom([row, column]: Cell, [down, across]: Cell, cells: Cell[]): Cell | undefined {
  const ahead = (cell: Cell): number => (cell[0] - row) * down + (cell[1] - column) * across;
  const aside = (cell: Cell): number => Math.abs((cell[0] - row) * across + (cell[1] - column) * down);
  return cells
    .filter((cell) => ahead(cell) > 0)
    .sort((one, other) => aside(one) - aside(other) || ahead(one) - ahead(other))[0];
}

export function Grid(props: Props) {
  const { rows, columns, cells, patches, isLettered, selection, lit = [], covered = [], children } = props;
  const [focused, setFocused] = useState<Cell>();
  const grid = useRef<HTMLDivElement>(null);
  const follow = useDrag();
  // A stroke outlasts the render in which it began.
  const latest = useRef(props);
  latest.current = props;
  const entry = focused && has(cells, focused) ? focused : cells[0];
  const regions = patches.filter(({ label }) => label !== "");
  const hue = (region: Patch): number => regionHue(regions.indexOf(region));

  const onPointerDown = (event: PointerEvent, start: Cell): void => {
    if (props.onGrab?.(start, event) || !props.onDrag) return;
    let [at, isFirst] = [start, true];
    follow(event, {
      onHold: props.isGrip?.(start) ? undefined : () => latest.current.onDrag?.([start], true),
      onMove: ({ x, y }) => {
        const name = document.elementFromPoint(x, y)?.getAttribute("data-cell");
        const cell = cells.find((own) => nameOf(own) === name);
        if (!cell || isSame(cell, at)) return;
        latest.current.onDrag?.(between(at, cell), isFirst);
        [at, isFirst] = [cell, false];
      },
      // A finger that only slips within its cell has tapped it.
      onEnd: (point, wasHeld) => point && isFirst && !wasHeld && latest.current.onPress(start),
    });
  };
  const onKeyDown = (event: KeyboardEvent, cell: Cell): void => {
    if (event.altKey || event.metaKey) return;
    if (event.key === "Delete" || event.key === "Backspace") props.onDelete?.(cell);
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const next = nextFrom(cell, arrow, cells);
    if (next) grid.current?.querySelector<HTMLElement>(`[data-cell=${nameOf(next)}]`)?.focus();
  };

  const button = (cell: Cell) => {
    const patch = patches.find((own) => has(own.cells, cell));
    const region = patch?.label ? patch : undefined;
    const edges = Object.values(ARROWS).map((arrow = [0, 0]) =>
      region && !has(region.cells, [cell[0] + arrow[0], cell[1] + arrow[1]]) ? "2px" : "0",
    );
    const rule = region
      ? `${isLettered ? `${lettersOf(regions.indexOf(region))}, ` : ""}${spoken(region.label)}`
      : patch && "no rule";
    return (
      <button
        key={nameOf(cell)}
        type="button"
        class={classes({ cell: true, free: patch && !region, ruled: region, grip: props.isGrip?.(cell) })}
        style={{ ...over(cell), "--hue": region && hue(region), "--edges": edges.join(" ") }}
        data-cell={nameOf(cell)}
        aria-label={[nameOf(cell), rule, props.describe?.(cell), has(lit, cell) && "lit"]
          .filter(Boolean)
          .join(", ")}
        aria-pressed={has(selection, cell)}
        tabIndex={isSame(cell, entry) ? 0 : -1}
        onFocus={() => setFocused(cell)}
        onKeyDown={(event) => onKeyDown(event, cell)}
        onPointerDown={(event) => onPointerDown(event, cell)}
        onClick={() => props.onPress(cell)}
      />
    );
  };
  const badge = (region: Patch, place: number) => {
    const [row, column] = region.cells.toSorted(inReadingOrder).at(-1) ?? [0, 0];
    const isNamed = isLettered && region.cells.some((cell) => has(lit, cell));
    // A long one reaches into the cell on its left.
    const isLong = isNamed === true || region.label.length > 3;
    const isInTheWay = has(covered, [row, column]) || (isLong && has(covered, [row, column - 1]));
    return (
      <span
        key={place}
        class={classes({ badge: true, aside: isInTheWay, named: isNamed })}
        style={{ ...over([row, column]), "--hue": hue(region) }}
        aria-hidden="true"
      >
        {isNamed && <small>{lettersOf(place)}:</small>}
        {region.label}
      </span>
    );
  };
  const number = (axis: 0 | 1, place: number) => (
    <span
      key={`${axis} ${place}`}
      class={classes({ number: true, named: lit.some((cell) => cell[axis] === place) })}
      style={over(axis === 0 ? [place, -1] : [-1, place])}
      aria-hidden="true"
    >
      {"rc"[axis]}
      {place + 1}
    </span>
  );

  return (
    <div
      ref={grid}
      class="grid"
      role="group"
      aria-label="Board"
      style={{ "--rows": rows, "--columns": columns }}
    >
      {range(0, rows - 1).map((row) => number(0, row))}
      {range(0, columns - 1).map((column) => number(1, column))}
      {cells.map(button)}
      {children}
      {lit.length > 0 &&
        cells.map((cell) => (
          <span key={`light ${nameOf(cell)}`} class={has(lit, cell) ? "lit" : "unlit"} style={over(cell)} />
        ))}
      {regions.map(badge)}
    </div>
  );
}
