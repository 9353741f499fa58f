// Each view in light and dark. The pictures are left in test-results, to be looked at.

import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { AxeBuilder } from "@axe-core/playwright";

import { HARD } from "./boards";
import { expect, test } from "./harness";
import { DIST } from "./site";

/** A name, an address, the buttons to press, words that then appear, and perhaps an example to choose first. */
const VIEWS: [string, string, string[], string, string?][] = [
  ["pips", `play?${HARD}`, ["Hint", "Lay it", "Hint", "Lay it", "Hint"], "Lay it"],
  [
    "dominosa",
    "play?v=1&layout=61543550-62611360-60152452-12104540-35520330-44614641-63302232",
    ["Hint", "Lay it", "Hint", "Lay it", "Hint"],
    "Lay it",
  ],
  ["enter", `play?${HARD}`, ["Edit this board"], "The dominoes match"],
  ["watch", "watch", ["Step", "Step", "Step", "Step"], "Take 11"],
  ["regions", "watch", ["Solution"], "Every item is covered", "A day of Pips"],
  ["sudoku", "solve", ["Solve"], "There are more solutions"],
  ["calendar", "solve", ["Calendar", "Solve"], "Done: 1 puzzle"],
  ["pieces", "solve", ["Pieces", "Solve"], "There are more solutions"],
  ["text", "solve", ["Text or file", "Solve"], "it is unique"],
];

for (const [name, address, presses, words, puzzle] of VIEWS) {
  test(`${name} fits the screen, and can be read and operated @phone`, async ({ page, press }, {
    project,
  }) => {
    await page.goto(`/#${address}`);
    if (puzzle) {
      await page.getByRole("combobox", { name: "Puzzle" }).selectOption(puzzle);
      await expect(page.getByText("Warning")).toBeVisible();
    }
    for (const button of presses) await press(button);
    await expect(page.getByText(words).first()).toBeVisible();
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

/** The words that a line break has cut. It runs in the page. */
function brokenWords(): string[] {
  const broken = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const { 0: word, index } of texts.currentNode.textContent?.matchAll(/[a-z]+/gi) ?? []) {
      const range = new Range();
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
    }
  }
  return broken;
}

test("text of twice the size breaks no word, and fits the screen @phone @firefox", async ({ page, press }, {
  project,
}) => {
  await page.goto("/#watch");
  const header = await page.getByRole("banner").boundingBox();
  expect(header?.height).toBeLessThan(50);
  await page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
  const forms = ["Sudoku", "Calendar", "Pieces", "Text or file"].map((form) => ["Solve", form] as const);
  for (const [view, button] of [["Watch", "Step"], ...forms, ["Play", "Hint"]] as const) {
    await page.getByRole("link", { name: view }).click();
    await press(button);
    // In Firefox, Playwright adds a style for a screenshot, which the page's policy refuses.
    if (project.name !== "firefox")
      await page.screenshot({ path: `test-results/large-${button}-${project.name}.png` });
    expect(await page.evaluate(brokenWords)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
      project.use.viewport?.width ?? 0,
    );
  }
});

test("all the files but the manual's are under a megabyte, compressed", () => {
  const files = readdirSync(DIST, { recursive: true, withFileTypes: true });
  const sizes = files
    .filter((file) => file.isFile() && !file.parentPath.startsWith(resolve(DIST, "manual")))
    .map((file) => gzipSync(readFileSync(resolve(file.parentPath, file.name))).length);
  expect(sizes.reduce((total, size) => total + size)).toBeLessThan(1_000_000);
});
