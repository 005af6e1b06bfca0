// Files inside the page: gzipped, and written in base 85, which is a sixteenth shorter than base64.
// The digits run from `(` on and leave out `<`, so they can neither end an element nor start a comment.

import { type Bytes, gunzip } from "./bytes";

const FIRST = "(".charCodeAt(0);
const SKIPPED = "<".charCodeAt(0);

/** Four bytes make five digits. One more digit at the start says how many bytes of the last four are padding. */
export function toBase85(bytes: Uint8Array): string {
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  padded.set(bytes);
  const digits = [padded.length - bytes.length];
  for (const word of new Uint32Array(padded.buffer)) {
    for (let place = 4; place >= 0; place--) digits.push(Math.floor(word / 85 ** place) % 85);
  }
  return digits.map((digit) => String.fromCharCode(FIRST + digit + Number(FIRST + digit >= SKIPPED))).join("");
}

function fromBase85(text: string): Bytes {
  const digit = (at: number): number => {
    const code = text.charCodeAt(at);
    return code - FIRST - (code > SKIPPED ? 1 : 0);
  };
  const words = new Uint32Array((text.length - 1) / 5);
  for (let index = 0, at = 1; at < text.length; index++, at += 5) {
    words[index] = (((digit(at) * 85 + digit(at + 1)) * 85 + digit(at + 2)) * 85 + digit(at + 3)) * 85 + digit(at + 4);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - digit(0));
}

/** Unpacks a file that the build has put into the page. */
export function embedded(id: string): Promise<Bytes> {
  return gunzip(fromBase85(document.getElementById(id)?.textContent.trim() ?? ""));
}
