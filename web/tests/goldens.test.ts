import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { ask } from "./module";

const PROGRAMS = fileURLToPath(new URL("../../programs", import.meta.url));
const goldens = readdirSync(PROGRAMS, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".golden"));

function request(golden: string) {
  const [folder, scenario] = [join(PROGRAMS, dirname(golden)), basename(golden, ".golden")];
  const text = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "");
  const disk = readdirSync(folder).map((name) => ({ name, data: readFileSync(join(folder, name), "base64") }));
  const own = disk.filter(({ name }) => name.startsWith(`${scenario}.`));
  const name = scenario.replace(/(\..*)?$/, ".bas");
  return {
    project: { name, text: text(name), disk },
    script: text(`${scenario}.script`),
    golden: text(`${scenario}.golden`),
    pictures: own.map(({ name, data }) => ({ name: name.slice(scenario.length + 1), data })),
  };
}

for (const golden of goldens) {
  test(`the module gives ${golden}`, async () => {
    assert.deepEqual(await ask({ golden: request(golden) }), { ok: "" });
  });
}

test("a change to one dot is noticed", async () => {
  assert.ok(goldens.length > 10);
  const changed = request("harbour/harbour.golden");
  changed.project.text = changed.project.text.replace("PLOT 213,62", "PLOT 212,62");
  const answer = await ask({ golden: changed });
  assert.ok(answer && "ok" in answer && answer.ok !== "");
});
