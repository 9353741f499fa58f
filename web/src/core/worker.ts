// Runs the WebAssembly module, one request at a time.

import init, * as core from "../../generated/core";

let watch: core.Watch | undefined;

const methods = {
  generate: core.generate,
  advise: core.advise,
  finish: core.finish,
  picture: core.picture,
  answer: (text: string, reading: core.Reading, question: core.Question): void => {
    core.answer(text, reading, question, (finding) => reply({ finding }));
  },
  watch: (text: string, reading: core.Reading): core.Scene => {
    const next = new core.Watch(text, reading);
    watch?.free();
    watch = next;
    return watch.scene();
  },
  seek: (engine: core.Engine, steps: number, stopsAtSolution: boolean): core.Frame => {
    if (!watch) throw new Error("nothing is being watched");
    return watch.seek(engine, steps, stopsAtSolution);
  },
};

export type Methods = typeof methods;
export interface Request {
  method: keyof Methods;
  args: unknown[];
}
/** Any number of findings, and then one of the others. After a crash the module is of no more use. */
export type Reply =
  { finding: core.Finding } | { value: unknown } | { fault: core.Fault } | { crash: string };

function reply(message: Reply): void {
  postMessage(message);
}

/** Requests may come before the module does. */
let receive: (module: WebAssembly.Module) => void;
const ready = init({ module_or_path: new Promise<WebAssembly.Module>((resolve) => (receive = resolve)) });

onmessage = async ({ data }: MessageEvent<Request | WebAssembly.Module>) => {
  if (data instanceof WebAssembly.Module) {
    receive(data);
    return;
  }
  try {
    await ready;
    reply({ value: Reflect.apply(methods[data.method], undefined, data.args) });
  } catch (error) {
    reply(error instanceof Error ? { crash: error.message } : { fault: error as core.Fault });
  }
};
