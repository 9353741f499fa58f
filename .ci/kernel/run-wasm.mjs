// Runs the tests in a WebAssembly module. The first to fail traps, which ends this program with an error.

import { readFileSync } from "node:fs";

const print = (start, length) => console.error(Buffer.from(exports.memory.buffer, start, length).toString());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print } });
const { exports } = instance;
exports.report_panics();
process.exitCode = exports.main(0, 0);
