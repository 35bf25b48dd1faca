//! Follows the rounds through a log, and holds each deal against the commitment, the cuts and the
//! cards that were played.

use std::mem;

use stich_proto::{
    Hash,
    v1::{self, Seat, outcome, seat_action::Kind},
};

use crate::deal::{self, Hands};

/// How a card has left a hand, or come into one.
#[derive(Debug)]
enum CardMove {
    Played(Seat, v1::Card),
    Taken(Seat, v1::Card),
}

#[derive(Debug, Default)]
pub(crate) struct Rounds {
    settings: v1::Settings,
    /// The commitment, or the secret that was revealed last.
    secret_before: Vec<u8>,
    /// The latest round that has started.
    pub(crate) current: u32,
    is_running: bool,
    trick: Vec<v1::Card>,
    /// Those of the running round. They can be judged once its deal is revealed.
    moves: Vec<CardMove>,
}

impl Rounds {
    pub(crate) fn new(created: &v1::MatchCreated) -> Result<Self, String> {
        let settings = created.settings.clone().filter(|it| it.game.is_some());
        let settings = settings.ok_or("names no game")?;
        Ok(Self { settings, secret_before: created.commitment.clone(), ..Self::default() })
    }

    pub(crate) fn settings(&self) -> &v1::Settings {
        &self.settings
    }

    pub(crate) fn note_action(&mut self, seat: Seat, action: &v1::SeatAction) {
        match action.kind {
            Some(Kind::PlayCard(card)) => {
                self.trick.push(card);
                self.moves.push(CardMove::Played(seat, card));
            }
            Some(Kind::TakeTrick(_)) => {
                self.moves.extend(self.trick.drain(..).map(|card| CardMove::Taken(seat, card)));
            }
            _ => {}
        }
    }

    /// `cuts` are North first, with zeros for a seat that did not cut.
    pub(crate) fn follow(
        &mut self,
        it: &outcome::Kind,
        cuts: &[[u8; 32]; 4],
    ) -> Result<(), String> {
        match it {
            outcome::Kind::RoundStarted(started) => self.start(started)?,
            outcome::Kind::TrickWon(_) | outcome::Kind::TrickCleared(_) => self.trick.clear(),
            outcome::Kind::RoundEnded(ended) => self.end(ended, cuts)?,
            outcome::Kind::MatchEnded(_) if self.is_running => {
                return Err(format!(
                    "ends the match, but withholds round {}'s secret",
                    self.current
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// Counted from North, 0.
    fn dealer(&self) -> usize {
        (self.current as usize + 3) % 4
    }

    fn start(&mut self, started: &v1::RoundStarted) -> Result<(), String> {
        let round = started.round;
        if self.is_running || round != self.current + 1 {
            return Err(format!("starts round {round} out of order"));
        }
        (self.current, self.is_running) = (round, true);
        if started.dealer() != Seat::ALL[self.dealer()] {
            return Err(format!("gives round {round} the wrong dealer"));
        }
        Ok(())
    }

    fn end(&mut self, ended: &v1::RoundEnded, cuts: &[[u8; 32]; 4]) -> Result<(), String> {
        let round = ended.round;
        if !mem::take(&mut self.is_running) || round != self.current {
            return Err(format!("ends round {round} out of order"));
        }
        let secret = <[u8; 32]>::try_from(ended.secret.as_slice()).ok();
        let Some(secret) = secret.filter(|it| Hash::of_secret(it).0 == *self.secret_before) else {
            return Err(format!("reveals another secret for round {round} than was committed to"));
        };
        self.secret_before = secret.into();

        let hands = match (self.settings.open_deals.get(round as usize - 1), &self.settings.game) {
            (Some(open), _) => deal::open(open),
            (None, Some(game)) => {
                deal::shuffled(game, &Hash::deal_seed(&secret, cuts), self.dealer())
            }
            (None, None) => return Err("names no game".into()),
        };
        let revealed = ended.deal.iter().flat_map(|it| &it.hands).map(|it| (it.seat(), &it.cards));
        if !revealed.eq(Seat::ALL.into_iter().zip(&hands)) {
            return Err(format!(
                "reveals a deal for round {round} that is not the one that was due"
            ));
        }
        self.trick.clear();
        check_held(hands, mem::take(&mut self.moves))
    }
}

/// Without this, a server could play with any cards, and reveal the fair deal afterwards.
fn check_held(hands: Hands, moves: Vec<CardMove>) -> Result<(), String> {
    let of_seat =
        |(seat, cards): (Seat, Vec<v1::Card>)| cards.into_iter().map(move |it| (seat, it));
    let mut held: Vec<_> = Seat::ALL.into_iter().zip(hands).flat_map(of_seat).collect();
    for it in moves {
        match it {
            CardMove::Taken(seat, card) => held.push((seat, card)),
            CardMove::Played(seat, card) => match held.iter().position(|&it| it == (seat, card)) {
                Some(index) => _ = held.swap_remove(index),
                None => {
                    return Err(format!("reveals that {seat} played {card} without holding it"));
                }
            },
        }
    }
    Ok(())
}
