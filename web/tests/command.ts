// Runs the `sinclair` command, which must have been built with the page. SINCLAIR names it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const SINCLAIR = process.env.SINCLAIR ?? fileURLToPath(new URL("../../target/debug/sinclair", import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), "sinclair-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function convert(from: string, content: Buffer | string, to: string): Buffer {
  writeFileSync(join(scratch, from), content);
  execFileSync(SINCLAIR, ["convert", "--overwrite", from, to], { cwd: scratch, stdio: "pipe" });
  return readFileSync(join(scratch, to));
}
