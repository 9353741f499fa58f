// The command's flags for input, as a panel whose title shows those that are set.

import type { RefObject } from "preact";

import type { Fault } from "../../generated/core";
import formats from "../../generated/formats.json";
import { Action, Choice, Panel } from "../controls";
import { type Flags, flagsNamedIn, spelled } from "./flags";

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

const LABELS: Record<keyof Flags, string> = {
  input: "Format",
  size: "Rows x columns",
  set: "Highest pips",
  secondary: "Secondary columns",
  leave: "Labels left open",
  cover: "Items are covered",
};

function labelOf(name: keyof Flags): string {
  return `${LABELS[name]} (--${name})`;
}

interface Props {
  flags: Flags;
  onChange: (flags: Partial<Flags>) => void;
  fields: RefObject<HTMLDivElement | null>;
}

export function FlagFields({ flags, onChange, fields }: Props) {
  const field = (name: "size" | "set" | "secondary" | "leave") => (
    <label class="field">
      <span>{labelOf(name)}</span>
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
      <div ref={fields} class="row">
        <Choice
          label={labelOf("input")}
          value={flags.input}
          choices={FORMATS}
          onChange={(input) => onChange({ input })}
        />
        {field("size")}
        {field("set")}
        {field("secondary")}
        {field("leave")}
        <Choice
          label={labelOf("cover")}
          value={flags.cover}
          choices={COVERS}
          onChange={(cover) => onChange({ cover })}
        />
      </div>
    </Panel>
  );
}

/** An error speaks of flags, whose fields are folded away and perhaps off the screen. These buttons lead to them. */
export function FlagShortcuts({ fault, fields }: { fault: Fault | undefined; fields: Props["fields"] }) {
  const named = flagsNamedIn(`${fault?.message ?? ""} ${fault?.remedy ?? ""}`);
  const goTo = (name: keyof Flags): void => {
    const labels = [...(fields.current?.querySelectorAll("label") ?? [])];
    const label = labels.find(({ textContent }) => textContent.startsWith(labelOf(name)));
    // Watch has the panel within another.
    for (let panel = label?.closest("details"); panel; panel = panel.parentElement?.closest("details")) {
      panel.open = true;
    }
    label?.control?.focus({ preventScroll: true });
    label?.scrollIntoView({ block: "center" });
  };
  if (named.length === 0) return null;
  return (
    <div class="row">
      {named.map((name) => (
        <Action key={name} onPress={() => goTo(name)}>{`Set --${name}`}</Action>
      ))}
    </div>
  );
}
