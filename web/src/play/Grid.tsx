// The cells of a board as buttons, for taps, drags and arrow keys. What lies on them is drawn by the children.

import { type ComponentChildren, Fragment } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Cell } from "../../generated/core";
import { classes, range } from "../controls";
import { between, has, inReadingOrder, isSame, nameOf } from "./cells";
import type { Patch } from "./draft";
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
  /** Whether regions show the letters that hints call them by. */
  isLettered?: boolean;
  selection: Cell[];
  /** What else a screen reader is to say of a cell. */
  describe?: (cell: Cell) => string | undefined;
  onPress: (cell: Cell) => void;
  /** The way from the cell where the drag was to the one where it is. */
  onDrag: (way: Cell[], isFirst: boolean) => void;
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

export function Grid({
  rows,
  columns,
  cells,
  patches,
  isLettered,
  selection,
  describe,
  onPress,
  onDrag,
  children,
}: Props) {
  const [focused, setFocused] = useState<Cell>();
  const grid = useRef<HTMLDivElement>(null);
  const drag = useRef<{ at: Cell | undefined; hasMoved: boolean }>({ at: undefined, hasMoved: false });
  const entry = focused && has(cells, focused) ? focused : cells[0];
  const regions = patches.filter(({ label }) => label !== "");
  const hue = (region: Patch): number => 300 + 137.5 * regions.indexOf(region);

  // A touch reports to the cell where it began, so the point must be looked up.
  const cellUnder = ({ clientX, clientY }: PointerEvent): Cell | undefined => {
    const name = document.elementFromPoint(clientX, clientY)?.getAttribute("data-cell");
    return cells.find((cell) => nameOf(cell) === name);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const [{ at, hasMoved }, cell] = [drag.current, event.buttons === 1 ? cellUnder(event) : undefined];
    if (!at || !cell || isSame(cell, at)) return;
    drag.current = { at: cell, hasMoved: true };
    onDrag(between(at, cell), !hasMoved);
  };
  const onKeyDown = (event: KeyboardEvent, [row, column]: Cell): void => {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    // Straight on if there is a cell, else the nearest on that side, so that every island can be reached.
    const ahead = (cell: Cell): number => (cell[0] - row) * arrow[0] + (cell[1] - column) * arrow[1];
    const aside = (cell: Cell): number =>
      Math.abs((cell[0] - row) * arrow[1] + (cell[1] - column) * arrow[0]);
    const [next] = cells
      .filter((cell) => ahead(cell) > 0)
      .sort((one, other) => aside(one) - aside(other) || ahead(one) - ahead(other));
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
        class={classes({ cell: true, free: patch && !region, ruled: region })}
        style={{ ...over(cell), "--hue": region && hue(region), "--edges": edges.join(" ") }}
        data-cell={nameOf(cell)}
        aria-label={[nameOf(cell), rule, describe?.(cell)].filter(Boolean).join(", ")}
        aria-pressed={has(selection, cell)}
        tabIndex={isSame(cell, entry) ? 0 : -1}
        onFocus={() => setFocused(cell)}
        onKeyDown={(event) => onKeyDown(event, cell)}
        // The click that ends a drag is no tap; one from the keyboard has no detail.
        onClick={(event) => {
          if (event.detail === 0 || !drag.current.hasMoved) onPress(cell);
        }}
      />
    );
  };

  return (
    <div
      ref={grid}
      class="grid"
      role="group"
      aria-label="Board"
      style={{ "--rows": rows, "--columns": columns }}
      onPointerDown={(event) => (drag.current = { at: cellUnder(event), hasMoved: false })}
      onPointerMove={onPointerMove}
      // Otherwise a quick drag counts as a fling, and the next tap only stops that.
      onTouchMove={(event) => drag.current.at && event.preventDefault()}
      onPointerUp={() => (drag.current.at = undefined)}
    >
      {range(1, rows).map((row) => (
        <span key={`r${row}`} class="number" style={over([row - 1, -1])} aria-hidden="true">
          r{row}
        </span>
      ))}
      {range(1, columns).map((column) => (
        <span key={`c${column}`} class="number" style={over([-1, column - 1])} aria-hidden="true">
          c{column}
        </span>
      ))}
      {cells.map(button)}
      {children}
      {regions.map((region, place) => {
        const ordered = region.cells.toSorted(inReadingOrder);
        return (
          <Fragment key={place}>
            {isLettered && (
              <span
                class="letter"
                style={{ ...over(...ordered.slice(0, 1)), "--hue": hue(region) }}
                aria-hidden="true"
              >
                {lettersOf(place)}
              </span>
            )}
            <span
              class="badge"
              style={{ ...over(...ordered.slice(-1)), "--hue": hue(region) }}
              aria-hidden="true"
            >
              {region.label}
            </span>
          </Fragment>
        );
      })}
    </div>
  );
}
