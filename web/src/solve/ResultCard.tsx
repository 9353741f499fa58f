// What has been found about one puzzle.

import type { Question, Shown } from "../../generated/core";
import { Figure } from "../controls";
import { counted } from "../words";
import { conclusion, partialCount, type Result } from "./results";

function duration(seconds: number): string {
  if (seconds < 0.001) return "under 1 ms";
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

export function ResultCard({
  result,
  number,
  question,
}: {
  result: Result;
  number: number;
  question: Question;
}) {
  const { title, solutions, incumbent, bound, explanation, outcome } = result;
  const isUnproved = solutions.length === 0 && !outcome;
  return (
    <article class="card stack">
      <h2>
        Puzzle {number}
        {title && ` (${title})`}
      </h2>
      {outcome && <p class="conclusion">{conclusion(result, question)}</p>}
      {solutions.length > 0 && (
        <div class="solutions">
          {solutions.map((solution, place) => (
            <SolutionFigure key={place} name={`Solution ${place + 1}`} solution={solution} />
          ))}
        </div>
      )}
      {!outcome && question.kind === "count" && (
        <p class="partial">{partialCount(result, question.distinct)}</p>
      )}
      {isUnproved && bound !== undefined && <p class="conclusion">No solution costs less than {bound}.</p>}
      {isUnproved && incumbent && (
        <div class="solutions">
          <SolutionFigure name="The best so far" solution={incumbent} />
        </div>
      )}
      {explanation && <Explanation text={explanation} />}
      {outcome && (
        <>
          {outcome.reason && <Explanation text={`Why: ${outcome.reason}`} />}
          <p class="quiet">
            {counted(outcome.nodes, "node")}, {duration(outcome.seconds)}
          </p>
        </>
      )}
    </article>
  );
}

function SolutionFigure({ name, solution: { text, svg, cost } }: { name: string; solution: Shown }) {
  return (
    <figure>
      <figcaption>
        {name}
        {cost !== undefined && `, cost ${cost}`}
      </figcaption>
      {svg === undefined ? (
        <pre tabIndex={0}>{text || "no options"}</pre>
      ) : (
        <>
          <Figure svg={svg} alt={`${name}, drawn`} />
          <details>
            <summary>As text</summary>
            <pre tabIndex={0}>{text}</pre>
          </details>
        </>
      )}
    </figure>
  );
}

/** Lines with words wrap on a narrow screen, and the drawings among them keep their columns. */
function Explanation({ text }: { text: string }) {
  const stretches = text.split(/((?:^[^\n│]*[a-z]{3}[^\n│]*(?:\n|$))+)/m);
  return (
    <pre tabIndex={0}>
      {stretches.map((stretch, place) => (
        <span key={place} class={place % 2 === 1 ? "prose" : ""}>
          {stretch}
        </span>
      ))}
    </pre>
  );
}
