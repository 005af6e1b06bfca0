import assert from "node:assert/strict";

import { SERVER_URL, until, User, visit } from "./browser";
import { convert } from "./command";

const spectrum = (word: string) => `# machine: zx48\n10 PRINT "${word}"\n`;

function pngSize(png: Buffer) {
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  return [png.readUInt32BE(16), png.readUInt32BE(20)];
}

visit("tapes, recordings and web pages open and run", async (user) => {
  for (const extension of ["tap", "tzx", "wav"]) {
    await user.open(`game.${extension}`, convert("in.bas", spectrum(`from ${extension}`), `out.${extension}`));
    await user.sees(`from ${extension}`);
    await user.hasListed(`10 PRINT "from ${extension}"`);
  }
  await user.open("game.p", convert("in.bas", '# machine: zx81\n10 PRINT "FROM P"\n', "out.p"));
  await user.sees("FROM P");
  await user.open("page.html", "<html><body><p>A game</p><pre>10 PRINT 1&lt;2\n20 PRINT &quot;page&quot;</pre></body>");
  await user.sees(/^1\npage/);
  await user.open("page.md", '# A game\n\nIt is fun.\n\n```\n10 PRINT "fenced"\n20 GO TO 20\n```\n');
  await user.sees("fenced");
});

visit("a tape with several programs asks which, and keeps its other files when the text is edited", async (user) => {
  await user.run("zx48", '10 POKE 40000,42: SAVE "c" CODE 40000,1');
  await user.sees("Start tape");
  await user.button("Turbo").click();
  await user.enter("");
  const code = await user.receive(user.page.locator(".message").getByRole("button", { name: "Download" }));
  assert.equal(code.name, "c.tap");

  const loader = '# machine: zx48\n10 LOAD ""CODE\n20 PRINT "byte ";PEEK 40000\n';
  const tape = [convert("one.bas", spectrum("one"), "one.tap"), convert("two.bas", loader, "two.tap"), code.data];
  await user.open("both.tap", Buffer.concat(tape));
  await user.button("2. two").click();
  await user.sees("byte 42");
  await user.run("zx48", '10 LOAD ""CODE', '20 PRINT "twice ";2*PEEK 40000');
  await user.sees("twice 84");
});

visit("a file can be dropped or pasted, and a bad one changes nothing", async (user) => {
  const send = (type: string, name: string, text: string) =>
    user.page.evaluate(
      ([type = "", name = "", text = ""]) => {
        const data = new DataTransfer();
        if (name) data.items.add(new File([text], name));
        else data.setData("text/plain", text);
        const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
        document
          .querySelector(name ? ".cm-content" : "#screen")
          ?.dispatchEvent(type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options));
      },
      [type, name, text],
    );
  await send("drop", "a.bas", spectrum("dropped"));
  await user.sees("dropped");
  await send("paste", "b.bas", spectrum("pasted file"));
  await user.sees("pasted file");
  await send("paste", "", spectrum("pasted text"));
  await user.sees("pasted text");
  await send("drop", "cut.tzx", "ZXTape!\x1a\x01\x14\x10");
  await user.isTold(/cut\.tzx: offset \d+/);
  assert.equal(await user.listing(), spectrum("pasted text"));
});

visit("the listing, a tape, a screenshot and the printer's paper can be downloaded", async (user) => {
  const text = '# machine: zx48\n10 lprint "one": LPRINT "two"';
  await user.write(text);
  await user.button("Run").click();
  await user.sees("0 OK");
  assert.deepEqual(await user.download(/^Listing/), { name: "welcome.bas", data: Buffer.from(text) });
  assert.deepEqual((await user.download(/\.tap/)).data, convert("welcome.bas", text, "welcome.tap"));
  assert.deepEqual(pngSize((await user.download(/^Screenshot/)).data), [320, 240]);
  await until(
    () => "the page never shows it",
    () => user.page.evaluate(() => document.querySelector<HTMLImageElement>(".roll img")?.naturalHeight === 16),
  );
  assert.deepEqual(pngSize((await user.download(/^paper/)).data), [256, 16]);
});

visit("what a program has saved can be loaded after a reload", async (user) => {
  await user.run("zx48", '10 DIM s(1): LET s(1)=1234: SAVE "score" DATA s()');
  await user.sees("Start tape");
  await user.button("Turbo").click();
  await user.enter("");
  await user.isTold("score.tap");
  await user.write('# machine: zx48\n10 LOAD "score" DATA s(): PRINT s(1)');
  await user.page.reload();
  await user.sees("1234");
});

for (const url of [undefined, SERVER_URL]) {
  visit(
    `the text outlasts a reload, an example, a file and a link, from ${url ? "a server" : "a file"}`,
    async (user) => {
      const link = await user.link();
      await user.write(spectrum("mine"));
      await user.page.reload();
      await user.sees("mine");
      await user.pick(/^Graveyard/);
      await user.hasListed("# Graveyard");
      await user.open("welcome.txt", "10 PRINT 6*7");
      await user.sees("42");
      await user.page.goto(link);
      await user.sees("Hello from 1982!");
      await user.button("Programs").click();
      await user.page.locator("#shelf .card").last().click();
      await user.sees("mine");
    },
    url ? { url } : {},
  );
}

visit(
  "two tabs that change one program keep both versions",
  async (user) => {
    const other = new User(await user.page.context().newPage());
    await other.page.goto(SERVER_URL);
    await other.hasListed("Hello");
    await other.write(spectrum("there"));
    await user.page.bringToFront();
    await until(
      () => "the page never shows it",
      () => user.page.evaluate(() => JSON.stringify(localStorage).includes("there")),
    );
    await user.write(spectrum("here"));
    for (const [tab, word] of [
      [other, '"there"'],
      [user, '"here"'],
    ] as const) {
      await tab.page.reload();
      await tab.hasListed(word);
    }
  },
  { url: SERVER_URL },
);

visit("when storage is full the user is told, and the text is kept while the page is open", async (user) => {
  await user.page.evaluate(
    `Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError"); }`,
  );
  await user.write(spectrum("mine"));
  await user.isTold("will not store");
  await user.pick(/^Graveyard/);
  await user.pick(/^welcome/);
  await user.sees("mine");
});

visit("a page that one of our patches mends is offered it", async (user) => {
  const names = ["Z1=1", "P1=2", "Z2=1", "P2=2", "B=0"].map((name, at) => `${at + 1} LET ${name}`);
  const damaged = ["350 IF Z1P1 THEN LET B=-33", "380 IF Z2P2 THEN LET B=B-1", "400 PRINT B"];
  await user.open("page.md", ["---", "model: ts1000", "---", "```", ...names, ...damaged, "```"].join("\n"));
  await user.sees("2/350");
  await user.button("Apply our patch").click();
  await user.sees(/34\n[^]*0\/400/);
  await user.hasListed("360 IF Z1>P1");
});
