// The puzzle that the address holds, or else the editor.

import { useEffect, useMemo, useState } from "preact/hooks";

import type { Game } from "../../generated/core";
import { Action, FaultNotice } from "../controls";
import { Refusal } from "../core/client";
import { store, useStored } from "../stored";
import { draftOf } from "./draft";
import { DRAFT_KEY, Editor } from "./Editor";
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

export function Play({ address }: { address: string }) {
  const [latest, setLatest] = useStored("play.link", FIRST_PUZZLE);
  const isEntering = address === "enter";
  const given = address.startsWith("play?") ? address.slice("play?".length) : latest;
  const game = useMemo(() => opened(given), [given]);
  const link = game instanceof Refusal ? undefined : linkOf(game);
  useEffect(() => {
    if (link === undefined || isEntering) return;
    setLatest(link);
    // So that the address bar is always a link to the puzzle.
    if (!address.startsWith("play?")) location.replace(`#play?${link}`);
  }, [address, link, isEntering, setLatest]);

  const isFirst = !isEntering && link === FIRST_PUZZLE;
  return (
    <div class="stack">
      <div class="row heading">
        <h2>
          {isEntering ? "Enter a Pips board" : game instanceof Refusal ? "No puzzle" : titleOf(game, isFirst)}
        </h2>
        <a class="button" href={isEntering ? "#play" : "#enter"}>
          {isEntering ? "Back" : "Enter a board"}
        </a>
      </div>
      {isEntering ? (
        <Editor />
      ) : game instanceof Refusal ? (
        <>
          <FaultNotice fault={game.fault} />
          <Maker />
        </>
      ) : (
        <Table key={link} game={game} link={linkOf(game)}>
          <Sharing game={game} />
          <Maker />
        </Table>
      )}
    </div>
  );
}

function titleOf({ pips, bones }: Game, isFirst: boolean): string {
  return isFirst ? "Pips, to warm up" : `${pips.length > 0 ? "Dominosa" : "Pips"}, ${bones.length} bones`;
}

function Sharing({ game }: { game: Game }) {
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
  const edit = (): void => {
    store(DRAFT_KEY, draftOf(game));
    location.hash = "enter";
  };
  return (
    <div class="row">
      <Action onPress={() => void copy()}>Copy link</Action>
      {game.pips.length === 0 && <Action onPress={edit}>Edit this board</Action>}
      <span class="quiet tick" role="status">
        {note}
      </span>
    </div>
  );
}
