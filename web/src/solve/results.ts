// Gathers the findings of a search by puzzle, and says what they come to.

import type { Finding, Question, Shown } from "../../generated/core";
import type { Source } from "../source/desk";
import { counted } from "../words";

type Of<Kind> = Extract<Finding, { kind: Kind }>;

export interface Result {
  title: string | undefined;
  solutions: Shown[];
  /** These two matter only until there is a solution. */
  incumbent?: Shown;
  bound?: string;
  /** During a count: there are at least so many solutions. */
  counted: bigint;
  explanation: string;
  outcome: Of<"outcome"> | undefined;
}

/** It grows in place, since a file may hold many thousands of puzzles. */
export class Results {
  readonly warnings: string[] = [];
  readonly puzzles: Result[] = [];
  readonly start = performance.now();
  isComplete = false;

  constructor(
    readonly question: Question,
    readonly source: Source,
  ) {}

  add(finding: Finding): void {
    const latest = this.puzzles.at(-1);
    if (finding.kind === "warning") this.warnings.push(finding.text);
    else if (finding.kind === "puzzle") {
      this.puzzles.push({
        title: finding.title,
        solutions: [],
        counted: 0n,
        explanation: "",
        outcome: undefined,
      });
    } else if (latest && finding.kind === "solution") latest.solutions.push(finding);
    else if (latest && finding.kind === "incumbent") latest.incumbent = finding;
    else if (latest && finding.kind === "bound") latest.bound = finding.cost;
    else if (latest && finding.kind === "counted") {
      // A count of classes makes several passes, and each starts from nothing.
      if (BigInt(finding.solutions) > latest.counted) latest.counted = BigInt(finding.solutions);
    } else if (latest && finding.kind === "lines") latest.explanation += finding.text;
    else if (latest && finding.kind === "outcome") latest.outcome = finding;
  }
}

/** What is known of a count that has not ended. */
export function partialCount(result: Result, isDistinct: boolean): string {
  if (result.counted === 0n) return "No solution has been counted so far. There may be some.";
  const least = `At least ${counted(String(result.counted), "solution")}`;
  // The solver may have counted classes or solutions. Either is a bound on the solutions, but not on the classes.
  return isDistinct ? `${least}. The number of classes is not known yet.` : `${least}.`;
}

export function conclusion({ outcome, solutions }: Result, question: Question): string | undefined {
  if (!outcome) return undefined;
  const { total, symmetries } = outcome;
  const [one, several] = symmetries
    ? ["class of solutions", "classes of solutions"]
    : ["solution", "solutions"];
  if (total === "0") return "No solution.";
  if (total === undefined) {
    if (outcome.hasMore)
      return `There are more ${several} than ${solutions.length === 1 ? "this" : "these"}.`;
    if (solutions[0]?.cost === undefined)
      return `A short search could not tell whether there is another ${one}.`;
    return solutions.length === 1
      ? "No solution is cheaper."
      : "No other solution is cheaper than any of these.";
  }
  const found =
    counted(total, one, several) +
    (symmetries ? `, under ${counted(symmetries, "symmetry", "symmetries")}` : "");
  if (question.kind === "count") return `${found}.`;
  return total === "1" && !symmetries ? "This is the only solution: it is unique." : `That is all: ${found}.`;
}
