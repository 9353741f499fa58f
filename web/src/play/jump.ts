/** Scrolls to the heading with this id, and gives it the keyboard's focus. A link would change the address. */
export function jumpTo(id: "guide" | "maker"): void {
  const heading = document.getElementById(id);
  heading?.focus({ preventScroll: true });
  heading?.parentElement?.scrollIntoView();
}
