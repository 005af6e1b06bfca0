// The machine's graphics characters: a palette of them, and pictures of the ones that fonts lack.

import type { Extension } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
  WidgetType,
} from "@codemirror/view";

import { button, make } from "../common/dom";
import type { Graphic } from "../common/protocol";

function picture({ text, label, rows }: Graphic): HTMLElement {
  if (!rows) return make("span", { class: "spelled" }, text);
  const dots = rows.flatMap((bits, y) =>
    [...Array(8).keys()].map((x) => ((bits << x) & 0x80 ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8" preserveAspectRatio="none"><path d="${dots.join("")}"/></svg>`;
  const element = make("span", { class: "glyph", role: "img", "aria-label": label });
  element.style.maskImage = `url('data:image/svg+xml,${encodeURIComponent(svg)}')`;
  return element;
}

export function palette(graphics: Graphic[], insert: (text: string) => void): HTMLElement[] {
  const key = (graphic: Graphic): HTMLElement =>
    button({ "aria-label": graphic.label, title: graphic.label }, insert.bind(null, graphic.text), picture(graphic));
  return graphics.map(key);
}

class Picture extends WidgetType {
  constructor(private readonly graphic: Graphic) {
    super();
  }

  override eq(other: Picture): boolean {
    return other.graphic === this.graphic;
  }

  override toDOM(): HTMLElement {
    return picture(this.graphic);
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

/** Draws the ZX81's greys, which came to Unicode so late that few fonts have them. */
export function drawnGraphics(graphics: Graphic[]): Extension {
  const matcher = new MatchDecorator({
    regexp: /[\u{1FB00}-\u{1FBFF}]/gu,
    decoration: ([found]): Decoration | null => {
      const graphic = graphics.find(({ text }) => text === found);
      return graphic ? Decoration.replace({ widget: new Picture(graphic) }) : null;
    },
  });
  return ViewPlugin.define(
    (view) => ({
      drawn: matcher.createDeco(view),
      update(update: ViewUpdate): void {
        this.drawn = matcher.updateDeco(update, this.drawn);
      },
    }),
    { decorations: ({ drawn }): DecorationSet => drawn },
  );
}
