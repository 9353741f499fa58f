// Follows a finger or the mouse from where it was pressed, and tells a drag from a tap and from a swipe that scrolls.

import { useEffect, useRef } from "preact/hooks";

/** A press that moves fewer pixels than this is a tap. */
const SLOP = 8;
/** The milliseconds for which a finger rests before it drags what it could also scroll. */
const HOLD = 300;

export interface Point {
  x: number;
  y: number;
}

export interface Drag {
  /** With this, a finger drags only after it has rested, or if it sets off sideways. Otherwise the page scrolls. */
  onHold?: () => void;
  onMove: (point: Point) => void;
  /** It has no point if the drag was called off. */
  onEnd: (point: Point | undefined, wasHeld: boolean) => void;
}

function follow(press: PointerEvent, { onHold, onMove, onEnd }: Drag, ending: AbortController): void {
  const options = { signal: ending.signal, capture: true, passive: false };
  const mayScroll = onHold !== undefined && press.pointerType !== "mouse";
  let state: "pressed" | "dragging" | "over" = "pressed";
  let wasHeld = false;
  const hold = (): void => {
    if (state !== "pressed" || ending.signal.aborted) return;
    [state, wasHeld] = ["dragging", true];
    onHold?.();
  };
  if (mayScroll) setTimeout(hold, HOLD);
  const end = (point?: Point): void => {
    const wasDragging = state === "dragging";
    state = "over";
    if (wasDragging) onEnd(point, wasHeld);
    else ending.abort();
  };
  const move = ({ pointerId, clientX: x, clientY: y }: PointerEvent): void => {
    if (pointerId !== press.pointerId) return;
    const [across, down] = [Math.abs(x - press.clientX), Math.abs(y - press.clientY)];
    if (state === "pressed" && Math.hypot(across, down) >= SLOP) {
      if (mayScroll && 2 * down > across) end();
      else state = "dragging";
    }
    if (state === "dragging") onMove({ x, y });
  };
  const release = ({ type, pointerId, clientX: x, clientY: y }: PointerEvent): void => {
    if (pointerId === press.pointerId && state !== "over") end(type === "pointerup" ? { x, y } : undefined);
  };
  const swallowClick = (event: MouseEvent): void => {
    // The click that ends a drag is no tap. One from the keyboard has no detail.
    if (event.detail > 0) event.stopPropagation();
    ending.abort();
  };

  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", release, options);
  addEventListener("keydown", ({ key }) => key === "Escape" && state === "dragging" && end(), options);
  addEventListener("click", swallowClick, options);
  // Not every drag ends in a click.
  addEventListener("pointerdown", ({ isPrimary }) => isPrimary && ending.abort(), options);
  // These would scroll the page, and open a menu under a resting finger.
  for (const type of ["touchmove", "contextmenu"]) {
    addEventListener(
      type,
      (event) => state === "dragging" && event.cancelable && event.preventDefault(),
      options,
    );
  }
}

/** Gives what to call at `pointerdown`. */
export function useDrag(): (press: PointerEvent, drag: Drag) => void {
  const current = useRef<AbortController>(undefined);
  useEffect(() => {
    // A browser decides when a finger lands whether it must ask before it scrolls, so a listener must be there already.
    const stayAsked = (): void => undefined;
    addEventListener("touchmove", stayAsked, { passive: false });
    return () => {
      removeEventListener("touchmove", stayAsked);
      current.current?.abort();
    };
  }, []);
  return (press, drag) => {
    if (!press.isPrimary || press.button !== 0) return;
    current.current = new AbortController();
    follow(press, drag, current.current);
  };
}
