// Puts the module, the scripts and the styles together as `dist/index.html` and `dist/player.html`.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

import zopfli from "@gfx/zopfli";
import { buildSync } from "esbuild";

import { toBase85 } from "./page/common/packing";

const MOST_BYTES = 2_000_000;

function read(path: string): string {
  return readFileSync(path, "utf8");
}

/** Zopfli makes an ordinary gzip file, some per cent smaller than zlib does. */
async function packed(content: string | Buffer): Promise<string> {
  return toBase85(await zopfli.gzipAsync(Buffer.from(content), { numiterations: 1 }));
}

/** Bundles a script or a style sheet. It starts with the licences of the packages that went into it. */
function bundled(entry: string): string {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    target: "es2022",
  });
  const folders = Object.keys(metafile.inputs).flatMap((path) => /^node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const licence = (folder: string): string[] =>
    readdirSync(folder).flatMap((name) => (/^licen[cs]e/i.test(name) ? [read(`${folder}/${name}`)] : []));
  const notices = [...new Set([...new Set(folders)].flatMap(licence))].map((text) => `/*\n${text}*/\n`);
  return notices.join("") + outputFiles.map((file) => file.text).join("");
}

/** Replaces each `<!--name-->` that there is a part for. */
function filled(template: string, parts: Partial<Record<string, string>>): string {
  return template.replace(/<!--(\w+)-->/g, (mark, name: string) => parts[name] ?? mark);
}

/** The policy lets the page's own scripts run and no others, and allows no request to any server. */
async function page(folder: string, parts: Record<string, string>): Promise<string> {
  const script = bundled(`${folder}/main.ts`);
  const loader = bundled("page/common/loader.ts");
  const hashes = [loader, script].map((text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`);
  const policy = `default-src 'none'; script-src ${hashes.join(" ")} 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:`;
  return filled(read(`${folder}/page.html`), {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
    style: `<style>${bundled(`${folder}/style.css`)}</style>`,
    computer: read("page/machine/computer.html"),
    script: `<script type="text/plain" id="script">${await packed(script)}</script><script>${loader}</script>`,
    ...parts,
  });
}

const module = await packed(readFileSync("dist/sinclair.wasm"));
const player = await page("page/player", {});
const index = await page("page/playground", {
  module,
  worker: await packed(bundled("page/playground/worker.ts")),
  player: await packed(player),
});

writeFileSync("dist/player.html", filled(player, { module }));
writeFileSync("dist/index.html", index);
const size = Buffer.byteLength(index);
console.log(`web/dist/index.html: ${size} bytes`);
if (size >= MOST_BYTES) throw new Error("the page must stay under 2 MB");
