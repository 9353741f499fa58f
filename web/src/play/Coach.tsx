// The prompt or one step of the solver's advice, and the buttons that go with it.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

import { Action, classes, FaultNotice } from "../controls";
import { jumpTo } from "./jump";
import type { Adviser } from "./useAdvice";

type Button = [label: string, onPress: (() => void) | undefined | false];

interface Props {
  adviser: Adviser;
  /** What is said while there is no advice. */
  prompt: ComponentChildren;
  /** Lays the domino of a hint, or takes the wrong ones back. */
  onFollow: () => void;
  onUndo: Button[1];
  onClear: Button[1];
}

function buttonsOf({ adviser, onFollow, onUndo, onClear }: Props): Button[] {
  const { told, steps, place, turnTo, ask, dismiss } = adviser;
  const isStuck = told?.advice.kind === "stuck";
  const follow: Button = isStuck
    ? ["Take back", onFollow]
    : ["Lay it", told?.advice.kind === "move" && onFollow];
  if (told?.asked === "hint" && (steps.length > 1 || follow[1])) {
    const rest: Button[] = [
      ["Back", place > 0 && (() => turnTo(place - 1))],
      ["Close", dismiss],
    ];
    const next: Button = ["Next", place + 1 < steps.length && (() => turnTo(place + 1))];
    return !follow[1] ? [next, ...rest] : next[1] ? [next, ...rest, follow] : [follow, ...rest];
  }
  if (told?.advice.kind === "solved")
    return [
      ["Play more", () => jumpTo("maker")],
      ["Undo", onUndo],
      ["Clear", onClear],
    ];
  const hint: Button = ["Hint", () => ask("hint")];
  const check: Button = ["Check", () => ask("check")];
  return isStuck
    ? [follow, check, ["Undo", onUndo], hint]
    : [hint, check, ["Undo", onUndo], ["Clear", onClear]];
}

export function Coach(props: Props) {
  const { told, steps, place, isBusy, stop, fault } = props.adviser;
  const row = useRef<HTMLDivElement>(null);
  const [step, kind] = [steps[place], told?.advice.kind];
  const isGood = kind === "solved" || (kind === "move" && told?.asked === "check");
  const heading =
    steps.length > 1 ? `Step ${place + 1} of ${steps.length}.` : kind === "move" && !isGood && "Hint.";
  // The first button is always the way on: Hint, Next, Lay it, Hint. It takes the focus from one whose job has ended.
  const pressing = ([label, onPress]: Button): Button[1] =>
    onPress &&
    (() => {
      if (["Hint", "Lay it", "Take back", "Close", "Stop"].includes(label))
        row.current?.querySelector("button")?.focus();
      onPress();
    });
  return (
    <>
      <p
        class={classes({ notice: true, good: isGood, bad: kind === "stuck" || kind === "unsolvable" })}
        role="status"
        aria-label="Advice"
      >
        {step ? (
          <>
            <strong>{[heading, step.verdict].filter(Boolean).join(" ")}</strong>
            {step.premise && <em> {step.premise}</em>} {step.text}
          </>
        ) : isBusy ? (
          <>
            Thinking… <Action onPress={pressing(["Stop", stop])}>Stop</Action>
          </>
        ) : (
          props.prompt
        )}
      </p>
      <FaultNotice fault={fault} />
      <div ref={row} class="buttons">
        {buttonsOf(props).map((button, at) => (
          <Action key={at} isPrimary={at === 0} onPress={pressing(button)}>
            {button[0]}
          </Action>
        ))}
      </div>
    </>
  );
}
