// The page's side of the worker, which answers requests in the order that they were made.

import type { Bytes } from "../common/bytes";
import type { Answer, Requests } from "../common/protocol";

export class Tools {
  private readonly worker: Worker;
  private readonly waiting: ((answer: Answer<unknown>) => void)[] = [];

  constructor(script: Bytes, module: WebAssembly.Module) {
    this.worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    this.worker.postMessage(module);
    this.worker.addEventListener("message", ({ data }: MessageEvent<Answer<unknown>>) => this.waiting.shift()?.(data));
  }

  async ask<Name extends keyof Requests>(request: Name, given: Requests[Name][0]): Promise<Requests[Name][1]> {
    this.worker.postMessage({ [request]: given });
    const answer = await new Promise<Answer<unknown>>((resolve) => this.waiting.push(resolve));
    if ("error" in answer) throw new Error(answer.error);
    return answer.ok as Requests[Name][1];
  }
}
