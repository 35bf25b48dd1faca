//! The language that a caller asks for, and refusals in it.

use http::{HeaderMap, Response};
use stich_proto::{reason_of, with_localized_message};
use stich_story::Language;
use tonic::{Request, Status};

/// `None` for a caller who wants no words.
pub(crate) fn in_headers(headers: &HeaderMap) -> Option<Language> {
    Some(Language::of_tag(headers.get("stich-language")?.to_str().unwrap_or_default()))
}

pub(crate) fn of<T>(request: &Request<T>) -> Option<Language> {
    in_headers(request.metadata().as_ref())
}

/// Gives a refusal the words for its reason, unless it has better ones.
pub(crate) fn localized<B>(mut response: Response<B>, language: Option<Language>) -> Response<B> {
    if let Some(language) = language
        && let Some(status) = Status::from_header_map(response.headers())
        && let Some(reason) = reason_of(&status)
    {
        let status = with_localized_message(status, language.tag(), language.failure(reason));
        status.add_header(response.headers_mut()).ok();
    }
    response
}
