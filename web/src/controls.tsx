// What all the views are made of.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Fault } from "../generated/core";

/** A message may quote a word of any length. */
const LONGEST_MESSAGE = 400;

interface FaultProps {
  fault: Fault | undefined;
  file?: string;
  /** Buttons that help to mend it. */
  children?: ComponentChildren;
}

/** An error of the command's, with its place in words. */
export function FaultNotice({ fault, file, children }: FaultProps) {
  if (!fault) return null;
  const [line, column] = fault.position ?? [];
  const place = [file, line && `line ${line}`, column && `column ${column}`].filter(Boolean).join(", ");
  const message =
    fault.message.slice(0, LONGEST_MESSAGE) + (fault.message.length > LONGEST_MESSAGE ? "…" : "");
  return (
    <div class="notice bad" role="alert">
      <strong>
        Error{place && ` in ${place}`}: {message}
      </strong>
      {fault.excerpt && (
        <pre class="wrapped">
          {line} | {fault.excerpt[0]}
          <mark>{fault.excerpt[1] || " "}</mark>
          {fault.excerpt[2]}
        </pre>
      )}
      {fault.remedy && <p>Help: {fault.remedy}</p>}
      {children}
    </div>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  return warnings.map((warning, place) => (
    <p key={place} class="notice">
      Warning: {warning}
    </p>
  ));
}

/** One of the library's pictures. As an image, an SVG can run nothing and load nothing. */
export function Figure({ svg, alt }: { svg: string; alt: string }) {
  return <img class="figure" alt={alt} src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />;
}

export function Tick({
  label,
  isOn,
  onChange,
}: {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}) {
  return (
    <label class="tick">
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      {label}
    </label>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  choices: readonly (readonly [Value, string])[];
  onChange: (value: Value) => void;
}

export function Choice<Value>({ label, value, choices, onChange }: ChoiceProps<Value>) {
  const choose = (place: number): void => {
    const choice = choices[place];
    if (choice) onChange(choice[0]);
  };
  return (
    <label class="field">
      <span>{label}</span>
      <select
        value={choices.findIndex(([own]) => own === value)}
        onChange={(event) => choose(event.currentTarget.selectedIndex)}
      >
        {choices.map(([, name], place) => (
          <option key={name} value={place}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

interface ActionProps {
  children: string;
  /** Without it the button does nothing, but keeps the keyboard's focus, which `disabled` would drop. */
  onPress: (() => void) | undefined | false;
  isPrimary?: boolean;
}

export function Action({ children, onPress, isPrimary }: ActionProps) {
  return (
    <button
      type="button"
      class={isPrimary ? "primary" : ""}
      aria-disabled={!onPress}
      onClick={onPress || undefined}
    >
      {children}
    </button>
  );
}

/** The names of those that hold, for a `class`. */
export function classes(names: Record<string, unknown>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

/** A panel that opens by itself when it is needed, and closes only by hand. */
export function Panel({
  title,
  isNeeded,
  children,
}: {
  title: string;
  isNeeded: boolean;
  children: ComponentChildren;
}) {
  const panel = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (isNeeded && panel.current) panel.current.open = true;
  }, [isNeeded]);
  return (
    <details ref={panel}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}
