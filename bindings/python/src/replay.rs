//! `ReplayService`'s calls for one match of a file: an encoded request in, an encoded reply out.

use std::sync::OnceLock;

use prost::Message;
use pyo3::prelude::*;
use stich_audit::{
    Content, Effort, Playback,
    api::{self, Picked},
};
use stich_proto::{Rejection, v1::Reason};
use stich_story::Language;

use crate::{
    arguments::{Given, within},
    client::refused,
};

#[pyclass(frozen, module = "stich_engine._native")]
pub(crate) struct File {
    content: Content,
    among: u32,
    language: Option<Language>,
    /// Made on demand: a match that has a verdict need not have steps.
    playback: OnceLock<Result<Playback, Rejection>>,
}

#[pymethods]
impl File {
    #[new]
    fn new(
        py: Python<'_>,
        file: &[u8],
        match_index: Given,
        language: Option<&str>,
    ) -> PyResult<Self> {
        let index = within(match_index, "match_index", 0..=u32::MAX)?;
        let picked = py.detach(|| Picked::from_file(file.to_vec().into(), index));
        let Picked { content, among } = picked.map_err(|why| refused(py, why))?;
        Ok(Self {
            content,
            among,
            language: language.map(Language::of_tag),
            playback: OnceLock::new(),
        })
    }

    fn call(&self, py: Python<'_>, method: &str, request: &[u8]) -> PyResult<Vec<u8>> {
        // A review takes seconds, and Ctrl-C should not wait for its end.
        let interrupt = OnceLock::new();
        let is_wanted = || {
            let signal = Python::attach(|py| py.check_signals());
            signal.map_err(|error| interrupt.set(error)).is_ok()
        };
        let reply = py.detach(|| self.answer(method, request, &is_wanted));
        interrupt.into_inner().map_or_else(|| reply.map_err(|why| refused(py, why)), Err)
    }
}

impl File {
    fn answer(
        &self,
        method: &str,
        request: &[u8],
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, Rejection> {
        match method {
            "AuditMatch" => coded(request, |it| {
                api::audit_match(self.picked(), it, Effort::FULL, self.language)
            }),
            "ListSteps" => {
                coded(request, |it| api::list_steps(self.playback()?, it, self.language))
            }
            "ExplainStep" => {
                coded(request, |it| api::explain_step(self.playback()?, it, self.language))
            }
            "ReviewMoves" => {
                coded(request, |it| api::review_moves(self.playback()?.loaded(), it, is_wanted))
            }
            "SuggestMove" => coded(request, |it| api::suggest_move(self.playback()?.loaded(), it)),
            _ => Err(Rejection::new(Reason::NotSupported, format!("{method} needs a server"))),
        }
    }

    fn picked(&self) -> Picked {
        Picked { content: self.content.clone(), among: self.among }
    }

    fn playback(&self) -> Result<&Playback, Rejection> {
        let loaded = self.playback.get_or_init(|| api::load(self.picked(), Effort::FULL));
        loaded.as_ref().map_err(Clone::clone)
    }
}

fn coded<Request: Message + Default, Reply: Message>(
    request: &[u8],
    call: impl FnOnce(&Request) -> Result<Reply, Rejection>,
) -> Result<Vec<u8>, Rejection> {
    let request = Request::decode(request).map_err(|why| Rejection::malformed("request", why))?;
    Ok(call(&request)?.encode_to_vec())
}
