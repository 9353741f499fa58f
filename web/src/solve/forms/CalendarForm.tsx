// The calendar puzzle, for a date that is picked.

import { useEffect, useMemo, useState } from "preact/hooks";

import calendar from "../../../../examples/calendar.toml?raw";
import { Figure } from "../../controls";
import { Refusal } from "../../core/refusal";
import { useTask } from "../../core/useTask";
import { sourceOf } from "../../source/desk";
import { load, store } from "../../stored";
import { Questions } from "../Questions";

/** As the board has them, whatever the browser's language. */
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** By the user's clock, as a date field has it. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

export function CalendarForm() {
  // A new tab starts from today.
  const [date, setDate] = useState(() => load("solve.date", today(), "sessionStorage"));
  const [picture, setPicture] = useState<string>();
  const { start } = useTask();
  const [, month, day] = date.split("-").map(Number);
  const leave = month && day ? `${MONTHS[month - 1] ?? ""} ${day}` : undefined;
  const source = useMemo(() => {
    const write = (): string => {
      if (!leave) throw Refusal.of("there is no date", "pick one");
      return calendar;
    };
    return sourceOf(write, { leave });
  }, [leave]);
  // If the solver cannot be had, that is told when a question is asked.
  useEffect(() => {
    start(async (core) => setPicture(await core.call("picture", ...(await source.load()))));
  }, [source, start]);

  return (
    <Questions source={source}>
      <p>The eight pieces must cover every cell but the month and the day.</p>
      <div class="row">
        <label class="field">
          <span>Date</span>
          <input
            type="date"
            value={date}
            onInput={({ currentTarget: { value } }) => {
              setDate(value);
              store("solve.date", value, "sessionStorage");
            }}
          />
        </label>
      </div>
      <div class="calendar">
        {picture && leave && (
          <Figure svg={picture} alt={`The board with ${leave} left open, and the pieces`} />
        )}
      </div>
      <p class="quiet">
        For a puzzle of another make, draw it under Pieces, or change the calendar example under Text or file.
      </p>
    </Questions>
  );
}
