// The page on a server of its own: without a connection, with a bad one, and with its manual.

import { readdirSync, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

import { queens } from "./problems";
import { DIST, sendWhole, test } from "./site";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
/** The view changes a moment after the click, and until then an alert is still the old view's. */
const view = async (page: Page, name: string) => {
  const link = page.getByRole("link", { name, exact: true });
  await link.click();
  await expect(link).toHaveAttribute("aria-current", "page");
};
const isKept = (page: Page) => page.evaluate(() => navigator.serviceWorker.controller !== null);

/** Each view starts workers of its own, and a stop needs yet another. */
async function useEveryView(page: Page): Promise<void> {
  await view(page, "Play");
  await press(page, "Hint");
  await expect(page.getByRole("button", { name: "Lay it" })).toBeVisible();
  await view(page, "Watch");
  await press(page, "Solution");
  await expect(page.getByText("Every item is covered")).toHaveCount(2);
  await view(page, "Solve");
  await press(page, "Text or file");
  const text = page.getByRole("textbox", { name: "Puzzle text" });
  await text.fill(queens(26));
  await press(page, "Count");
  await expect(page.getByText("Searching…")).toBeVisible();
  await press(page, "Stop");
  await text.fill(queens(8));
  await press(page, "Count");
  await expect(page.getByText("92 solutions.")).toBeVisible();
}

test("an open page needs no connection, even without a service worker @phone", async ({ page, site }) => {
  // As over plain HTTP.
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "serviceWorker"));
  const download = page.waitForEvent("requestfinished", (request) => request.url().endsWith(".xz"));
  await page.goto(`${site.url}#solve`);
  await download;
  site.close();
  await useEveryView(page);
});

test("a page that was loaded once opens without a connection @phone @firefox", async ({ page, site }) => {
  await page.goto(`${site.url}#solve`);
  await expect.poll(() => isKept(page)).toBe(true);
  site.close();
  await page.goto(`${site.url}manual/docs/page.html`);
  await expect(page.getByRole("heading", { name: "Solve" })).toBeVisible();
  await page.goto(`${site.url}index.html?from=bookmark#solve`);
  await useEveryView(page);
});

test("a new build takes the place of the one that is kept", async ({ page, site }) => {
  await page.goto(`${site.url}#solve`);
  await expect.poll(() => isKept(page)).toBe(true);
  site.send = (file, content, response) => {
    const text = content.toString().replace('"digest":"', "$&newer").replace("<body>", "$&Newer");
    response.end(["index.html", "service-worker.js"].includes(file) ? text : content);
  };
  await page.reload();
  await expect(page.locator("body")).toContainText("Newer");
  await expect.poll(() => page.evaluate(() => caches.keys())).toEqual([expect.stringContaining("newer")]);
  site.close();
  await page.reload();
  await expect(page.locator("body")).toContainText("Newer");
});

const MISHAPS: [string, (content: Buffer, response: ServerResponse) => void][] = [
  ["could not be downloaded: the server answered 404", (_, response) => response.writeHead(404).end()],
  ["was damaged in the download", (content, response) => response.end(content.subarray(0, 400_000))],
  [
    "could not be downloaded",
    (content, response) => response.write(content.subarray(0, 9), () => response.destroy()),
  ],
  ["was damaged in the download", (_, response) => response.end("<p>Sign in to this network")],
];

test("a failed download is told as such, and tried again @phone @firefox", async ({ page, site }) => {
  for (const [words, fail] of MISHAPS) {
    site.send = (file, content, response) =>
      file.endsWith(".xz") ? fail(content, response) : response.end(content);
    await page.goto(`${site.url}#solve`);
    await press(page, "Solve");
    await expect(page.getByRole("alert").locator("strong")).toHaveText(`Error: the solver ${words}`);
    await expect(page.getByRole("alert")).not.toContainText("memory");
  }
  await view(page, "Watch");
  await expect(page.getByRole("alert")).toContainText("damaged");
  site.send = sendWhole;
  await press(page, "Try again");
  await expect(page.getByRole("button", { name: "Step" })).toBeVisible();
});

test("a page without its script, or without WebAssembly, says so", async ({ page, site }) => {
  site.send = (file, content, response) =>
    file.endsWith(".js") ? response.destroy() : response.end(content);
  await page.goto(site.url);
  await expect(page.getByText("the download has failed")).toBeVisible();
  site.send = sendWhole;
  await page.addInitScript(() => Reflect.deleteProperty(globalThis, "WebAssembly"));
  await page.reload();
  await view(page, "Watch");
  await expect(page.getByRole("alert")).toContainText("this browser cannot run the solver");
  await expect(page.getByText("the download has failed")).toHaveCount(0);
});

test("each view links to its part of the manual, wherever the page is served @phone", async ({
  page,
  context,
  site,
}) => {
  for (const name of ["play", "watch", "solve"]) {
    await page.goto(`${site.url}#${name}`);
    const link = page.getByRole("link", { name: "Manual", exact: true });
    const [manual] = await Promise.all([context.waitForEvent("page"), link.click()]);
    await expect(manual.locator(":target")).toHaveText(new RegExp(name === "play" ? "page" : name, "i"));
    await expect(manual.locator(":target")).toBeInViewport();
    expect(manual.url()).toContain(site.url);
    if (name === "solve") {
      expect((await new AxeBuilder({ page: manual }).analyze()).violations).toEqual([]);
      expect(await manual.evaluate(() => document.documentElement.scrollWidth)).toBe(
        page.viewportSize()?.width,
      );
      await manual.getByRole("link", { name: "Play, watch and solve", exact: true }).click();
      await expect(manual.getByRole("heading", { name: "Gavotte", exact: true })).toBeVisible();
    }
    await manual.close();
  }
});

test("every link within the manual leads to a file", () => {
  const pages = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((file) =>
    /^manual.*html$/.test(file),
  );
  expect(pages).toContain("manual/docs/formats.html");
  for (const page of pages) {
    const links = readFileSync(join(DIST, page), "utf8").matchAll(/(?:href|src)="([^":#]*[^":#/])[#"]/g);
    for (const [, link = ""] of links) expect(() => readFileSync(join(DIST, page, "..", link))).not.toThrow();
  }
});
