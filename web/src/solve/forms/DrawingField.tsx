// Squares to switch on and off. A mouse may be dragged over them, but a finger that moves scrolls the page.

import { useRef } from "preact/hooks";

import { range } from "../../range";
import { type Drawing, drawn, widthOf } from "./packing";
import { nameOf, useArrows } from "./useArrows";

interface Props {
  label: string;
  drawing: Drawing;
  onChange: (drawing: Drawing) => void;
}

export function DrawingField({ label, drawing, onChange }: Props) {
  const [rows, columns] = [drawing.length, widthOf(drawing)];
  const { grid, cell } = useArrows(rows, columns);
  /** A drag may reach the next square before the page is drawn again. */
  const latest = useRef(drawing);
  latest.current = drawing;
  /** What the mouse makes of the squares, from when it is pressed until the click that follows. */
  const stroke = useRef<boolean>(undefined);

  const isOn = (place: number): boolean => latest.current.join("")[place] === "#";
  const set = (place: number, on: boolean): void => {
    if (isOn(place) === on) return;
    latest.current = drawn(rows, columns, (row, column) =>
      row * columns + column === place ? on : isOn(row * columns + column),
    );
    onChange(latest.current);
  };
  return (
    <div class="sideways">
      <div ref={grid} class="drawing" role="group" aria-label={label} style={{ "--columns": columns }}>
        {range(0, rows * columns - 1).map((place) => (
          <button
            key={place}
            {...cell(place)}
            type="button"
            aria-label={nameOf(place, columns)}
            aria-pressed={isOn(place)}
            onPointerDown={({ pointerType, button }) => {
              stroke.current = pointerType === "mouse" && button === 0 ? !isOn(place) : undefined;
              if (stroke.current !== undefined) set(place, stroke.current);
            }}
            onPointerEnter={({ buttons }) => {
              if (buttons !== 1) stroke.current = undefined;
              if (stroke.current !== undefined) set(place, stroke.current);
            }}
            // A click from the keyboard has no detail.
            onClick={({ detail }) => {
              if (detail === 0 || stroke.current === undefined) set(place, !isOn(place));
            }}
          />
        ))}
      </div>
    </div>
  );
}
