//! The flags that say which moment to look at, and through whose eyes.

use stich_audit::Playback;
use stich_engine::Seat;
use stich_eventlog::convert;
use stich_proto::v1;
use stich_story::Eyes;

#[derive(Debug, Clone, Copy, Default, clap::Args)]
pub(crate) struct Viewpoint {
    /// The event of a record, or the moment of a transcript, as `show` numbers them
    #[arg(long, value_name = "SEQUENCE")]
    pub at: Option<u32>,
    /// Only what this seat knew: N, E, S or W
    #[arg(long = "as", value_name = "SEAT", value_parser = seat)]
    pub seat: Option<Seat>,
}

impl Viewpoint {
    pub(crate) fn eyes(self) -> Eyes {
        self.seat.map_or(Eyes::All, Eyes::Seat)
    }

    /// Where a viewer opens: by default, at the first deal.
    pub(crate) fn frame(self, playback: &Playback) -> anyhow::Result<usize> {
        match self.at {
            Some(number) => Ok(playback.frames_of(playback.loaded().at(number)?.number).start),
            None => Ok(playback.first_deal()),
        }
    }
}

fn seat(text: &str) -> anyhow::Result<Seat> {
    Ok(convert::seat(text.parse::<v1::Seat>()?.into(), "seat")?)
}
