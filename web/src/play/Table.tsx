// One game: what taps and drags do on the board and in the tray, and how the solver's advice shows there.

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Cell, Game, Laid } from "../../generated/core";
import { Action, classes } from "../controls";
import { useUndoable, type Work } from "../undo";
import { CarriedBone, End, LaidBone } from "./Bone";
import { useCarry } from "./carry";
import { has, isSame, nameOf, touch } from "./cells";
import { Coach } from "./Coach";
import { draftOf } from "./draft";
import { Grid, over } from "./Grid";
import { Guide, Prompt } from "./Guide";
import { linkOf } from "./link";
import {
  byCells,
  givenOn,
  holds,
  isSameBone,
  type Pips,
  rebased,
  turned,
  usedBones,
  withLaid,
  without,
} from "./moves";
import { Screenful } from "./Screenful";
import { Spoiler } from "./Spoiler";
import { Checklist, type Held, Tray } from "./Tray";
import { useAdvice } from "./useAdvice";

export function laidOn(game: Game): Work<Laid[]> {
  return { key: `play.laid.${linkOf(game)}`, initial: [], rebase: (...states) => rebased(game, ...states) };
}

interface Props {
  game: Game;
  /** More buttons, beside Answer. */
  tools: ComponentChildren;
  children: ComponentChildren;
}

export function Table({ game, tools, children }: Props) {
  const [laid, setLaid, undo] = useUndoable(laidOn(game));
  const [held, setHeld] = useState<Held>();
  const [anchor, setAnchor] = useState<Cell>();
  const adviser = useAdvice(game, laid);
  const table = useRef<HTMLDivElement>(null);
  const isLayout = game.pips.length > 0;
  const used = usedBones(game, laid);
  const boneOn = (cell: Cell): Laid | undefined => laid.find((bone) => has(bone.cells, cell));

  const advice = adviser.told?.advice;
  const hinted = adviser.told?.asked === "hint" && advice?.kind === "move" ? advice.bone : undefined;
  const wrong = advice?.kind === "stuck" ? advice.takeBack.flatMap((bone) => bone.cells) : [];

  /** A hint stays while it is followed by hand. Other advice gives way to the prompt. */
  const select = (inHand?: Held, cell?: Cell): void => {
    setHeld(inHand);
    setAnchor(cell);
    if (!hinted && (inHand ?? cell)) adviser.dismiss();
  };
  const change = (bones: Laid[]): void => {
    setLaid(bones);
    select();
  };
  const stepBack = (): void => {
    undo?.();
    select();
  };
  const lay = (bone: Laid): void => (holds(laid, bone) ? select() : change(withLaid(game, laid, bone)));
  const lift = (cell: Cell): void => boneOn(cell) && change(without(laid, [cell]));
  const [carried, pickUp] = useCarry(table, game, laid, ({ from, landing }) => {
    const others = without(laid, from?.cells ?? []);
    if (landing && !holds(laid, landing)) change(withLaid(game, others, landing));
    else if (from && !landing) change(others);
  });

  const pipsFor = (first: Cell, second: Cell): Pips | undefined => {
    const [one, other] = [givenOn(game, first), givenOn(game, second)];
    return one === undefined || other === undefined ? held?.pips : [one, other];
  };
  const join = (first: Cell | undefined, second: Cell): boolean => {
    const pips = first && touch(first, second) ? pipsFor(first, second) : undefined;
    if (first && pips) lay({ cells: [first, second], pips });
    return pips !== undefined;
  };
  const pressCell = (cell: Cell): void => {
    if (join(anchor, cell)) return;
    const bone = boneOn(cell);
    if (!bone || held) select(held, isSame(cell, anchor) ? undefined : cell);
    else if (isLayout) lift(cell);
    else lay({ ...bone, pips: turned(bone.pips) });
  };
  const grabCell = (cell: Cell, event: PointerEvent): boolean => {
    const bone = isLayout ? undefined : boneOn(cell);
    if (bone) pickUp(event, { pips: byCells(bone).pips, from: bone });
    return bone !== undefined;
  };
  const pressTray = ({ place, pips }: Held): void => {
    const lying = used[place] ? laid.findLast((bone) => isSameBone(bone.pips, pips)) : undefined;
    if (lying) lift(lying.cells[0]);
    else select({ place, pips: held?.place === place ? turned(pips) : pips });
  };

  const describe = (cell: Cell): string => {
    const bone = boneOn(cell);
    const end = isSame(cell, bone?.cells[0]) ? 0 : 1;
    return bone
      ? `${bone.pips[end]}, joined to ${nameOf(bone.cells[end ? 0 : 1])}${has(wrong, cell) ? ", wrong" : ""}`
      : String(givenOn(game, cell) ?? "empty");
  };
  const stateOf = ({ cells: [cell] }: Laid): string =>
    has(carried?.from?.cells ?? [], cell) ? "gone" : has(wrong, cell) ? "wrong" : "laid";
  const step = adviser.steps[adviser.place];
  const shown = adviser.place === adviser.steps.length - 1 ? hinted : undefined;
  const isAsking = anchor && !held && !isLayout;
  const asked = isAsking && (game.regions.find(({ cells }) => has(cells, anchor))?.cells ?? [anchor]);
  const covered = [...laid, shown, carried?.landing].flatMap((bone) => bone?.cells ?? []);
  const board = (
    <Grid
      {...game}
      patches={isLayout ? [] : draftOf(game).patches}
      isLettered
      selection={anchor && !isAsking ? [anchor] : []}
      lit={step?.cells ?? (asked || [])}
      covered={anchor && held ? [...covered, anchor] : covered}
      isGrip={(cell) => isLayout || (held ?? boneOn(cell)) !== undefined}
      describe={describe}
      onPress={pressCell}
      onDelete={lift}
      onGrab={grabCell}
      onDrag={
        isLayout || held
          ? ([from, to], isFirst) => isFirst && to && has(game.cells, to) && join(from, to)
          : undefined
      }
    >
      {laid.map((bone) => (
        <LaidBone key={nameOf(bone.cells[0])} bone={bone} state={stateOf(bone)} asDigits={isLayout} />
      ))}
      {game.cells.map((cell) => {
        const pips =
          isSame(cell, anchor) && held ? held.pips[0] : boneOn(cell) ? undefined : givenOn(game, cell);
        return (
          pips !== undefined && (
            <span key={`given ${nameOf(cell)}`} class="given" style={over(cell)}>
              <End pips={pips} asDigit={isLayout} />
            </span>
          )
        );
      })}
      {shown && <LaidBone bone={shown} state="hinted" asDigits={isLayout} />}
      {carried?.landing && <span class="landing" style={over(...carried.landing.cells)} />}
    </Grid>
  );

  return (
    <div
      ref={table}
      class={classes({ table: true, layout: isLayout })}
      onKeyDown={({ key }) => key === "Escape" && select()}
    >
      <Screenful rows={game.rows} columns={game.columns} board={board}>
        {!isLayout && (
          <Tray
            game={game}
            used={used}
            held={held}
            away={carried?.place}
            // A step that is about no cell is about the tray.
            isLit={hinted !== undefined && step?.cells.length === 0}
            onPress={pressTray}
            onGrab={pickUp}
          />
        )}
        <Coach
          adviser={adviser}
          prompt={<Prompt game={game} held={held} anchor={anchor} hasLaid={laid.length > 0} />}
          onFollow={() => (hinted ? lay(hinted) : change(without(laid, wrong)))}
          onUndo={undo && stepBack}
        />
      </Screenful>
      <div class="stack">
        {isLayout && <Checklist game={game} used={used} />}
        <Guide isLayout={isLayout} />
        <div class="row">
          <Action onPress={laid.length > 0 && (() => change([]))}>Clear</Action>
          <Spoiler onShow={() => adviser.finish(change)} />
          {tools}
        </div>
        {children}
      </div>
      {carried && <CarriedBone carried={carried} />}
    </div>
  );
}
