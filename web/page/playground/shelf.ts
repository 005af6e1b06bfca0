// The user's programs, in the browser's storage. Each has a key of its own, so opening one never replaces another.

import { asProject } from "../common/project";
import type { NamedFile, Project } from "../common/protocol";

export interface Item {
  project: Project;
  /** What the program has saved. A link or an export leaves these out. */
  saves: NamedFile[];
}

export interface Shelved extends Item {
  key: string;
  /** When it was last changed. */
  time: number;
}

const PREFIX = "sinclair/1/program/";
const CURRENT = "sinclair/1/current";

export class Shelf {
  /** What the browser would not store. It lasts until the page is closed. */
  private readonly unstored = new Map<string, string>();
  /** The current program's key, and its record as this page last saw it. A new program has neither. */
  private current?: { key: string; record: string };

  constructor(private readonly refused: () => void) {
    addEventListener("beforeunload", (event) => {
      if (this.unstored.size > 0) event.preventDefault();
    });
  }

  get currentKey(): string | undefined {
    return this.current?.key;
  }

  /** The latest comes first. */
  all(): Shelved[] {
    const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...this.unstored.keys()]);
    const items = [...keys].filter((key) => key.startsWith(PREFIX)).flatMap((key) => this.item(key) ?? []);
    return items.sort((one, other) => other.time - one.time);
  }

  /** The program that this tab had before a reload, or else the one that any tab had last. */
  last(): Shelved | undefined {
    return this.item(attempt(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT)) ?? "");
  }

  /** Makes a project the current one, and gives it with its saves. It is stored unless it is on the shelf already. */
  take(project: Project, key?: string): Item {
    const json = JSON.stringify(asProject(project));
    const found = key ? this.item(key) : this.all().find((item) => JSON.stringify(item.project) === json);
    this.current = undefined;
    if (found) this.select(found.key);
    else this.keep({ project, saves: [] });
    return found ?? { project, saves: [] };
  }

  /** Stores the current program. If another tab has changed it meanwhile, both versions are kept. */
  keep(item: Item): void {
    const own = this.current && this.record(this.current.key) === this.current.record ? this.current.key : undefined;
    const key = own ?? PREFIX + crypto.getRandomValues(new BigUint64Array(1)).join();
    const record = JSON.stringify({ project: item.project, saves: item.saves, time: Date.now() });
    try {
      localStorage.setItem(key, record);
      this.unstored.delete(key);
    } catch {
      if (!this.unstored.has(key)) this.refused();
      this.unstored.set(key, record);
    }
    this.select(key);
  }

  remove(key: string): void {
    this.unstored.delete(key);
    attempt(() => localStorage.removeItem(key));
  }

  private select(key: string): void {
    this.current = { key, record: this.record(key) };
    attempt(() => {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(CURRENT, key);
    });
  }

  private record(key: string): string {
    return this.unstored.get(key) ?? attempt(() => localStorage.getItem(key)) ?? "";
  }

  private item(key: string): Shelved | undefined {
    return attempt(() => {
      const { project, saves, time } = JSON.parse(this.record(key)) as Shelved;
      return { key, project: asProject(project), saves, time };
    });
  }
}

/** A browser may forbid all use of its storage. */
export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
