// The dialogs: programs to open, files to download, and sharing.

import { fromUtf8 } from "../common/bytes";
import { button, download, downloadFile, find, make } from "../common/dom";
import { embedded } from "../common/packing";
import { stem } from "../common/project";
import type { Example, Project } from "../common/protocol";
import { toFragment } from "./link";
import type { Workspace } from "./workspace";

function dialog(id: string): HTMLDialogElement {
  return find(id, HTMLDialogElement);
}

/** A large button that closes its dialog. */
function card(title: string, about: string, act: () => void, badge = ""): HTMLElement {
  const element = button({ class: "card" }, () => element.closest("dialog")?.close(), make("strong", {}, title));
  element.append(...(badge ? [make("span", { class: "badge" }, badge)] : []), make("small", {}, about));
  element.addEventListener("click", act);
  return element;
}

export function showPrograms(workspace: Workspace, examples: Example[]): void {
  const { shelf } = workspace;
  const example = ({ title, about, machine, project }: Example): HTMLElement =>
    make("li", {}, card(title, about, workspace.open.bind(workspace, project, undefined), workspace.titleOf(machine)));
  find("examples").replaceChildren(...examples.map(example));

  const isUntouched = ({ name, text }: Project): boolean =>
    examples.some(({ project }) => project.name === name && project.text === text);
  const own = shelf.all().filter(({ project, saves }) => !isUntouched(project) || saves.length > 0);
  const rows = own.map(({ key, project, time }) => {
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const isOpen = key === shelf.currentKey;
    const row = make(
      "li",
      {},
      card(stem(project), when, workspace.open.bind(workspace, project, key), isOpen ? "Open" : ""),
    );
    const remove = (): void => {
      if (!confirm(`Delete ${stem(project)} for good?`)) return;
      shelf.remove(key);
      row.remove();
    };
    if (!isOpen) row.append(button({ class: "close", "aria-label": `Delete ${stem(project)}` }, remove, "×"));
    return row;
  });
  find("shelf").replaceChildren(...rows);
  dialog("programs-dialog").showModal();
}

/** Never settles if the user chooses nothing. */
export function choose(names: string[]): Promise<number> {
  return new Promise((resolve) => {
    const row = (name: string, index: number): HTMLElement => make("li", {}, card(name, "", resolve.bind(null, index)));
    find("choices").replaceChildren(...names.map(row));
    dialog("choice-dialog").showModal();
  });
}

export function showDownloads(workspace: Workspace): void {
  const { project, saves, computer, messages, tools } = workspace;
  const convert = async (extension: string): Promise<void> => {
    const { file, dropped } = await tools.ask("convert", { project, extension });
    downloadFile(file);
    if (dropped.length > 0) messages.tell({ level: "note", text: `${file.name} does not hold ${dropped.join("; ")}.` });
  };
  const tape = (extension: string, about: string): HTMLElement =>
    card("Tape", about, () => void convert(extension).catch(messages.fail.bind(messages)), `.${extension}`);
  const screenshot = (): void => {
    computer.screen.toBlob((png) => {
      if (png) download(`${stem(project)}.png`, png);
    });
  };
  const cards = [
    card("Listing", "The text, just as it is in the editor", download.bind(null, project.name, project.text), ".bas"),
    tape(workspace.machine?.family === "zx81" ? "p" : "tap", "For any emulator"),
    tape("tzx", "For emulators and tape players"),
    card("Sound", "To play into a real machine", () => void convert("wav").catch(messages.fail.bind(messages)), ".wav"),
    card("Screenshot", "The picture, with its border", screenshot, ".png"),
    ...[...computer.printouts.values()].map((file) =>
      card(file.name, "What was printed", downloadFile.bind(null, file)),
    ),
    ...saves.map((file) => card(file.name, "Saved by the program", downloadFile.bind(null, file))),
  ];
  find("downloads").replaceChildren(...cards.map((it) => make("li", {}, it)));
  dialog("download-dialog").showModal();
}

export async function showSharing(project: Project): Promise<void> {
  const [link, note, copy] = [find("link", HTMLInputElement), find("link-note"), find("copy", HTMLButtonElement)];
  try {
    link.value = new URL(await toFragment(project), location.href).href;
    const isLocal = location.protocol === "file:";
    note.textContent = isLocal ? "This page is a file on your computer, so the link works only here." : "";
  } catch (error) {
    [link.value, note.textContent] = ["", (error as Error).message];
  }
  copy.disabled = link.value === "";
  dialog("share-dialog").showModal();
  link.select();
}

export async function copyLink(): Promise<void> {
  const link = find("link", HTMLInputElement);
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    find("link-note").textContent = "The link has been copied.";
  } catch {
    find("link-note").textContent = "The browser would not copy the link. It is selected, for you to copy.";
  }
}

export async function exportPage({ project, tools }: Workspace): Promise<void> {
  dialog("share-dialog").close();
  // The page holds the module only once, so the player's copy is put in here.
  const player = fromUtf8(await embedded("player")).replace("<!--module-->", find("module").textContent.trim());
  download(`${stem(project)}.html`, await tools.ask("export", { project, player }));
}
