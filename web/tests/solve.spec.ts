import { gzipSync } from "node:zlib";

import type { Page } from "@playwright/test";

import { example, expect, gavotte, test } from "./harness";
import { lines, queens } from "./problems";

test.beforeEach(async ({ page, press }) => {
  await page.goto("/#solve");
  await press("Text or file");
});

const paste = (page: Page, text: string) => page.getByRole("textbox", { name: "Puzzle text" }).fill(text);
const open = (page: Page, name: string, buffer: Buffer) =>
  page.getByLabel("Open a file").setInputFiles({ name, mimeType: "text/plain", buffer });

test("a layout is solved, counted and explained as by the command @phone", async ({ page, press }) => {
  await press("Solve");
  await expect(page.getByText("This is the only solution: it is unique.")).toBeVisible();
  await expect(page.getByRole("img", { name: "Solution 1" })).toBeVisible();
  expect(gavotte("solve examples/layout.txt").stdout).toContain(
    await page.locator("figure pre").textContent(),
  );
  await press("Explain");
  await expect(page.getByText("Done: 1 puzzle.")).toBeVisible();
  expect(`Puzzle 1\n${(await page.locator("article pre").textContent()) ?? ""}`).toBe(
    gavotte("explain examples/layout.txt").stdout,
  );
  await press("Count");
  await expect(page.getByText("1 solution.")).toBeInViewport();
  await paste(page, "");
  await expect(page.getByText("The puzzle has changed")).toBeVisible();
});

test("a Sudoku is solved, explained and watched", async ({ page, press }) => {
  await paste(page, example("sudoku.txt"));
  await press("Solve");
  await expect(page.getByText("This is the only solution: it is unique.")).toBeVisible();
  await expect(page.getByRole("img", { name: "Solution 1" })).toBeVisible();
  await press("Explain");
  await expect(page.getByText("r1c8 can take only an 8")).toBeVisible();
  await page.goto("/#watch");
  const links = page.getByRole("region", { name: "Dancing Links" });
  await page.getByText("Paste or open").first().click();
  await paste(page, example("tiny.txt"));
  await expect(page.getByText("Dancing Links: 20 options × 64 items")).toBeVisible();
  await press("Solution");
  await expect(links.getByRole("status")).toHaveText("Every item is covered: solution 1.");
  await expect(links.getByRole("img", { name: "The board" }).locator("text")).toHaveText(
    "1234341221434321".split(""),
  );
});

test("a calendar puzzle takes its date, and a file of BurrTools may be gzipped @firefox", async ({
  page,
  press,
}) => {
  await paste(page, example("calendar.toml"));
  await page.getByText("How to read it").click();
  await page.getByLabel("Labels left open").fill("Dec 30");
  await press("Count");
  await expect(page.getByText("60 solutions.")).toBeVisible();
  await page.getByLabel("Labels left open").fill("");
  await open(page, "screws.xmpuzzle", gzipSync(example("screws.xmpuzzle")));
  await press("Solve");
  await expect(page.getByRole("img", { name: "Solution 1" })).toBeVisible();
  await expect(page.getByText("taken apart is not tested")).toBeVisible();
  await open(page, "bomb.xmpuzzle", gzipSync(Buffer.alloc(65 << 20)));
  await press("Solve");
  await expect(page.getByText("past the limit of 64 MiB")).toBeVisible();
});

// A browser has 32-bit sizes, a small stack and no threads, so each way of counting is tried there too.
const COUNTS = {
  "a day of Pips": example("day.json"),
  "a killer Sudoku": example("killer.toml"),
  "a packing with symmetry": example("pentominoes.toml"),
  "a tray of hexagons": example("honeycomb.toml"),
  "a narrow frontier": 'version = 1\nbox = "12x12"\npieces.I = { shape = "##", copies = "any" }',
  "shared sums": example("frame.toml"),
  "secondary items": queens(11),
  "Dominosa IDs": "1:001011\r\n2:201012121200\r\n",
  "bounds that add up past 32 bits": `${lines(43, (n) => `0:${n ? 100_000_000 : 94_967_298}|i${n}`).replaceAll("\n", " ")}| | 1|s\n${lines(43, (n) => `i${n}`).replaceAll("\n", " ")}s:1`,
  "a problem with 2⁴⁰⁰ solutions": `0:400|A\n${lines(400, () => "A")}`,
};
for (const [name, text] of Object.entries(COUNTS)) {
  test(`the count of ${name} is the command's`, async ({ page, press }) => {
    await paste(page, text);
    await press("Count");
    const counts = gavotte("count", text).stdout.trim().split("\n");
    await expect(page.locator(".conclusion")).toHaveText(
      counts.map((count) => new RegExp(`^${BigInt(count).toLocaleString("en")} solutions?\\.$`)),
    );
  });
}

test("the deepest dense search has stack enough @firefox", async ({ page, press }) => {
  await paste(page, `400|A\n${lines(401, () => "A")}`);
  await press("Solve");
  await expect(page.getByText("There are more solutions than this.")).toBeVisible();
});

test("costs, classes and proofs are told", async ({ page, press }) => {
  await paste(page, example("crews.dlx"));
  await press("Solve");
  await expect(
    page.getByText(
      `Solution 1, cost ${/cost (\d+)/.exec(gavotte("solve examples/crews.dlx").stdout)?.[1] ?? ""}`,
    ),
  ).toBeVisible();
  await expect(page.getByText("No solution is cheaper.")).toBeVisible();
  await paste(page, example("bars.toml"));
  await press("Solve");
  await expect(page.getByText("No solution.")).toBeVisible();
  const reason = (await page.locator("article pre").textContent()) ?? "";
  expect(gavotte("solve examples/bars.toml").stderr).toBe(
    `${reason.replace("Why:", "puzzle 1 has no solution:")}\n`,
  );
  await paste(page, example("soma.toml"));
  await page.getByRole("checkbox", { name: "Up to symmetry" }).check();
  await press("Count");
  await expect(page.getByText("240 classes of solutions, under 48 symmetries.")).toBeVisible();
});

test("errors are the command's, with a line and a column, and what came before them stays @phone", async ({
  page,
  press,
}) => {
  for (const text of [
    "A B | x\nA é:z C\n",
    "",
    'version = 1\nboard = "?"\ncolour = 1',
    "1:001011\n1:0110\n",
  ]) {
    await paste(page, text);
    await press("Count");
    const said = gavotte("count", text).stderr;
    const [, line, column, message, help] = /^error: .*?:(\d+):(\d+): (.*)[^]*help: (.*)/.exec(said) ?? [];
    const alert = page.getByRole("alert");
    await expect(alert).toContainText(
      `Error in line ${line ?? ""}, column ${column ?? ""}: ${message ?? ""}`,
    );
    await expect(alert).toContainText(`Help: ${help ?? "none"}`);
    await expect(alert).toBeInViewport();
  }
  await expect(page.getByRole("alert").locator("mark")).toHaveText("0110");
  await expect(page.getByText("3 solutions.")).toBeVisible();
});

test("an error that names a flag leads to its field @phone", async ({ page, press }) => {
  for (const view of ["Solve", "Watch"]) {
    await page.getByRole("link", { name: view }).click();
    if (view === "Watch") await page.getByText("Paste or open your own").click();
    await paste(page, "hello, world\nthis is 3 not a puzzle");
    await (view === "Solve" ? press("Solve") : page.getByText("Paste or open your own").click());
    await press("Set --input");
    const format = page.getByRole("combobox", { name: "Format" });
    await expect(format).toBeFocused();
    await expect(format).toBeInViewport();
  }
});

test("where there are more solutions, a button shows them @phone", async ({ page, press }) => {
  await paste(page, queens(7));
  await press("Solve");
  await press("Show up to 10 solutions");
  await expect(page.locator("figure")).toHaveCount(10);
  await expect(page.getByRole("region", { name: "Results" })).toBeFocused();
  await press("Show up to 100 solutions");
  await expect(page.getByText("That is all: 40 solutions.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Show up to" })).toHaveCount(0);
});

test("a file is read by its name, its encoding and the flags", async ({ page, press }) => {
  await open(
    page,
    "EXCEL.TXT",
    Buffer.from(`\ufeff${example("small.txt").replaceAll(" ", "\t").replaceAll("\n", "\r\n")}`, "utf16le"),
  );
  await press("Count");
  await expect(page.getByText("1 solution.")).toBeVisible();
  await open(page, "digits.DLX", Buffer.from("1 2\n1\n2\n1 2\n"));
  await press("Count");
  await expect(page.getByText("2 solutions.")).toBeVisible();
  await open(page, "bits.csv", Buffer.from("1,0,1\n0,1,0\n1,0,0\n1,1,0\n"));
  await page.getByText("How to read it").click();
  await page.getByLabel("Format").selectOption("matrix: a matrix of 0 and 1");
  await page.getByLabel("Secondary").fill("1");
  await press("Count");
  await expect(page.getByText("3 solutions.")).toBeVisible();
  await page.getByLabel("Items are covered").selectOption("at most once");
  await press("Count");
  await expect(page.getByText("7 solutions.")).toBeVisible();
});

test("a search is stopped, and the page goes on meanwhile and afterwards @phone", async ({ page, press }) => {
  await paste(page, queens(26));
  await press("Count");
  await expect(page.getByText(/Searching… \d+ s/)).toBeVisible();
  await page.getByRole("link", { name: "Play" }).click();
  await press("Hint");
  await expect(page.getByRole("button", { name: "Lay it" })).toBeVisible();
  await page.getByRole("link", { name: "Solve" }).click();
  await press("Stop");
  await expect(page.getByText("Stopped.")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(0);
  await paste(page, queens(8));
  await press("Count");
  await expect(page.getByText("92 solutions.")).toBeVisible();
});

test("the best so far and its bound are shown, and stay after a stop @phone @firefox", async ({
  page,
  press,
}) => {
  // A knapsack with 30 sums. Solutions are easy to find, and no solver can prove the cheapest.
  let state = 1;
  const amount = (): number => (state = (state * 48271) % 2147483647) % 100;
  const words = (count: number, word: (place: number) => string): string =>
    lines(count, word).replaceAll("\n", " ");
  const option = (n: number): string => {
    const amounts = Array.from({ length: 30 }, amount);
    return `i${n} ${words(30, (sum) => `s${sum}:${amounts[sum] ?? 0}`)}|-${amounts.reduce((a, b) => a + b)}.5`;
  };
  await paste(
    page,
    `${words(200, (n) => `0:1|i${n}`)}| | ${words(30, (n) => `:5000|s${n}`)}\n${lines(200, option)}`,
  );
  await press("Solve");
  const [best, bound] = [
    page.getByText(/^The best so far, cost -/),
    page.getByText(/^No solution costs less/),
  ];
  await expect(best).toBeVisible();
  await press("Stop");
  await expect(page.getByText("Stopped.")).toBeVisible();
  const number = async (line: typeof best) => Number(/-[\d.]*\d/.exec((await line.textContent()) ?? "")?.[0]);
  expect(await number(bound)).toBeLessThan(await number(best));
  expect(await number(bound)).toBeGreaterThan(-300_000);

  await paste(page, "A B\nA |0.1\nB |0.2\nA B |0.31\n");
  await press("Solve");
  await expect(page.getByText("Solution 1, cost 0.3", { exact: true })).toBeVisible();
  await expect(best.or(bound)).toHaveCount(0);
});

test("a count that is stopped keeps what it has counted @phone @firefox", async ({ page, press }) => {
  await paste(page, queens(18));
  await press("Count");
  const partial = page.getByText(/^At least [\d,]+ solutions?\.$/);
  await expect(partial).toBeInViewport();
  await press("Stop");
  await expect(page.getByText("Stopped.")).toBeVisible();
  const count = Number((await partial.textContent())?.replaceAll(/\D/g, ""));
  expect(count).toBeGreaterThan(0);
  expect(count).toBeLessThan(666_090_624);
  await expect(page.locator(".conclusion")).toHaveCount(0);
  await page.getByRole("checkbox", { name: "Up to symmetry" }).check();
  await press("Count");
  await expect(
    page.getByText(/^At least [\d,]+ solutions?\. The number of classes is not known yet\.$/),
  ).toBeVisible();
});

test("a format is for one text or file, and the next is read without it @phone @firefox", async ({
  page,
  press,
}) => {
  const format = page.getByLabel("Format");
  const expectCount = async (words: string): Promise<void> => {
    await press("Count");
    await expect(page.locator(".conclusion")).toHaveText(words);
  };
  // It is chosen before the paste, and outlasts an edit.
  await paste(page, "");
  await page.getByText("How to read it").click();
  await format.selectOption("matrix: a matrix of 0 and 1");
  await paste(page, "0 0 1\n1 1 0");
  await page.keyboard.type("\n1 1 1");
  await expectCount("2 solutions.");
  await expect(page.getByText("How to read it: --input matrix")).toBeVisible();
  // This starts as the matrix did, and could be read as one.
  await page.getByRole("textbox", { name: "Puzzle text" }).press("ControlOrMeta+a");
  await page.keyboard.type("0 0 1\n0 1 1");
  await expect(page.getByText("it is read without --input matrix")).toBeVisible();
  await expectCount("3 solutions.");
  await press("Read it as before");
  await expectCount("No solution.");
  await open(page, "layout.txt", Buffer.from("0 0 1\n0 1 1"));
  await expectCount("3 solutions.");
  await format.selectOption("matrix: a matrix of 0 and 1");
  await expectCount("No solution.");
  await open(page, "other.txt", Buffer.from("0 0 1\n0 1 1"));
  await expectCount("3 solutions.");
});

test("users' text stays text", async ({ page, press }) => {
  const markup = "<i>x</i>&amp;";
  await paste(page, `version = 1\ntitle = "${markup}"\nbox = "1x2"\npieces."${markup}" = "##"`);
  await press("Solve");
  await expect(page.getByRole("heading", { name: `Puzzle 1 (${markup})` })).toBeVisible();
  await expect(page.getByRole("img", { name: "Solution 1" })).not.toHaveJSProperty("naturalWidth", 0);
  await open(page, `${markup}.dlx`, Buffer.from(`A\n${markup}`));
  await press("Solve");
  await expect(page.getByRole("alert")).toContainText(
    `${markup}.dlx, line 2, column 1: unknown item \`${markup}\``,
  );
  await expect(page.locator("main i")).toHaveCount(0);
});
