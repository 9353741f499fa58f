// A plain web server with the page in a folder, which a test can break or switch off.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, resolve } from "node:path";

import { test as base } from "@playwright/test";

export const DIST = resolve(import.meta.dirname, "../dist");
const FOLDER = "/some/folder/";
const TYPES: Record<string, string | undefined> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".txt": "text/plain",
};

export interface Site {
  url: string;
  /** Ends the response. `file` is a path in `dist`. */
  send: (file: string, content: Buffer, response: ServerResponse) => void;
  close: () => void;
}

export const sendWhole: Site["send"] = (_, content, response) => response.end(content);

export const test = base.extend<{ site: Site }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs off this pattern.
  site: async ({}, provide) => {
    const server = createServer((request, response) => {
      const { pathname } = new URL(request.url ?? "", site.url);
      const file = pathname.startsWith(FOLDER) ? pathname.slice(FOLDER.length) || "index.html" : "nothing";
      // So that the browser's own cache cannot be what makes the page work offline.
      response.setHeader("Cache-Control", "no-store");
      response.setHeader("Content-Type", TYPES[extname(file)] ?? "application/octet-stream");
      readFile(join(DIST, file)).then(
        (content) => site.send(file, content, response),
        () => response.writeHead(404).end(),
      );
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const site: Site = {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`,
      send: sendWhole,
      close: () => server.close().closeAllConnections(),
    };
    await provide(site);
    site.close();
  },
});
