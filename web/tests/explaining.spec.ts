// Play as a stranger meets it on a small phone: the rules, the prompts, and hints a step at a time.

import type { Page } from "@playwright/test";

import { DOMINOSA, EASY, EXPERT, HARD, LARGEST, SEVERAL_ANSWERS } from "./boards";
import { SMALL_PHONE } from "./gestures";
import { cell, example, expect, gavotte, test } from "./harness";

const advice = (page: Page) => page.getByRole("status", { name: "Advice" });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

function litCells(page: Page): Promise<string> {
  const lit = page.getByRole("button", { name: /, lit$/ });
  return lit.evaluateAll((cells) => cells.map((own) => own.getAttribute("data-cell")).join(" "));
}

async function expectAllInSight(page: Page): Promise<void> {
  expect(await page.evaluate(() => scrollY)).toBe(0);
  const [board, dock] = [page.getByRole("group", { name: "Board" }), page.locator(".dock")];
  for (const part of [board, dock]) await expect(part).toBeInViewport({ ratio: 0.999 });
  const [above, below] = [await board.boundingBox(), await dock.boundingBox()];
  const isBeside = above && below && above.x + above.width <= below.x;
  expect(isBeside === true || (above && below && above.y + above.height <= below.y)).toBe(true);
}

test.beforeEach(async ({ page, isMobile }) => {
  if (isMobile) await page.setViewportSize(SMALL_PHONE);
});

test("the first screen says what to do and what the signs mean @phone", async ({ page, press }) => {
  await page.goto("/");
  await expect(advice(page)).toHaveText(
    /Drag every domino.*A number is the sum.*= all equal, ≠ all different, grey no rule/,
  );
  await expectAllInSight(page);
  await press(cell("r1c3"));
  await expect(advice(page)).toHaveText("The dots on these 2 cells must add up to exactly 10.");
  expect(await litCells(page)).toBe("r1c3 r2c3");
  await press(cell("r3c3"));
  await expect(advice(page)).toContainText("A grey cell has no rule");
  await press("Help");
  await expect(page.getByRole("heading", { name: "How to play" })).toBeInViewport();
  await expect(page.getByRole("region", { name: "How to play" })).toContainText("add up to less than");
  await expect(page.getByRole("main")).not.toContainText(/\bbone/);
});

for (const [name, link] of Object.entries({ "the largest board": LARGEST, Dominosa: DOMINOSA })) {
  test(`on ${name} the prompt, a hint and Solved need no scrolling @phone`, async ({ page, press }) => {
    await page.goto(`/#play?${link}`);
    await expect(advice(page)).toContainText("domino");
    await expectAllInSight(page);
    await press("Hint");
    await expect(button(page, "Lay it")).toBeVisible();
    await expectAllInSight(page);
    await press("Answer");
    await press("Show it");
    await expect(advice(page)).toContainText("Solved:");
    await expectAllInSight(page);
    await press("Play more");
    await expect(button(page, "Generate")).toBeInViewport();
  });
}

test("a board that is taller than the screen keeps its prompt in sight, unless that would hide it @phone", async ({
  page,
  isMobile,
}) => {
  test.skip(!isMobile, "on a desk they stand side by side");
  const rows = (mark: string, between: string) => Array<string>(16).fill(mark).join(between);
  await page.goto(`/#play?v=1&board=${rows("11", "-")}&rules=&bones=${rows("12", ".")}`);
  await expect(advice(page)).toBeInViewport({ ratio: 1 });
  await expect(button(page, "Hint")).toBeInViewport({ ratio: 1 });
  await page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
  await expect(advice(page)).not.toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(SMALL_PHONE.width);
});

test("the board stands still while the prompt changes @phone", async ({ page, press }) => {
  await page.goto(`/#play?${LARGEST}`);
  const board = page.getByRole("group", { name: "Board" });
  const before = await board.boundingBox();
  for (const name of ["6-6", cell("r1c1"), cell("r1c2")]) {
    await press(name);
    expect(await board.boundingBox()).toEqual(before);
  }
});

test("no rule hides a dot @phone", async ({ page, press }) => {
  for (const link of [EASY, LARGEST]) {
    await page.goto(`/#play?${link}`);
    await press("Answer");
    await press("Show it");
    await expect(advice(page)).toContainText("Solved:");
    const boxes = (selector: string) =>
      page
        .locator(selector)
        .evaluateAll((all) => all.map((own) => own.getBoundingClientRect().toJSON() as DOMRect));
    const [dots, badges] = [await boxes(".grid circle"), await boxes(".badge")];
    const overlap = (one: DOMRect, other: DOMRect): boolean =>
      one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
    expect(Math.min(dots.length, badges.length)).toBeGreaterThan(3);
    expect(dots.filter((dot) => badges.some((badge) => overlap(dot, badge)))).toEqual([]);
  }
});

test("a hint is the command's, a step at a time, with its cells lit @phone", async ({ page, press }) => {
  const hint = gavotte("hint --level easy --output json", example("day.json")).stdout;
  const [first, second] = (JSON.parse(hint.replace("one bone", "one domino")) as { reasons: string[] })
    .reasons;
  await page.goto(`/#play?${EASY}`);
  await press("Hint");
  await expect(advice(page)).toHaveText(`Step 1 of 2. ${first ?? ""}`);
  expect(await litCells(page)).toBe("r1c3 r2c3");
  await expect(page.locator(".lit")).toHaveCount(2);
  await expect(page.locator(".badge.named")).toHaveText("B:10");
  await expect(page.locator(".hinted")).toBeHidden();
  await press("Next");
  await expect(advice(page)).toHaveText(`Step 2 of 2. ${second ?? ""}`);
  expect(await litCells(page)).toBe("r1c2 r1c3 r2c2");
  await expect(page.locator(".hinted")).toBeVisible();
  await press("Back");
  await expect(advice(page)).toContainText("Step 1 of 2.");
  await press("Close");
  await expect(page.locator(".lit")).toHaveCount(0);
});

test("every step of a long hint is in sight, and a what-if keeps saying what it supposes @phone", async ({
  page,
  press,
}) => {
  await page.goto(`/#play?${EXPERT}`);
  await press("Hint");
  await expect(advice(page)).toContainText("Step 1 of");
  const texts = [];
  for (let isLast = false; !isLast;) {
    const text = await advice(page).innerText();
    texts.push(text);
    await expectAllInSight(page);
    const named = text.replace(/Suppose .*?\.(?=.)/, "").match(/r\dc\d/g) ?? [];
    expect((await litCells(page)).split(" ")).toEqual(expect.arrayContaining(named));
    await expect(page.locator(".lit").first()).toBeVisible();
    isLast = await button(page, "Next").isDisabled();
    await press(isLast ? "Lay it" : "Next");
  }
  expect(texts.length).toBeGreaterThan(5);
  expect(texts.filter((text) => /Suppose .*\. \w/.test(text)).length).toBeGreaterThan(0);
  await expect(page.getByRole("button", { name: "joined to" })).toHaveCount(2);
});

test("with several answers a hint says what narrows the choice @phone", async ({ page, press }) => {
  await page.goto(`/#play?${SEVERAL_ANSWERS}`);
  await press("Hint");
  await expect(advice(page)).toHaveText("Step 1 of 3. A needs 11 from two cells, so both are 5 or 6.");
  await press("Next");
  await expect(advice(page)).toHaveText(/Only two ways are left.*: 1-5 on r2c1 r1c1 or 2-6 on r2c1 r1c1/);
  await press("Next");
  await expect(advice(page)).toContainText("each of those ways leads to one, so you may choose");
});

test("Answer asks first, and keeps every domino that Check accepts @phone", async ({ page, press }) => {
  // The board has several answers, and the solver's first has neither of the right dominoes here.
  await page.goto("/#play?v=1&board=1111-11AA&rules=12&bones=01.23.45.66");
  for (const [bone, ...cells] of [
    ["4-5", "r2c1", "r1c1"],
    ["2-3", "r2c2", "r1c2"],
    ["0-1", "r2c3", "r1c3"],
  ] as const) {
    for (const name of [bone, ...cells.map(cell)]) await press(name);
  }
  await press("Check");
  await expect(advice(page)).toContainText("Take back 1 domino: 0-1 on r2c3 r1c3.");
  await expect(page.locator(".dock")).not.toContainText("Answer");
  await press("Answer");
  await press("Keep playing");
  await expect(page.getByRole("button", { name: "joined to" })).toHaveCount(6);
  await press("Answer");
  await press("Show it");
  await expect(advice(page)).toContainText("Solved:");
  await expect(button(page, "r2c1, no rule, 4, joined to r1c1")).toBeVisible();
  await expect(button(page, "r2c2, no rule, 2, joined to r1c2")).toBeVisible();
});

test("the keyboard's focus stays on the way on, through Next, Lay it and Take back", async ({
  page,
  press,
}) => {
  await page.goto(`/#play?${EASY}`);
  const enterOn = async (name: string): Promise<void> => {
    await expect(button(page, name)).toBeFocused();
    await page.keyboard.press("Enter");
  };
  await button(page, "Hint").focus();
  for (const name of ["Hint", "Next", "Lay it"]) await enterOn(name);
  await expect(button(page, "Hint")).toBeFocused();

  await press("Undo");
  await press("Hint");
  await button(page, "Lay it").focus();
  await enterOn("Lay it");
  await expect(button(page, "Hint")).toBeFocused();

  await press(cell("r1c2"));
  await press("Check");
  await button(page, "Take back").focus();
  await enterOn("Take back");
  await expect(button(page, "Hint")).toBeFocused();
});

test("a hint speaks of dots, as the prompt does", async ({ page, press }) => {
  await page.goto(`/#play?${HARD}`);
  for (const button of ["Hint", "Lay it", "Hint", "Lay it", "Hint"]) await press(button);
  await expect(advice(page)).toContainText("The dominoes have 52 dots in all");
});
