// The rules of regions, as they are shown and typed.

import type { Rule } from "../../generated/core";

export function labelOf(rule: Rule): string {
  if (rule.kind === "equal") return "=";
  if (rule.kind === "different") return "≠";
  return `${{ sum: "", less: "<", greater: ">" }[rule.kind]}${rule.target}`;
}

export function ruleOf(label: string): Rule | undefined {
  if (label === "=") return { kind: "equal" };
  if (label === "≠") return { kind: "different" };
  const [, sign, digits] = /^([<>]?)(\d{1,3})$/.exec(label) ?? [];
  const kind = sign === "<" ? "less" : sign === ">" ? "greater" : "sum";
  return digits === undefined ? undefined : { kind, target: Number(digits) };
}

export function spoken(label: string): string {
  const words = label.replace("<", "less than ").replace(">", "more than ").replace(/^\d/, "sum $&");
  return words.replace("=", "all equal").replace("≠", "all different");
}

/** A to Z, then AA, as hints name regions. */
export function lettersOf(place: number): string {
  return (place < 26 ? "" : lettersOf(Math.floor(place / 26) - 1)) + String.fromCharCode(65 + (place % 26));
}
