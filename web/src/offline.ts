// Gets all that the page needs as soon as it opens, so that losing the connection later changes nothing.

import { compiled } from "./core/module";

async function prepare(): Promise<void> {
  await compiled();
  // Only now, so that the module is not downloaded twice at once. Plain HTTP has no service workers.
  if ("serviceWorker" in navigator) await navigator.serviceWorker.register("service-worker.js");
}

/** A failure is told when the solver is needed, after another try. */
export function prepareForOffline(): void {
  const attempt = (): void => void prepare().catch(() => undefined);
  attempt();
  addEventListener("online", attempt);
}
