// Each view in light and dark. The pictures are left in test-results, to be looked at.

import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { AxeBuilder } from "@axe-core/playwright";

import { expect, test } from "./harness";

/** The hard level of examples/day.json. */
const HARD =
  "play?v=1&board=A0000-A0BBC-ADEFC-AGEF0-HG000-0GI00&rules=eq.3.eq.0.4.eq.12.6.gt4&bones=01.03.11.16.23.26.36.44.45";

const VIEWS: [string, string, string[], string][] = [
  ["pips", HARD, ["Hint", "Lay it", "Hint", "Lay it", "Hint"], "Lay it"],
  [
    "dominosa",
    "play?v=1&layout=61543550-62611360-60152452-12104540-35520330-44614641-63302232",
    ["Hint", "Lay it", "Hint", "Lay it", "Hint"],
    "Lay it",
  ],
  ["enter", HARD, ["Edit this board"], "The dominoes match"],
  ["watch", "watch", ["Step", "Step", "Step", "Step"], "Take 11"],
  ["solve", "solve", ["Solve"], "it is unique"],
];

for (const [name, address, presses, words] of VIEWS) {
  test(`${name} fits the screen, and can be read and operated @phone`, async ({ page, press }, {
    project,
  }) => {
    await page.goto(`/#${address}`);
    for (const button of presses) await press(button);
    await expect(page.getByText(words)).toBeVisible();
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({
        path: `test-results/${name}-${project.name}-${colorScheme}.png`,
        fullPage: true,
      });
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(project.use.viewport?.width);
  });
}

test("all the files are under a megabyte, compressed", () => {
  const files = readdirSync(resolve(import.meta.dirname, "../dist"), {
    recursive: true,
    withFileTypes: true,
  });
  const sizes = files
    .filter((file) => file.isFile())
    .map((file) => gzipSync(readFileSync(resolve(file.parentPath, file.name))).length);
  expect(sizes.reduce((total, size) => total + size)).toBeLessThan(1_000_000);
});
