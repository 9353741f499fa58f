// A puzzle as the part of a link after `#play?`. People keep links, so version 1 must always open: see docs/playing.md.

import type { Cell, Game, Region } from "../../generated/core";
import { Refusal } from "../core/refusal";
import { range } from "../range";
import { has, isSame, rectangle } from "./cells";
import { labelOf, ruleOf } from "./rules";

const VERSION = "1";
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const SPELLINGS = [
  ["=", "eq"],
  ["≠", "ne"],
  ["<", "lt"],
  [">", "gt"],
] as const;

export const MOST_REGIONS = LETTERS.length;
export const LONGEST_SIDE = 16;

export function linkOf({ rows, columns, cells, pips, regions, bones }: Game): string {
  const drawn = (mark: (cell: Cell) => string | number | undefined): string =>
    range(0, rows - 1)
      .map((row) =>
        range(0, columns - 1)
          .map((column) => mark([row, column]))
          .join(""),
      )
      .join("-");
  if (pips.length > 0) {
    return `v=${VERSION}&layout=${drawn((cell) => pips[cells.findIndex((own) => isSame(own, cell))])}`;
  }
  const board = drawn((cell) =>
    has(cells, cell) ? (LETTERS[regions.findIndex((region) => has(region.cells, cell))] ?? "1") : "0",
  );
  const rules = regions.map(({ rule }) =>
    SPELLINGS.reduce((label, [sign, word]) => label.replace(sign, word), labelOf(rule)),
  );
  return `v=${VERSION}&board=${board}&rules=${rules.join(".")}&bones=${bones.map((bone) => bone.join("")).join(".")}`;
}

function broken(what: string): Refusal {
  return Refusal.of(`this link is damaged: ${what}`, "copy all of it, to its last digit, and open it again");
}

/** Throws a `Refusal` if it is no puzzle. */
export function gameOf(link: string): Game {
  const fields = new URLSearchParams(link);
  const [version, layout] = [fields.get("v"), fields.get("layout")];
  if (version === null) throw broken("it has no version");
  if (version !== VERSION) {
    throw Refusal.of(
      `this link has the format version ${version}, and the page reads ${VERSION}`,
      "open it in a newer page",
    );
  }
  const lines = (layout ?? fields.get("board") ?? "").split("-");
  const [rows, columns] = [lines.length, lines[0]?.length ?? 0];
  if (Math.max(rows, columns) > LONGEST_SIDE) throw broken(`a side has more than ${LONGEST_SIDE} cells`);
  if (columns === 0 || lines.some((line) => line.length !== columns))
    throw broken("its rows are missing or differ in length");
  const [all, marks] = [rectangle(rows, columns), lines.join("")];
  return { rows, columns, ...(layout === null ? pipsBoard(all, marks, fields) : dominosa(all, marks)) };
}

type Contents = Omit<Game, "rows" | "columns">;

function dominosa(cells: Cell[], marks: string): Contents {
  const top = Math.floor(Math.sqrt(cells.length)) - 1;
  if (!/^\d+$/.test(marks) || (top + 1) * (top + 2) !== cells.length)
    throw broken("its layout is not a full set");
  const bones = range(0, top).flatMap((low) => range(low, top).map((high): [number, number] => [low, high]));
  return { cells, pips: Array.from(marks, Number), regions: [], bones };
}

function pipsBoard(all: Cell[], marks: string, fields: URLSearchParams): Contents {
  const list = (name: string): string[] => fields.get(name)?.split(".").filter(Boolean) ?? [];
  const regions = list("rules").map((spelled, place): Region => {
    const rule = ruleOf(SPELLINGS.reduce((label, [sign, word]) => label.replace(word, sign), spelled));
    const cells = all.filter((_, at) => marks[at] === LETTERS[place]);
    if (!rule || cells.length === 0) throw broken(`its rule \`${spelled}\` is unknown or has no cells`);
    return { cells, rule };
  });
  const known = `01${LETTERS.slice(0, regions.length)}`;
  if (Array.from(marks).some((mark) => !known.includes(mark))) throw broken("a region has no rule");
  const [cells, bones] = [all.filter((_, at) => marks[at] !== "0"), list("bones")];
  if (bones.length === 0 || 2 * bones.length !== cells.length || bones.some((bone) => !/^\d\d$/.test(bone))) {
    throw broken("its dominoes do not cover its board");
  }
  return { cells, pips: [], regions, bones: bones.map((bone) => [Number(bone[0]), Number(bone[1])]) };
}
