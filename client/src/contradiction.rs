//! What a client holds against a server.

use std::fmt;

use prost::Message;
use stich_proto::{Printable, to_json, v1};

/// The server said two things that cannot both be true. It prints with its receipts, one to a line.
///
/// Saved as a file, each receipt is what `stich-replay audit RECORD --receipt FILE` takes. RECORD
/// is [`Self::record`], or whatever the server exports later.
#[derive(Debug, Clone)]
pub struct Contradiction {
    pub(crate) message: String,
    pub(crate) receipts: Vec<v1::Receipt>,
    pub(crate) record: Option<v1::MatchRecord>,
}

impl Contradiction {
    /// What does not fit, in a sentence. It may quote the server.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The server's signed statements that bear on it, the earliest event first.
    pub fn receipts(&self) -> &[v1::Receipt] {
        &self.receipts
    }

    /// The same receipts, each as the text of a receipt file.
    pub fn receipt_files(&self) -> Vec<String> {
        let json = self.receipts.iter().filter_map(|receipt| to_json(receipt).ok());
        json.map(|it| it.to_string()).collect()
    }

    /// The bytes of a record file: the history that the server signed for this client, if any.
    pub fn record(&self) -> Option<Vec<u8>> {
        self.record.as_ref().map(Message::encode_to_vec)
    }
}

impl fmt::Display for Contradiction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the server contradicts itself: {}", Printable(&self.message))?;
        if !self.receipts.is_empty() {
            write!(f, "\nKeep these receipts, each for `stich-replay audit --receipt FILE`:")?;
        }
        self.receipt_files().iter().try_for_each(|receipt| write!(f, "\n{receipt}"))
    }
}

impl std::error::Error for Contradiction {}
