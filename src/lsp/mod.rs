//! The language server. It has no rule of its own: findings are those of `check` and `lint`, on the editor's text.
//!
//! `workspace` holds the open files and a [live](crate::live) site for each one's book. `cursor` reads what is being
//! typed, which seldom parses; `completion`, `hover` and `definition` answer from that and from the site.

mod completion;
mod cursor;
mod definition;
mod findings;
mod hover;
mod names;
mod place;
mod positions;
mod workspace;

use std::path::PathBuf;
use std::sync::mpsc::channel;

use anyhow::{Context, ensure};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{CodeActionRequest, Completion, GotoDefinition, HoverRequest, Request as _, Shutdown};
use lsp_types::{
    CodeActionProviderCapability, CompletionOptions, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, OneOf, ServerCapabilities, TextDocumentSyncKind,
};
use serde_json::{from_value, json};

use self::workspace::{Look, Workspace};

enum Event {
    Message(Message),
    /// The files of the book in this folder may have changed on the disk.
    Disk(PathBuf, Look),
    Hangup,
}

/// Serves an editor on standard input and output. A job script outside any book is judged by the one in `usual_book`.
pub fn run(usual_book: Option<PathBuf>) -> anyhow::Result<()> {
    let (Connection { sender, receiver }, threads) = greet()?;
    let (events, queue) = channel();
    let from_disk = events.clone();
    let mut workspace = Workspace::new(usual_book, move |root, look| from_disk.send(Event::Disk(root, look)).is_ok());
    std::thread::spawn(move || {
        receiver.iter().map(Event::Message).chain([Event::Hangup]).all(|event| events.send(event).is_ok())
    });

    let publish = |workspace: &mut Workspace| {
        for findings in workspace.new_findings() {
            sender.send(Notification::new(PublishDiagnostics::METHOD.into(), findings).into())?;
        }
        anyhow::Ok(())
    };
    let mut is_shut_down = false;
    'serving: while let Ok(first) = queue.recv() {
        // Keys that come faster than their findings are dealt with together.
        for event in std::iter::once(first).chain(queue.try_iter()) {
            match event {
                Event::Message(Message::Request(request)) => {
                    is_shut_down |= request.method == Shutdown::METHOD;
                    publish(&mut workspace)?;
                    sender.send(answer(&workspace, request).into())?;
                }
                Event::Message(Message::Notification(note)) if note.method == Exit::METHOD => break 'serving,
                Event::Message(Message::Notification(note)) => _ = take(&mut workspace, note),
                Event::Message(Message::Response(_)) => {}
                Event::Disk(root, look) => workspace.look_at_disk(&root, look),
                Event::Hangup => break 'serving,
            }
        }
        publish(&mut workspace)?;
    }
    drop(sender);
    threads.join().context("cannot read the editor's message")?;
    ensure!(is_shut_down, "the editor left without asking for a shutdown");
    Ok(())
}

fn greet() -> anyhow::Result<(Connection, lsp_server::IoThreads)> {
    let (connection, threads) = Connection::stdio();
    let triggers = [".", "(", "\"", "-", "=", ":", "/", "#"].map(String::from).to_vec();
    let capabilities = ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        completion_provider: Some(CompletionOptions { trigger_characters: Some(triggers), ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(CodeActionProviderCapability::Simple(true)),
        ..Default::default()
    };
    let (id, _) = connection.initialize_start().context("this command is for an editor to start")?;
    let server = json!({"name": "gresbook", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": server}))?;
    Ok((connection, threads))
}

fn take(workspace: &mut Workspace, Notification { method, params }: Notification) -> serde_json::Result<()> {
    match method.as_str() {
        DidOpenTextDocument::METHOD => {
            let DidOpenTextDocumentParams { text_document: opened } = from_value(params)?;
            workspace.set_text(opened.uri, opened.version, opened.text);
        }
        DidChangeTextDocument::METHOD => {
            let DidChangeTextDocumentParams { text_document: changed, mut content_changes } = from_value(params)?;
            if let Some(whole) = content_changes.pop() {
                workspace.set_text(changed.uri, changed.version, whole.text);
            }
        }
        DidCloseTextDocument::METHOD => {
            workspace.close(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri)
        }
        _ => {}
    }
    Ok(())
}

fn answer(workspace: &Workspace, request: Request) -> Response {
    fn with<R: lsp_types::request::Request>(request: Request, answer: impl FnOnce(R::Params) -> R::Result) -> Response {
        match from_value(request.params) {
            Ok(params) => Response::new_ok(request.id, answer(params)),
            Err(why) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, why.to_string()),
        }
    }
    match request.method.as_str() {
        Completion::METHOD => {
            with::<Completion>(request, |asked| workspace.at(&asked.text_document_position, completion::at))
        }
        HoverRequest::METHOD => {
            with::<HoverRequest>(request, |asked| workspace.at(&asked.text_document_position_params, hover::at))
        }
        GotoDefinition::METHOD => {
            with::<GotoDefinition>(request, |asked| workspace.at(&asked.text_document_position_params, definition::at))
        }
        CodeActionRequest::METHOD => {
            with::<CodeActionRequest>(request, |asked| workspace.fixes(&asked.text_document.uri, asked.range))
        }
        Shutdown::METHOD => Response::new_ok(request.id, ()),
        other => {
            Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("gresbook does not do `{other}`"))
        }
    }
}
