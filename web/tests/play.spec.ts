import type { Page } from "@playwright/test";

import { cell, drag, expect, gavotte, test } from "./harness";

// Links of version 1, which must open in every release. The first is the easy level of examples/day.json.
const EASY = "v=1&board=0AB-CDB-CD1&rules=3.10.eq.7&bones=13.55.56.66";
const EVERY_RULE = "v=1&board=AAB-CCD&rules=ne.lt2.eq.gt4&bones=12.15.33";
const SMALL_LAYOUT = "v=1&layout=2010-1212-1200";

const laid = (tab: Page) => tab.getByRole("button", { name: "joined to" });

async function lay(tab: Page, bone: string, ...cells: string[]): Promise<void> {
  for (const name of [bone, ...cells.map(cell)]) await tab.getByRole("button", { name, exact: true }).click();
}

async function showAnswer(press: (name: string) => Promise<void>): Promise<void> {
  await press("Answer");
  await press("Show it");
}

test("a board is entered, kept over a reload, and played @phone", async ({ page, press, hasTouch }) => {
  await page.goto("/#enter");
  const rule = (key: string) => press(key, page.getByRole("group", { name: "Rule" }));
  await press(cell("r2c3"));
  await rule("3");
  for (const name of ["r2c4", "r3c4"]) await press(cell(name));
  await rule("1");
  await rule("0");
  for (const name of ["r3c2", "r4c2"]) await press(cell(name));
  await rule("all equal");
  await page.reload();
  await press(cell("r3c3"));
  await press(cell("r4c3"));
  await rule("9");
  await press(cell("r4c4"));
  await press("No rule");
  await press(cell("r3c3"));
  await rule("7");
  for (const pips of "135556") await press(`End with ${pips}`);
  await expect(page.getByRole("status").last()).toHaveText(
    "8 cells and 3 dominoes: each domino needs two cells.",
  );
  for (const pips of "6600") await press(`End with ${pips}`);
  await press("Remove 0-0");
  await press("Play this board");
  await expect(page).toHaveURL(`/#play?${EASY}`);

  await press("1-3");
  await drag(page, hasTouch, ["r2c2", "r1c2"]);
  await press("5-5");
  await press(cell("r1c3"));
  await press(cell("r2c3"));
  await page.reload();
  await expect(page.getByRole("button", { name: "r1c2, A, sum 3, 3, joined to r2c2" })).toBeVisible();
  await expect(page.getByRole("button", { name: "r1c3, B, sum 10, 5, joined to r2c3" })).toBeVisible();
  await showAnswer(press);
  await expect(page.getByText("Solved:")).toBeVisible();
});

test("a board is entered and played by keyboard alone", async ({ page }) => {
  await page.goto("/#enter");
  const type = async (keys: string): Promise<void> => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  const tabTo = async (name: string | RegExp): Promise<void> => {
    const target = page.getByRole("button", { name, exact: true }).first();
    for (let tabs = 0; tabs < 80 && !(await target.evaluate((own) => own === document.activeElement)); tabs++)
      await type("Tab");
    await expect(target).toBeFocused();
  };
  await tabTo(cell("r1c1"));
  await type(
    "Space ArrowRight Space ! ArrowRight Space < 2 ArrowDown Space > 4 ArrowLeft Space ArrowLeft Space =",
  );
  await tabTo("End with 0");
  await type("1 2 1 5 3 4 Backspace 3 3");
  await tabTo("Play this board");
  await type("Enter");
  await expect(page).toHaveURL(`/#play?${EVERY_RULE}`);

  await tabTo("3-3");
  await type("Enter");
  await tabTo(cell("r1c1"));
  await type("ArrowDown Space ArrowRight Space");
  await tabTo("Check");
  await type("Enter");
  await expect(page.getByText("So far, so good")).toBeVisible();
});

test("wrong bones are taken back, and hints lead to the end @phone", async ({ page, press }) => {
  await page.goto(`/#play?${EASY}`);
  await press("6-6");
  await press(cell("r1c2"));
  await press(cell("r1c3"));
  await press("Check");
  await expect(page.getByText("Take back 1 domino: 6-6 on r1c2 r1c3.")).toBeVisible();
  await expect(page.getByText("It breaks the rule of region A (sum 3)")).toBeVisible();
  await press("Take back");

  await press("Hint");
  for (let bones = 1; bones < 4; bones++) {
    await press("Lay it");
    await press("Hint");
  }
  await press("Lay it");
  await expect(page.getByText("Solved:")).toBeVisible();
  await press("Undo");
  await expect(page.getByText("Solved:")).toBeHidden();
});

test("Dominosa is played by joining cells @phone", async ({ page, press, hasTouch }) => {
  await page.goto(`/#play?${SMALL_LAYOUT}`);
  await drag(page, hasTouch, ["r1c2", "r1c3"]);
  for (const pair of ["r1c1 r1c2", "r1c4 r1c3", "r2c1 r3c1", "r2c2 r3c2", "r2c3 r2c4"])
    await drag(page, hasTouch, pair.split(" "));
  await press(cell("r3c3"));
  await press(cell("r3c4"));
  await expect(page.getByText("Solved:")).toBeVisible();
});

test("a generated puzzle has one solution, its grade, and a link of its own", async ({
  page,
  press,
  browser,
}) => {
  await page.goto("/");
  await expect(page).toHaveURL(`/#play?${EASY}`);
  await page.getByLabel("Grade").selectOption("medium");
  await press("Generate");
  await expect(page.getByRole("heading", { name: "Pips, 8 dominoes" })).toBeVisible();
  await showAnswer(press);
  await expect(page.getByText("Solved:")).toBeVisible();

  await page.getByLabel("Game").selectOption("Dominosa");
  await press("Generate");
  await expect(page.getByRole("heading", { name: "Dominosa, 0 to 6" })).toBeVisible();
  const rows = page.url().split("layout=")[1]?.split("-") ?? [];
  expect(gavotte("show", rows.map((row) => Array.from(row).join(" ")).join("\n")).stdout).toContain(
    "Puzzle 1: medium",
  );
  const friend = await browser.newPage();
  await friend.goto(page.url());
  await expect(friend.getByRole("button", { name: `r7c8, ${rows[6]?.[7] ?? ""}` })).toBeVisible();
  await friend.close();
});

test("a damaged link, a newer one and a board without a solution are told apart", async ({ page, press }) => {
  for (const [link, words] of [
    [EASY.slice(0, -3), "its dominoes do not cover its board"],
    [EASY.replace("eq", "<b>"), "its rule `<b>` is unknown"],
    [SMALL_LAYOUT.slice(0, -1), "differ in length"],
    [EASY.replace("v=1", "v=2"), "format version 2"],
  ] as const) {
    await page.goto(`/#play?${link}`);
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await page.goto(`/#play?${EASY.replace("rules=3", "rules=4")}`);
  await showAnswer(press);
  await expect(page.getByText("This board has no solution.")).toBeVisible();
  await press("Edit this board");
  await expect(page.getByRole("button", { name: "r1c2, sum 4" })).toBeVisible();
});

test("what version 1 stored in the browser is still there", async ({ page }) => {
  await page.addInitScript((link) => {
    localStorage.setItem("gavotte.v1.play.link", JSON.stringify(link));
    localStorage.setItem(`gavotte.v1.play.laid.${link}`, '[{"cells":[[1,0],[1,1]],"pips":[3,3]}]');
    const draft =
      '"patches":[{"cells":[[0,0]],"label":">4"}],"selection":[],"isRuled":false,"bones":[[2,6]],"half":null';
    localStorage.setItem("gavotte.v1.play.draft", `{"rows":6,"columns":7,${draft}}`);
  }, EVERY_RULE);
  await page.goto("/");
  await expect(page.getByRole("button", { name: "r2c1, C, all equal, 3, joined to r2c2" })).toBeVisible();
  await page.getByRole("link", { name: "Enter a board" }).click();
  await expect(page.getByRole("button", { name: "r1c1, more than 4" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Remove 2-6" })).toBeVisible();
});

test("a quick drag paints every cell on its way, and the game starts at the top @phone", async ({
  page,
  press,
  hasTouch,
}) => {
  await page.goto("/#enter");
  await drag(page, hasTouch, ["r1c1", "r1c4"]);
  await press("all equal");
  for (const pips of "2222") await press(`End with ${pips}`);
  await press("Play this board");
  await expect(page).toHaveURL("/#play?v=1&board=AAAA&rules=eq&bones=22.22");
  await expect(page.getByRole("heading", { name: "Pips, 2 dominoes" })).toBeInViewport();
});

test("no work is lost to a reload, a second tab, or a mended rule", async ({ page, press, context }) => {
  await page.goto(`/#play?${EASY}`);
  const other = await context.newPage();
  await other.goto(page.url());
  await press("Hint");
  await press("Lay it");
  await expect(laid(other)).toHaveCount(2);
  await other.close();
  await showAnswer(press);
  await expect(laid(page)).toHaveCount(8);
  await page.reload();
  await press("Undo");
  await expect(laid(page)).toHaveCount(2);

  await press("Edit this board");
  await press(cell("r1c3"));
  await press("9");
  await press("Play this board");
  await expect(page).toHaveURL(/rules=3\.9\./);
  await expect(laid(page)).toHaveCount(2);
});

test("Check names wrong bones and nothing of the answer, and a hint says what it rests on", async ({
  page,
  press,
}) => {
  await page.goto(`/#play?${EASY}`);
  await lay(page, "5-5", "r3c2", "r3c3");
  await press("Check");
  const advice = page.getByRole("status").first();
  await expect(advice).toHaveText("This cannot be finished. Take back 1 domino: 5-5 on r3c2 r3c3.");
  await press("Hint");
  await press("Next");
  await expect(advice).toContainText("rest on the wrong 5-5 on r3c2 r3c3");

  await page.goto(`/#play?${EASY.replace("rules=3", "rules=4")}`);
  await press("Check");
  await expect(advice).toHaveText(/^This board has no solution.*the original\.$/);
});

test("a mended board keeps every bone that still fits, and leaves a half-entered one alone", async ({
  page,
  press,
}) => {
  await page.goto("/#enter");
  await press("End with 4");
  await page.goto(`/#play?${EASY}`);
  await showAnswer(press);
  await expect(laid(page)).toHaveCount(8);
  await press("Edit this board");
  await press("Remove 6-6");
  await page.getByRole("link", { name: "Back" }).click();
  await press("Edit this board");
  await page.reload();
  for (const pips of "44") await press(`End with ${pips}`);
  await press("Play this board");
  await expect(page).toHaveURL(/bones=13\.55\.56\.44$/);
  await expect(laid(page)).toHaveCount(6);
  await page.getByRole("link", { name: "Enter a board" }).click();
  await expect(page.getByRole("button", { name: "Remove the end with 4" })).toBeVisible();
});

test("bones move with an entered board that grows at its top", async ({ page, press, hasTouch }) => {
  await page.goto("/#enter");
  const addRow = async (row: number, ends: string): Promise<void> => {
    // The view changes a moment after the click on a link, and Play has a board too.
    await expect(page.getByRole("button", { name: "Play this board" })).toBeVisible();
    await drag(page, hasTouch, [`r${row}c2`, `r${row}c3`]);
    await press("No rule");
    for (const pips of ends) await press(`End with ${pips}`);
    await press("Play this board");
  };
  await addRow(3, "12");
  await lay(page, "1-2", "r1c1", "r1c2");
  await page.getByRole("link", { name: "Enter a board" }).click();
  await addRow(2, "34");
  await expect(laid(page)).toHaveCount(2);
  await expect(page.getByRole("button", { name: /^r2c1, .*1, joined to r2c2/ })).toBeVisible();
});

test("with two tabs, Back and Undo each keep to their own", async ({ page, press, context }) => {
  await page.goto(`/#play?${EASY}`);
  await lay(page, "1-3", "r2c2", "r1c2");
  const other = await context.newPage();
  await other.goto(page.url());
  await lay(other, "5-5", "r1c3", "r2c3");
  await expect(laid(page)).toHaveCount(4);
  await press("Undo");
  await expect(laid(other)).toHaveCount(2);
  await expect(other.getByRole("button", { name: /^r1c3, .*joined to r2c3/ })).toBeVisible();
  await other.getByRole("button", { name: "Undo" }).click();
  await expect(laid(page)).toHaveCount(0);

  await page.getByRole("link", { name: "Enter a board" }).click();
  await press("End with 4");
  await other.goto(`/#play?${EVERY_RULE}`);
  await other.getByRole("link", { name: "Enter a board" }).click();
  await other.getByRole("button", { name: "End with 5" }).click();
  await expect(page.getByRole("button", { name: "Remove 4-5" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await page.getByRole("link", { name: "Back" }).click();
  await expect(page).toHaveURL(`/#play?${EASY}`);
});

test("without storage the page says so, and is played all the same", async ({ page, press }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.goto(`/#play?${EASY}`);
  await lay(page, "1-3", "r2c2", "r1c2");
  await expect(page.getByRole("alert")).toContainText("A reload will lose");
  await expect(laid(page)).toHaveCount(2);
  await press("Undo");
  await expect(laid(page)).toHaveCount(0);
});
