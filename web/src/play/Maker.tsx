// Orders a new puzzle from the generator.

import type { Game, Grade, Order } from "../../generated/core";
import { Action, Choice, FaultNotice } from "../controls";
import { useTask } from "../core/useTask";
import { range } from "../range";
import { useStored } from "../stored";

const KINDS = [
  ["pips", "Pips"],
  ["dominosa", "Dominosa"],
] as const;
const GRADES = (["easy", "medium", "hard", "expert"] as const).map((grade) => [grade, grade] as const);
const TRAYS = range(4, 20).map((bones) => [bones, `${bones} dominoes`] as const);
/** A link has one digit for each cell. */
const SETS = range(3, 9).map((top) => [top, `double-${top}`] as const);

export function Maker({ onMade }: { onMade: (game: Game) => void }) {
  const [wish, setWish] = useStored<{ kind: Order["kind"]; grade: Grade; bones: number; set: number }>(
    "play.order",
    {
      kind: "pips",
      grade: "easy",
      bones: 8,
      set: 6,
    },
  );
  const { start, stop, fault, isBusy } = useTask();
  const make = (): void =>
    start(async (core) => onMade(await core.call("generate", wish, Math.floor(Math.random() * 2 ** 32))));
  return (
    <section class="card stack" aria-label="New puzzle">
      <h2 id="maker" tabIndex={-1}>
        A new puzzle, with one solution
      </h2>
      <div class="row">
        <Choice
          label="Game"
          value={wish.kind}
          choices={KINDS}
          onChange={(kind) => setWish({ ...wish, kind })}
        />
        <Choice
          label="Grade"
          value={wish.grade}
          choices={GRADES}
          onChange={(grade) => setWish({ ...wish, grade })}
        />
        {wish.kind === "pips" ? (
          <Choice
            label="Size"
            value={wish.bones}
            choices={TRAYS}
            onChange={(bones) => setWish({ ...wish, bones })}
          />
        ) : (
          <Choice
            label="Size"
            value={wish.set}
            choices={SETS}
            onChange={(set) => setWish({ ...wish, set })}
          />
        )}
        <Action onPress={isBusy ? stop : make}>{isBusy ? "Stop generating" : "Generate"}</Action>
      </div>
      <FaultNotice fault={fault} />
    </section>
  );
}
