// The command's flags for input, as they are typed and stored.

import type { Reading } from "../../generated/core";
import { Refusal } from "../core/refusal";

export interface Flags {
  input: string | null;
  size: string;
  set: string;
  secondary: string;
  /** Texts that the first release stored have neither of these. */
  cover?: string | undefined;
  leave?: string | undefined;
}

export const NO_FLAGS: Flags = {
  input: null,
  size: "",
  set: "",
  secondary: "",
  cover: undefined,
  leave: undefined,
};

const NAMES = Object.keys(NO_FLAGS) as (keyof Flags)[];

export function flagsNamedIn(text: string): (keyof Flags)[] {
  return NAMES.filter((name) => RegExp(`--${name}\\b`).test(text));
}

/** Without the text or the file that they go with. */
export function flagsOf({ input, size, set, secondary, cover, leave }: Flags): Flags {
  return { input, size, set, secondary, cover, leave };
}

/** As on a command line. It is empty if none is set. */
export function spelled(flags: Flags): string {
  const names = NAMES.filter((name) => flags[name]);
  return names.map((name) => `--${name} ${flags[name] ?? ""}`).join(" ");
}

/** `name` is that of the file, if one was opened. */
export function readingOf(flags: Flags, name?: string): Reading {
  const [rows, columns] = numbers(flags.size, /^(\d{1,9})\s*[x×*, ]\s*(\d{1,9})$/i, "--size", "7x8");
  const [set] = numbers(flags.set, /^(1?\d?\d|2[0-4]\d|25[0-4])$/, "--set", "6, or any other up to 254");
  const [secondary] = numbers(flags.secondary, /^(\d{1,9})$/, "--secondary", "2");
  if (secondary !== undefined && flags.input !== "matrix") {
    throw Refusal.of("--secondary is for 0/1 matrices", "use it with --input matrix");
  }
  return {
    name,
    input: flags.input ?? undefined,
    size: rows === undefined || columns === undefined ? undefined : [rows, columns],
    set,
    secondary,
    cover: flags.cover,
    leave: flags.leave?.trim() ? flags.leave : undefined,
  };
}

function numbers(text: string, pattern: RegExp, flag: string, example: string): number[] {
  const match = text.trim() === "" ? [] : pattern.exec(text.trim());
  if (!match) throw Refusal.of(`\`${text}\` is no value for ${flag}`, `write one like ${example}`);
  return match.slice(1).map(Number);
}
