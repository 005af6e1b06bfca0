import assert from "node:assert/strict";

import { visit } from "./browser";

visit("the editor highlights, checks and explains", async (user) => {
  const { page } = user;
  await user.write('# machine: zx48\n10 PRINT "£𝄞";1\n20 GO TO 99\n30 LET =1');
  await page.locator(".is-keyword", { hasText: /^GO TO$/ }).waitFor();
  assert.equal(await page.locator(".is-number", { hasText: /^1$/ }).count(), 2);
  await user.button("2 errors, 1 warning").waitFor();
  assert.equal(await page.locator(".cm-lintRange-warning").textContent(), "99");

  await page.locator(".is-keyword", { hasText: "PRINT" }).hover();
  await page.locator(".cm-tooltip", { hasText: "Prints" }).waitFor();
  await page.mouse.move(900, 10);
  await page.locator(".is-keyword", { hasText: "GO TO" }).click();
  await page.locator("#keyword-help", { hasText: "GO TO line" }).waitFor();
});

visit("Tab completes a keyword, and Enter only ends the line", async (user) => {
  const { keyboard } = user.page;
  await user.write("# machine: zx48\n10 ");
  await keyboard.type("RANDO");
  await user.page.getByRole("option", { name: "RANDOMIZE" }).waitFor();
  // CodeMirror ignores keys that come just as the list opens.
  await user.page.waitForTimeout(200);
  await keyboard.press("Tab");
  await keyboard.type("\n20 LET pr=1: PRINT pr", { delay: 20 });
  await user.page.waitForTimeout(400);
  await keyboard.press("Enter");
  assert.equal(await user.listing(), "# machine: zx48\n10 RANDOMIZE\n20 LET pr=1: PRINT pr\n");
});

visit("the palette types graphics for the machine that is chosen", async (user) => {
  await user.write('10 PRINT ""');
  await user.page.keyboard.press("ArrowLeft");
  await user.page.getByRole("combobox", { name: "Machine" }).selectOption("zx81");
  await user.button("Graphics").click();
  for (const code of [6, 166, 9]) await user.button(new RegExp(`code ${code}$`)).click();
  await user.button("Run").click();
  await user.sees(/^▞\[A\]🮏\n[^]*0\/10/u);
  assert.match(await user.listing(), /^# machine: zx81\n/);
  assert.equal(await user.page.locator(".cm-line .glyph").count(), 1);
});

visit("an error report marks its line until that is edited", async (user) => {
  await user.run("zx48", "10 PRINT 1", "20 PRINT 1/0", "30 STOP");
  await user.isTold("6 Number too big, 20:1");
  const marked = user.page.locator(".reported");
  assert.equal(await marked.textContent(), "20 PRINT 1/0");
  await marked.click({ position: { x: 300, y: 8 } });
  await user.page.keyboard.type("1");
  assert.equal(await marked.count(), 0);
});

visit("the prompt takes commands, and lines typed there reach the editor", async (user) => {
  await user.run("zx48", "# My comment", "10 let a=6", "30 STOP");
  await user.sees("9 STOP statement, 30:1");
  await user.enter("print a*7");
  await user.sees(/^42/);
  await user.enter("20 print a");
  await user.hasListed("# My comment\n10 let a=6\n20 PRINT a\n30 STOP");

  await user.write("# machine: zx48\n# My comment\n10 let a=7\n20 PRINT a\n30 STOP");
  await user.enter("30");
  await user.hasListed(/10 let a=7\n20 PRINT a\n?$/);
});

visit("a program typed after NEW does not replace the one before it", async (user) => {
  await user.run("zx48", '10 PRINT "first"', "20 REM precious");
  await user.sees("0 OK");
  await user.enter("new");
  await user.sees("©");
  await user.enter("5 print 2");
  await user.hasListed(/^# machine: zx48\n+ *5 PRINT 2\n?$/);
  await user.pick(/^welcome/);
  await user.hasListed("20 REM precious");
});

visit("a new program starts at the machine's prompt", async (user) => {
  await user.pick(/^New program/);
  await user.sees("©");
  await user.enter("10 print 6*7");
  await user.hasListed("10 PRINT 6*7");
  await user.button("Run").click();
  await user.sees(/^42/);
});
