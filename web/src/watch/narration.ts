// A step in the words of docs/encoding.md. Options are numbered from 1, as `gavotte encode` numbers them.

import type { Engine, Frame, Scene } from "../../generated/core";
import { counted } from "../words";

const MOST_LISTED = 8;

function listed(options: number[]): string {
  const numbers = options.slice(0, MOST_LISTED).map((option) => option + 1);
  return (
    numbers.join(", ") + (options.length > MOST_LISTED ? ` and ${options.length - MOST_LISTED} more` : "")
  );
}

/** "Option 3 vanishes.", with a space before it; or nothing. */
function fate(options: number[], one: string, several: string): string {
  if (options.length === 0) return "";
  return options.length === 1
    ? ` Option ${listed(options)} ${one}.`
    : ` Options ${listed(options)} ${several}.`;
}

export function narration(engine: Engine, { event, solutions, nodes, taken }: Frame, scene: Scene): string {
  const item = (place: number): string => scene.items[place]?.name ?? "";
  switch (event.kind) {
    case "start":
      return engine === "links"
        ? "It will choose the item with the fewest options, and unlink every option that clashes with the one it takes."
        : "It will choose the first uncovered item, and test its options one by one. It never looks ahead.";
    case "choose": {
      const { options } = event;
      const covers = taken.filter((option) => scene.options[option]?.items.includes(event.item)).length;
      const needed = (scene.items[event.item]?.least ?? 0) - covers;
      if (options.length === 0) {
        const lack =
          engine === "links"
            ? `${item(event.item)} has no option left`
            : `No option fits ${item(event.item)}`;
        return lack + (needed > 0 ? ": a dead end." : ", and it needs none.");
      }
      const offer = counted(options.length, "option");
      if (engine === "backtrack")
        return `Next is ${item(event.item)}, with ${offer} to try: ${listed(options)}.`;
      return options.length < needed
        ? `${item(event.item)} needs ${needed} more, and has ${offer} left: a dead end.`
        : `Choose ${item(event.item)}, with ${offer} left: ${listed(options)}.`;
    }
    case "take": {
      const clashing = event.removed.filter((option) => !event.tried.includes(option));
      const fates =
        fate(clashing, "vanishes", "vanish") +
        fate(event.tried, "has been tried, and goes", "have been tried, and go");
      return `Take ${event.option + 1}: ${scene.options[event.option]?.name ?? ""}.${fates}`;
    }
    case "close":
      return `${item(event.item)} has enough, and gets no more.${fate(event.removed, "vanishes", "vanish")}`;
    case "filter":
      return `The filter looks at the sums.${fate(event.removed, "cannot fit, and vanishes", "cannot fit, and vanish")}`;
    case "brokenSum":
      return "A sum can no longer hold: a dead end.";
    case "solution":
      return `Every item is covered: solution ${solutions.toLocaleString("en")}.`;
    case "undo":
      return `Take ${event.option + 1} back.${fate(event.restored, "returns", "return")}`;
    case "end": {
      const shown =
        solutions === 0 ? "the furthest that it got" : solutions === 1 ? "the solution" : "the last";
      const done = `Done: ${counted(solutions, "solution")} in ${counted(nodes, "node")}.`;
      return taken.length > 0 ? `${done} This is ${shown}.` : done;
    }
  }
}
