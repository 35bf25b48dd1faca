//! The picture of a match that is being played, from what the server sends.

use stich_engine::{
    Card, CardSet, Ending, MatchResult, Move, Moves, PerSeat, Play, Rank, Seat, Standing, Suit,
};
use stich_eventlog::{Settings, convert};
use stich_proto::{
    Printable, Rejection,
    v1::{self, outcome, seat_action::Kind},
};

use super::picture::{LastTrick, Picture, Score, Sitter, place_of};

impl Picture {
    pub fn of_view(view: &v1::View) -> Result<Self, Rejection> {
        let turn = convert::optional_seat(view.turn, "turn")?;
        let mut picture = Self {
            rules: Settings::from_proto(view.settings.as_ref())?.rules,
            round: view.round,
            viewer: convert::optional_seat(view.viewer, "viewer")?,
            seats: PerSeat::<Sitter>::default(),
            dealer: None,
            trick: Vec::new(),
            last_trick: view.last_trick.as_ref().map(last_trick).transpose()?,
            rows: CardSet::EMPTY,
            turn,
            is_bonus_turn: false,
            legal: moves(&view.legal_moves)?,
            last_game: None,
            result: view.result.as_ref().map(result).transpose()?,
        };
        for player in &view.players {
            picture.seats[seat(player.seat)?].name = Some(Printable(&player.name).to_string());
        }
        for hand in &view.hands {
            let sitter = &mut picture.seats[seat(hand.seat)?];
            (sitter.shown, sitter.count) = (cards(&hand.cards)?, hand.card_count.min(52));
        }
        let mut out = Vec::new();
        match &view.table {
            Some(v1::view::Table::Hardenberg(table)) => {
                picture.dealer = convert::optional_seat(table.dealer, "dealer")?;
                picture.trick = plays(&table.trick)?;
                picture.rows = table.rows.iter().flat_map(row).collect();
                picture.is_bonus_turn = table.bonus_turn;
                picture.last_game = Some(table.last_game).filter(|&game| game > 0);
                picture.note_scores(&table.round_scores, &table.totals)?;
            }
            Some(v1::view::Table::Bauernheinrich(table)) => {
                picture.trick = plays(&table.trick)?;
                for trump in &table.trumps {
                    picture.seats[seat(trump.seat)?].trump = suit(trump.suit);
                }
                out = table.out.iter().map(|&it| seat(it)).collect::<Result<_, _>>()?;
            }
            None => {}
        }
        for seat in Seat::ALL {
            picture.seats[seat].place = place_of(seat, &out, picture.result);
        }
        Ok(picture)
    }

    /// The table at the end of this round of Hardenberg, if that is among the `events` which
    /// follow this picture. No view shows it: the event that ends a round deals the next.
    pub fn at_round_end(&self, events: &[v1::MatchEvent]) -> Result<Option<Self>, Rejection> {
        let mut end = Self { turn: None, legal: Moves::default(), ..self.clone() };
        (end.trick, end.is_bonus_turn) = (Vec::new(), false);
        for event in events.iter().filter(|_| self.contract().is_some()) {
            if let Some(v1::match_event::Cause::Acted(acted)) = &event.cause
                && self.is_solitaire()
            {
                end.rows |= moves(acted.action.as_slice())?.cards;
            }
            for outcome in &event.outcomes {
                match &outcome.kind {
                    Some(outcome::Kind::TrickWon(it)) => end.last_trick = Some(last_trick(it)?),
                    Some(outcome::Kind::RoundEnded(it)) if !it.scores.is_empty() => {
                        end.note_scores(&it.scores, &it.totals)?;
                        for hand in it.deal.iter().flat_map(|deal| &deal.hands) {
                            let left = match self.is_solitaire() {
                                true => cards(&hand.cards)? - end.rows,
                                false => CardSet::EMPTY,
                            };
                            let sitter = &mut end.seats[seat(hand.seat)?];
                            (sitter.shown, sitter.count) = (left, left.len());
                        }
                        return Ok(Some(end));
                    }
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    fn note_scores(&mut self, round: &[v1::Score], totals: &[v1::Score]) -> Result<(), Rejection> {
        for (round, total) in round.iter().zip(totals) {
            let score = Score::new(round.points, total.points, self.turn.is_some());
            self.seats[seat(round.seat)?].score = Some(score);
        }
        Ok(())
    }
}

fn seat(number: i32) -> Result<Seat, Rejection> {
    convert::seat(number, "seat")
}

fn suit(number: i32) -> Option<Suit> {
    Suit::ALL.into_iter().find(|&suit| suit as i32 + 1 == number)
}

fn cards(cards: &[v1::Card]) -> Result<CardSet, Rejection> {
    cards.iter().map(|card| convert::card(card, "cards")).collect()
}

fn row(row: &v1::Row) -> impl Iterator<Item = Card> {
    let ranks = (2..=14).filter(|&rank| (row.low..=row.high).contains(&i32::from(rank)));
    ranks.filter_map(|rank| Some(Card::new(suit(row.suit)?, Rank::new(rank)?)))
}

fn plays(plays: &[v1::Play]) -> Result<Vec<Play>, Rejection> {
    let play = |it: &v1::Play| {
        let card = convert::card(&it.card.unwrap_or_default(), "card")?;
        Ok(Play { seat: seat(it.seat)?, card })
    };
    plays.iter().map(play).collect()
}

fn last_trick(it: &v1::Trick) -> Result<LastTrick, Rejection> {
    Ok(LastTrick { seat: seat(it.seat)?, plays: plays(&it.plays)?, points: it.points })
}

fn moves(actions: &[v1::SeatAction]) -> Result<Moves, Rejection> {
    let mut moves = Moves::default();
    for action in actions {
        match &action.kind {
            Some(Kind::PlayCard(it)) => moves.cards = moves.cards.with(convert::card(it, "card")?),
            Some(Kind::PassTurn(_)) => moves.other = Some(Move::Pass),
            Some(Kind::TakeTrick(_)) => moves.other = Some(Move::Take),
            _ => {}
        }
    }
    Ok(moves)
}

fn result(it: &v1::MatchResult) -> Result<MatchResult, Rejection> {
    let ending = match it.ending() {
        v1::Ending::PlayedOut | v1::Ending::Unspecified => Ending::PlayedOut,
        v1::Ending::Requested => Ending::Requested,
        v1::Ending::Threshold => Ending::Threshold,
        v1::Ending::Stalemate => Ending::Stalemate,
        v1::Ending::Aborted => Ending::Aborted,
    };
    let mut standings = PerSeat([Standing { place: 4, points: 0, holds_title: false }; 4]);
    for it in &it.standings {
        let place = u8::try_from(it.place).unwrap_or(4);
        standings[seat(it.seat)?] =
            Standing { place, points: it.points, holds_title: it.holds_title };
    }
    Ok(MatchResult { ending, standings: (!it.standings.is_empty()).then_some(standings) })
}
