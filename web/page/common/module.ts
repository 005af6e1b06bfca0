// One instance of the WebAssembly module. Its `serve` takes one request, and posts one answer.
//
// The interpreter calls its host and expects it to wait. Asyncify allows that on a page's own thread: at `sleep` it
// copies the call stack into memory and returns from `serve`, and the next call of `serve` puts the stack back.

import { type Bytes, fromUtf8, toUtf8 } from "./bytes";
import type { Answer, Input, Notice } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  serve(): void;
  asyncify_start_unwind(area: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(area: number): void;
  asyncify_stop_rewind(): void;
}

/** What a machine that is playing is plugged into. The arrays are valid only during the call. */
export interface Ports {
  /** Resolves to false if the machine is to be switched off. */
  sleep(milliseconds: number): Promise<boolean>;
  inputs(): Input[];
  notify(notice: Notice): void;
  show(rgba: Uint8ClampedArray<ArrayBuffer>, width: number): void;
  play(samples: Float32Array<ArrayBuffer>, rate: number): void;
}

const PAGE = 0x10000;
/** The call stack of the deepest FN that a machine has memory for fits in this. */
const STACK_PAGES = 128;

const TOO_DEEP =
  "FN or VAL calls itself more deeply than a browser allows, which is some hundreds of levels. " +
  "If the recursion is endless, a real machine stops with report 4, out of memory.";

/** The module takes an input as it takes a request: under its name. */
function keyed({ type, ...fields }: Input): object {
  return { [type]: fields };
}

export class Instance {
  private exports!: Exports;
  private inbox: Bytes = new Uint8Array();
  private answer?: Answer<unknown>;
  private sleeping?: Promise<boolean>;
  private stack = 0;

  private constructor(private readonly ports?: Ports) {}

  static async of(module: WebAssembly.Module, ports?: Ports): Promise<Instance> {
    const instance = new Instance(ports);
    const { exports } = await WebAssembly.instantiate(module, { page: instance.imports() });
    instance.exports = exports as unknown as Exports;
    if (ports) instance.stack = instance.exports.memory.grow(STACK_PAGES) * PAGE;
    return instance;
  }

  /** There is no answer if the machine is switched off first. After an exception the instance is of no more use. */
  async serve(request: object): Promise<Answer<unknown> | undefined> {
    [this.inbox, this.answer] = [toUtf8(JSON.stringify(request)), undefined];
    try {
      this.exports.serve();
      while (this.sleeping) {
        this.exports.asyncify_stop_unwind();
        if (!(await this.sleeping)) return undefined;
        this.exports.asyncify_start_rewind(this.stack);
        this.exports.serve();
      }
    } catch (cause) {
      if (/call stack|too much recursion/.test(String(cause))) throw new Error(TOO_DEEP, { cause });
      const panic = this.answer as Answer<unknown> | undefined;
      throw new Error(`sinclair has failed: ${panic && "error" in panic ? panic.error : String(cause)}`, { cause });
    }
    return this.answer;
  }

  private imports(): WebAssembly.ModuleImports {
    const buffer = (): ArrayBuffer => this.exports.memory.buffer;
    // WebAssembly passes addresses as signed numbers.
    const json = (at: number, length: number): unknown =>
      JSON.parse(fromUtf8(new Uint8Array(buffer(), at >>> 0, length)));
    return {
      now: (): number => performance.now(),
      sleep: (milliseconds: number): void => {
        this.sleep(milliseconds);
      },
      inbox_length: (): number => {
        if (this.inbox.length === 0) this.inbox = toUtf8(JSON.stringify(this.ports?.inputs().map(keyed) ?? []));
        return this.inbox.length;
      },
      take_inbox: (at: number): void => {
        new Uint8Array(buffer()).set(this.inbox, at >>> 0);
        this.inbox = new Uint8Array();
      },
      answer: (at: number, length: number): void => {
        this.answer = json(at, length) as Answer<unknown>;
      },
      notify: (at: number, length: number): void => this.ports?.notify(json(at, length) as Notice),
      show: (at: number, length: number, width: number): void =>
        this.ports?.show(new Uint8ClampedArray(buffer(), at >>> 0, length), width),
      play: (at: number, length: number, rate: number): void =>
        this.ports?.play(new Float32Array(buffer(), at >>> 0, length), rate),
    };
  }

  private sleep(milliseconds: number): void {
    if (this.sleeping) {
      this.sleeping = undefined;
      this.exports.asyncify_stop_rewind();
    } else if (this.ports) {
      this.sleeping = this.ports.sleep(milliseconds);
      // The area starts with the addresses of its free part.
      new Uint32Array(this.exports.memory.buffer, this.stack, 2).set([this.stack + 8, this.stack + STACK_PAGES * PAGE]);
      this.exports.asyncify_start_unwind(this.stack);
    }
  }
}
