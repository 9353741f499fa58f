import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const port = Number(process.env.PORT ?? 4183);

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  webServer: { command: `./serve --host 127.0.0.1 --port ${port} --strictPort`, port },
  use: { baseURL: `http://127.0.0.1:${port}`, launchOptions: { executablePath } },
  projects: [
    { name: "desk", use: { viewport: { width: 1280, height: 800 }, colorScheme: "light" } },
    {
      name: "phone",
      grep: /@phone/,
      use: {
        viewport: { width: 360, height: 720 },
        colorScheme: "dark",
        hasTouch: true,
        isMobile: true,
        deviceScaleFactor: 2,
      },
    },
  ],
});
