// The page's side of a worker. A search cannot be asked to stop, so stopping ends the worker.

import type { Fault, Finding } from "../../generated/core";
import { compiled } from "./module";
import type { Methods, Reply, Request } from "./worker";

export class Refusal extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }

  static of(message: string, remedy: string): Refusal {
    return new Refusal({ message, remedy, position: undefined, excerpt: undefined });
  }
}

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
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("finding" in data) this.onFinding(data.finding);
      else if ("value" in data) this.#waiting.shift()?.resolve(data.value as never);
      else if ("fault" in data) this.#waiting.shift()?.reject(new Refusal(data.fault));
      else {
        const remedy =
          "a large puzzle may need more memory than a page gets; the gavotte command can use more";
        this.close(Refusal.of(`the solver broke off (${data.crash})`, remedy));
      }
    };
    const fail = (): void => {
      if (this.#worker !== worker) return;
      this.close(Refusal.of("the solver could not be loaded", "check the connection, and try again"));
    };
    worker.onerror = fail;
    compiled().then((module) => worker.postMessage(module), fail);
    return worker;
  }
}
