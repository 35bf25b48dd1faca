//! The hands of a round: those that are given, and what the play shows of the rest.

use stich_engine::{Action, Card, CardSet, Game, Hands, Layout, Move, Seat, SeatSet};
use stich_story::{Happening, prose};

use super::{Judge, Stop, mistake};
use crate::{
    NoteKind,
    transcript::{Hand, Statement, Step},
};

/// A card that a seat played, and the line that says so.
#[derive(Debug, Clone, Copy)]
pub(super) struct Played {
    pub seat: Seat,
    pub card: Card,
    pub line: u32,
}

impl Judge<'_> {
    pub(super) fn deal(&mut self, seat: Seat, cards: &Hand) -> Result<(), Stop> {
        self.announce_round("deal")?;
        let rules = self.game.table().rules;
        if !self.hands[seat].is_empty() {
            return mistake(format!("\"deal\": {seat} has a hand already"));
        }
        for &(card, ref typed) in cards {
            if !rules.deck().contains(card) {
                return mistake(format!("\"{typed}\": {card} is not in {}'s deck", rules.name()));
            }
            if let Some(first) = holder(&self.hands, card) {
                let to = if first == seat { String::new() } else { format!("{first} and to ") };
                return mistake(format!("\"{typed}\": {card} is dealt twice, to {to}{seat}"));
            }
            self.hands[seat] |= CardSet::of(card);
        }
        if cards.len() != rules.hand_size() as usize {
            let (has, size) = (prose::count(cards.len(), "card"), rules.hand_size());
            return mistake(format!("\"deal\": {seat} is dealt {has}, not {size}"));
        }
        if self.given() == SeatSet::ALL { self.start_round(&[]) } else { Ok(()) }
    }

    pub(super) fn given(&self) -> SeatSet {
        self.hands.seats_where(|hand| !hand.is_empty())
    }

    /// Deals the hands that are given, and the cards that `play`, which comes next, shows to be held.
    pub(super) fn start_round(&mut self, play: &[Step]) -> Result<(), Stop> {
        let dealer = self.dealer.take().unwrap_or(self.game.next_dealer());
        let (mut leader, mut held) = (dealer, self.hands);
        (self.played, self.shown) = Default::default();
        self.is_dealt_in_full = self.given().len() >= 3;
        if !self.is_dealt_in_full {
            leader = self.leader(play, &mut held)?.unwrap_or(dealer);
            let mut game = self.game;
            game.deal_partly(dealer, leader, held, &mut ());
            for played in shown_by(game, play) {
                let has_room = held[played.seat].len() < game.table().rules.hand_size();
                if has_room && holder(&held, played.card).is_none() {
                    held[played.seat] |= CardSet::of(played.card);
                    self.shown.push(played);
                }
            }
        }
        let mut outcomes = Vec::new();
        self.game.deal_partly(dealer, leader, held, &mut outcomes);
        (self.hands, self.is_round_due) = (Hands::default(), false);
        self.report.shuffled_deals.extend(self.game.dealt());
        self.pass_moment(Happening::Dealt, outcomes);
        self.note_unknown_hands();
        Ok(())
    }

    /// Where it is the holder of a card that leads: that seat, which is then known to hold it.
    fn leader(&self, play: &[Step], held: &mut Hands) -> Result<Option<Seat>, Stop> {
        let mut probe = self.game;
        probe.deal_unseen(Seat::North, &mut ());
        let Some(card) = probe.table().seen.holds[Seat::North].first() else { return Ok(None) };
        let first = play.iter().find_map(|it| match it.statement {
            Statement::Action(seat, _) => Some(seat),
            Statement::Row(_) => Some(None),
            _ => None,
        });
        match (holder(held, card), first.flatten()) {
            (Some(seat), _) => Ok(Some(seat)),
            (None, Some(seat)) if held[seat].is_empty() => {
                held[seat] = CardSet::of(card);
                Ok(Some(seat))
            }
            (None, Some(seat)) => mistake(format!("{seat} leads, but was not dealt {card}")),
            (None, None) => mistake(format!(
                "whoever was dealt {card} leads: give that hand, or the seat of the first card"
            )),
        }
    }

    fn note_unknown_hands(&mut self) {
        let unknown = Seat::ALL.into_iter().filter(|&seat| self.game.hand(seat).is_none());
        let (table, unknown) = (self.game.table(), prose::list(unknown));
        let Some(layout) = table.layout.filter(|_| !unknown.is_empty()) else { return };
        let doubt = match layout {
            Layout::Tricks(_) => {
                ", or could have followed suit where their later cards do not show it"
            }
            Layout::Solitaire(_) => {
                ", or passed falsely where their later cards do not show it; a challenge of such \
                 a pass is taken to fail"
            }
            Layout::Bauernheinrich(_) => "",
        };
        let message = format!(
            "in round {}, the hands of {unknown} are not given, and the play shows only a part: it \
             could not be judged whether they held what they played{doubt}",
            table.round
        );
        self.note(NoteKind::HandsUnknown, &message);
    }
}

fn holder(hands: &Hands, card: Card) -> Option<Seat> {
    hands.seats_where(|hand| hand.contains(card)).iter().next()
}

/// Plays a round ahead, to learn who plays which card before any move is judged. So a seat that
/// does not follow suit is found out at that card, and not at the later one that gives it away.
fn shown_by(game: Game, play: &[Step]) -> Vec<Played> {
    let mut trial = Judge::new(game, 0, None);
    let _ = play.iter().try_for_each(|step| {
        trial.follow(step).ok().filter(|()| trial.game.table().turn().is_some())
    });
    if let Some((seat, Action::Move(Move::Play(card)))) = trial.refused {
        let seen = &trial.game.table().seen;
        if !seen.in_hands.contains(card) {
            // Of a card that is played twice, either may be the slip.
            trial.played.retain(|it| it.card != card);
        } else if seen.lacks[seat].contains(card) && trial.game.table().turn() == Some(seat) {
            trial.played.push(Played { seat, card, line: trial.line });
        }
    }
    trial.played
}
