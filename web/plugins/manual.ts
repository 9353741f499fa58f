// Puts the manual beside the page, in `manual/`: the README and all that its links lead to, each in its own folder.

import { readFileSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";

import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import type { Plugin } from "vite";

const ROOT = resolve(import.meta.dirname, "../..");
const CONTENTS = "README.md";
const STYLE = "style.css";

/** A browser would download an example or a licence, and not show it, under its own name. */
function published(path: string): string {
  return /\.(svg|png|txt)$/.test(path) ? path : `${path}.txt`.replace(/\.md\.txt$/, ".html");
}

/** `onLink` is told of each file that the page links to. */
function rendered(path: string, onLink: (path: string) => void): string {
  const folder = posix.dirname(path);
  const marked = new Marked(gfmHeadingId(), {
    walkTokens(token) {
      if (token.type !== "link" && token.type !== "image") return;
      const [, file, anchor = ""] = /^([^:#]+)(#.*)?$/.exec(String(token.href)) ?? [];
      if (file === undefined) return;
      const target = posix.join(folder, file);
      if (statSync(resolve(ROOT, target)).isDirectory()) {
        // A server need not list a folder, so only the link's words are kept.
        token.type = "text";
        return;
      }
      onLink(target);
      token.href = published(file) + anchor;
    },
  });
  const body = marked.parse(readFileSync(resolve(ROOT, path), "utf8"), { async: false });
  const top = posix.relative(folder, ".") || ".";
  // What scrolls sideways must be within the keyboard's reach.
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${top}/${STYLE}">
<title>${/<h1[^>]*>([^<]*)/.exec(body)?.[1] ?? path} · Gavotte's manual</title>
<nav><a href="${top}/${published(CONTENTS)}">Gavotte's manual</a> <a href="${top}/../">Play, watch and solve</a></nav>
<main>${body.replaceAll(/<(pre|table)>/g, '<$1 tabindex="0">')}</main>
</html>
`;
}

export function manual(): Plugin {
  return {
    name: "manual",
    generateBundle() {
      const emit = (path: string, source: string | Buffer): void =>
        void this.emitFile({ type: "asset", fileName: `manual/${path}`, source });
      emit(STYLE, readFileSync(resolve(import.meta.dirname, "manual.css")));
      // A set's iterator also visits what is added on the way.
      const paths = new Set([CONTENTS]);
      for (const path of paths) {
        const isPage = path.endsWith(".md");
        emit(
          published(path),
          isPage ? rendered(path, (linked) => paths.add(linked)) : readFileSync(resolve(ROOT, path)),
        );
      }
    },
  };
}
