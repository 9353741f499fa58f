// The regions of a Pips board, under its bones, and their rules, over them.

import type { Patch } from "../../generated/core";
import { regionHue } from "../hues";

export const SIDE = 24;
const BADGE = { height: 9.5, character: 5.6, padding: 4 };

function hueOf(place: number): Record<string, number> {
  return { "--hue": regionHue(place) };
}

/** For a screen reader, after other words. */
export function described(regions: Patch[]): string {
  const cellsOf = ({ cells }: Patch): string =>
    cells.map(([row, column]) => `r${row + 1}c${column + 1}`).join(" ");
  return regions.map((region) => `. ${cellsOf(region)}: ${region.rule}`).join("");
}

/** The sides of its cells that have no other of them beyond. */
function border({ cells }: Patch): string {
  const lacks = (row: number, column: number): boolean =>
    !cells.some((cell) => cell[0] === row && cell[1] === column);
  const sides = cells.flatMap(([row, column]) => {
    const [x, y] = [column * SIDE, row * SIDE];
    return [
      lacks(row - 1, column) ? `M${x} ${y}h${SIDE}` : "",
      lacks(row + 1, column) ? `M${x} ${y + SIDE}h${SIDE}` : "",
      lacks(row, column - 1) ? `M${x} ${y}v${SIDE}` : "",
      lacks(row, column + 1) ? `M${x + SIDE} ${y}v${SIDE}` : "",
    ];
  });
  return sides.join("");
}

function area({ cells }: Patch): string {
  return cells.map(([row, column]) => `M${column * SIDE} ${row * SIDE}h${SIDE}v${SIDE}h-${SIDE}z`).join("");
}

export function Tints({ regions }: { regions: Patch[] }) {
  return regions.map((region, place) => (
    <path key={place} class="region" style={hueOf(place)} d={area(region)} />
  ));
}

export function Borders({ regions }: { regions: Patch[] }) {
  return regions.map((region, place) => (
    <path key={place} class="border" style={hueOf(place)} d={border(region)} />
  ));
}

/** Each is at the far corner of its region's last cell, clear of the number there. */
export function Badges({ regions }: { regions: Patch[] }) {
  return regions.map(({ cells, sign }, place) => {
    const [row = 0, column = 0] = cells.at(-1) ?? [];
    const width = BADGE.character * sign.length + BADGE.padding;
    const [x, y] = [(column + 1) * SIDE + 2 - width, (row + 1) * SIDE - 6.5];
    return (
      <g key={place} class="sign" style={hueOf(place)}>
        <rect x={x} y={y} width={width} height={BADGE.height} rx={BADGE.height / 2} />
        <text x={x + width / 2} y={y + 7.6}>
          {sign}
        </text>
      </g>
    );
  });
}
