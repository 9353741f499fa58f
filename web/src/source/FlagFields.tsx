// The command's flags for input, as a panel whose title shows those that are set.

import formats from "../../generated/formats.json";
import { Choice, Panel } from "../controls";
import { type Flags, spelled } from "./flags";

const FORMATS: [string | null, string][] = [
  [null, "by name or content"],
  ...formats.map(([name = "", description = ""]): [string, string] => [name, `${name}: ${description}`]),
];
const COVERS: [string | undefined, string][] = [
  [undefined, "not said"],
  ["exactly", "exactly once"],
  ["at-least", "at least once"],
  ["at-most", "at most once"],
];

export function FlagFields({ flags, onChange }: { flags: Flags; onChange: (flags: Partial<Flags>) => void }) {
  const field = (name: "size" | "set" | "secondary" | "leave", label: string) => (
    <label class="field">
      <span>{`${label} (--${name})`}</span>
      <input
        size={8}
        value={flags[name] ?? ""}
        onInput={(event) => onChange({ [name]: event.currentTarget.value })}
      />
    </label>
  );
  const set = spelled(flags);
  return (
    <Panel title={set ? `How to read it: ${set}` : "How to read it"} isNeeded={set !== ""}>
      <div class="row">
        <Choice
          label="Format (--input)"
          value={flags.input}
          choices={FORMATS}
          onChange={(input) => onChange({ input })}
        />
        {field("size", "Rows x columns")}
        {field("set", "Highest pips")}
        {field("secondary", "Secondary columns")}
        {field("leave", "Labels left open")}
        <Choice
          label="Items are covered (--cover)"
          value={flags.cover}
          choices={COVERS}
          onChange={(cover) => onChange({ cover })}
        />
      </div>
    </Panel>
  );
}
