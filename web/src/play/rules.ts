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

/** What a region of so many cells asks, as a sentence. */
export function meaning(rule: Rule, cells: number): string {
  const where = cells === 1 ? "this cell" : `these ${cells} cells`;
  if (rule.kind === "equal") return `The same number of dots must lie on each of ${where}.`;
  if (rule.kind === "different") return `A different number of dots must lie on each of ${where}.`;
  const amount = { sum: "exactly", less: "less than", greater: "more than" }[rule.kind];
  return `The dots on ${where} must add up to ${amount} ${rule.target}.`;
}

/** A to Z, then AA, as hints name regions. */
export function lettersOf(place: number): string {
  return (place < 26 ? "" : lettersOf(Math.floor(place / 26) - 1)) + String.fromCharCode(65 + (place % 26));
}
