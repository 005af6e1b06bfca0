// Helpers for the document. None of them reads a string as HTML, so a program's text stays text.

import { type Bytes, fromBase64 } from "./bytes";
import type { NamedFile } from "./protocol";

export function find<T extends HTMLElement = HTMLElement>(id: string, type?: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return found as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function button(
  attributes: Record<string, string>,
  act: () => void,
  ...content: (Node | string)[]
): HTMLElement {
  const element = make("button", { type: "button", ...attributes }, ...content);
  element.addEventListener("click", act);
  return element;
}

/** A button that stays down. */
export class Toggle {
  constructor(
    private readonly element: HTMLElement,
    private readonly changed: (isOn: boolean) => void,
  ) {
    element.addEventListener("click", () => this.set(!this.isOn));
  }

  get isOn(): boolean {
    return this.element.getAttribute("aria-pressed") === "true";
  }

  set(isOn: boolean): void {
    this.element.setAttribute("aria-pressed", String(isOn));
    this.changed(isOn);
  }
}

export function download(name: string, content: Blob | Bytes | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL.bind(URL, href), 60_000);
}

export function downloadFile(file: NamedFile): void {
  download(file.name, fromBase64(file.data));
}
