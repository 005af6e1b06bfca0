// The user's own keyboard and pointer.

import type { Input } from "../common/protocol";

/** The keys without a character that go to the machine. Tab is not one, so that it can still move the focus. */
const NAMED = /^(Enter|Backspace|Delete|Escape|Arrow.*|F2|F4)$/;

export function listen(screen: HTMLElement, send: (input: Input) => void): void {
  const shifts = (event: KeyboardEvent): void => {
    send({ type: "shifts", caps: event.shiftKey, symbol: event.ctrlKey });
  };
  screen.addEventListener("keydown", (event) => {
    shifts(event);
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (isShortcut || (event.key.length > 1 && (event.altKey || !NAMED.test(event.key)))) return;
    event.preventDefault();
    send({ type: "down", code: event.code, key: event.key });
  });
  screen.addEventListener("keyup", (event) => {
    send({ type: "up", code: event.code });
    shifts(event);
  });
  screen.addEventListener("blur", () => send({ type: "blur" }));

  const point = (event: PointerEvent): void => {
    const { left, top, width, height } = screen.getBoundingClientRect();
    send({ type: "point", at: [(event.clientX - left) / width, (event.clientY - top) / height] });
  };
  screen.addEventListener("pointerdown", point);
  screen.addEventListener("pointermove", point);
  screen.addEventListener("pointerleave", () => send({ type: "point", at: null }));
}
