//! The language server. It keeps the open texts and routes each message; `language` does the analysis.

mod answers;
mod text;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use lsp_server::{Connection, ErrorCode, Message, Response};
use lsp_types::{self as lsp, Notification, Request, Uri};
use serde_json::{Value, json};

use self::text::Text;

/// After this long without a message, the user has stopped typing.
const PAUSE: Duration = Duration::from_millis(400);

/// Answers an editor on standard input and output, until it says goodbye or goes away.
pub fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let about = json!({ "name": "sinclair", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": answers::capabilities(), "serverInfo": about }))?;
    let mut server = Server::default();
    loop {
        match connection.receiver.recv_timeout(PAUSE) {
            Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => break,
            Ok(Message::Request(request)) => connection.sender.send(server.answer(request).into())?,
            Ok(Message::Notification(notification)) => {
                // A notification has no answer, so the editor's log is the only place for its fault.
                if let Err(error) = server.take(notification) {
                    crate::output::error(format_args!("{error:#}"));
                }
            }
            Ok(Message::Response(_)) => {}
            Err(silence) if silence.is_timeout() => server.settle(),
            Err(_) => break,
        }
        // A burst of typing is checked once, at its end.
        if connection.receiver.is_empty() {
            for uri in std::mem::take(&mut server.changed) {
                connection.sender.send(server.diagnostics(uri).into())?;
            }
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

#[derive(Default)]
struct Server {
    texts: HashMap<Uri, Text>,
    /// The editor's diagnostics for these are out of date.
    changed: HashSet<Uri>,
}

impl Server {
    fn take(&mut self, notification: lsp_server::Notification) -> Result<()> {
        let lsp_server::Notification { method, params } = notification;
        let (uri, content) = if method == lsp::DidOpenTextDocumentNotification::METHOD.as_str() {
            let opened = serde_json::from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
            (opened.uri, Some(opened.text))
        } else if method == lsp::DidChangeTextDocumentNotification::METHOD.as_str() {
            let mut params: lsp::DidChangeTextDocumentParams = serde_json::from_value(params)?;
            let Some(lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                params.content_changes.pop()
            else {
                return Err(anyhow!("a change must give the whole text"));
            };
            (params.text_document.text_document_identifier.uri, Some(whole.text))
        } else if method == lsp::DidCloseTextDocumentNotification::METHOD.as_str() {
            (serde_json::from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri, None)
        } else {
            return Ok(());
        };
        match content {
            Some(content) => self.texts.insert(uri.clone(), Text::new(uri.clone(), content, self.texts.get(&uri))),
            None => self.texts.remove(&uri),
        };
        self.changed.insert(uri);
        Ok(())
    }

    fn settle(&mut self) {
        let settled = self.texts.values_mut().filter_map(|text| text.settle().then(|| text.uri.clone()));
        self.changed.extend(settled);
    }

    fn diagnostics(&self, uri: Uri) -> lsp_server::Notification {
        let diagnostics = self.texts.get(&uri).map(answers::diagnostics).unwrap_or_default();
        let method = lsp::PublishDiagnosticsNotification::METHOD.as_str().to_owned();
        lsp_server::Notification::new(method, lsp::PublishDiagnosticsParams { uri, version: None, diagnostics })
    }

    fn answer(&self, request: lsp_server::Request) -> Response {
        let answer = None
            .or_else(|| self.route::<lsp::CompletionRequest>(&request, answers::completion))
            .or_else(|| self.route::<lsp::HoverRequest>(&request, answers::hover))
            .or_else(|| self.route::<lsp::DefinitionRequest>(&request, answers::definition))
            .or_else(|| self.route::<lsp::ReferencesRequest>(&request, answers::references))
            .or_else(|| self.route::<lsp::PrepareRenameRequest>(&request, answers::prepare_rename))
            .or_else(|| self.route::<lsp::RenameRequest>(&request, answers::rename))
            .or_else(|| self.route::<lsp::CodeActionRequest>(&request, answers::actions))
            .or_else(|| self.route::<lsp::SemanticTokensRequest>(&request, answers::semantic_tokens));
        match answer {
            Some(Ok(value)) => Response::new_ok(request.id, value),
            Some(Err(error)) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, error.to_string()),
            None => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, request.method),
        }
    }

    /// Gives the request to `answer` if it is an `R`. Every request here is about one open text.
    fn route<R: Request>(
        &self,
        request: &lsp_server::Request,
        answer: fn(&Text, R::Params) -> Result<R::Result>,
    ) -> Option<Result<Value>> {
        (request.method == R::METHOD.as_str()).then(|| {
            let uri: Uri = serde_json::from_value(request.params["textDocument"]["uri"].clone())?;
            let text = self.texts.get(&uri).context("that file is not open")?;
            Ok(serde_json::to_value(answer(text, serde_json::from_value(request.params.clone())?)?)?)
        })
    }
}
