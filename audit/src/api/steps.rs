//! `ListSteps`.

use std::ops::Range;

use stich_engine::Seat;
use stich_eventlog::{
    SeatAction, Settings,
    convert::{self, optional_seat_number, seat_number},
    seat_states, table_view, viewer_view,
};
use stich_proto::{Rejection, v1};
use stich_story::{Eyes, Happening, Language, Moment, Narrator};

use super::{Page, verdict::verdict_number};
use crate::{Mark, MarkKind, Playback};

const USUAL_PAGE: usize = 100;
/// With the longest names, such a page stays below the 4 MiB that gRPC clients take by default.
const LARGEST_PAGE: usize = 500;

/// Views have a guide only with a `language`.
pub fn list_steps(
    playback: &Playback,
    request: &v1::ListStepsRequest,
    language: Option<Language>,
) -> Result<v1::ListStepsResponse, Rejection> {
    let eyes = convert::optional_seat(request.viewer, "viewer")?.map_or(Eyes::All, Eyes::Seat);
    let page = Page::new(request.page_size, &request.page_token, USUAL_PAGE, LARGEST_PAGE)?;
    let (loaded, telling) = (playback.loaded(), Telling { playback, eyes, language });
    let mut rest = loaded.moments.iter().skip(page.first as usize - 1);
    let step = |it| if request.frames { telling.step_in_frames(it) } else { telling.step(it) };
    Ok(v1::ListStepsResponse {
        steps: rest.by_ref().take(page.size).map(step).collect(),
        next_page_token: Page::token(rest.next().map(|it| it.number)),
        step_count: loaded.moments.len() as u32,
        verdict: verdict_number(&loaded.report),
    })
}

/// A match, and whom it is told to.
pub(super) struct Telling<'a> {
    pub playback: &'a Playback,
    pub eyes: Eyes,
    pub language: Option<Language>,
}

impl Telling<'_> {
    /// With the names as of the moment with that number, or of the nearest that there is.
    pub(super) fn narrator(&self, number: u32) -> Narrator<'_> {
        let names = self.playback.names(self.playback.frames_of(number).start);
        Narrator::for_people(self.language.unwrap_or_default(), names, self.eyes.seat())
    }

    pub(super) fn sentences(&self, moment: &Moment) -> Vec<v1::Sentence> {
        let news = moment.news(self.playback.loaded().before(moment));
        self.narrator(moment.number).sentences(moment.number, &news)
    }

    fn step(&self, moment: &Moment) -> v1::Step {
        let frames = self.playback.frames_of(moment.number);
        v1::Step {
            view: Some(self.view(frames.end - 1)),
            round_end: (frames.len() > 1).then(|| self.view(frames.start)),
            sentences: self.sentences(moment),
            marks: self.marks(frames),
            ..bare_step(moment)
        }
    }

    fn step_in_frames(&self, moment: &Moment) -> v1::Step {
        let frames = self.playback.frames_of(moment.number).map(|it| self.frame(it));
        v1::Step { frames: frames.collect(), ..bare_step(moment) }
    }

    pub(super) fn marks(&self, frames: Range<usize>) -> Vec<v1::Mark> {
        let marks = &self.playback.marks;
        let marks = marks[marks.partition_point(|it| it.frame < frames.start)..].iter();
        let mark = |it: &Mark| {
            let kind = match it.kind {
                MarkKind::Finding => v1::mark::Kind::Finding,
                MarkKind::Note | MarkKind::CostlyMove => v1::mark::Kind::Note,
            };
            let known = Some(it).filter(|it| it.is_known_to(self.eyes));
            Some(v1::Mark {
                kind: kind.into(),
                text: it.text_for(self.eyes)?.into(),
                reason: it.reason.map(|it| it.name().into()).unwrap_or_default(),
                card: known.and_then(|it| it.card).map(convert::card_to_proto),
                owner: optional_seat_number(known.and_then(|it| it.owner)),
                open_text: it.open_text.clone().unwrap_or_default(),
            })
        };
        marks.take_while(|it| it.frame < frames.end).filter_map(mark).collect()
    }

    fn view(&self, frame: usize) -> v1::View {
        let (playback, eyes) = (self.playback, self.eyes);
        let (game, table) = (playback.game(frame), playback.game(frame).table());
        let is_open = playback.is_open_deal(frame) || table.turn().is_none();
        let shown = |seat| game.hand(seat).filter(|_| is_open || eyes.see(seat));
        let viewer = eyes.seat().map(|seat| (seat, game.legal_moves(seat)));
        let view = viewer_view(self.common_view(frame), table, viewer, shown);
        let guide = self.language.map(|it| playback.picture(frame, eyes).guide(&view, it));
        v1::View { guide, ..view }
    }

    fn common_view(&self, frame: usize) -> v1::View {
        let (loaded, moment) = (self.playback.loaded(), self.playback.moment(frame));
        let on_table = table_view(self.playback.game(frame).table(), &moment.roster);
        let view = v1::View { sequence: moment.number, ..on_table };
        let Some(log) = &loaded.log else {
            let settings = Some(Settings::new(loaded.rules).to_proto());
            let player = |seat: Seat| {
                let name = loaded.players()[seat].name.clone().unwrap_or_default();
                v1::Player { seat: seat_number(seat), name, ..Default::default() }
            };
            return v1::View { settings, players: Seat::ALL.map(player).into(), ..view };
        };
        let event = log.events.get(moment.number as usize - 1);
        let hash = event.map(|it| it.hash.to_vec()).unwrap_or_default();
        let seats = seat_states(&moment.roster, &moment.attendance);
        log.state.with_set_up(v1::View { hash, seats, ..view })
    }
}

fn bare_step(moment: &Moment) -> v1::Step {
    let (seat, action) = match moment.happening {
        Happening::Acted { seat, action, .. } => Some((seat, SeatAction::Game(action))),
        Happening::CalledClock { seat, on, .. } => Some((seat, SeatAction::CallClock(on))),
        Happening::CameBack { seat, .. } => Some((seat, SeatAction::ComeBack)),
        _ => None,
    }
    .unzip();
    v1::Step {
        sequence: moment.number,
        line: moment.line.unwrap_or(0),
        seat: optional_seat_number(seat),
        action: action.map(SeatAction::to_proto),
        ..Default::default()
    }
}
