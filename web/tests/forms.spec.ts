// Puzzles that are entered without knowing a format.

import type { Locator, Page } from "@playwright/test";

import { example, expect, gavotte, test } from "./harness";

test.beforeEach(({ page }) => page.goto("/#solve"));

const at = (grid: Locator, row: number, column: number) =>
  grid.getByLabel(`Row ${row}, column ${column}`, { exact: true });
const digitsOf = (grid: Locator) =>
  grid
    .getByRole("textbox")
    .evaluateAll((fields) => fields.map((field) => (field as HTMLInputElement).value || ".").join(""));
const drawingOf = (page: Page) => page.locator("figure pre").textContent();
const SUDOKU = example("sudoku.txt").replaceAll(/[^\d.]/g, "");

test("a Sudoku is typed into the grid, and solved @phone @firefox", async ({ page, press }) => {
  const grid = page.getByRole("group", { name: "Sudoku grid" });
  for (const part of [grid, page.getByRole("button", { name: "Solve" })])
    await expect(part).toBeInViewport({ ratio: 1 });
  await at(grid, 1, 1).click();
  await page.keyboard.type(SUDOKU.replaceAll(".", "0"));
  await page.reload();
  await expect.poll(() => digitsOf(grid)).toBe(SUDOKU);
  await press("Solve");
  await expect(page.getByText("This is the only solution")).toBeVisible();
  await expect(page.getByRole("img", { name: "Solution 1" })).toBeInViewport({ ratio: 0.9 });
  expect(gavotte("solve examples/sudoku.txt").stdout).toContain(await drawingOf(page));
});

test("slips in a Sudoku are marked and mended, and nothing is lost @phone", async ({
  page,
  press,
  context,
}) => {
  await context.grantPermissions(["clipboard-write", "clipboard-read"]);
  const grid = page.getByRole("group", { name: "Sudoku grid" });
  await page.getByLabel("Size").selectOption("4×4");
  await at(grid, 1, 1).click();
  await page.keyboard.type("17");
  await expect(page.getByRole("alert")).toHaveText("A cell takes a digit from 1 to 4.");
  await page.keyboard.press("ArrowDown");
  // As a phone's keyboard does it, with no key.
  await page.keyboard.insertText("1");
  await expect(grid.locator("[aria-invalid=true]")).toHaveCount(2);
  await expect(page.getByText("The underlined digits clash.")).toBeInViewport({ ratio: 1 });
  await press("Solve");
  await expect(page.getByText("No solution.")).toBeVisible();
  await at(grid, 2, 3).click();
  await page.keyboard.press("Backspace");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await at(grid, 1, 1).click();
  await page.keyboard.type("34");
  await page.keyboard.insertText("1 2 3");
  await expect(page.getByRole("alert")).toContainText("not one whole Sudoku");
  // Before a digit that is there already.
  await at(grid, 1, 1).press("Home");
  await page.evaluate((text) => navigator.clipboard.writeText(text), example("sudoku.txt"));
  await page.keyboard.press("ControlOrMeta+v");
  await expect.poll(() => digitsOf(grid)).toBe(SUDOKU);
  await press("Clear");
  await expect.poll(() => digitsOf(grid)).toBe(".".repeat(81));
  await press("Undo");
  await expect.poll(() => digitsOf(grid)).toBe(SUDOKU);
  await page.getByLabel("Size").selectOption("4×4");
  await expect.poll(() => digitsOf(grid)).toBe("34".padEnd(16, "."));
});

test("a calendar puzzle is solved for a date that is picked @phone @firefox", async ({ page, press }) => {
  await press("Calendar");
  const date = page.getByLabel("Date", { exact: true });
  await expect(date).toHaveValue(await page.evaluate(() => new Date().toLocaleDateString("sv")));
  await date.fill("2028-02-29");
  await page.reload();
  await expect(page.getByRole("img", { name: "Feb 29 left open" })).toBeVisible();
  await press("Solve");
  await expect(page.getByRole("img", { name: "Solution 1" })).toBeInViewport();
  expect(await drawingOf(page)).toMatch(/Feb[^]*29/);
  await press("Count");
  const count = gavotte("count examples/calendar.toml --leave Feb --leave 29").stdout.trim();
  await expect(page.locator(".conclusion")).toHaveText(`${count} solutions.`);
  await date.fill("");
  await press("Solve");
  await expect(page.getByRole("alert")).toContainText("there is no date");
});

test("a board is drawn, and its pieces are chosen @phone @firefox", async ({ page, press, hasTouch }) => {
  await press("Pieces");
  const board = page.getByRole("group", { name: "Board to fill" });
  const toggle = (square: Locator) => (hasTouch ? square.tap() : square.click());
  await page.getByLabel("Rows").selectOption({ label: "8" });
  await page.getByLabel("Columns").selectOption({ label: "8" });
  for (const row of [4, 5]) for (const column of [4, 5]) await toggle(at(board, row, column));
  await page.reload();
  await expect(page.getByText("The board has 60 cells, and the pieces cover 60.")).toBeVisible();
  await press("Count");
  // Dana Scott's 65, each in eight positions.
  await expect(page.getByText("520 solutions.")).toBeInViewport();

  await page.getByLabel("Set of pieces").selectOption("Tetrominoes");
  await page.getByLabel("How many of each").selectOption("none");
  await press("Solve");
  await expect(page.getByRole("alert")).toContainText("no piece is used");
  await page.getByLabel("Rows").selectOption({ label: "3" });
  await page.getByLabel("Columns").selectOption({ label: "4" });
  await page.getByLabel("Piece L").selectOption({ label: "2" });
  await page.getByText("Draw a piece of your own").click();
  for (const column of [3, 4]) await toggle(at(page.getByRole("group", { name: "New piece" }), 2, column));
  await press("Add this piece");
  await page.getByLabel("Piece p1").selectOption("any");
  await expect(page.getByText("The board has 12 cells, and the pieces cover 8 or more.")).toBeVisible();
  const pieces =
    'pieces.L = { shape = "###\\n#..", copies = 2 }\npieces.D = { shape = "##", copies = "any" }';
  for (const [label, key] of [
    [],
    ["Pieces may be turned over", "flip = false"],
    ["Cells may stay empty", "flip = false\ngaps = true"],
  ]) {
    if (label) await page.getByLabel(label).click();
    await press("Count");
    const count = gavotte("count", `version = 1\nbox = "3x4"\n${key ?? ""}\n${pieces}`).stdout.trim();
    await expect(page.locator(".conclusion")).toHaveText(`${count} solutions.`);
  }
  await press("Empty");
  await press("Solve");
  await expect(page.getByRole("alert")).toContainText("the board has no cells");
  await press("Undo");
  await expect(page.getByText("The board has 12 cells")).toBeVisible();
});

test("the mouse and the keys draw on a board, and a swipe scrolls @phone", async ({
  page,
  press,
  hasTouch,
}) => {
  await press("Pieces");
  const board = page.getByRole("group", { name: "Board to fill" });
  if (hasTouch) {
    const { x, y } = (await at(board, 6, 2).boundingBox()) ?? { x: 0, y: 0 };
    const devices = await page.context().newCDPSession(page);
    for (const up of [0, 30, 60, 120]) {
      const touchPoints = [{ x: x + 10, y: y + 10 - up }];
      await devices.send("Input.dispatchTouchEvent", { type: up ? "touchMove" : "touchStart", touchPoints });
    }
    await devices.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
    await expect(page.getByText("The board has 60 cells")).toBeVisible();
    return;
  }
  await at(board, 1, 1).hover();
  await page.mouse.down();
  for (const column of [2, 3]) await at(board, 1, column).hover();
  await page.mouse.up();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Space");
  await expect(at(board, 2, 1)).toHaveAttribute("aria-pressed", "false");
  await expect(page.getByText("The board has 56 cells")).toBeVisible();
});
