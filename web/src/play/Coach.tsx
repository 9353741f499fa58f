// The prompt or one step of the solver's advice, and the buttons that go with it.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

import { Action, classes, FaultNotice } from "../controls";
import { jumpTo } from "./jump";
import type { Adviser } from "./useAdvice";

interface Button {
  label: string;
  onPress: (() => void) | undefined | false;
  /** Whether it is gone once pressed. The keyboard's focus then goes to the first, which is always the way on. */
  isFleeting?: boolean;
}

interface Props {
  adviser: Adviser;
  /** What is said while there is no advice. */
  prompt: ComponentChildren;
  /** Lays the domino of a hint, or takes the wrong ones back. */
  onFollow: () => void;
  onUndo: Button["onPress"];
}

/** Their order is such that a double tap, whose second half meets the next four, takes no domino back. */
function buttonsOf({ adviser, onFollow, onUndo }: Props): Button[] {
  const { told, steps, place, turnTo, ask, dismiss } = adviser;
  const kind = told?.advice.kind;
  const follow = {
    label: kind === "stuck" ? "Take back" : "Lay it",
    onPress: (kind === "stuck" || kind === "move") && onFollow,
    isFleeting: true,
  };
  if (told?.asked === "hint" && (steps.length > 1 || follow.onPress)) {
    const next = { label: "Next", onPress: place + 1 < steps.length && (() => turnTo(place + 1)) };
    return [
      ...(follow.onPress && !next.onPress ? [follow, next] : [next, follow]),
      { label: "Back", onPress: place > 0 && (() => turnTo(place - 1)) },
      { label: "Close", onPress: dismiss, isFleeting: true },
    ];
  }
  const hint = { label: "Hint", onPress: () => ask("hint"), isFleeting: true };
  const check = { label: "Check", onPress: () => ask("check") };
  const more = { label: "Play more", onPress: () => jumpTo("maker") };
  return [
    ...(kind === "stuck" ? [follow, hint] : [kind === "solved" ? more : hint, check]),
    { label: "Undo", onPress: onUndo },
    { label: "Help", onPress: () => jumpTo("guide") },
  ];
}

export function Coach(props: Props) {
  const { told, steps, place, isBusy, stop, fault } = props.adviser;
  const row = useRef<HTMLDivElement>(null);
  const [step, kind] = [steps[place], told?.advice.kind];
  const isGood = kind === "solved" || (kind === "move" && told?.asked === "check");
  const heading =
    steps.length > 1 ? `Step ${place + 1} of ${steps.length}.` : kind === "move" && !isGood && "Hint.";
  const action = ({ label, onPress, isFleeting }: Button, at?: number) => {
    const press = (): void => {
      if (isFleeting) row.current?.querySelector("button")?.focus();
      if (onPress) onPress();
    };
    return (
      <Action key={at} isPrimary={at === 0} onPress={onPress && press}>
        {label}
      </Action>
    );
  };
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
          <>Thinking… {action({ label: "Stop", onPress: stop, isFleeting: true })}</>
        ) : (
          props.prompt
        )}
      </p>
      <FaultNotice fault={fault} />
      <div ref={row} class="buttons">
        {buttonsOf(props).map(action)}
      </div>
    </>
  );
}
