//! What an audit's verdict does and does not show.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conclusion {
    /// A line of a transcript makes no sense.
    Unreadable,
    /// A transcript is sound, as far as its hands and its comments let it be judged.
    TypedWithGaps {
        is_over: bool,
    },
    TypedWrong,
    TypedSound {
        is_over: bool,
    },
    Deleted,
    /// A receipt's match is not in the audited folder.
    NotInFolder,
    /// Nor in the store of the server that signed the receipt.
    Lost,
    /// The chain or the receipt does not hold.
    NotAsSigned,
    /// The server has signed for the fault in this event.
    SignedFault(u32),
    /// With a receipt, a key or a list of players.
    Disagrees,
    Sound {
        events: u32,
        is_over: bool,
    },
}
