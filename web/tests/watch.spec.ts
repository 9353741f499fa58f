import type { Page } from "@playwright/test";

import { example, expect, gavotte, test } from "./harness";
import { lines } from "./problems";

const lane = (page: Page, name: string) => page.getByRole("region", { name }).getByRole("status");

test("the steps on the small layout are those of the manual @phone @firefox", async ({ page, press }) => {
  await page.goto("/#watch");
  const [links, backtrack] = [lane(page, "Dancing Links"), lane(page, "Backtracking")];
  await press("Step");
  await expect(links).toHaveText("Choose 0-0, with 1 option left: 17.");
  await expect(backtrack).toHaveText("Next is r1c1, with 2 options to try: 1, 2.");
  await press("Step");
  await expect(links).toHaveText("Take 17: 0-0 on r3c3 r3c4. Options 13, 14, 16 vanish.");
  await expect(page.getByRole("img", { name: "matrix of Dancing Links" }).locator("g.vanishing")).toHaveText([
    /^13/,
    /^14/,
    /^16/,
  ]);
  await press("Step");
  await press("Step");
  const fourth = "Take 11: 2-2 on r2c2 r3c2. Options 4, 8, 10, 15 vanish.";
  await expect(links).toHaveText(fourth);
  await page.reload();
  await expect(links).toHaveText(fourth);
  await press("Back");
  await expect(links).toHaveText("Choose 2-2, with 1 option left: 11.");
  await press("Solution");
  for (const engine of [links, backtrack])
    await expect(engine).toHaveText("Every item is covered: solution 1.");
  await press("Reset");
  await expect(page.getByText("0 nodes")).toHaveCount(2);
});

for (const name of ["layout.txt", "square.toml", "queens.dlx", "corner.toml"]) {
  test(`a run on ${name} takes the nodes that the command's engines take`, async ({ page, press }) => {
    await page.goto("/#watch");
    const [text, matrix] = [example(name), gavotte("encode", example(name)).stdout];
    await page.getByText("Paste or open").first().click();
    await page.getByLabel("Puzzle text").first().fill(text);
    const options = matrix.trim().split("\n").length - 2;
    await expect(page.getByText(`Dancing Links: ${options} options`)).toBeVisible();
    await page.getByLabel("Steps a second").selectOption("100,000");
    await press("Run");
    for (const [engine, label] of [
      ["links", "Dancing Links"],
      ["backtrack", "Backtracking"],
    ] as const) {
      // A board with rules has a backtracker of its own, and the page watches that of the matrix.
      const { stdout, stderr } = gavotte(
        `count --engine ${engine} --threads 1 --stats`,
        name === "corner.toml" ? matrix : text,
      );
      const [solutions, nodes] = [stdout, /(\d+) node/.exec(stderr)?.[1]].map((count) =>
        Number(count).toLocaleString("en"),
      );
      await expect(lane(page, label)).toHaveText(
        new RegExp(`^Done: ${solutions ?? ""} solutions? in ${nodes ?? ""} nodes?\\.`),
      );
    }
  });
}

const watch = async (page: Page, text: string): Promise<void> => {
  await page.goto("/#watch");
  await page.getByRole("combobox", { name: "Puzzle" }).selectOption("A new one of your own");
  await page.getByLabel("Puzzle text").fill(text);
};
const board = (page: Page, name: string) => page.getByRole("region", { name }).getByRole("img");

test("a Pips board shows its regions and rules, and a run ends on a solution @phone @firefox", async ({
  page,
  press,
}) => {
  await watch(page, example("pips.toml"));
  for (const name of ["Dancing Links", "Backtracking"]) {
    await expect(board(page, name).locator(".sign")).toHaveText(["=", ">15", "1", "<4", "8", "0", "≠"]);
    await expect(board(page, name).locator(".region")).toHaveCount(7);
    await expect(board(page, name)).toHaveAccessibleName(/r1c1 r1c2 r2c1: all equal/);
  }
  await page.getByLabel("Steps a second").selectOption("100,000");
  await press("Run");
  for (const name of ["Dancing Links", "Backtracking"]) {
    await expect(lane(page, name)).toHaveText(/^Done: .* This is the (solution|last)\.$/);
    await expect(board(page, name).locator(".laid")).toHaveCount(8);
  }
  await press("Back");
  await expect(lane(page, "Backtracking")).not.toContainText("Done");
  // These regions overlap, so the puzzle's own picture tells of them.
  await page.getByLabel("Puzzle text").fill(example("frame.toml"));
  await expect(page.getByRole("img", { name: "The puzzle, unsolved" })).toHaveAttribute("src", /same%20sum/);
  await expect(page.getByRole("img", { name: "The puzzle, unsolved" })).toBeVisible();
});

test("a press right after choosing a puzzle is not spent on the one before @phone", async ({
  page,
  press,
}) => {
  await page.goto("/#watch");
  await expect(page.getByText("Dancing Links: 17 options")).toBeVisible();
  await page.getByRole("combobox", { name: "Puzzle" }).selectOption("Four queens, in DLX");
  await press("Solution");
  await expect(page.getByText("Dancing Links: 16 options")).toBeVisible();
  await expect(lane(page, "Dancing Links")).toHaveText("Every item is covered: solution 1.");
});

test("a run without a solution ends on the furthest that it got", async ({ page, press }) => {
  await watch(page, "A B C\nA B\nB C\nA C");
  await expect(page.getByText("Dancing Links: 3 options")).toBeVisible();
  await press("Solution");
  await expect(lane(page, "Dancing Links")).toHaveText(/^Done: 0 solutions.* the furthest that it got\.$/);
  await expect(page.locator(".taken-list").first()).toHaveText("1: A B");
});

test("Solution, Pause, Solution skips no answer @phone", async ({ page, press }) => {
  // Dancing Links sees at once that Z leaves one way to cover A. Backtracking tries the other, and 2⁴⁰ ways to go on.
  const items = lines(40, (n) => `i${n}`);
  await watch(page, `A ${items.replaceAll("\n", " ")}Z\nA\nA Z\n${items}${items}`);
  await expect(page.getByText("Dancing Links: 82 options")).toBeVisible();
  const nodes = page.getByRole("region", { name: "Backtracking" }).locator("strong");
  for (let round = 0; round < 2; round++) {
    const before = (await nodes.textContent()) ?? "";
    await press("Solution");
    await expect(nodes).not.toHaveText(before);
    await press("Pause");
    await expect(lane(page, "Dancing Links")).toHaveText("Every item is covered: solution 1.");
  }
  await page.getByLabel("Puzzle text").fill(example("queens.dlx"));
  await expect(page.getByText("Dancing Links: 16 options")).toBeVisible();
  for (const number of [1, 2]) {
    await press("Solution");
    await expect(page.getByText(`Every item is covered: solution ${number}.`)).toHaveCount(2);
  }
});

test("warnings are shown, and so is that only the first puzzle is watched @phone", async ({ page }) => {
  await watch(page, example("screws.xmpuzzle"));
  await expect(page.getByText(/^Warning: .*taken apart is not tested/)).toBeVisible();
  await page.getByLabel("Puzzle text").fill("1:001011\n1:0110\n");
  await expect(page.getByText(/^Warning:/)).toHaveText(/what follows the first puzzle cannot be read/);
  await page.getByRole("combobox", { name: "Puzzle" }).selectOption("A day of Pips");
  await expect(page.getByText(/^Warning:/)).toHaveText(/only the first is shown/);
});

test("a long run pauses, and a matrix too large to draw is refused", async ({ page, press }) => {
  await page.goto("/#watch");
  await page.getByRole("combobox", { name: "Puzzle" }).selectOption("The twelve pentominoes");
  await expect(page.getByText("Dancing Links: 2,056 options")).toBeVisible();
  await press("Run");
  await expect(page.getByText("0 nodes", { exact: true })).toHaveCount(0);
  await press("Pause");
  await expect(page.getByRole("button", { name: "Run" })).toBeVisible();
  await page.getByText("Paste or open").first().click();
  await page
    .getByLabel("Puzzle text")
    .first()
    .fill('version = 1\nbox = "40x40"\npieces.I = { shape = "##", copies = "any" }');
  await expect(page.getByRole("alert")).toContainText("this matrix has 1600 items");
});

test("typed text outlives an example, and a multiplicity is told as such", async ({ page, press }) => {
  await page.goto("/#watch");
  const [puzzle, links] = [page.getByRole("combobox", { name: "Puzzle" }), lane(page, "Dancing Links")];
  await puzzle.selectOption("A new one of your own");
  await page.getByLabel("Puzzle text").pressSequentially("2|A\nA\nA\nA");
  await puzzle.selectOption("The Soma cube");
  await page.reload();
  await puzzle.selectOption("Yours 1: 2|A A A A");
  await expect(page.getByText("Dancing Links: 3 options")).toBeVisible();
  for (let steps = 0; steps < 11; steps++) await press("Step");
  await expect(links).toHaveText("Take 2: A. Option 1 has been tried, and goes.");
});

test("a step back is the frame before, however long the run", async ({ page, press }) => {
  await page.goto("/#watch");
  await page.getByRole("combobox", { name: "Puzzle" }).selectOption("The Soma cube");
  await expect(page.getByText("Dancing Links: 688 options")).toBeVisible();
  await page.getByLabel("Steps a second").selectOption("100,000");
  await press("Run");
  await expect(page.getByText(/^\d+,\d{3} nodes/).first()).toBeVisible();
  await press("Solution");
  const links = lane(page, "Dancing Links");
  await expect(page.getByRole("button", { name: "Run" })).toBeVisible();
  await expect(links).toContainText("Every item is covered");
  const solved = (await links.textContent()) ?? "";
  await press("Back");
  await expect(links).toContainText("Take");
  await press("Step");
  await expect(links).toHaveText(solved);
});
