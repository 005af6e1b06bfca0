// The list of things that the user is told.

import { button, make } from "./dom";
import type { Message } from "./protocol";

export interface Action {
  label: string;
  act(): void;
}

const MOST_SHOWN = 6;

export class Messages {
  constructor(private readonly list: HTMLElement) {}

  /** A message takes the place of the last one on its `topic`. */
  tell({ level, text }: Message, action?: Action, topic = text): void {
    const item = make("li", { class: `message ${level}` }, make("p", {}, text.replace(/^[a-z]+ /, capitalised)));
    const close = (): void => item.remove();
    if (action) item.append(button({ class: "action" }, action.act.bind(action), action.label));
    item.append(button({ class: "close", "aria-label": "Dismiss" }, close, "×"));
    this.withdraw(topic);
    item.dataset.topic = topic;
    this.list.prepend(item);
    this.list.children.item(MOST_SHOWN)?.remove();
  }

  fail(error: unknown): void {
    this.tell({ level: "error", text: error instanceof Error ? error.message : String(error) });
  }

  withdraw(topic: string): void {
    for (const item of this.list.querySelectorAll("li")) if (item.dataset.topic === topic) item.remove();
  }

  clear(): void {
    this.list.replaceChildren();
  }
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
