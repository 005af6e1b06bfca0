// Files that the user opens, drops or pastes.

import { toBase64 } from "../common/bytes";
import { find } from "../common/dom";
import { withFiles } from "../common/project";
import type { NamedFile } from "../common/protocol";
import { choose } from "./dialogs";
import type { Workspace } from "./workspace";

/** These hold no BASIC, and go on the disk, where the program can load or include them. */
const FOR_THE_DISK = /\.(bin|scr)$/i;
/** This is about 25 minutes of a recording as a `.wav` of 44.1 kHz mono. */
const MOST_BYTES = 128 << 20;

export function acceptFiles(workspace: Workspace): void {
  const open = (files: Iterable<File>): void => {
    void openFiles(workspace, [...files]).catch(workspace.messages.fail.bind(workspace.messages));
  };
  const picker = find("picker", HTMLInputElement);
  find("open").addEventListener("click", picker.click.bind(picker));
  picker.addEventListener("change", () => {
    open(picker.files ?? []);
    picker.value = "";
  });

  const receive = (event: Event, data: DataTransfer | null): void => {
    document.body.classList.remove("dropping");
    const isEditable = event.target instanceof Element && event.target.closest("input, .cm-editor");
    const text = isEditable || event.type === "drop" ? "" : data?.getData("text/plain");
    const files = data?.files.length ? data.files : text ? [new File([text], "pasted.bas")] : undefined;
    if (!files) return;
    event.preventDefault();
    event.stopPropagation();
    open(files);
  };
  const capture = { capture: true };
  addEventListener("paste", (event) => receive(event, event.clipboardData), capture);
  addEventListener("drop", (event) => receive(event, event.dataTransfer), capture);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) document.body.classList.remove("dropping");
  });
}

/** The first file that may hold a program is opened, and the rest go on its disk. */
async function openFiles(workspace: Workspace, given: File[]): Promise<void> {
  const files = await Promise.all(given.map(read));
  const main = files.find(({ name }) => !FOR_THE_DISK.test(name));
  const others = files.filter((file) => file !== main);
  if (main) await openProgram(workspace, main, others);
  else workspace.update({ disk: withFiles(workspace.project.disk, others) });
  for (const { name } of others) {
    workspace.messages.tell({ level: "note", text: `${name} is now on this program's disk.` });
  }
}

async function read(file: File): Promise<NamedFile> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over 128 MiB, which is the most that this page opens.`);
  return { name: file.name, data: toBase64(new Uint8Array(await file.arrayBuffer())) };
}

async function openProgram(workspace: Workspace, file: NamedFile, disk: NamedFile[]): Promise<void> {
  const { tools, messages } = workspace;
  messages.tell({ level: "note", text: `Reading ${file.name}…` }, undefined, "reading");
  const names = await tools.ask("open", { file }).finally(messages.withdraw.bind(messages, "reading"));
  const opened = await tools.ask("choose", { index: names.length > 1 ? await choose(names) : 0 });
  const { project, patched } = opened;
  for (const it of [project, patched]) if (it && disk.length > 0) it.disk = withFiles(it.disk, disk);
  workspace.open(project);
  for (const message of opened.messages) messages.tell(message);
  if (patched) workspace.offerPatch(patched);
}
