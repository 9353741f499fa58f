// The board after a step, or for a plain problem the options taken.

import type { Frame, Row, Scene, Square } from "../../generated/core";
import { pieceHue } from "../hues";
import { Badges, Borders, described, SIDE, Tints } from "./Regions";

const MOST_LINES = 8;

/** The squares of a piece and the gaps between them, as one shape. */
function shape(squares: Square[], inset: number): string {
  const has = (row: number, column: number): boolean =>
    squares.some((own) => own.row === row && own.column === column);
  const box = ({ row, column }: Square, across: number, down: number): string =>
    `M${column * SIDE + inset} ${row * SIDE + inset}h${across * SIDE - 2 * inset}v${down * SIDE - 2 * inset}H${column * SIDE + inset}z`;
  const boxes = squares.map((square) => {
    const { row, column } = square;
    const [right, below] = [has(row, column + 1), has(row + 1, column)];
    const block = right && below && has(row + 1, column + 1);
    return block ? box(square, 2, 2) : box(square, right ? 2 : 1, 1) + box(square, 1, below ? 2 : 1);
  });
  return boxes.join("");
}

/** A square has room for three characters. */
const fitting = (mark: string | undefined): string => (mark && mark.length <= 3 ? mark : "");

export function Picture({ scene, frame }: { scene: Scene; frame: Frame }) {
  const { squares, options, items, regions } = scene;
  // Regions must show round the bones, and their badges stick out.
  const [inset, margin] = regions.length > 0 ? [4.5, 4] : [2, 0];
  const taken = frame.taken.flatMap((option) => options[option] ?? []);
  if (squares.length === 0) return <Taken scene={scene} taken={frame.taken} />;
  const squaresOf = (row: Row): Square[] => row.squares.flatMap((place) => squares[place] ?? []);
  const laid = new Map(
    taken.flatMap((row) => row.squares.map((place, end) => [place, row.marks[end]] as const)),
  );
  const chosen = frame.event.kind === "choose" ? frame.event : undefined;
  const offered = new Set(chosen?.options.flatMap((option) => options[option]?.squares ?? []));
  const width = SIDE * (1 + Math.max(...squares.map(({ column }) => column)));
  const height = SIDE * (1 + Math.max(...squares.map(({ row }) => row)));
  return (
    <svg
      class="picture"
      role="img"
      aria-label={`The board, with ${taken.length} laid${described(regions)}`}
      viewBox={`-1 -1 ${width + margin + 2} ${height + margin + 2}`}
    >
      <Tints regions={regions} />
      {squares.map(({ name, row, column }, place) => (
        <rect
          key={name}
          class={chosen && items[chosen.item]?.name === name ? "chosen" : offered.has(place) ? "reached" : ""}
          x={column * SIDE}
          y={row * SIDE}
          width={SIDE}
          height={SIDE}
        />
      ))}
      <Borders regions={regions} />
      {taken.map((row, depth) => (
        <path
          key={depth}
          class={regions.length > 0 ? "laid ivory" : "laid"}
          style={{ "--hue": pieceHue(row.piece) }}
          d={shape(squaresOf(row), inset)}
        />
      ))}
      {squares.map(({ name, row, column, given }, place) => (
        <text key={name} x={(column + 0.5) * SIDE} y={(row + 0.5) * SIDE + 4.5}>
          {given ?? fitting(laid.get(place))}
        </text>
      ))}
      <Badges regions={regions} />
    </svg>
  );
}

function Taken({ scene, taken }: { scene: Scene; taken: number[] }) {
  const lines = taken
    .slice(-MOST_LINES)
    .map((option) => `${option + 1}: ${scene.options[option]?.name ?? ""}`);
  return (
    <pre class="taken-list" tabIndex={0}>
      {[...(taken.length > MOST_LINES ? ["…"] : []), ...lines].join("\n") || "Nothing is taken."}
    </pre>
  );
}
