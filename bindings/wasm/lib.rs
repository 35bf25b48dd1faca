//! `ReplayService` as a WebAssembly module that imports nothing. `web/src/offline/module.ts` calls it.
//!
//! A call is `METHOD LANGUAGE\n` and the encoded request, written to [`reserve`]'s buffer. After
//! [`call`], the buffer holds the encoded response, or a refusal as `REASON\nmessage`.
//!
//! **Internal.** What is promised is `stich-audit.mjs`, which wraps it.

// Exporting a function by its name counts as unsafe. There is no unsafe block.
#![allow(unsafe_code)]

use std::{cell::RefCell, rc::Rc};

use prost::Message;
use stich_audit::{
    Effort, Playback,
    api::{self, Picked},
};
use stich_proto::{
    Rejection,
    v1::{self, Reason, source::Kind},
};
use stich_story::Language;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    /// A viewer asks many questions of one match.
    static LATEST: RefCell<Option<(Option<v1::Source>, Rc<Playback>)>> = RefCell::default();
}

/// Gives the buffer this length, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Returns the length of the response, or minus that of the refusal.
#[unsafe(no_mangle)]
pub extern "C" fn call() -> isize {
    let (sign, reply) = match answer(&BUFFER.take()) {
        Ok(response) => (1, response),
        Err(it) => (-1, format!("{}\n{}", it.reason.name(), it.message).into_bytes()),
    };
    let length = reply.len() as isize;
    BUFFER.set(reply);
    sign * length
}

fn answer(call: &[u8]) -> Result<Vec<u8>, Rejection> {
    let mut parts = call.splitn(2, |&byte| byte == b'\n');
    let head = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let (method, tag) = head.split_once(' ').unwrap_or_default();
    let language = (!tag.is_empty()).then(|| Language::of_tag(tag));
    let body = parts.next().unwrap_or_default();
    match method {
        "AuditMatch" => serve(body, |it: &v1::AuditMatchRequest| {
            api::audit_match(pick(&it.source)?, it, Effort::FULL, language)
        }),
        "ListSteps" => serve(body, |it: &v1::ListStepsRequest| {
            api::list_steps(&*playback(&it.source)?, it, language)
        }),
        "ExplainStep" => serve(body, |it: &v1::ExplainStepRequest| {
            api::explain_step(&*playback(&it.source)?, it, language)
        }),
        "ReviewMoves" => serve(body, |it: &v1::ReviewMovesRequest| {
            api::review_moves(playback(&it.source)?.loaded(), it, &|| true)
        }),
        "SuggestMove" => serve(body, |it: &v1::SuggestMoveRequest| {
            api::suggest_move(playback(&it.source)?.loaded(), it)
        }),
        _ => Err(Rejection::new(Reason::NotSupported, format!("{method} needs a server"))),
    }
}

fn serve<Request: Message + Default, Response: Message>(
    body: &[u8],
    handler: impl FnOnce(&Request) -> Result<Response, Rejection>,
) -> Result<Vec<u8>, Rejection> {
    let request = Request::decode(body).map_err(|why| Rejection::malformed("request", why))?;
    Ok(handler(&request)?.encode_to_vec())
}

fn pick(source: &Option<v1::Source>) -> Result<Picked, Rejection> {
    match source {
        Some(v1::Source { kind: Some(Kind::File(file)), match_index }) => {
            Picked::from_file(file.clone().into(), *match_index)
        }
        _ => Err(Rejection::malformed("source", "needs a file, since there is no server")),
    }
}

fn playback(source: &Option<v1::Source>) -> Result<Rc<Playback>, Rejection> {
    let playback = match LATEST.take().filter(|(latest, _)| latest == source) {
        Some((_, playback)) => playback,
        None => Rc::new(api::load(pick(source)?, Effort::FULL)?),
    };
    LATEST.set(Some((source.clone(), playback.clone())));
    Ok(playback)
}
