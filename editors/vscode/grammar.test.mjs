import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const file = "syntaxes/sinclair.tmLanguage.json";
const loadGrammar = async () => textmate.parseRawGrammar(readFileSync(file, "utf8"), file);
const grammar = await new textmate.Registry({ onigLib: oniguruma, loadGrammar }).loadGrammar("source.sinclair");

function coloured(row) {
  const tokens = grammar.tokenizeLine(row, textmate.INITIAL).tokens.filter(({ scopes }) => scopes.length > 1);
  return tokens.map((token) => `${token.scopes.at(-1).split(".")[0]}:${row.slice(token.startIndex, token.endIndex)}`).join("|");
}

test("a name that holds a keyword stays a name", () => {
  assert.equal(coloured("10 if total THEN goto @end"), "entity:10|keyword:if|variable:total|keyword:THEN|keyword:goto|entity:@end");
});

test("strings and remarks hide keywords", () => {
  assert.equal(coloured('PRINT "TO\\a": REM IF'), 'keyword:PRINT|string:"|string:TO|constant:\\a|string:"|keyword:REM|comment: IF');
});

test("a setting is no comment", () => {
  assert.equal(coloured("# machine: zx81"), "keyword:# machine:|string: zx81");
  assert.equal(coloured("# by me"), "comment:# by me");
});
