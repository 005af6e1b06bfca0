// A thread for everything but play, so that reading a long recording holds up neither the page nor the machine.

import { Instance } from "../common/module";
import type { Request } from "../common/protocol";

let instance: Instance | undefined;

async function serve(module: WebAssembly.Module, request: Request): Promise<void> {
  try {
    instance ??= await Instance.of(module);
    postMessage(await instance.serve(request));
  } catch (error) {
    instance = undefined;
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
}

addEventListener(
  "message",
  ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    let last = Promise.resolve();
    addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
      last = last.then(() => serve(module, request));
    });
  },
  { once: true },
);
