// A finger on the phone and the mouse on the desk, moved as a hand moves them.

import type { Locator, Page } from "@playwright/test";

import { cell } from "./harness";

export interface Point {
  x: number;
  y: number;
}

export const SMALL_PHONE = { width: 375, height: 553 };

export function cellOf(page: Page, name: string): Locator {
  return page.getByRole("button", { name: cell(name) });
}

/** The point midway between the centres of these. */
export async function amid(...things: Locator[]): Promise<Point> {
  const point = { x: 0, y: 0 };
  for (const thing of things) {
    const box = await thing.boundingBox();
    if (!box) throw new Error("there is nothing to point at");
    point.x += (box.x + box.width / 2) / things.length;
    point.y += (box.y + box.height / 2) / things.length;
  }
  return point;
}

/** Of cells that are named as in "r1c1 r1c2". */
export function amidCells(page: Page, names: string): Promise<Point> {
  return amid(...names.split(" ").map((name) => cellOf(page, name)));
}

interface Pauses {
  /** What to wait for before the hand moves off. */
  atStart?: () => Promise<void>;
  /** And before it lets go. */
  atEnd?: () => Promise<void>;
}

export async function sweep(
  page: Page,
  hasTouch: boolean,
  from: Point,
  to: Point,
  pauses: Pauses = {},
): Promise<void> {
  const way = [0.25, 0.5, 0.75, 1].map((share) => ({
    x: from.x + share * (to.x - from.x),
    y: from.y + share * (to.y - from.y),
  }));
  if (!hasTouch) {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    for (const { x, y } of way) await page.mouse.move(x, y);
    await pauses.atEnd?.();
    return page.mouse.up();
  }
  const devices = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: Point[]) =>
    devices.send("Input.dispatchTouchEvent", { type, touchPoints });
  // Waiting for the browser's reply could take so long that the finger seemed to rest.
  const landed = touch("touchStart", from);
  if (pauses.atStart) await landed.then(pauses.atStart);
  await Promise.all([landed, ...way.map((point) => touch("touchMove", point))]);
  await pauses.atEnd?.();
  await touch("touchEnd");
}
