// The button that shows the answer, and asks first.

import { useRef } from "preact/hooks";

import { Action } from "../controls";

export function Spoiler({ onShow }: { onShow: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const show = (): void => {
    dialog.current?.close();
    scrollTo(0, 0);
    onShow();
  };
  return (
    <>
      <Action onPress={() => dialog.current?.showModal()}>Answer</Action>
      <dialog ref={dialog} class="card" aria-label="Show the answer?">
        <div class="stack">
          <h2>Show the answer?</h2>
          <p>This finishes the board. Your dominoes stay, except any that Check would take back.</p>
          <div class="row even">
            <Action isPrimary onPress={() => dialog.current?.close()}>
              Keep playing
            </Action>
            <Action onPress={show}>Show it</Action>
          </div>
        </div>
      </dialog>
    </>
  );
}
