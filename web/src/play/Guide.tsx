// The rules of each game and how to play it, for somebody who has never seen one.

import type { Cell, Game } from "../../generated/core";
import { has } from "./cells";
import { meaning } from "./rules";
import type { Held } from "./Tray";

const SIGNS = [
  ["7", "The dots in the region add up to this number."],
  ["<7", "They add up to less than this number, or with > to more."],
  ["=", "Every cell of the region has the same number of dots."],
  ["≠", "No two cells of the region have the same number."],
  ["", "A grey cell has no rule, and takes any number."],
] as const;

function Sign({ label }: { label: string }) {
  return <span class={label ? "sign" : "sign free"}>{label || "grey"}</span>;
}

interface PromptProps {
  game: Game;
  held: Held | undefined;
  /** The cell that was tapped last. */
  anchor: Cell | undefined;
  hasLaid: boolean;
}

/** What to do next, in the few lines that a phone has for it. */
export function Prompt({ game, held, anchor, hasLaid }: PromptProps) {
  if (game.pips.length > 0) {
    return anchor
      ? "Now tap a cell beside it, to make a domino of the two."
      : "Pair up all the cells into dominoes, no two alike. Drag across two cells, or tap one and then the other. Tap a domino to lift it.";
  }
  if (held) {
    return anchor
      ? `Now tap a cell beside it for the ${held.pips[1]}.`
      : `Tap the cell for the ${held.pips[0]}, then the one for the ${held.pips[1]}. Tap the domino again to turn it round.`;
  }
  if (anchor) {
    const region = game.regions.find(({ cells }) => has(cells, anchor));
    return region
      ? meaning(region.rule, region.cells.length)
      : "A grey cell has no rule: any number may lie on it.";
  }
  return (
    <>
      {hasLaid
        ? "Tap a laid domino to turn it, or drag it away."
        : "Drag every domino onto the board, over two cells."}{" "}
      A number is the sum of the dots in its coloured region. <Sign label="=" /> all equal, <Sign label="≠" />{" "}
      all different, <Sign label="" /> no rule.
    </>
  );
}

export function Guide({ isLayout }: { isLayout: boolean }) {
  return (
    <section class="card stack guide" aria-label="How to play">
      <h2 id="guide" tabIndex={-1}>
        How to play
      </h2>
      {isLayout ? (
        <p>
          A full set of dominoes lies in this grid, and their outlines are gone. Find them again. Each pair of
          numbers occurs once, and the list strikes out those that you have found.
        </p>
      ) : (
        <>
          <p>
            Cover the board with the dominoes, so that each coloured region keeps its rule. A domino may lie
            across two regions, and dominoes that touch need not match. Tap an empty cell to read its rule.
          </p>
          <dl>
            {SIGNS.map(([label, words]) => (
              <div key={label}>
                <dt>
                  <Sign label={label} />
                </dt>
                <dd>{words}</dd>
              </div>
            ))}
          </dl>
          <p>
            Drop a domino on the line between two cells, and it turns to fit them. Or tap it, and then its two
            cells. Tap a laid domino to turn it round. To take it back, drag it off the board or tap its place
            in the tray.
          </p>
        </>
      )}
      <p>
        In a hint, r2c3 is the cell in row 2 and column 3.
        {!isLayout && " A letter names a region, and what is known of a cell's dots stands in brackets."}
      </p>
      <p class="for-keyboards">
        With a keyboard, Tab reaches the board, the arrows move on it, Space taps, and Delete takes a domino
        back.
      </p>
    </section>
  );
}
