// Builds the service worker, and tells it which files to keep.

import { createHash } from "node:crypto";
import { resolve } from "node:path";

import type { Plugin } from "vite";

const WORKER = "service-worker.js";
/** The page, and those parts of the manual that it links to. */
const KEPT = /^assets\/|^manual\/(style\.css|docs\/(page|playing)\.html)$/;

export function offline(): Plugin {
  return {
    name: "offline",
    apply: "build",
    enforce: "post",
    buildStart() {
      const id = resolve(import.meta.dirname, "../service-worker/main.ts");
      this.emitFile({ type: "chunk", id, fileName: WORKER });
    },
    generateBundle(_, bundle) {
      // A browser replaces the worker, and so its files, only if the worker's own text changes.
      const digest = createHash("sha256");
      for (const name of Object.keys(bundle).sort()) {
        const file = bundle[name];
        if (file) digest.update(file.type === "chunk" ? file.code : file.source);
      }
      const files = ["./", ...Object.keys(bundle).filter((name) => KEPT.test(name))];
      const worker = bundle[WORKER];
      if (worker?.type !== "chunk") throw new Error("the service worker was not built");
      worker.code = `const BUILD = ${JSON.stringify({ digest: digest.digest("hex"), files })};\n${worker.code}`;
    },
  };
}
