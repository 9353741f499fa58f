// The dominoes beside the board: those to lay in Pips, and those to find in Dominosa.

import type { Game } from "../../generated/core";
import { classes } from "../controls";
import { Ends } from "./Bone";
import type { Pips } from "./moves";

/** A domino of the tray, with first the end that goes on the first cell. */
export interface Held {
  place: number;
  pips: Pips;
}

interface Props {
  game: Game;
  /** For each domino, whether it lies on the board. */
  used: boolean[];
  held: Held | undefined;
  /** The place of the one that is being dragged. */
  away: number | undefined;
  isLit: boolean;
  onPress: (bone: Held) => void;
  onGrab: (event: PointerEvent, bone: Held) => void;
}

export function Tray({ game, used, held, away, isLit, onPress, onGrab }: Props) {
  return (
    <div
      class={classes({ tray: true, crowded: game.bones.length > 10, lit: isLit })}
      role="group"
      aria-label="Tray"
    >
      {game.bones.map((own, place) => {
        const bone = held?.place === place ? held : { place, pips: own };
        return (
          <button
            key={place}
            type="button"
            class={classes({ bone: true, grip: !used[place], gone: used[place] === true || place === away })}
            aria-label={(used[place] ? "Take back " : "") + bone.pips.join("-")}
            aria-pressed={bone === held}
            onPointerDown={(event) => !used[place] && onGrab(event, bone)}
            onClick={() => onPress(bone)}
          >
            <Ends pips={bone.pips} />
          </button>
        );
      })}
    </div>
  );
}

export function Checklist({ game, used }: Pick<Props, "game" | "used">) {
  return (
    <ul class="tray set" aria-label="Dominoes of the set">
      {game.bones.map((bone, place) => (
        <li key={place} class={classes({ used: used[place] })}>
          {used[place] ? <s>{bone.join("-")}</s> : bone.join("-")}
        </li>
      ))}
    </ul>
  );
}
