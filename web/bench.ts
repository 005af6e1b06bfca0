// Measures the built page in Chromium: how soon it shows a program, and what play at the real pace costs.
// Run it with `npx tsx bench.ts`. CHROMIUM names the browser.

import { chromium } from "playwright-core";

const SECONDS = 10;
/** The border changes in every frame, so every frame has to be drawn. */
const LISTING = "# machine: zx48\n10 FOR i=0 TO 7: BORDER i: PAUSE 1: NEXT i: GO TO 10";
const COUNTER = `{
  const put = CanvasRenderingContext2D.prototype.putImageData;
  window.shown = [];
  CanvasRenderingContext2D.prototype.putImageData = function (...given) {
    shown.push(performance.now());
    put.apply(this, given);
  };
}`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-gpu", "--disable-background-networking", "--disable-component-update"],
});
const [page, system] = await Promise.all([browser.newPage(), browser.newBrowserCDPSession()]);

async function sample(): Promise<{ frames: number; cpu: number; time: number }> {
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  const [frames, time] = await page.evaluate<[number, number]>("[shown.length, performance.now() / 1000]");
  return { frames, time, cpu: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0) };
}

await page.addInitScript(COUNTER);
await page.goto(new URL("dist/index.html", import.meta.url).href);
await page.locator("#screen-text", { hasText: "Hello" }).waitFor({ state: "attached" });
console.log(`first picture after ${Math.round(await page.evaluate<number>("shown[0]"))} ms`);

await page.getByRole("textbox", { name: "Listing" }).fill(LISTING);
await page.keyboard.press("Control+Enter");
await page.waitForTimeout(5000);
const start = await sample();
await page.waitForTimeout(SECONDS * 1000);
const end = await sample();
const rate = (of: "frames" | "cpu"): number => (end[of] - start[of]) / (end.time - start.time);
console.log(`${rate("frames").toFixed(1)} frames a second, on ${Math.round(100 * rate("cpu"))}% of one core`);
await browser.close();
