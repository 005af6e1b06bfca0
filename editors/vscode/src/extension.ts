// Connects VS Code to `sinclair lsp`, and adds a command that plays the open listing.

import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const LANGUAGE = "sinclair";

function program(): string {
  return vscode.workspace.getConfiguration(LANGUAGE).get("path", "sinclair");
}

/** Plays the listing in a window, which starts it again at every save. */
async function run(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) return;
  const saved = await vscode.workspace.save(document.uri);
  if (!saved) return;
  const file = saved.fsPath;
  // Saving has already started the program again in a window that is open.
  if (vscode.tasks.taskExecutions.some(({ task }) => task.definition.file === file)) return;
  // No shell stands between, so any file name is safe.
  const execution = new vscode.ProcessExecution(program(), ["run", "--watch", file], { cwd: path.dirname(file) });
  const task = new vscode.Task({ type: LANGUAGE, file }, vscode.TaskScope.Workspace, path.basename(file), LANGUAGE, execution);
  task.presentationOptions = { reveal: vscode.TaskRevealKind.Silent, clear: true };
  await vscode.tasks.executeTask(task);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = { command: program(), args: ["lsp"] };
  const client = new LanguageClient(LANGUAGE, "Sinclair BASIC", server, { documentSelector: [{ language: LANGUAGE }] });
  context.subscriptions.push(vscode.commands.registerCommand("sinclair.run", run), client);
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Could not start "${server.command}". Install it, or set sinclair.path.`);
  }
}
