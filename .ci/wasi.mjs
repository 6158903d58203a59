// Runs a WASI program under Node: node wasi.mjs PROGRAM [ARGUMENT...]

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args });
// A standard library built against Debian's wasi-libc imports these, and never calls them.
const env = { pthread_join() {}, pthread_detach() {} };
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), { ...wasi.getImportObject(), env });
process.exitCode = wasi.start(instance);
