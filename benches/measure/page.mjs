// `node page.mjs FOLDER FILE TIMES` serves the page in FOLDER, opens it in a new Chromium, and counts the puzzle in
// FILE so many times. For each it prints the count and the time that the page shows, as a line of JSON.

import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";

const { chromium } = createRequire(new URL("../../web/", import.meta.url))("@playwright/test");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const [folder, file, times] = process.argv.slice(2);

const server = createServer(({ url }, response) => {
  const path = new URL(url, "http://localhost").pathname.replace(/\/$/, "/index.html");
  response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
  readFile(join(folder, path)).then(
    (bytes) => response.end(bytes),
    () => response.writeHead(404).end(),
  );
});
await once(server.listen(0, "127.0.0.1").unref(), "listening");

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/#solve`);
  await page.getByRole("button", { name: "Text or file" }).click();
  await page.getByRole("textbox", { name: "Puzzle text" }).fill(await readFile(file, "utf8"));
  for (let time = 0; time < Number(times); time++) {
    // A browser is busy for a while after it starts, and a visitor is not that quick.
    await page.waitForTimeout(1000);
    await page.getByRole("button", { name: "Count", exact: true }).click();
    await page.getByText("Done: 1 puzzle.").waitFor();
    const shown = await page.getByRole("region", { name: "Results" }).innerText();
    const solutions = /([\d,]+) solutions?\./.exec(shown)[1].replaceAll(",", "");
    const [, number, unit] = /([\d.]+) (m?s)\b/.exec(shown);
    console.log(JSON.stringify({ solutions, seconds: unit === "ms" ? number / 1000 : Number(number) }));
  }
} finally {
  await browser.close();
}
