// What every test shares: the page is held to its own site, and to what the command says.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

const ROOT = resolve(import.meta.dirname, "../..");

export const test = base.extend<{ press: (name: string | RegExp, within?: Locator) => Promise<void> }>({
  page: async ({ page, baseURL }, provide) => {
    const mishaps: string[] = [];
    page.on("pageerror", (error) => mishaps.push(error.message));
    page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
    page.on("request", (request) => {
      if (
        ![`${baseURL ?? ""}/`, `blob:${baseURL ?? ""}/`, "data:"].some((start) =>
          request.url().startsWith(start),
        )
      )
        mishaps.push(request.url());
    });
    await provide(page);
    expect(mishaps).toEqual([]);
  },
  // A finger on the phone, and the mouse on the desk.
  press: async ({ page, hasTouch }, provide) => {
    await provide(async (name, within) => {
      const button = (within ?? page).getByRole("button", { name, exact: true }).first();
      await (hasTouch ? button.tap() : button.click());
    });
  },
});

export function example(name: string): string {
  return readFileSync(resolve(ROOT, "examples", name), "utf8");
}

/** What the command prints. `GAVOTTE` names it, or else cargo builds it. */
export function gavotte(words: string, input: string | Buffer = ""): { stdout: string; stderr: string } {
  const [program, ...first] = process.env.GAVOTTE
    ? [process.env.GAVOTTE]
    : ["cargo", "run", "--quiet", "--release", "--"];
  const ran = spawnSync(program, [...first, ...words.split(" ")], {
    cwd: ROOT,
    input,
    encoding: "utf8",
  });
  if (ran.error) throw ran.error;
  return ran;
}

export function cell(name: string): RegExp {
  return new RegExp(`^${name}(,|$)`);
}

/** With a real touch, where the page has one. */
export async function drag(page: Page, hasTouch: boolean, names: string[]): Promise<void> {
  const points = [];
  await page.getByRole("group", { name: "Board" }).scrollIntoViewIfNeeded();
  for (const name of names) {
    const box = await page.getByRole("button", { name: cell(name) }).boundingBox();
    points.push({ x: (box?.x ?? 0) + (box?.width ?? 0) / 2, y: (box?.y ?? 0) + (box?.height ?? 0) / 2 });
  }
  const devices = await page.context().newCDPSession(page);
  for (const [place, point] of points.entries()) {
    if (hasTouch) {
      await devices.send("Input.dispatchTouchEvent", {
        type: place ? "touchMove" : "touchStart",
        touchPoints: [point],
      });
    } else {
      await page.mouse.move(point.x, point.y);
      if (place === 0) await page.mouse.down();
    }
  }
  await (hasTouch
    ? devices.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] })
    : page.mouse.up());
}
