//! The flawed client's checks of a round of Bauernheinrich.

use anyhow::{Context, Result, ensure};
use stich_engine::{Rules, Seat};
use stich_eventlog::convert;
use stich_proto::{
    Hash,
    v1::{self, match_event::Cause, outcome, seat_action::Kind, settings::Game},
};

use crate::has;

/// `events` are the whole log, and the last ends a round.
pub(crate) fn check(events: &[v1::MatchEvent], ended: &v1::RoundEnded) -> Result<()> {
    let Some(Cause::Created(created)) = &events[0].cause else { return Ok(()) };
    let settings = created.settings.as_ref().context("the match has no settings")?;
    if !matches!(settings.game, Some(Game::Bauernheinrich(_))) {
        return Ok(());
    }
    let secret = ended.secret.as_slice().try_into()?;
    let is_committed = Hash::of_secret(secret).0 == *created.commitment;
    ensure!(has("swapped-secret") || is_committed, "the secret is swapped");

    let mut cuts = [[0; 32]; 4];
    for (seat, kind) in events.iter().filter_map(action) {
        if let Kind::Cut(cut) = kind {
            cuts[seat] = cut.entropy.as_slice().try_into()?;
        }
    }
    let seed = Hash::deal_seed(secret, &cuts);
    let shuffled =
        convert::deal_to_proto(&Rules::Bauernheinrich.shuffled_deal(&seed.0, Seat::North));
    let due = settings.open_deals.first().unwrap_or(&shuffled);
    ensure!(has("stacked-deal") || ended.deal.as_ref() == Some(due), "the deal is stacked");
    ensure!(has("unheld-card") || were_held(events, due), "a card was played but not held");
    Ok(())
}

fn were_held(events: &[v1::MatchEvent], deal: &v1::Deal) -> bool {
    let mut hands: Vec<_> = deal.hands.iter().map(|it| it.cards.clone()).collect();
    let mut trick = Vec::new();
    for event in events {
        match action(event) {
            Some((seat, Kind::PlayCard(card))) => {
                let Some(at) = hands[seat].iter().position(|it| it == card) else { return false };
                trick.push(hands[seat].remove(at));
            }
            Some((seat, Kind::TakeTrick(_))) => hands[seat].append(&mut trick),
            _ => {}
        }
        if event.outcomes.iter().any(|it| matches!(it.kind, Some(outcome::Kind::TrickCleared(_)))) {
            trick.clear();
        }
    }
    true
}

/// With the seat, counted from 0.
fn action(event: &v1::MatchEvent) -> Option<(usize, &Kind)> {
    let Some(Cause::Acted(acted)) = &event.cause else { return None };
    Some((acted.seat as usize - 1, acted.action.as_ref()?.kind.as_ref()?))
}
