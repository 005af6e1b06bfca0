import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { FILE_URL, SERVER_URL, site, User, visit } from "./browser";
import { convert, scratch } from "./command";

const MARKUP = "</script><img src=x><!--$&";
const LISTING = `# machine: zx48\n10 PRINT "${MARKUP}"\n20 LPRINT "${MARKUP}"\n30 PRINT "${MARKUP}";1/0\n`;
const NAME = "<img src=x>&amp;<!--project-->";

const fragment = (json: string) => `#1.${gzipSync(json).toString("base64url")}`;

async function assertNoMarkup({ page }: User) {
  assert.equal(await page.locator("img[src=x]").count(), 0);
}

for (const url of [FILE_URL, SERVER_URL]) {
  visit(
    `a link holds the whole program, as text, from ${new URL(url).protocol}`,
    async (user) => {
      await user.open(`${NAME}.bas`, LISTING);
      await user.sees(MARKUP);
      const link = await user.link();
      await user.page.evaluate("localStorage.clear()");

      const friend = new User(await user.page.context().newPage());
      await friend.page.goto(link);
      await friend.sees(MARKUP);
      await friend.isTold(MARKUP);
      assert.equal(await friend.listing(), LISTING);
      await friend.button("Programs").click();
      await friend.page.locator("#shelf").getByText(NAME).waitFor();
      await assertNoMarkup(friend);
    },
    { url },
  );
}

visit("a link of the first format still opens", async (user) => {
  const medium = {
    name: "tape.tzx",
    data: convert("a.bas", "# machine: zx48\n10 PRINT 6*7\n", "a.tzx").toString("base64"),
  };
  const project = {
    name: "a.bas",
    text: "# machine: zx48\n10 PRINT 6*7\n",
    medium,
    disk: [{ name: "a.bin", data: "AA==" }],
  };
  await user.page.goto(FILE_URL + fragment(JSON.stringify(project)));
  await user.sees("42");
});

visit("a damaged or oversized link gets a clear message, and loses nothing", async (user) => {
  await user.write("10 REM mine");
  const good = new URL(await user.link()).hash;
  const links = [
    [good.slice(0, -9), "damaged"],
    [fragment(" ".repeat(50 << 20)), "too large"],
    [`${good.slice(0, 30)}AAAA${good.slice(34)}`, "damaged"],
    [`#1.${"A".repeat(1_100_000)}`, "too large"],
    ["#1.%%%", "damaged"],
    ["#2.abc", "later version"],
    [fragment('{"name":"a","text":7}'), "damaged"],
  ] as const;
  for (const [link, cause] of links) {
    await user.page.goto("about:blank");
    await user.page.goto(FILE_URL + link);
    await user.isTold(cause);
    assert.equal(await user.listing(), "10 REM mine");
  }
});

visit("a program that is too large for a link says so", async (user) => {
  await user.open("noise.bin", randomBytes(900_000));
  await user.isTold("noise.bin is now on");
  await user.button("Share").click();
  await user.page.getByText("too large for a link").waitFor();
});

visit("an export is the file that the command makes, and it plays from a file and in a frame", async (user) => {
  await user.open(`${NAME}.bas`, LISTING);
  await user.sees(MARKUP);
  const page = await user.export();
  assert.ok(page.equals(convert(`${NAME}.bas`, LISTING, "game.html")));
  assert.ok(page.length < 2_000_000);

  await user.page.goto(pathToFileURL(join(scratch, "game.html")).href);
  await user.sees(MARKUP);
  await user.isTold(MARKUP);
  assert.equal(await user.page.title(), NAME);
  await assertNoMarkup(user);
  await user.enter("print 6*7");
  await user.sees("42");

  site.set("/game", page);
  site.set(
    "/site",
    '<link rel="icon" href="data:,"><iframe sandbox="allow-scripts" src="game" width="360" height="320"></iframe>',
  );
  await user.page.goto(`${SERVER_URL}site`);
  await user.page.frameLocator("iframe").locator("#screen-text", { hasText: MARKUP }).waitFor({ state: "attached" });
});

visit("an export takes the files that its listing includes", async (user) => {
  const listing = '# machine: zx48\n# include: byte.bin 40000\n10 LOAD ""CODE: PRINT "byte ";PEEK 40000\n';
  writeFileSync(join(scratch, "byte.bin"), "*");
  convert("loader.bas", listing, "loader.html");
  await user.page.goto(pathToFileURL(join(scratch, "loader.html")).href);
  await user.sees("byte 42");
});
