import assert from "node:assert/strict";

import { PHONE, SERVER_URL, until, visit } from "./browser";

visit("every example runs", async (user) => {
  await user.button("Programs").click();
  const titles = await user.page.locator("#examples strong").allTextContents();
  await user.page.keyboard.press("Escape");
  assert.ok(titles.length >= 8);
  await user.button("Turbo").click();
  for (const title of titles.reverse()) {
    await user.pick(new RegExp(`^${title}`));
    await user.hasListed(`# ${title}:`);
    await user.sees(/[A-Za-z]{4}|H A R B/);
    await user.button("No problems").waitFor();
    assert.deepEqual(await user.page.locator(".message").allTextContents(), []);
  }
});

visit(
  "every machine runs",
  async (user) => {
    await user.write("10 PRINT 6*7");
    const choice = user.page.getByRole("combobox", { name: "Machine" });
    const names = await choice
      .locator("option")
      .evaluateAll((all: HTMLOptionElement[]) => all.map(({ value }) => value));
    assert.ok(names.length >= 4);
    for (const name of names) {
      await choice.selectOption(name);
      await user.sees(/^42\n[^]*(0\/10|0 OK, 10:1)/);
      assert.equal(await user.listing(), `# machine: ${name}\n10 PRINT 6*7`);
    }
  },
  { url: SERVER_URL },
);

visit("the machine never outruns the real one, until turbo", async (user) => {
  const start = Date.now();
  await user.run("zx48", "10 PAUSE 100", '20 PRINT "waited"', "30 PAUSE 30000", '40 PRINT "hurried"');
  await user.sees("waited");
  assert.ok(Date.now() - start > 1900);
  await user.button("Turbo").click();
  await user.sees("hurried");
});

visit("pause holds the machine, and Break stops it", async (user) => {
  await user.run("zx48", "10 FOR i=1 TO 1e9: PRINT AT 0,0;i: NEXT i");
  await user.sees(/^\d\d/);
  await user.page.keyboard.press("F6");
  await user.page.getByText("Paused").waitFor();
  let last = "";
  await until(
    () => "it never stands still",
    async () => {
      await user.page.waitForTimeout(700);
      return last === (last = await user.screen());
    },
  );
  await user.button("Break").click();
  await user.sees("L BREAK into program");
});

visit("an endless loop in machine code leaves the page working", async (user) => {
  await user.button("Turbo").click();
  await user.run("zx48", "10 POKE 40000,243: POKE 40001,24: POKE 40002,254", '20 PRINT "stuck": RANDOMIZE USR 40000');
  await user.sees("stuck");
  await user.run("zx81", "10 FAST", "20 GOTO 20");
  await user.button("Turbo").click();
  await user.page.getByText("Computing in FAST mode").waitFor();
  await user.run("zx48", '10 PRINT "free"');
  await user.sees("free");
});

visit("endless recursion is explained, and the page goes on working", async (user) => {
  await user.button("Turbo").click();
  await user.run("zx48", "10 DEF FN a()=FN a()", "20 PRINT FN a()");
  await user.isTold("more deeply than a browser allows");
  await user.run("zx48", "10 DEF FN a()=FN a()", "20 CLEAR 27000: PRINT FN a()");
  await user.sees("4 Out of memory, 20:2");
});

visit("a key is down for as long as it is held", async (user) => {
  await user.run("zx48", '10 PRINT AT 0,0;"row ";IN 65022;" key ";INKEY$;" ": GO TO 10');
  await user.sees("row 191");
  await user.page.keyboard.down("a");
  await user.page.keyboard.down("d");
  await user.sees("row 186");
  await user.page.keyboard.up("a");
  await user.sees("row 187 key d");
  await user.page.getByRole("textbox", { name: "Listing" }).focus();
  await user.sees("row 191");
});

visit("BEEP is heard at its pitch", async (user) => {
  await user.page.addInitScript(`{
    const copy = AudioBuffer.prototype.copyToChannel;
    window.heard = [];
    AudioBuffer.prototype.copyToChannel = function (samples, channel) {
      heard.push(...samples);
      copy.call(this, samples, channel);
    };
  }`);
  await user.write("# machine: zx48\n10 PAUSE 0: BEEP 1,9\n20 PRINT AT 0,0;6*7: GO TO 20");
  await user.page.reload();
  await user.hasListed("BEEP 1,9");
  await until(
    () => "it never ends",
    async () => {
      await user.page.locator("#screen").press("a");
      return (await user.screen()).includes("42");
    },
  );
  const heard = await user.page.evaluate<number[]>("heard");
  const rises = heard.flatMap((sample, at) => (sample > 0 && (heard[at - 1] ?? 0) <= 0 ? [at] : []));
  const periods = rises.slice(1).map((at, index) => at - (rises[index] ?? 0));
  const pitch = 44100 / (periods.sort((one, other) => one - other)[periods.length >> 1] ?? 0);
  assert.ok(Math.abs(pitch - 440) < 6, `${pitch} Hz`);
});

visit("the pointer is the light pen", async (user) => {
  await user.pick(/^Concentration/);
  await user.button("Turbo").click();
  await user.sees("MAKE YOUR FIRST CHOICE");
  await user.point(3, 1);
  await user.sees("SECOND");
});

visit(
  "a phone has the machine's keyboard, and everything fits",
  async (user) => {
    const { page } = user;
    const fits = async () => {
      const boxes = await page
        .locator("button:visible, select:visible, canvas:visible, #editor:visible")
        .evaluateAll((all) =>
          all.map((it) => it.getBoundingClientRect()).filter(({ left, right }) => left < 0 || right > 360),
        );
      assert.deepEqual(boxes, []);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
    };
    await fits();
    await user.button("Listing").tap();
    await user.write('# machine: zx48\n10 PRINT "name?": INPUT a$: PRINT "<";a$;">"');
    await fits();
    await user.button("Run the listing").tap();
    await user.sees("name?");
    for (const key of ["CAPS SHIFT", "H", "I", "X", "CAPS SHIFT", "0", "SYMB SHIFT", "1", "ENTER"]) {
      await user.button(key).tap();
    }
    await user.sees("<Hi!>");
  },
  PHONE,
);

visit("every control has a name, and Tab reaches it", async ({ page }) => {
  const controls = page.locator("button:visible:enabled, select:visible, input:visible, #screen, .cm-content");
  const count = await controls.count();
  await controls.evaluateAll((all) => {
    for (const control of all) control.addEventListener("focus", () => control.classList.add("reached"));
  });
  await controls.first().focus();
  for (let step = 0; step < count + 2; step++) await page.keyboard.press("Tab");
  assert.equal(await page.locator(".reached:not(.cm-content)").count(), count - 1);
  assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|combobox|textbox|application)(:| \[|$)/m);
});

visit(
  "the theme follows the system until the user chooses",
  async (user) => {
    const brightness = () =>
      user.page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)));
    assert.ok((await brightness()) < 50);
    await user.button("Theme").click();
    await user.page.reload();
    await user.hasListed("Hello");
    assert.ok((await brightness()) > 200);
  },
  { colorScheme: "dark" },
);
