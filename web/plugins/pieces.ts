// The library's sets of pieces, as the module `virtual:pieces`, so that the page can show them before it has the solver.

import { readFileSync } from "node:fs";

import type { Plugin } from "vite";

import { initSync, pieceSets } from "../generated/core.js";

const NAME = "virtual:pieces";

export function pieces(): Plugin {
  return {
    name: "pieces",
    resolveId: (name) => (name === NAME ? `\0${NAME}` : undefined),
    load(name) {
      if (name !== `\0${NAME}`) return undefined;
      initSync({ module: readFileSync(new URL("../generated/core_bg.wasm", import.meta.url)) });
      return `export default ${JSON.stringify(pieceSets())};`;
    },
  };
}
