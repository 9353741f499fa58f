// The user's own texts, in both views that take them.

import type { Page } from "@playwright/test";

import { example, expect, test } from "./harness";

const [FIRST, SECOND] = ["A B\nA\nB", "x y z\nx y\nz"];

const field = (tab: Page) => tab.getByLabel("Puzzle text");
const puzzle = (tab: Page) => tab.getByRole("combobox", { name: "Puzzle" });
const listed = (tab: Page) => puzzle(tab).getByRole("option", { name: "Yours" });

for (const view of ["solve", "watch"]) {
  const unfold = async (tab: Page): Promise<void> => {
    if (view === "watch") await tab.getByText("Paste or open").first().click();
    else await tab.getByRole("button", { name: "Text or file" }).click();
  };
  const open = async (tab: Page): Promise<void> => {
    await tab.goto(`/#${view}`);
    await unfold(tab);
  };

  test(`in ${view}, a text outlives an edited example and a paste, until it is deleted`, async ({
    page,
    press,
  }) => {
    await open(page);
    await field(page).fill(FIRST);
    await puzzle(page).selectOption("Four queens, in DLX");
    await field(page).pressSequentially("  ");
    await puzzle(page).selectOption("The Soma cube");
    await page.reload();
    await unfold(page);
    await expect(listed(page)).toHaveCount(2);
    await puzzle(page).selectOption("Yours 1: A B A B");
    await expect(field(page)).toHaveValue(FIRST);
    await field(page).fill(SECOND);
    await expect(listed(page)).toHaveCount(3);
    await press("Delete this text");
    await expect(listed(page)).toHaveText(["Yours 1: A B A B", /^Yours 2/]);
  });

  test(`in ${view}, each tab keeps its text`, async ({ page, context }) => {
    await open(page);
    await field(page).fill(FIRST);
    const other = await context.newPage();
    await open(other);
    await expect(field(other)).toHaveValue(FIRST);
    await field(other).fill(`${FIRST}\nA B`);
    await expect(listed(page)).toHaveCount(2);
    await expect(field(page)).toHaveValue(FIRST);
    await field(page).fill(SECOND);
    for (const tab of [page, other]) await tab.reload();
    await expect(field(page)).toHaveValue(SECOND);
    await expect(field(other)).toHaveValue(`${FIRST}\nA B`);
    await expect(listed(other)).toHaveCount(3);
  });

  test(`in ${view}, a text that cannot be stored is told of, and no older one passes for it`, async ({
    page,
  }) => {
    await open(page);
    await field(page).fill(FIRST);
    // Filling the storage is quicker than drawing a text of megabytes.
    await page.evaluate(() => localStorage.setItem("ballast", "x".repeat((5 << 20) - 5000)));
    const long = `${FIRST}\n| ${"comment ".repeat(1000)}`;
    await field(page).fill(long);
    await expect(page.getByText("A reload will lose")).toBeVisible();
    await field(page).fill(`${long}\nA`);
    await expect(listed(page)).toHaveCount(2);
    await page.reload();
    await expect(page.getByText("The text that was here is gone")).toBeVisible();
    await expect(field(page)).toHaveValue("");
    await expect(listed(page)).toHaveText(["Yours 1: A B A B"]);
  });

  for (const shown of [SECOND, example("soma.toml")]) {
    const isExample = shown !== SECOND;
    test(`in ${view}, version 1's texts open, with ${isExample ? "an example" : "one of them"} shown`, async ({
      page,
    }) => {
      const flags = { input: null, size: "", set: "", secondary: "" };
      const stored = { source: { text: shown, ...flags }, own: { text: FIRST, ...flags, input: "dlx" } };
      for (const [key, typed] of Object.entries(stored)) {
        const entry = [`gavotte.v1.${view}.${key}`, JSON.stringify(typed)] as const;
        await page.addInitScript((pair) => localStorage.setItem(...pair), entry);
      }
      // Solve starts at them by itself.
      await (view === "solve" ? page.goto("/#solve") : open(page));
      await expect(field(page)).toHaveValue(shown);
      await puzzle(page).selectOption(`Yours ${isExample ? 1 : 2}: A B A B`);
      await expect(field(page)).toHaveValue(FIRST);
      await expect(page.getByLabel("Format").locator("option:checked")).toHaveText(/^dlx/);
    });
  }
}
