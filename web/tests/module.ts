// The built module, with no page around it.

import { readFileSync } from "node:fs";

import { Instance } from "../page/common/module";

const module = await WebAssembly.compile(readFileSync(new URL("../dist/sinclair.wasm", import.meta.url)));

export async function ask(request: object) {
  return (await Instance.of(module)).serve(request).catch((error: unknown) => ({ error: String(error) }));
}
