// The page of an exported program: just the computer.

import { fromBase64, fromUtf8 } from "../common/bytes";
import { find } from "../common/dom";
import { embedded } from "../common/packing";
import { Messages } from "../common/messages";
import { asProject, withFiles } from "../common/project";
import { Computer } from "../machine/computer";

const messages = new Messages(find("messages"));

async function main(): Promise<void> {
  const project = asProject(JSON.parse(fromUtf8(fromBase64(find("project").textContent))));
  const computer = new Computer(await WebAssembly.compile(await embedded("module")), messages, (notice) => {
    if (notice.type === "saved") project.disk = withFiles(project.disk, [notice.file]);
  });
  const run = (): void => {
    messages.clear();
    void computer.start(project);
  };
  find("run").addEventListener("click", run);
  // In a frame, the focus belongs to the page around it until the user clicks.
  if (window === top) computer.screen.focus();
  run();
}

main().catch(messages.fail.bind(messages));
