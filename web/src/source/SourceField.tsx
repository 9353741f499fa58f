// Where a puzzle is chosen, pasted or opened. Flags belong to one text or file, and the next starts without them.

import { useRef, useState } from "preact/hooks";

import { Action, Choice } from "../controls";
import { counted } from "../words";
import type { Desk } from "./desk";
import { EXAMPLES } from "./examples";
import { FlagFields } from "./FlagFields";
import { type Flags, flagsOf, NO_FLAGS, spelled } from "./flags";
import { isEdited, NEW, type Shown } from "./shelf";

export function PuzzleChoice({ desk: { shelf, opened, setOpened } }: { desk: Desk }) {
  const choices: [Shown, string][] = [
    ...[...EXAMPLES.keys()].map((name): [Shown, string] => [name, name]),
    ...shelf.own.map(([key, start], place): [Shown, string] => [key, `Yours ${place + 1}: ${start}`]),
    [NEW, "A new one of your own"],
  ];
  const isListed = !opened && choices.some(([shown]) => shown === shelf.shown);
  const choose = (shown: Shown): void => {
    setOpened(undefined);
    shelf.show(shown);
  };
  return <Choice label="Puzzle" value={isListed ? shelf.shown : NEW} choices={choices} onChange={choose} />;
}

export function SourceField({ desk: { shelf, opened, setOpened, flagFields } }: { desk: Desk }) {
  const { typed, setTyped, remove, isLost } = shelf;
  const current = opened ?? typed;
  /** The flags of the text or file before, which are on offer for as long as the new one, `by`, has none. */
  const [dropped, setDropped] = useState<{ flags: Flags; by: Flags }>();
  const isAllSelected = useRef(false);
  /** Flags that were set before there was anything to read are for what comes next. */
  const isBlank = !opened && typed.text.trim() === "";

  const setFlags = (flags: Partial<Flags>): void =>
    opened ? setOpened({ ...opened, ...flags }) : setTyped({ ...typed, ...flags });
  const following = <Content,>(content: Content, isAnother: boolean): Content & Flags => {
    const [flags, isDropped] = [flagsOf(current), isAnother && !isBlank];
    const next = { ...content, ...(isDropped ? NO_FLAGS : flags) };
    if (isDropped && spelled(flags)) setDropped({ flags, by: next });
    else if (dropped?.by === current) setDropped({ ...dropped, by: next });
    return next;
  };
  const type = (text: string): void => {
    setTyped(following({ text }, isAllSelected.current || text.trim() === "" || !isEdited(typed.text, text)));
    isAllSelected.current = false;
  };
  const open = (file: File): void => setOpened(following({ file }, file.name !== opened?.file.name));

  return (
    <div class="stack">
      {isLost && !opened && (
        <p class="notice bad">
          The text that was here is gone: the browser could not store it, or it was deleted in another tab.
          Paste it again, or open it as a file.
        </p>
      )}
      {opened ? (
        <p class="notice">
          Reading <strong>{opened.file.name}</strong> ({counted(opened.file.size, "byte")}).
        </p>
      ) : (
        <textarea
          aria-label="Puzzle text"
          rows={8}
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          placeholder="Paste a Sudoku, a layout, a puzzle file or a DLX problem"
          value={typed.text}
          onBeforeInput={({ currentTarget: { selectionStart, selectionEnd, value } }) => {
            isAllSelected.current = selectionEnd - selectionStart >= value.trim().length;
          }}
          onInput={(event) => type(event.currentTarget.value)}
        />
      )}
      {dropped?.by === current && (
        <div class="notice" role="status">
          <p>This is a new puzzle, so it is read without {spelled(dropped.flags)}.</p>
          <Action onPress={() => setFlags(dropped.flags)}>Read it as before</Action>
        </div>
      )}
      <div class="row">
        <label class="button">
          Open a file
          <input
            type="file"
            class="unseen"
            onChange={({ currentTarget: input }) => {
              if (input.files?.[0]) open(input.files[0]);
              // Otherwise choosing the same file again, after an edit, would do nothing.
              input.value = "";
            }}
          />
        </label>
        {opened && <Action onPress={() => setOpened(undefined)}>Back to the text</Action>}
        {!opened && remove && <Action onPress={remove}>Delete this text</Action>}
      </div>
      <FlagFields flags={current} onChange={setFlags} fields={flagFields} />
    </div>
  );
}
