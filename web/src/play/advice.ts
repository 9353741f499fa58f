// What the solver says of the dominoes that are laid, as steps that are shown one at a time.

import type { Advice, Cell, Laid, Reason } from "../../generated/core";
import { counted } from "../words";
import { nameOf } from "./cells";
import { byPips } from "./moves";

/** More dominoes than this are marked on the board, and not listed. */
const MOST_LISTED = 2;

/**
 * A check gives nothing away. It says whether the board can be finished, which dominoes are in the way, and a rule
 * that they break outright.
 */
export interface Told {
  asked: "hint" | "check";
  advice: Advice;
}

export interface Step {
  verdict?: string;
  /** What is supposed while the text holds. */
  premise?: string;
  text?: string;
  /** Those to light. */
  cells: Cell[];
}

function describe(bone: Laid): string {
  const { cells, pips } = byPips(bone);
  return `${pips.join("-")} on ${cells.map(nameOf).join(" ")}`;
}

/** The library says "bone" and "pips", as players of dominoes do. Play has the words that everybody knows. */
function plain(text: string): string {
  return text
    .replaceAll(/\bbone(s?)\b/g, (_, plural) => (plural ? "dominoes" : "domino"))
    .replaceAll(/\bpip(?=s?\b)/g, "dot");
}

export function dominoes(count: number): string {
  return counted(count, "domino", "dominoes");
}

function stepOf({ text, cells, premise }: Reason): Step {
  return { text: plain(text), cells, premise: premise && plain(premise) };
}

/** There is at least one. */
export function stepsOf({ asked, advice }: Told): Step[] {
  const reasons = asked === "hint" && "steps" in advice ? advice.steps.map(stepOf) : [];
  switch (advice.kind) {
    case "solved":
      return [{ verdict: "Solved: every domino is laid, and every rule holds.", cells: [] }];
    case "unsolvable": {
      const text = "If you entered it, compare it with the original.";
      return [{ verdict: "This board has no solution.", text, cells: [] }, ...reasons];
    }
    case "stuck": {
      const { takeBack, brokenRule } = advice;
      const which =
        takeBack.length > MOST_LISTED ? ", marked in red" : `: ${takeBack.map(describe).join(", ")}`;
      const verdict = `This cannot be finished. Take back ${dominoes(takeBack.length)}${which}.`;
      const cells = takeBack.flatMap((bone) => bone.cells);
      if (!brokenRule) return [{ verdict, cells }, ...reasons];
      // The verdict has just named it, and a phone has four lines for both.
      const [first, second] = takeBack;
      const text = first && !second ? brokenRule.replace(RegExp(`^${describe(first)}\\b`), "It") : brokenRule;
      return [{ verdict, text: plain(text), cells }];
    }
    case "move":
      return asked === "hint" ? reasons : [{ verdict: "So far, so good: this can be finished.", cells: [] }];
  }
}
