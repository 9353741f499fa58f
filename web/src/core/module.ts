// Fetches, unpacks and compiles the WebAssembly module once, for all the workers that come and go.

import { XzReadableStream } from "xz-decompress";

let module: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const { ok, body } = await fetch(new URL("../../generated/core_bg.wasm.xz", import.meta.url));
  if (!ok || !body) throw new Error("the module could not be fetched");
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(new XzReadableStream(body), { headers }));
}

/** After a failure, the next call tries again. */
export function compiled(): Promise<WebAssembly.Module> {
  return (module ??= compile().catch((error: unknown) => {
    module = undefined;
    throw error;
  }));
}
