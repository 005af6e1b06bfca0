// The program that is open, and what passes between its text in the editor and its run in the computer.

import { find } from "../common/dom";
import type { Messages } from "../common/messages";
import { stem, withFiles } from "../common/project";
import type { Analysis, Machine, NamedFile, Notice, Project, StoredLine } from "../common/protocol";
import { Computer } from "../machine/computer";
import { Editor } from "./editor";
import { drawnGraphics, palette } from "./graphics";
import { basic, helpCard } from "./language";
import { Shelf } from "./shelf";
import type { Tools } from "./tools";

const MACHINE_ROW = /^#[ \t]*machine[ \t]*:.*$/im;
const NOT_STORED = "The browser will not store this program. Download it, or it is lost when this page closes.";

export class Workspace {
  project: Project = { name: "untitled.bas", text: "" };
  saves: NamedFile[] = [];
  machine?: Machine;
  readonly computer: Computer;
  readonly editor: Editor;
  readonly shelf = new Shelf(() => {
    // Opening a program clears the messages, and this one must outlast that.
    setTimeout(() => this.messages.tell({ level: "warning", text: NOT_STORED }));
  });
  /** The text of the program that the machine has. */
  private running = "";
  /** Typed lines are merged in the order that they came. */
  private merging = Promise.resolve();
  private patched?: Project;

  constructor(
    module: WebAssembly.Module,
    readonly tools: Tools,
    readonly messages: Messages,
    private readonly machines: Machine[],
    private readonly revealScreen: () => void,
  ) {
    this.computer = new Computer(module, messages, this.take.bind(this));
    const language = basic(tools, {
      analysed: this.showAnalysis.bind(this),
      explained: (help) => find("keyword-help").replaceChildren(helpCard(help)),
    });
    const graphics = drawnGraphics(machines.flatMap((machine) => machine.graphics));
    this.editor = new Editor(find("editor"), [language, graphics], (text) => this.update({ text }));
    find("machine").replaceChildren(...machines.map(({ name, title }) => new Option(title, name)));
  }

  titleOf(machine: string): string {
    return this.machines.find(({ name }) => name === machine)?.title ?? machine;
  }

  /** Shows and runs a project. The one before it stays on the shelf. */
  open(project: Project, key?: string): void {
    this.show(project, key);
    this.run();
    this.revealScreen();
  }

  update(change: Partial<Project>): void {
    this.project = { ...this.project, ...change };
    this.patched = undefined;
    this.messages.withdraw("patch");
    this.shelf.keep(this);
  }

  rename(title: string): void {
    const safe = title.replace(/[/\\]/g, "-").trim() || "untitled";
    this.update({ name: safe + this.project.name.slice(stem(this.project).length) });
    this.showName();
  }

  /** The text names its machine, so the choice goes wherever the text does. */
  chooseMachine(name: string): void {
    const [{ text }, row] = [this.project, `# machine: ${name}`];
    this.editor.change(MACHINE_ROW.test(text) ? text.replace(MACHINE_ROW, row) : `${row}\n${text}`);
    this.run();
  }

  run(): void {
    this.messages.clear();
    if (this.patched) this.offerPatch(this.patched);
    this.editor.markReport();
    this.running = this.project.text;
    void this.computer.start({ ...this.project, disk: withFiles(this.project.disk, this.saves) });
  }

  /** The offer stands until the text is edited. */
  offerPatch(patched: Project): void {
    this.patched = patched;
    const text = "This page lost some lines when it was published. We have a reconstruction of them.";
    const act = (): void => {
      this.editor.change(patched.text);
      this.update(patched);
      this.run();
      this.computer.screen.focus();
    };
    this.messages.tell({ level: "warning", text }, { label: "Apply our patch", act }, "patch");
  }

  private show(given: Project, key?: string): void {
    // The editor keeps one kind of line end, and places in its text must be places in the project's.
    const text = given.text.replace(/\r\n?/g, "\n");
    ({ project: this.project, saves: this.saves } = this.shelf.take({ ...given, text }, key));
    this.patched = undefined;
    this.editor.open(this.project.text);
    this.showName();
  }

  private showName(): void {
    find("name", HTMLInputElement).value = stem(this.project);
    document.title = `${stem(this.project)} · sinclair`;
  }

  private showAnalysis({ machine, diagnostics }: Analysis): void {
    const errors = diagnostics.filter(({ severity }) => severity === "error").length;
    const counts = [count(errors, "error"), count(diagnostics.length - errors, "warning")];
    const problems = find("problems", HTMLButtonElement);
    problems.textContent = counts.filter(Boolean).join(", ") || "No problems";
    problems.dataset.level = errors > 0 ? "error" : diagnostics.length > 0 ? "warning" : "none";
    problems.disabled = diagnostics.length === 0;
    const found = this.machines.find(({ name }) => name === machine);
    if (!found || found === this.machine) return;
    this.machine = found;
    find("machine", HTMLSelectElement).value = found.name;
    find("palette").replaceChildren(...palette(found.graphics, this.editor.insert.bind(this.editor)));
  }

  private take(notice: Notice): void {
    const fail = this.messages.fail.bind(this.messages);
    if (notice.type === "saved") {
      this.saves = withFiles(this.saves, [notice.file]);
      this.shelf.keep(this);
    } else if (notice.type === "report" && notice.line) {
      this.markReport(notice.text, notice.line).catch(fail);
    } else if (notice.type === "typed") {
      this.merging = this.merging.then(() => this.takeTyped(notice.text, notice.isAnother)).catch(fail);
    }
  }

  private async markReport(text: string, line: StoredLine): Promise<void> {
    const { project } = this;
    const range = await this.tools.ask("locate", { project, line });
    if (range && project === this.project) this.editor.markReport({ ...range, text });
  }

  private async takeTyped(after: string, isAnother: boolean): Promise<void> {
    const [before, { project }] = [this.running, this];
    this.running = after;
    if (isAnother) {
      this.show({ name: "untitled.bas", text: after });
      this.messages.tell({ level: "note", text: `This is a new program. ${stem(project)} is still under Programs.` });
    } else if (project.text === before) {
      this.editor.change(after);
    } else {
      const merged = await this.tools.ask("merge", { project, before, after });
      if (project !== this.project) throw new Error("The text changed meanwhile, so that line is only in the machine.");
      this.editor.change(merged);
    }
  }
}

function count(number: number, noun: string): string {
  return number === 0 ? "" : `${number} ${noun}${number === 1 ? "" : "s"}`;
}
