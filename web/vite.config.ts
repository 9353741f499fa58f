import { defineConfig } from "vite";

export default defineConfig({
  // So that the files work from any folder of any server.
  base: "./",
  build: { license: { fileName: "licenses.md" } },
  worker: { format: "es" },
});
