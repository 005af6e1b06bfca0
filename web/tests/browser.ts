// Drives the built page in Chromium. CHROMIUM names the browser, if it is not `chromium` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, test } from "node:test";

import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";

export const FILE_URL = new URL("../dist/index.html", import.meta.url).href;
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
/** The tests wait for what they expect, so this only bounds a failure. */
const PATIENCE = 60_000;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

/** What the local server has, by path. It sends no header but the type. */
export const site = new Map<string, string | Buffer>([["/", readFileSync(new URL(FILE_URL))]]);
const server = createServer((request, response) => {
  const page = site.get(request.url ?? "");
  response.writeHead(page ? 200 : 404, { "Content-Type": "text/html" }).end(page);
});
await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
export const SERVER_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

after(async () => {
  await browser.close();
  server.close();
});

/** A test in a new browser profile. It fails at any uncaught error, blocked resource, or request for more than a page. */
export function visit(
  name: string,
  body: (user: User) => Promise<void>,
  { url = FILE_URL, ...options }: BrowserContextOptions & { url?: string } = {},
): void {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
    context.setDefaultTimeout(PATIENCE);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) faults.push(request.url());
    });
    try {
      const user = new User(await context.newPage());
      await user.page.goto(url);
      await user.sees("Hello from 1982!");
      await body(user);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

export async function until(what: () => string, holds: () => Promise<boolean>): Promise<void> {
  for (const end = Date.now() + PATIENCE; !(await holds()); await new Promise((resolve) => setTimeout(resolve, 50))) {
    assert.ok(Date.now() < end, what());
  }
}

export class User {
  constructor(readonly page: Page) {}

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async screen(): Promise<string> {
    return (await this.page.locator("#screen-text").textContent()) ?? "";
  }

  /** Waits for something on the machine's screen. */
  async sees(wanted: string | RegExp): Promise<void> {
    await this.waitFor(wanted, () => this.screen());
  }

  async isTold(wanted: string | RegExp): Promise<void> {
    await this.waitFor(wanted, async () => (await this.page.locator(".message p").allTextContents()).join("\n"));
  }

  /** The rows that the editor has drawn, which are all of a short text. */
  async listing(): Promise<string> {
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  async hasListed(wanted: string | RegExp): Promise<void> {
    await this.waitFor(wanted, () => this.listing());
  }

  async write(text: string): Promise<void> {
    await this.page.getByRole("textbox", { name: "Listing" }).focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async run(machine: string, ...lines: string[]): Promise<void> {
    await this.write([`# machine: ${machine}`, ...lines].join("\n"));
    await this.page.keyboard.press("Control+Enter");
  }

  /** Types a line on the machine. */
  async enter(line: string): Promise<void> {
    await this.page.locator("#screen").focus();
    await this.page.keyboard.type(`${line}\n`);
  }

  async open(name: string, content: Buffer | string): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open").click()]);
    await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  }

  async pick(program: RegExp): Promise<void> {
    await this.button("Programs").click();
    await this.button(program).first().click();
  }

  async receive(control: Locator): Promise<{ name: string; data: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), control.click()]);
    return { name: download.suggestedFilename(), data: readFileSync(await download.path()) };
  }

  async download(card: RegExp): Promise<{ name: string; data: Buffer }> {
    await this.button("Download").first().click();
    return this.receive(this.page.getByRole("dialog").getByRole("button", { name: card }));
  }

  async link(): Promise<string> {
    await this.button("Share").click();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async export(): Promise<Buffer> {
    await this.button("Share").click();
    return (await this.receive(this.button("Export the page"))).data;
  }

  /** Puts the pointer on a character cell. */
  async point(row: number, column: number): Promise<void> {
    const box = await this.page.locator("#screen").boundingBox();
    assert.ok(box);
    await this.page.mouse.move(box.x + (box.width * (column + 4.5)) / 40, box.y + (box.height * (row + 3.5)) / 30);
  }

  private async waitFor(wanted: string | RegExp, read: () => Promise<string>): Promise<void> {
    let text = "";
    await until(
      () => `${String(wanted)} is not in:\n${text}`,
      async () => {
        text = await read();
        return typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);
      },
    );
  }
}
