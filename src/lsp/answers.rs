//! Each answer of the language server: a question to the document, put in the protocol's terms.

use anyhow::Result;
use lsp_types as lsp;
use serde_json::{Value, json};
use sinclair_language::analysis::{Class, Edit, Severity};

use super::text::Text;

/// These are the protocol's standard token types, so every colour theme knows them.
const TOKEN_TYPES: [&str; 8] =
    ["keyword", "function", "variable", "number", "string", "comment", "operator", "namespace"];

fn token_type(class: Class) -> &'static str {
    match class {
        Class::Keyword => "keyword",
        Class::Function => "function",
        Class::Variable => "variable",
        Class::Number => "number",
        Class::String => "string",
        Class::Comment => "comment",
        Class::Operator => "operator",
        Class::Line => "namespace",
    }
}

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full },
        "completionProvider": { "triggerCharacters": ["@"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::RefactorRewrite] },
        "semanticTokensProvider": { "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] }, "full": true },
    })
}

pub fn diagnostics(text: &Text) -> Vec<lsp::Diagnostic> {
    let diagnostics = text.document().diagnostics().into_iter().map(|diagnostic| lsp::Diagnostic {
        range: text.range(&diagnostic.range.unwrap_or_default()),
        severity: Some(match diagnostic.severity {
            Severity::Error => lsp::DiagnosticSeverity::Error,
            _ => lsp::DiagnosticSeverity::Warning,
        }),
        code: Some(diagnostic.rule.to_owned().into()),
        code_description: None,
        source: Some("sinclair".into()),
        message: diagnostic.help.iter().fold(diagnostic.message, |message, help| format!("{message}\n{help}")).into(),
        tags: None,
        related_information: None,
        data: None,
    });
    diagnostics.collect()
}

pub fn completion(text: &Text, params: lsp::CompletionParams) -> Result<Option<lsp::CompletionResponse>> {
    let (range, completions) = text.document().complete(text.offset(params.text_document_position_params.position));
    let items = completions.into_iter().map(|completion| lsp::CompletionItem {
        kind: Some(match completion.class {
            Class::Function => lsp::CompletionItemKind::Function,
            Class::Variable => lsp::CompletionItemKind::Variable,
            Class::Line => lsp::CompletionItemKind::Reference,
            _ => lsp::CompletionItemKind::Keyword,
        }),
        text_edit: Some(lsp::TextEdit::new(text.range(&range), completion.text.clone()).into()),
        label: completion.text,
        detail: completion.help.map(|help| help.usage.to_owned()),
        documentation: completion.help.map(|help| help.meaning.to_owned().into()),
        ..Default::default()
    });
    Ok(Some(items.collect::<Vec<_>>().into()))
}

pub fn hover(text: &Text, params: lsp::HoverParams) -> Result<Option<lsp::Hover>> {
    let hover = text.document().hover(text.offset(params.text_document_position_params.position));
    Ok(hover.map(|hover| {
        // It can quote the user's lines, which must not be read as Markdown.
        let contents =
            lsp::MarkupContent::new(lsp::MarkupKind::PlainText, format!("{}\n\n{}", hover.title, hover.text));
        lsp::Hover::new(contents.into(), Some(text.range(&hover.range)))
    }))
}

pub fn definition(text: &Text, params: lsp::DefinitionParams) -> Result<Option<lsp::DefinitionResponse>> {
    let mentions = text.document().mentions(text.offset(params.text_document_position_params.position));
    let definitions = mentions.filter(|mention| mention.defines).map(|mention| text.location(&mention.range));
    Ok(Some(lsp::Definition::LocationList(definitions.collect()).into()))
}

pub fn references(text: &Text, params: lsp::ReferenceParams) -> Result<Option<Vec<lsp::Location>>> {
    let mentions = text.document().mentions(text.offset(params.text_document_position_params.position));
    let wanted = mentions.filter(|mention| params.context.include_declaration || !mention.defines);
    Ok(Some(wanted.map(|mention| text.location(&mention.range)).collect()))
}

pub fn prepare_rename(text: &Text, params: lsp::PrepareRenameParams) -> Result<Option<lsp::PrepareRenameResult>> {
    let range = text.document().renamable(text.offset(params.text_document_position_params.position))?;
    Ok(Some(text.range(&range).into()))
}

pub fn rename(text: &Text, params: lsp::RenameParams) -> Result<Option<lsp::WorkspaceEdit>> {
    let edits = text.document().rename(text.offset(params.text_document_position_params.position), &params.new_name)?;
    Ok(Some(workspace_edit(text, edits)))
}

pub fn actions(text: &Text, params: lsp::CodeActionParams) -> Result<Option<Vec<lsp::CodeActionResponse>>> {
    let action = lsp::CodeAction {
        title: "Renumber from 10 in steps of 10".into(),
        kind: Some(lsp::CodeActionKind::RefactorRewrite),
        ..Default::default()
    };
    let action = match text.document().renumber(text.offset(params.range.start)) {
        Ok(edits) if edits.is_empty() => return Ok(None),
        Ok(edits) => lsp::CodeAction { edit: Some(workspace_edit(text, edits)), ..action },
        Err(refusal) => lsp::CodeAction { disabled: Some(lsp::CodeActionDisabled::new(refusal.to_string())), ..action },
    };
    Ok(Some(vec![action.into()]))
}

fn workspace_edit(text: &Text, edits: Vec<Edit>) -> lsp::WorkspaceEdit {
    let edits = edits.into_iter().map(|edit| lsp::TextEdit::new(text.range(&edit.range), edit.text));
    lsp::WorkspaceEdit { changes: Some([(text.uri.clone(), edits.collect())].into()), ..Default::default() }
}

pub fn semantic_tokens(text: &Text, _: lsp::SemanticTokensParams) -> Result<Option<lsp::SemanticTokens>> {
    let mut last = lsp::Position::new(0, 0);
    let data = text.document().highlights().map(|(range, class)| {
        let lsp::Range { start, end } = text.range(&range);
        let before = std::mem::replace(&mut last, start);
        lsp::SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: TOKEN_TYPES.iter().take_while(|&&name| name != token_type(class)).count() as u32,
            token_modifiers_bitset: 0,
        }
    });
    Ok(Some(lsp::SemanticTokens::new(None, data.collect())))
}
