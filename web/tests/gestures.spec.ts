// What fingers, the mouse and keys do in Play and in its editor.

import type { Page } from "@playwright/test";

import { EASY, LARGEST } from "./boards";
import { amid, amidCells, cellOf, SMALL_PHONE, sweep } from "./gestures";
import { cell, expect, test } from "./harness";

const laid = (page: Page) => page.getByRole("button", { name: "joined to" });
const selected = (page: Page) =>
  page.getByRole("group", { name: "Board" }).getByRole("button", { pressed: true });
const inTray = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const scrolled = (page: Page) => page.evaluate(() => scrollY);

async function expectEnd(page: Page, name: string, pips: number, partner: string): Promise<void> {
  await expect(cellOf(page, name)).toHaveAccessibleName(new RegExp(`, ${pips}, joined to ${partner}`));
}

test.beforeEach(async ({ page, isMobile }) => {
  if (isMobile) await page.setViewportSize(SMALL_PHONE);
});

test("a domino is dragged from the tray, moved, turned and dragged off @phone", async ({
  page,
  press,
  hasTouch,
}) => {
  await page.goto(`/#play?${EASY}`);
  await sweep(page, hasTouch, await amid(inTray(page, "1-3")), await amidCells(page, "r2c1 r2c2"), {
    atEnd: async () => {
      for (const part of [".carried", ".landing"]) await expect(page.locator(part)).toBeInViewport();
    },
  });
  await expectEnd(page, "r2c1", 1, "r2c2");
  expect(await scrolled(page)).toBe(0);

  await sweep(page, hasTouch, await amidCells(page, "r2c1 r2c2"), await amidCells(page, "r1c2 r2c2"));
  await expectEnd(page, "r1c2", 1, "r2c2");
  await expect(laid(page)).toHaveCount(2);
  await press(cell("r2c2"));
  await expectEnd(page, "r1c2", 3, "r2c2");

  // Taken by one end, that end lands under the hand.
  await sweep(page, hasTouch, await amidCells(page, "r2c2"), await amidCells(page, "r3c1"));
  await expectEnd(page, "r3c1", 1, "r2c1");
  await press("Undo");
  await expectEnd(page, "r1c2", 3, "r2c2");

  await sweep(
    page,
    hasTouch,
    await amidCells(page, "r1c2 r2c2"),
    await amid(page.getByRole("group", { name: "Tray" })),
  );
  await expect(laid(page)).toHaveCount(0);
  await expect(page.locator(".carried")).toBeHidden();
  expect(await scrolled(page)).toBe(0);
});

test("the small cells of the largest board are hit, and a miss lays nothing @phone", async ({
  page,
  hasTouch,
}) => {
  await page.goto(`/#play?${LARGEST}`);
  await sweep(page, hasTouch, await amid(inTray(page, "1-2")), await amidCells(page, "r5c1 r5c8"));
  await sweep(page, hasTouch, await amid(inTray(page, "5-6")), await amidCells(page, "r2c8 r3c8"));
  await expectEnd(page, "r2c8", 5, "r3c8");
  await expect(laid(page)).toHaveCount(2);
});

test("taps and keys do all that dragging does @phone", async ({ page, press, hasTouch }) => {
  await page.goto(`/#play?${EASY}`);
  for (const name of ["1-3", "1-3", cell("r1c2"), cell("r2c2")]) await press(name);
  await expectEnd(page, "r1c2", 3, "r2c2");
  await press("Take back 1-3");
  await expect(laid(page)).toHaveCount(0);

  await press("5-6");
  await sweep(page, hasTouch, await amidCells(page, "r3c1"), await amidCells(page, "r2c1"));
  await expectEnd(page, "r3c1", 5, "r2c1");
  await cellOf(page, "r3c1").focus();
  await page.keyboard.press("Space");
  await expectEnd(page, "r3c1", 6, "r2c1");
  await page.keyboard.press("Delete");
  await expect(laid(page)).toHaveCount(0);
  await expect(cellOf(page, "r3c1")).toBeFocused();
});

test("Escape calls a drag off", async ({ page }) => {
  await page.goto(`/#play?${EASY}`);
  await sweep(page, false, await amid(inTray(page, "1-3")), await amidCells(page, "r2c1 r2c2"), {
    atEnd: () => page.keyboard.press("Escape"),
  });
  await expect(page.locator(".carried")).toBeHidden();
  await expect(laid(page)).toHaveCount(0);
});

test("a swipe over the board scrolls, in Play and in the editor @phone", async ({ page, hasTouch }) => {
  test.skip(!hasTouch, "a mouse has its wheel");
  for (const [address, from, to] of [
    [`play?${EASY}`, "r3c2", "r1c2"],
    ["enter", "r7c2", "r2c3"],
  ] as const) {
    await page.goto(`/#${address}`);
    await page.reload();
    await page.evaluate(() => scrollTo(0, 0));
    await sweep(page, hasTouch, await amidCells(page, from), await amidCells(page, to));
    await expect.poll(() => scrolled(page)).toBeGreaterThan(20);
    await expect(selected(page)).toHaveCount(0);
  }
});

test("in the editor a finger that rests paints, and does not scroll @phone", async ({ page, hasTouch }) => {
  await page.goto("/#enter");
  await sweep(page, hasTouch, await amidCells(page, "r6c2"), await amidCells(page, "r2c2"), {
    atStart: () => expect(selected(page)).toHaveCount(1),
  });
  await expect(selected(page)).toHaveCount(5);
  expect(await scrolled(page)).toBe(0);
  await expect(page.getByRole("status").first()).toBeInViewport({ ratio: 1 });
  await expect(inTray(page, "No rule")).toBeInViewport({ ratio: 1 });
});

test("a second digit corrects a number that the region could not hold @phone", async ({ page, press }) => {
  await page.goto("/#enter");
  for (const name of ["r1c1", "r1c2"]) await press(cell(name));
  for (const [keys, rule] of [
    [["3", "5"], "sum 5"],
    [["1", "2"], "sum 12"],
    [["0", "7"], "sum 7"],
    [["less than", "3", "5"], "less than 5"],
    [["more than", "1", "0"], "more than 10"],
  ] as const) {
    for (const key of keys) await press(key);
    await expect(cellOf(page, "r1c1")).toHaveAccessibleName(`r1c1, ${rule}`);
  }
});

test("half a domino and a region in pieces are refused @phone", async ({ page, press }) => {
  await page.goto("/#enter");
  const [prompt, play] = [page.getByRole("status"), inTray(page, "Play this board")];
  for (const name of [cell("r1c1"), cell("r1c3"), "7"]) await press(name);
  await expect(prompt.first()).toContainText("A region is in one piece.");
  await expect(cellOf(page, "r1c1")).toHaveAccessibleName("r1c1");
  for (const name of [cell("r1c2"), cell("r1c4"), "7"]) await press(name);
  for (const pips of "11234") await press(`End with ${pips}`);
  await expect(prompt.last()).toContainText("Half a domino is left over");
  await expect(play).toBeDisabled();
  await press("Remove the end with 4");
  await expect(play).toBeEnabled();

  // Another region cuts it in two.
  for (const name of [cell("r2c2"), cell("r1c2"), "all equal"]) await press(name);
  for (const name of [cell("r2c1"), "No rule", "End with 0", "End with 0"]) await press(name);
  await expect(prompt.last()).toContainText("The lit region is in pieces.");
  await expect(page.locator(".lit")).toHaveCount(3);
  await expect(play).toBeDisabled();
});

test("the editor's keys for single ends are not drawn as whole dominoes", async ({ page, press }) => {
  await page.goto("/#enter");
  for (const end of ["End with 1", "End with 2"]) await press(end);
  await expect(page.getByRole("button", { name: "Remove 1-2" })).toHaveCSS("background-image", /gradient/);
  await expect(page.getByRole("button", { name: "End with 1" })).toHaveCSS("background-image", "none");
});
