// Where a puzzle is pasted or opened.

import type { Input } from "../../generated/core";
import { Action, Choice, Panel } from "../controls";
import { counted } from "../words";
import type { Source, Typed } from "./useSource";

const FORMATS: [Input | null, string][] = [
  [null, "by name or content"],
  ["grid", "grid: rows of pips"],
  ["dlx", "dlx: Knuth's format"],
  ["matrix", "matrix: rows of 0 and 1"],
  ["pips", "pips: the daily JSON"],
  ["tatham", "tatham: Dominosa IDs"],
  ["toml", "toml: a puzzle file"],
  ["orlib", "orlib: set partitioning"],
];

export function SourceField({ source }: { source: Source }) {
  const { typed, file, setTyped, setFile } = source;
  const flag = (name: keyof Typed & ("size" | "set" | "secondary"), label: string) => (
    <label class="field">
      <span>{`${label} (--${name})`}</span>
      <input
        size={8}
        value={typed[name]}
        onInput={(event) => setTyped({ ...typed, [name]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <div class="stack">
      {file ? (
        <p class="notice">
          Reading <strong>{file.name}</strong> ({counted(file.size, "byte")}).
        </p>
      ) : (
        <textarea
          aria-label="Puzzle text"
          rows={8}
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          placeholder="Paste a layout, a Pips level, a puzzle file or a DLX problem"
          value={typed.text}
          onInput={(event) => setTyped({ ...typed, text: event.currentTarget.value })}
        />
      )}
      <div class="row">
        <label class="button">
          Open a file
          <input
            type="file"
            class="unseen"
            onChange={({ currentTarget: input }) => {
              setFile(input.files?.[0] ?? file);
              // Otherwise choosing the same file again, after an edit, would do nothing.
              input.value = "";
            }}
          />
        </label>
        {file && <Action onPress={() => setFile(undefined)}>Back to the text</Action>}
      </div>
      <Panel
        title="How to read it"
        isNeeded={[typed.input, typed.size, typed.set, typed.secondary].some(Boolean)}
      >
        <div class="row">
          <Choice
            label="Format (--input)"
            value={typed.input}
            choices={FORMATS}
            onChange={(input) => setTyped({ ...typed, input })}
          />
          {flag("size", "Rows x columns")}
          {flag("set", "Highest pips")}
          {flag("secondary", "Secondary columns")}
        </div>
      </Panel>
    </div>
  );
}
