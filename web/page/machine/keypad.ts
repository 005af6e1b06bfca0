// The machine's forty keys, on the screen. A shift key can be held, or tapped to last for one key.

import { make } from "../common/dom";
import type { Input, Machine, Shifted } from "../common/protocol";

type Shift = "caps" | "symbol";

const ROWS = ["1234567890", "qwertyuiop", "asdfghjkl\n", "^zxcvbnm. "];

export class Keypad {
  private readonly held = new Set<Shift>();
  private latched?: Shift;

  constructor(
    private readonly element: HTMLElement,
    private readonly send: (input: Input) => void,
  ) {
    element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  fit(machine: Machine): void {
    this.held.clear();
    this.element.dataset.family = machine.family;
    this.element.replaceChildren(...Array.from(ROWS.join(""), (legend) => this.key(machine, legend)));
    this.latch(undefined);
  }

  private key(machine: Machine, legend: string): HTMLElement {
    const isZx81 = machine.family === "zx81";
    if (legend === "^") return this.shiftKey("caps", isZx81 ? "SHIFT" : "CAPS SHIFT");
    if (legend === "." && !isZx81) return this.shiftKey("symbol", "SYMB SHIFT");
    const label = { "\n": isZx81 ? "NEW LINE" : "ENTER", " ": "SPACE" }[legend] ?? legend.toUpperCase();
    const shifted = { caps: machine.caps[legend], symbol: machine.symbol[legend] };
    const small = (shift: Shift, meaning?: Shifted): HTMLElement => {
      const label = meaning?.label ?? "";
      return make("small", { class: label.length > 1 ? `${shift} long` : shift }, label);
    };
    const key = face(label, small("caps", shifted.caps), small("symbol", shifted.symbol));
    const code = `keypad ${legend}`;
    const press = (): void => {
      const shift = [...this.held][0] ?? this.latched;
      const plain = legend === "\n" ? "Enter" : shift === "caps" ? legend.toUpperCase() : legend;
      this.send({ type: "down", code, key: (shift && shifted[shift]?.key) ?? plain });
      this.latch(undefined);
    };
    return wire(key, press, () => this.send({ type: "up", code }));
  }

  private shiftKey(shift: Shift, label: string): HTMLElement {
    const key = face(label);
    key.dataset.shift = shift;
    const report = (): void =>
      this.send({ type: "shifts", caps: this.held.has("caps"), symbol: this.held.has("symbol") });
    const press = (): void => {
      this.held.add(shift);
      this.latch(this.latched === shift ? undefined : shift);
      report();
    };
    return wire(key, press, () => {
      this.held.delete(shift);
      report();
    });
  }

  private latch(shift: Shift | undefined): void {
    this.latched = shift;
    this.element.dataset.shift = shift ?? "";
    for (const key of this.element.querySelectorAll<HTMLElement>("[data-shift]")) {
      key.setAttribute("aria-pressed", String(key.dataset.shift === shift));
    }
  }
}

/** Whoever has a keyboard types on the screen, so these keys are no stops for Tab. */
function face(label: string, ...small: HTMLElement[]): HTMLElement {
  const attributes = { type: "button", tabindex: "-1", "aria-label": label, class: label.length > 1 ? "word" : "" };
  return make("button", attributes, make("span", {}, label), ...small);
}

function wire(key: HTMLElement, press: () => void, release: () => void): HTMLElement {
  key.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    key.setPointerCapture(event.pointerId);
    key.classList.add("down");
    press();
  });
  key.addEventListener("lostpointercapture", () => {
    key.classList.remove("down");
    release();
  });
  // A screen reader clicks with no pointer.
  key.addEventListener("click", (event) => {
    if (event.detail > 0 || event.pointerType) return;
    press();
    release();
  });
  return key;
}
