//! `--deal`: from the commitment and the cuts to the hands.

use stich_engine::{Deal, Outcome, Seat};
use stich_eventlog::{Occupant, RevealedSecrets, Secrets};
use stich_proto::Hash;

use super::{Page, Round, place, round_name};
use crate::{
    Match,
    model::{By, Deed, Log},
    words::{self, sentence},
};

pub(super) fn explain(page: &mut Page, loaded: &Match, rounds: &[Round<'_>]) {
    let Some(log) = &loaded.log else {
        for round in rounds {
            heading(page, loaded, round);
            round.dealt.game.dealt().inspect(|deal| hands(page, deal));
        }
        return page.heading(
            "A transcript has no commitment and no cuts: it proves nothing of the shuffle.",
        );
    };
    page.heading("Fixed before any card was dealt:");
    page.item("Commitment", log.state.created().commitment);
    page.item("", "The server's, in event 1, before anyone joined. It fixes every round's secret.");
    for occupant in log.state.roster().seated() {
        cut(page, loaded, occupant);
    }
    let secrets = RevealedSecrets::in_log(&log.events);
    let mut is_any_shuffled = false;
    for round in rounds {
        heading(page, loaded, round);
        is_any_shuffled |= recompute(page, log, &secrets, round);
    }
    if is_any_shuffled {
        page.heading(loaded.report.for_whom_deals_are_proved());
        page.line("It does not show that the operator kept the hands secret, or never vetoed a deal by aborting.");
    }
}

fn heading(page: &mut Page, loaded: &Match, round: &Round<'_>) {
    let (name, dealer) = (round_name(loaded.rules, round.number), round.dealt.game.table().dealer);
    page.heading(sentence(&format!("{name}, dealt by {dealer} at {}", place(round.dealt))));
}

fn cut(page: &mut Page, loaded: &Match, occupant: &Occupant) {
    let (seat, name) = (occupant.player().seat, &occupant.player().name);
    let revealed = loaded.moments.iter().find_map(|moment| match moment.deed {
        Deed::Cut { seat: cutter, by } if cutter == seat => Some((moment.number, by)),
        _ => None,
    });
    let Some((entropy, (revealed, by))) = occupant.entropy.zip(revealed) else {
        return page.item(seat, format_args!("{name} did not cut."));
    };
    let signed = if matches!(by, By::Player { signed: true, .. }) { "signed" } else { "unsigned" };
    page.item(seat, words::hex(&entropy));
    page.item(
        "",
        format_args!(
            "{name}'s cut: bound by its hash in event {}, revealed in event {revealed}, {signed}.",
            occupant.joined_at
        ),
    );
}

/// Says whether the round was shuffled and its secret is known.
fn recompute(page: &mut Page, log: &Log, secrets: &RevealedSecrets, round: &Round<'_>) -> bool {
    let (settings, game) = (log.state.settings(), &round.dealt.game);
    if let Some(deal) = settings.open_deal(round.number) {
        page.line("An open deal: the host chose these cards, and anyone could see them.");
        hands(page, deal);
        return false;
    }
    // The fold deals a round only from a secret that hashes back to the commitment.
    let Some(secret) = secrets.of_round(round.number).filter(|_| game.dealt().is_some()) else {
        page.line(
            "No secret that fits the commitment is revealed for it, so the hands are not known.",
        );
        return false;
    };
    let ends_it = |it: &Outcome| matches!(it, Outcome::RoundEnded { .. });
    let end = round.played.last().filter(|it| it.outcomes.iter().any(ends_it));
    let when = end.map_or("at the round's end".to_owned(), |it| format!("in {}", place(it)));
    let seed = Hash::deal_seed(&secret, &log.state.roster().cuts());
    page.item("Secret", words::hex(&secret));
    let times = words::count(round.number, "time");
    page.item("", format_args!("Revealed {when}. Hashed {times}, it gives the commitment."));
    page.item("Seed", seed);
    page.item("", "The hash of the secret and the cuts. Shuffling with it gives:");
    hands(page, &settings.rules.shuffled_deal(&seed.0, game.table().dealer));
    if end.is_some() {
        page.item("", "These are the hands that the record shows, and that were played.");
    }
    true
}

fn hands(page: &mut Page, deal: &Deal) {
    Seat::ALL.into_iter().for_each(|seat| page.item(seat, deal.hands()[seat]));
}
