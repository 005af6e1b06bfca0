// The editor: CodeMirror, with the mark that an error report leaves on its line.

import { acceptCompletion, completionStatus, moveCompletionSelection } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { lintGutter, lintKeymap, nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import * as view from "@codemirror/view";

import type { Range } from "../common/protocol";

const { Decoration, EditorView } = view;

const setReport = StateEffect.define<view.DecorationSet>();

/** The mark stays until its row is edited. */
const report = StateField.define<view.DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, changes, startState }) {
    const isUntouched = (from: number): boolean => !changes.touchesRange(from, startState.doc.lineAt(from).to);
    return effects.find((effect) => effect.is(setReport))?.value ?? old.update({ filter: isUntouched }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Tab takes the first completion, if none has been chosen. */
function completeWord(editor: view.EditorView): boolean {
  if (completionStatus(editor.state) !== "active") return false;
  return acceptCompletion(editor) || (moveCompletionSelection(true)(editor) && acceptCompletion(editor));
}

export class Editor {
  private readonly view: view.EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, language: Extension, changed: (text: string) => void) {
    this.view = new EditorView({ parent });
    const own = [
      { key: "Tab", run: completeWord },
      // The page runs the program at this key.
      { key: "Mod-Enter", run: (): boolean => true },
    ];
    this.extensions = [
      view.keymap.of([...own, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      view.highlightSpecialChars(),
      view.highlightActiveLine(),
      view.placeholder('10 PRINT "HELLO"'),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Listing" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) changed(this.text);
      }),
      history(),
      lintGutter(),
      report,
      language,
    ];
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts on another text, with a history of its own. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTop = 0;
  }

  /** Changes the text, in one step that can be undone. Only the part that differs is touched. */
  change(text: string): void {
    const old = this.text;
    let [from, kept] = [0, 0];
    while (from < old.length && old[from] === text[from]) from++;
    while (kept < Math.min(old.length, text.length) - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    this.view.dispatch({
      changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) },
      effects: EditorView.scrollIntoView(from, { y: "nearest" }),
      annotations: isolateHistory.of("full"),
    });
  }

  insert(text: string): void {
    this.view.dispatch(this.view.state.replaceSelection(text), { scrollIntoView: true });
  }

  markReport(found?: Range & { text: string }): void {
    if (!found) {
      this.view.dispatch({ effects: setReport.of(Decoration.none) });
      return;
    }
    const mark = Decoration.line({ class: "reported", attributes: { "data-report": found.text } });
    const { from } = this.view.state.doc.lineAt(found.from);
    const effects: StateEffect<unknown>[] = [setReport.of(Decoration.set(mark.range(from)))];
    if (!this.view.hasFocus) effects.push(EditorView.scrollIntoView(from, { y: "nearest", yMargin: 80 }));
    this.view.dispatch({ effects });
  }

  showNextProblem(): void {
    this.view.focus();
    nextDiagnostic(this.view);
  }

  focus(): void {
    this.view.focus();
  }
}
