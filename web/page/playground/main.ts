// The playground: it starts the module, and wires up the page's buttons.

import { find, Toggle } from "../common/dom";
import { embedded } from "../common/packing";
import { Messages } from "../common/messages";
import type { Example } from "../common/protocol";
import { copyLink, exportPage, showDownloads, showPrograms, showSharing } from "./dialogs";
import { acceptFiles } from "./files";
import { fromFragment, holdsProgram } from "./link";
import { attempt } from "./shelf";
import { Tools } from "./tools";
import { Workspace } from "./workspace";

const THEME = "sinclair/1/theme";

const messages = new Messages(find("messages"));
const fail = messages.fail.bind(messages);

function onClick(id: string, act: () => unknown): void {
  find(id).addEventListener("click", () => void Promise.resolve(act()).catch(fail));
}

/** A narrow page has room for only one of the two. */
function showPane(pane: "screen" | "listing"): void {
  document.body.dataset.pane = pane;
  for (const id of ["screen", "listing"]) find(`show-${id}`).setAttribute("aria-pressed", String(id === pane));
}

function revealScreen(): void {
  showPane("screen");
  find("screen").focus({ preventScroll: true });
}

function wireTheme(): void {
  const root = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = attempt(() => localStorage.getItem(THEME)) ?? usual;
  onClick("theme", () => {
    const theme = (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark");
    attempt(() => localStorage.setItem(THEME, theme));
  });
}

function wire(workspace: Workspace, examples: Example[]): void {
  const { editor } = workspace;
  const run = (): void => {
    workspace.run();
    revealScreen();
  };
  onClick("run", run);
  onClick("run-listing", run);
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
  });
  onClick("new", () => {
    find("programs-dialog", HTMLDialogElement).close();
    workspace.open({ name: "untitled.bas", text: `# machine: ${find("machine", HTMLSelectElement).value}\n` });
    showPane("listing");
    editor.focus();
  });
  onClick("programs", () => showPrograms(workspace, examples));
  onClick("download", () => showDownloads(workspace));
  onClick("share", () => showSharing(workspace.project));
  onClick("copy", copyLink);
  onClick("export", () => exportPage(workspace));
  onClick("help", () => find("help-dialog", HTMLDialogElement).showModal());
  onClick("problems", editor.showNextProblem.bind(editor));
  onClick("show-screen", showPane.bind(null, "screen"));
  onClick("show-listing", showPane.bind(null, "listing"));
  new Toggle(find("graphics"), (isOn) => (find("palette").hidden = !isOn)).set(false);
  // A click on the palette leaves the cursor in the editor.
  find("palette").addEventListener("mousedown", (event) => {
    event.preventDefault();
    editor.focus();
  });
  const [name, machine] = [find("name", HTMLInputElement), find("machine", HTMLSelectElement)];
  name.addEventListener("change", () => workspace.rename(name.value));
  machine.addEventListener("change", () => workspace.chooseMachine(machine.value));
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("pointerdown", (event) => {
      if (event.target === dialog) dialog.close();
    });
  }
  acceptFiles(workspace);
}

/** The fragment is then dropped, so that a reload keeps what the user has changed since. */
async function openLink(workspace: Workspace): Promise<void> {
  const fragment = location.hash;
  if (!holdsProgram(fragment)) return;
  history.replaceState(null, "", location.href.slice(0, -fragment.length));
  workspace.open(await fromFragment(fragment));
}

async function main(): Promise<void> {
  wireTheme();
  const module = await WebAssembly.compile(await embedded("module"));
  const tools = new Tools(await embedded("worker"), module);
  const [machines, examples] = await Promise.all([tools.ask("machines", {}), tools.ask("examples", {})]);
  const workspace = new Workspace(module, tools, messages, machines, revealScreen);
  wire(workspace, examples);
  addEventListener("hashchange", () => void openLink(workspace).catch(fail));
  const openLast = (): void => {
    const last = workspace.shelf.last();
    const project = last?.project ?? examples[0]?.project;
    if (project) workspace.open(project, last?.key);
  };
  if (!holdsProgram(location.hash)) openLast();
  await openLink(workspace).catch((error: unknown) => {
    openLast();
    fail(error);
  });
}

main().catch(fail);
