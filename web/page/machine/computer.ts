// The computer as both pages show it: its screen, sound, keys and printer, and the buttons that work it.

import { button, downloadFile, find, make, Toggle } from "../common/dom";
import type { Messages } from "../common/messages";
import { Instance, type Ports } from "../common/module";
import type { Input, NamedFile, Notice, Project } from "../common/protocol";
import { listen } from "./input";
import { Keypad } from "./keypad";
import { Speaker } from "./speaker";

/** One time that the computer is switched on. Each has a new instance, so nothing is left of the last. */
interface Run {
  inputs: Input[];
}

export class Computer {
  readonly screen = find("screen", HTMLCanvasElement);
  /** The last printout of each name. */
  readonly printouts = new Map<string, NamedFile>();
  private readonly painter = this.screen.getContext("2d", { alpha: false });
  private readonly speaker = new Speaker();
  private readonly keypad = new Keypad(find("keypad"), this.send.bind(this));
  private readonly pause = this.toggle("pause");
  private readonly turbo = this.toggle("turbo");
  private run?: Run;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly messages: Messages,
    private readonly notify: (notice: Notice) => void,
  ) {
    listen(this.screen, this.send.bind(this));
    new Toggle(find("sound"), (isOn) => (this.speaker.isOn = isOn)).set(true);
    new Toggle(find("keys"), (isOn) => (find("keypad").hidden = !isOn)).set(matchMedia("(pointer: coarse)").matches);
    find("break").addEventListener("click", () => {
      this.pause.set(false);
      this.send({ type: "down", code: "break", key: "Escape" });
      this.send({ type: "up", code: "break" });
    });
    // After a click on a button, keys are still meant for the machine.
    find("controls").addEventListener("click", (event) => {
      if (event.detail > 0) this.screen.focus({ preventScroll: true });
    });
    addEventListener("keydown", (event) => {
      const toggle = { F6: this.pause, F7: this.turbo }[event.key];
      if (toggle) event.preventDefault();
      if (!event.repeat) toggle?.set(!toggle.isOn);
    });
  }

  /** Switches on afresh, and runs the project. */
  async start(project: Project): Promise<void> {
    const run: Run = (this.run = { inputs: [{ type: "turbo", on: this.turbo.isOn }] });
    this.pause.set(false);
    this.printouts.clear();
    find("screen-text").replaceChildren();
    find("computer").classList.remove("computing");
    find("printouts").replaceChildren();
    this.painter?.clearRect(0, 0, this.screen.width, this.screen.height);
    try {
      const instance = await Instance.of(this.module, this.ports(run));
      if (this.run !== run) return;
      const answer = await instance.serve({ play: { project, chance: Math.random() } });
      if (answer && "error" in answer) throw new Error(answer.error);
    } catch (error) {
      this.messages.fail(error);
    }
    if (this.run === run) this.run = undefined;
  }

  private send(input: Input): void {
    this.run?.inputs.push(input);
  }

  private toggle(type: "pause" | "turbo"): Toggle {
    return new Toggle(find(type), (on) => {
      this.send({ type, on });
      find("computer").classList.toggle(type, on);
    });
  }

  private ports(run: Run): Ports {
    return {
      sleep: (milliseconds) => sleep(milliseconds).then(() => this.run === run),
      inputs: () => run.inputs.splice(0),
      notify: this.take.bind(this),
      show: this.show.bind(this),
      play: this.speaker.play.bind(this.speaker),
    };
  }

  private show(rgba: Uint8ClampedArray<ArrayBuffer>, width: number): void {
    const picture = new ImageData(rgba, width);
    if (this.screen.width !== width) [this.screen.width, this.screen.height] = [width, picture.height];
    this.painter?.putImageData(picture, 0, 0);
  }

  private take(notice: Notice): void {
    if (notice.type === "started") {
      this.keypad.fit(notice.machine);
      find("computer").classList.toggle("pen", notice.hasPen);
    } else if (notice.type === "status") {
      find("computer").classList.toggle("computing", notice.computing);
    } else if (notice.type === "screen") {
      find("screen-text").textContent = notice.rows.join("\n");
    } else if (notice.type === "message") {
      this.messages.tell(notice.message);
    } else if (notice.type === "saved") {
      const action = { label: "Download", act: downloadFile.bind(null, notice.file) };
      this.messages.tell({ level: "note", text: `The program has saved ${notice.file.name}.` }, action);
    } else if (notice.type === "printed") {
      this.print(notice.file);
    }
    this.notify(notice);
  }

  private print(file: NamedFile): void {
    const list = find("printouts");
    if (!this.printouts.has(file.name)) {
      const save = (): void => downloadFile(this.printouts.get(file.name) ?? file);
      const paper = file.name.endsWith(".png") ? make("img", { alt: "The printer's paper" }) : make("pre");
      const caption = make("figcaption", {}, "Printer", button({ class: "action" }, save, `Download ${file.name}`));
      list.append(make("figure", {}, caption, make("div", { class: "roll" }, paper)));
    }
    this.printouts.set(file.name, file);
    const paper = list.querySelector(file.name.endsWith(".png") ? "img" : "pre");
    if (paper instanceof HTMLImageElement) paper.src = `data:image/png;base64,${file.data}`;
    else if (paper) paper.textContent = atob(file.data).slice(-SHOWN_OF_TEXT);
  }
}

/** A text printout is shown only this far back. */
const SHOWN_OF_TEXT = 20_000;

/** Lets the browser have its turn. The machine stands still while nobody can see it. */
async function sleep(milliseconds: number): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  while (document.hidden) {
    await new Promise((resolve) => {
      document.addEventListener("visibilitychange", resolve, { once: true });
    });
  }
}
