// Bones as they are drawn: on the board, in a tray and on keys.

import type { Laid } from "../../generated/core";
import { classes } from "../controls";
import "./bone.css";
import type { Carried } from "./carry";
import { over } from "./Grid";
import { byCells, isUpright } from "./moves";

/** By number of pips, the places of the dots in a square of three by three. */
const DOTS = ["", "4", "26", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"];

export function End({ pips, asDigit = false }: { pips: number; asDigit?: boolean }) {
  const dots = asDigit ? undefined : DOTS[pips];
  return (
    <svg class="end" viewBox="0 0 24 24" aria-hidden="true">
      {dots === undefined ? (
        <text x={12} y={17}>
          {pips}
        </text>
      ) : (
        Array.from(dots, Number).map((place) => (
          <circle key={place} cx={6 + 6 * (place % 3)} cy={6 + 6 * Math.floor(place / 3)} r={2.3} />
        ))
      )}
    </svg>
  );
}

export function Ends({ pips, asDigits }: { pips: readonly number[]; asDigits?: boolean }) {
  return (
    <>
      {pips.map((own, end) => (
        <End key={end} pips={own} asDigit={asDigits} />
      ))}
    </>
  );
}

interface LaidProps {
  bone: Laid;
  /** A class that says how it is drawn. */
  state: string;
  asDigits?: boolean;
}

/** A child of a `Grid`. */
export function LaidBone({ bone, state, asDigits }: LaidProps) {
  return (
    <span
      class={classes({ bone: true, [state]: true, upright: isUpright(bone.cells) })}
      style={over(...bone.cells)}
    >
      <Ends pips={byCells(bone).pips} asDigits={asDigits} />
    </span>
  );
}

/** It follows the pointer, turned as it would land. */
export function CarriedBone({ carried: { pips, centre, side, landing, from } }: { carried: Carried }) {
  const cells = (landing ?? from)?.cells;
  return (
    <span
      class={classes({ bone: true, carried: true, upright: cells && isUpright(cells) })}
      style={{ left: `${centre.x}px`, top: `${centre.y}px`, "--side": `${side}px` }}
    >
      <Ends pips={pips} />
    </span>
  );
}
