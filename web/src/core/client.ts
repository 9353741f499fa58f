// The page's side of a worker. A search cannot be asked to stop, so stopping ends the worker.

import type { Finding } from "../../generated/core";
import { compiled } from "./module";
import { Refusal } from "./refusal";
import type { Methods, Reply, Request } from "./worker";
// Its code is part of the page's, so that a new worker needs no connection.
import CoreWorker from "./worker?worker&inline";

export class Stopped extends Error {}

interface Waiting {
  resolve: (value: never) => void;
  reject: (error: Error) => void;
}

export class Core {
  onFinding: (finding: Finding) => void = () => undefined;
  #worker: Worker | undefined;
  /** The worker answers in this order. */
  #waiting: Waiting[] = [];

  call<Name extends keyof Methods>(
    method: Name,
    ...args: Parameters<Methods[Name]>
  ): Promise<ReturnType<Methods[Name]>> {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ method, args } satisfies Request);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** An idle worker is kept, since the next call would have to start another. */
  stop(): void {
    if (this.#waiting.length > 0) this.close();
  }

  close(error: Error = new Stopped()): void {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }

  #start(): Worker {
    const worker = new CoreWorker();
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("finding" in data) this.onFinding(data.finding);
      else if ("value" in data) this.#waiting.shift()?.resolve(data.value as never);
      else if ("fault" in data) this.#waiting.shift()?.reject(new Refusal(data.fault));
      else {
        const remedy =
          "try the gavotte command: it says more of what went wrong, and can use more memory than a page";
        this.close(Refusal.of(`the solver broke off (${data.crash})`, remedy));
      }
    };
    const fail = (error: Error): void => {
      if (this.#worker === worker) this.close(error);
    };
    worker.onerror = () => fail(Refusal.of("the browser would not start the solver", "reload the page"));
    compiled().then((module) => worker.postMessage(module), fail);
    return worker;
  }
}
