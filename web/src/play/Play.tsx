// The puzzle that the address holds, or else the editor.

import { useEffect, useMemo, useState } from "preact/hooks";

import type { Game } from "../../generated/core";
import { Action, FaultNotice } from "../controls";
import { Refusal } from "../core/refusal";
import { loadPlace, storePlace } from "../stored";
import { dominoes } from "./advice";
import { Editor } from "./Editor";
import { gameOf, linkOf } from "./link";
import { Maker } from "./Maker";
import "./play.css";
import { Table } from "./Table";

/** The easy level of examples/day.json. */
const FIRST_PUZZLE = "v=1&board=0AB-CDB-CD1&rules=3.10.eq.7&bones=13.55.56.66";

function opened(link: string): Game | Refusal {
  try {
    return gameOf(link);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

function go(address: string): void {
  location.hash = address;
  scrollTo(0, 0);
  // The button that was pressed goes away, and the keyboard would start from the top of the page.
  document.querySelector<HTMLElement>(".heading h2")?.focus();
}

function goToGame(game: Game): void {
  go(`play?${linkOf(game)}`);
}

export function Play({ address }: { address: string }) {
  const [, mode, given = loadPlace("play.link", FIRST_PUZZLE)] = /^(play|edit)\?(.*)/.exec(address) ?? [];
  const game = useMemo(() => opened(given), [given]);
  const link = game instanceof Refusal ? undefined : linkOf(game);
  const edited = mode === "edit" && !(game instanceof Refusal) && game.pips.length === 0 ? game : undefined;
  const isEntering = address === "enter" || edited !== undefined;
  useEffect(() => {
    if (link === undefined || address === "enter") return;
    storePlace("play.link", link);
    // So that the address bar is always a link to the puzzle.
    if (mode !== "play" && !isEntering) location.replace(`#play?${link}`);
  }, [address, mode, link, isEntering]);

  const isFirst = !isEntering && link === FIRST_PUZZLE;
  return (
    <div class="stack play">
      <div class="row heading">
        <h2 tabIndex={-1}>
          {isEntering
            ? `${edited ? "Edit" : "Enter"} a Pips board`
            : game instanceof Refusal
              ? "No puzzle"
              : titleOf(game, isFirst)}
        </h2>
        <a class="button" href={isEntering ? "#play" : "#enter"}>
          {isEntering ? "Back" : "Enter a board"}
        </a>
      </div>
      {isEntering ? (
        <Editor key={edited ? link : ""} edited={edited} onPlay={goToGame} />
      ) : game instanceof Refusal ? (
        <>
          <FaultNotice fault={game.fault} />
          <Maker onMade={goToGame} />
        </>
      ) : (
        <Table
          key={link}
          game={game}
          tools={<Sharing onEdit={game.pips.length === 0 && (() => go(`edit?${linkOf(game)}`))} />}
        >
          <Maker onMade={goToGame} />
        </Table>
      )}
    </div>
  );
}

function titleOf({ pips, bones }: Game, isFirst: boolean): string {
  if (pips.length > 0) return `Dominosa, 0 to ${Math.max(...bones.flat())}`;
  return isFirst ? "Pips, to warm up" : `Pips, ${dominoes(bones.length)}`;
}

function Sharing({ onEdit }: { onEdit: (() => void) | false }) {
  const [note, setNote] = useState("");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(location.href);
      setNote("Copied.");
    } catch {
      // There is no clipboard for a page that is served without HTTPS.
      setNote("Copy it from the address bar.");
    }
  };
  return (
    <>
      <Action onPress={() => void copy()}>Copy link</Action>
      {onEdit && <Action onPress={onEdit}>Edit this board</Action>}
      <span class="quiet tick" role="status">
        {note}
      </span>
    </>
  );
}
