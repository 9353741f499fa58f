// The pieces of a packing, each with how many of it are used.

import { Action, Choice } from "../../controls";
import { pieceHue } from "../../hues";
import { range } from "../../range";
import {
  cellsOf,
  type Copies,
  copiesOf,
  type Draft,
  keyOf,
  type Piece,
  piecesOf,
  SET_NAMES,
  widthOf,
} from "./packing";

const MOST_COPIES = 20;
const COPIES: [Copies, string][] = [
  ["0", "none"],
  ["0:1", "0 or 1"],
  ["any", "any"],
  ...range(1, MOST_COPIES).map((copies): [Copies, string] => [`${copies}`, `${copies}`]),
];
const MIXED: [Copies, string] = ["", "mixed"];
const SETS: [string | null, string][] = [
  ...SET_NAMES.map((name): [string, string] => [name, name]),
  [null, "Only my own"],
];
/** In pixels. */
const SQUARE = 11;

export function PieceList({ draft, onChange }: { draft: Draft; onChange: (draft: Draft) => void }) {
  const pieces = piecesOf(draft);
  const use = (used: Piece[], copies: Copies): void => {
    const changed = Object.fromEntries(used.map((piece) => [keyOf(draft, piece), copies]));
    onChange({ ...draft, copies: { ...draft.copies, ...changed } });
  };
  const [common = "1", ...others] = new Set(pieces.map((piece) => copiesOf(draft, piece)));
  return (
    <>
      <div class="row">
        <Choice
          label="Set of pieces"
          value={draft.set}
          choices={SETS}
          onChange={(set) => onChange({ ...draft, set })}
        />
        {pieces.length > 0 && (
          <Choice
            label="How many of each"
            value={others.length > 0 ? MIXED[0] : common}
            choices={others.length > 0 ? [MIXED, ...COPIES] : COPIES}
            onChange={(copies) => use(pieces, copies)}
          />
        )}
      </div>
      <ul class="pieces">
        {pieces.map((piece, place) => (
          <li
            key={piece.name}
            class={copiesOf(draft, piece) === "0" ? "unused" : ""}
            style={{ "--hue": pieceHue(place) }}
          >
            <Shape piece={piece} />
            <Choice
              label={`Piece ${piece.name}`}
              value={copiesOf(draft, piece)}
              choices={COPIES}
              onChange={(copies) => use([piece], copies)}
            />
            {draft.own.includes(piece) && (
              <Action onPress={() => onChange({ ...draft, own: draft.own.filter((own) => own !== piece) })}>
                Remove
              </Action>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}

function Shape({ piece: { name, shape } }: { piece: Piece }) {
  const [width, height] = [widthOf(shape) * SQUARE + 2, shape.length * SQUARE + 2];
  const squares = cellsOf(shape).map(
    ([row, column]) => `M${column * SQUARE + 1} ${row * SQUARE + 1}h${SQUARE}v${SQUARE}h-${SQUARE}z`,
  );
  return (
    <svg
      role="img"
      aria-label={`The shape of ${name}`}
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
    >
      <path d={squares.join("")} />
    </svg>
  );
}
