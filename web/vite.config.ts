import { defineConfig } from "vite";

import { manual } from "./plugins/manual.ts";
import { offline } from "./plugins/offline.ts";
import { pieces } from "./plugins/pieces.ts";

export default defineConfig({
  // So that the files work from any folder of any server.
  base: "./",
  build: { license: { fileName: "licenses.md" } },
  plugins: [pieces(), manual(), offline()],
  worker: { format: "es" },
});
