// Fetches, unpacks and compiles the WebAssembly module once, for all the workers that come and go.

import { XzReadableStream } from "xz-decompress";

import { Refusal } from "./refusal";

let module: Promise<WebAssembly.Module> | undefined;
/** After a failure, a cache may hold a damaged copy. */
let cache: RequestCache = "default";

async function download(): Promise<Blob> {
  const [failure, url] = [
    "the solver could not be downloaded",
    new URL("../../generated/core_bg.wasm.xz", import.meta.url),
  ];
  const refuse = (): never => {
    throw Refusal.of(failure, "check the connection, and try again");
  };
  const response = await fetch(url, { cache }).catch(refuse);
  if (!response.ok)
    throw Refusal.of(
      `${failure}: the server answered ${response.status}`,
      "reload the page, or try again later",
    );
  return response.blob().catch(refuse);
}

async function compile(): Promise<WebAssembly.Module> {
  const unsupported = Refusal.of(
    "this browser cannot run the solver",
    "use a recent one, with WebAssembly switched on",
  );
  if (!("WebAssembly" in globalThis)) throw unsupported;
  const packed = await download();
  const bytes = await new Response(new XzReadableStream(packed.stream())).arrayBuffer().catch(() => {
    throw Refusal.of("the solver was damaged in the download", "check the connection, and try again");
  });
  return WebAssembly.compile(bytes).catch(() => {
    throw unsupported;
  });
}

/** It fails with a refusal, and the next call then tries again. */
export function compiled(): Promise<WebAssembly.Module> {
  return (module ??= compile().catch((error: unknown) => {
    module = undefined;
    cache = "reload";
    throw error;
  }));
}
