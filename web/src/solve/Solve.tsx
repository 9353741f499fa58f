// The ways to enter a puzzle. Each keeps its own puzzle and results, and its search goes on behind the others.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { hasTexts } from "../source/shelf";
import { loadPlace, storePlace } from "../stored";
import { CalendarForm } from "./forms/CalendarForm";
import "./forms/forms.css";
import { PackingForm } from "./forms/PackingForm";
import { SudokuForm } from "./forms/SudokuForm";
import { TextForm } from "./forms/TextForm";
import "./solve.css";

const FORMS = [
  { name: "sudoku", label: "Sudoku", Form: SudokuForm },
  { name: "calendar", label: "Calendar", Form: CalendarForm },
  { name: "packing", label: "Pieces", Form: PackingForm },
  { name: "text", label: "Text or file", Form: TextForm },
];

export function Solve() {
  // The first release had only texts, and whoever has some of those should find them.
  const [shown, setShown] = useState(() =>
    loadPlace<string>("solve.form", hasTexts("solve") ? "text" : "sudoku"),
  );
  const opened = useRef(new Set<string>()).current.add(shown);
  useLayoutEffect(() => storePlace("solve.form", shown), [shown]);
  return (
    <>
      <div class="forms" role="group" aria-label="Kind of puzzle">
        {FORMS.map(({ name, label }) => (
          <button key={name} type="button" aria-pressed={name === shown} onClick={() => setShown(name)}>
            {label}
          </button>
        ))}
      </div>
      {FORMS.map(({ name, Form }) => (
        <div key={name} hidden={name !== shown}>
          {opened.has(name) && <Form />}
        </div>
      ))}
    </>
  );
}
