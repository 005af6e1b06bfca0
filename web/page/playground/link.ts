// A project in a link's fragment, which a browser never sends to the server: `#1.` and gzipped JSON in base64url.

import { fromBase64, fromUtf8, gunzip, gzip, toBase64, toUtf8 } from "../common/bytes";
import { asProject } from "../common/project";
import type { Project } from "../common/protocol";

const START = "#1.";
/** The browsers take addresses of a million characters, and some take no more. */
const MOST_CHARACTERS = 1_000_000;
const MOST_BYTES = 4 << 20;

export async function toFragment(project: Project): Promise<string> {
  const json = toUtf8(JSON.stringify(project));
  const fragment =
    START +
    toBase64(await gzip(json))
      .replaceAll("+", "-")
      .replaceAll("/", "_")
      .replaceAll("=", "");
  if (fragment.length > MOST_CHARACTERS || json.length > MOST_BYTES) {
    throw new Error("This program is too large for a link. Share it as one file.");
  }
  return fragment;
}

export function holdsProgram(fragment: string): boolean {
  return /^#\d+\./.test(fragment);
}

export async function fromFragment(fragment: string): Promise<Project> {
  if (!fragment.startsWith(START)) throw new Error("This link was made by a later version of sinclair.");
  try {
    if (fragment.length > MOST_CHARACTERS) throw new RangeError("too many characters");
    const packed = fromBase64(fragment.slice(START.length).replaceAll("-", "+").replaceAll("_", "/"));
    return asProject(JSON.parse(fromUtf8(await gunzip(packed, MOST_BYTES))));
  } catch (cause) {
    const tooLarge = "This link is too large to open: a link has at most a million characters, for 4 MiB of program.";
    const damaged =
      "This link is damaged. It may have been cut short on its way, so ask for it again, or for the file.";
    throw new Error(cause instanceof RangeError ? tooLarge : damaged, { cause });
  }
}
