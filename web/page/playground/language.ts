// What the editor knows of BASIC. It asks the module for all of it.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, type Tooltip, ViewPlugin } from "@codemirror/view";

import { make } from "../common/dom";
import type { Analysis, Explanation } from "../common/protocol";
import type { Tools } from "./tools";

export interface Listener {
  analysed(analysis: Analysis): void;
  /** The cursor has come to a word that has this help. */
  explained(help: Explanation): void;
}

/** A half-typed line is not called a mistake until the typing has stopped for this many milliseconds. */
const PATIENCE = 600;

const setTokens = StateEffect.define<DecorationSet>();

const tokens = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setTokens))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function helpCard({ title, text }: Explanation): HTMLElement {
  return make("div", { class: "help-card" }, make("code", {}, title), make("p", {}, text));
}

export function basic(tools: Tools, listener: Listener): Extension {
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[A-Za-z]{2}$|@\w*$/)) return null;
    const found = await tools.ask("complete", { text: context.state.doc.toString(), at: context.pos });
    const options = found.options.map(({ label, kind, help }) => ({
      label,
      type: kind,
      ...(help && { info: () => helpCard(help) }),
    }));
    return { from: found.from, options };
  }

  async function hover(view: EditorView, at: number): Promise<Tooltip | null> {
    const help = await tools.ask("explain", { text: view.state.doc.toString(), at });
    return help && { pos: help.from, end: help.to, above: true, create: () => ({ dom: helpCard(help) }) };
  }

  const follower = ViewPlugin.define((view) => {
    let [timer, isDestroyed] = [0, false];
    const analyse = oneAtATime(async () => {
      const { doc } = view.state;
      const analysis = await tools.ask("analyse", { text: view.state.doc.toString() });
      if (isDestroyed || view.state.doc !== doc) return;
      const marks = analysis.tokens.map(({ from, to, kind }) =>
        Decoration.mark({ class: `is-${kind}` }).range(from, to),
      );
      view.dispatch({ effects: setTokens.of(Decoration.set(marks, true)) });
      const judge = (): void => {
        if (isDestroyed || view.state.doc !== doc) return;
        view.dispatch(setDiagnostics(view.state, analysis.diagnostics));
        listener.analysed(analysis);
      };
      clearTimeout(timer);
      timer = window.setTimeout(judge, view.hasFocus ? PATIENCE : 0);
    });
    const explain = oneAtATime(async () => {
      const help = await tools.ask("explain", { text: view.state.doc.toString(), at: view.state.selection.main.head });
      if (help && view.hasFocus) listener.explained(help);
    });
    analyse();
    return {
      update({ docChanged, selectionSet }): void {
        if (docChanged) analyse();
        if (selectionSet) explain();
      },
      destroy(): void {
        isDestroyed = true;
      },
    };
  });

  // ENTER ends a line of BASIC, so it takes a completion only after the arrows have chosen one.
  const completion = autocompletion({ override: [complete], selectOnOpen: false, icons: false });
  return [tokens, follower, completion, hoverTooltip(hover, { hideOnChange: true })];
}

/** Calls that come while `work` is under way become one more run of it. */
function oneAtATime(work: () => Promise<void>): () => void {
  let [last, isDue] = [Promise.resolve(), false];
  return () => {
    if (isDue) return;
    isDue = true;
    const next = (): Promise<void> => {
      isDue = false;
      return work();
    };
    last = last.then(next).catch(reportError);
  };
}
