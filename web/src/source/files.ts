// Reads an opened file, as the command would.

import { Refusal } from "../core/refusal";

/** A module has 4 GiB at most, for the file and all that is made of it. */
const LARGEST_FILE = 256 << 20;
/** These two are as in the command. */
const LARGEST_UNPACKED = 64 << 20;
const GZIP_START = 0x1f;

/** `size` is that of a file or a text. */
export function checkSize(size: number): void {
  if (size > LARGEST_FILE) {
    throw Refusal.of("the file is past the page's limit of 256 MiB", "give it to the gavotte command");
  }
}

export async function contentOf(file: File): Promise<string> {
  return textOf(await unpacked(file));
}

/** The browser does this, so that the module needs no code for it. */
async function unpacked(file: File): Promise<Blob> {
  const start = await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  if (new Uint8Array(start)[0] !== GZIP_START) return file;
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts = [];
  for (let size = 0; size <= LARGEST_UNPACKED;) {
    const { done, value } = await reader.read().catch(() => {
      throw Refusal.of("cannot be unpacked", "copy or save it again");
    });
    if (done) return new Blob(parts);
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw Refusal.of("the unpacked file is past the limit of 64 MiB", "unpack it first, or make it smaller");
}

/** Unlike `File.text`, a reader heeds the mark of UTF-16, as the command does. */
function textOf(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(Refusal.of("cannot be read, or has changed", "open it again"));
    reader.readAsText(file);
  });
}
