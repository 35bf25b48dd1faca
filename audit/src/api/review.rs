//! `ReviewMoves` and `SuggestMove`.

use stich_eventlog::convert::{self, seat_number};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};

use super::{Page, move_to_proto};
use crate::{
    Match, Unjudged,
    explain::Unanswered,
    review::{Choice, Decision, Method, Unit, choices},
    suggestion::{self, NoSuggestion},
};

/// About a game of Hardenberg. Each decision takes thousands of simulations.
const LARGEST_PAGE: usize = 200;

/// It ends between two decisions once it `is_wanted` no more.
pub fn review_moves(
    loaded: &Match,
    request: &v1::ReviewMovesRequest,
    is_wanted: &dyn Fn() -> bool,
) -> Result<v1::ReviewMovesResponse, Rejection> {
    let (seat, round) = (convert::optional_seat(request.seat, "seat")?, request.round);
    let page = Page::new(request.page_size, &request.page_token, LARGEST_PAGE, LARGEST_PAGE)?;
    if round > loaded.report.round {
        let first = loaded.moments.iter().map(|it| it.game.table().round).find(|&it| it > 0);
        let no_such = |first| Unanswered::NoSuchRound { round, first, last: loaded.report.round };
        return Err(first.map_or(Unanswered::NotDealt, no_such).into());
    }
    let is_asked_for = |it: &Choice| {
        it.moment.number >= page.first
            && seat.is_none_or(|seat| seat == it.sight.seat)
            && (round == 0 || round == it.sight.table.round)
    };
    let mut rest = choices(loaded).filter(is_asked_for);
    let judge = |it: Choice| is_wanted().then(|| it.judge(Method::USUAL));
    let decisions: Option<Vec<_>> = rest.by_ref().take(page.size).map(judge).collect();
    Ok(v1::ReviewMovesResponse {
        next_page_token: Page::token(rest.next().map(|it| it.moment.number)),
        ..review_of(&decisions.ok_or(Unjudged::Abandoned)?, Unit::of(loaded.rules))
    })
}

pub fn review_of(decisions: &[Decision], unit: Unit) -> v1::ReviewMovesResponse {
    let decisions = decisions.iter().map(|&it| decision(it, unit)).collect();
    v1::ReviewMovesResponse { decisions, unit: unit_number(unit), ..Default::default() }
}

pub fn suggest_move(
    loaded: &Match,
    request: &v1::SuggestMoveRequest,
) -> Result<v1::SuggestMoveResponse, Rejection> {
    let it = suggestion::after(loaded, Some(request.sequence).filter(|&it| it > 0))?;
    let moves = it.moves.iter().map(|&suggestion::WeighedMove { it, expected, cost, margin }| {
        v1::WeighedMove { action: Some(move_to_proto(it)), expected, cost, margin }
    });
    Ok(v1::SuggestMoveResponse {
        sequence: it.number,
        seat: seat_number(it.seat),
        moves: moves.collect(),
        unit: unit_number(it.unit),
        samples: it.samples,
    })
}

impl From<NoSuggestion> for Rejection {
    fn from(why: NoSuggestion) -> Self {
        match why {
            NoSuggestion::Moment(why) => why.into(),
            other => Self::new(Reason::ActionNotAvailable, other.to_string()),
        }
    }
}

fn decision(it: Decision, unit: Unit) -> v1::Decision {
    v1::Decision {
        sequence: it.number,
        line: it.line.unwrap_or(0),
        round: it.round,
        seat: seat_number(it.seat),
        played: Some(move_to_proto(it.played)),
        best: Some(move_to_proto(it.best)),
        cost: it.cost,
        margin: it.margin,
        costly: it.is_costly(unit),
    }
}

fn unit_number(unit: Unit) -> i32 {
    i32::from(match unit {
        Unit::Points => v1::ResultUnit::Points,
        Unit::Places => v1::ResultUnit::Places,
    })
}
