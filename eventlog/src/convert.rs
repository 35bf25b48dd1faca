//! Between the engine's types and protobuf's. What comes in is checked here, once.

use ed25519_dalek::VerifyingKey;
use stich_engine::{
    Action, Bot, Card, CardSet, Deal, Ending, FinishedTrick, Hands, MatchResult, Move, Outcome,
    PerSeat, Play, Rank, Rules, Seat, Standing, Suit, Trick,
    hardenberg::{Contract, Solitaire},
};
use stich_proto::{
    Rejection,
    v1::{self, outcome, seat_action},
};

/// Reads a seat that must be given. `field` names it in the error.
pub fn seat(number: i32, field: &str) -> Result<Seat, Rejection> {
    optional_seat(number, field)?.ok_or_else(|| Rejection::malformed(field, "is required"))
}

pub fn optional_seat(number: i32, field: &str) -> Result<Option<Seat>, Rejection> {
    match number {
        0 => Ok(None),
        1..=4 => Ok(Some(Seat::North.plus(number as usize - 1))),
        _ => Err(Rejection::malformed(field, format_args!("{number} is no seat"))),
    }
}

pub fn optional_bot(number: i32, field: &str) -> Result<Option<Bot>, Rejection> {
    match v1::Bot::try_from(number) {
        Ok(v1::Bot::Unspecified) => Ok(None),
        Ok(v1::Bot::Random) => Ok(Some(Bot::Random)),
        Ok(v1::Bot::Heuristic) => Ok(Some(Bot::Heuristic)),
        Ok(v1::Bot::Search) => Ok(Some(Bot::Search)),
        Err(_) => Err(Rejection::malformed(field, format_args!("{number} is no bot"))),
    }
}

pub fn card(card: &v1::Card, field: &str) -> Result<Card, Rejection> {
    let suit = Suit::ALL.into_iter().find(|&suit| suit_number(suit) == card.suit);
    let rank = u8::try_from(card.rank).ok().and_then(Rank::new);
    suit.zip(rank).map(|(suit, rank)| Card::new(suit, rank)).ok_or_else(|| {
        let v1::Card { suit, rank } = card;
        Rejection::malformed(field, format_args!("suit {suit} with rank {rank} is no card"))
    })
}

/// Reads four hands. A hand without a seat is that of its place, North first.
pub fn deal(rules: Rules, deal: &v1::Deal, field: &str) -> Result<Deal, Rejection> {
    let bad = |problem: String| Rejection::malformed(field, problem);
    if deal.hands.len() != 4 {
        return Err(bad(format!("a deal has four hands, not {}", deal.hands.len())));
    }
    let mut hands = Hands::default();
    for (place, hand) in Seat::ALL.into_iter().zip(&deal.hands) {
        let seat = optional_seat(hand.seat, field)?.unwrap_or(place);
        if !hands[seat].is_empty() {
            return Err(bad(format!("{seat} has two hands")));
        }
        if hand.card_count != 0 && hand.card_count as usize != hand.cards.len() {
            return Err(bad(format!("{seat}'s card_count is not the number of its cards")));
        }
        for it in &hand.cards {
            let it = card(it, field)?;
            if hands[seat].contains(it) {
                return Err(bad(format!("{it} is dealt twice to {seat}")));
            }
            hands[seat] = hands[seat].with(it);
        }
    }
    Deal::new(rules, hands).map_err(|error| bad(error.to_string()))
}

/// Reads a player's public key, which may be empty.
pub fn optional_key(bytes: &[u8], field: &str) -> Result<Option<VerifyingKey>, Rejection> {
    let key = (!bytes.is_empty()).then(|| stich_proto::public_key(bytes));
    key.transpose().map_err(|error| Rejection::malformed(field, error))
}

pub(crate) fn optional_key_to_proto(key: Option<VerifyingKey>) -> Vec<u8> {
    key.map(|key| key.to_bytes().to_vec()).unwrap_or_default()
}

/// Reads 32 bytes.
pub fn bytes32(bytes: &[u8], field: &str) -> Result<[u8; 32], Rejection> {
    let count = bytes.len();
    bytes.try_into().map_err(|_| Rejection::malformed(field, format!("has {count} bytes, not 32")))
}

pub fn seat_to_proto(seat: Seat) -> v1::Seat {
    v1::Seat::ALL[seat as usize]
}

pub fn seat_number(seat: Seat) -> i32 {
    seat_to_proto(seat).into()
}

/// Zero for no seat.
pub fn optional_seat_number(seat: Option<Seat>) -> i32 {
    seat.map_or(0, seat_number)
}

pub(crate) fn suit_number(suit: Suit) -> i32 {
    suit as i32 + 1
}

pub(crate) fn contract_number(contract: Contract) -> i32 {
    contract as i32 + 1
}

pub(crate) fn bot_to_proto(bot: Option<Bot>) -> v1::Bot {
    match bot {
        None => v1::Bot::Unspecified,
        Some(Bot::Random) => v1::Bot::Random,
        Some(Bot::Heuristic) => v1::Bot::Heuristic,
        Some(Bot::Search) => v1::Bot::Search,
    }
}

pub fn card_to_proto(card: Card) -> v1::Card {
    v1::Card { suit: suit_number(card.suit()), rank: card.rank().number().into() }
}

pub fn action_to_proto(action: Action) -> v1::SeatAction {
    let kind = match action {
        Action::Move(Move::Play(card)) => seat_action::Kind::PlayCard(card_to_proto(card)),
        Action::Move(Move::Pass) => seat_action::Kind::PassTurn(v1::PassTurn {}),
        Action::Move(Move::Take) => seat_action::Kind::TakeTrick(v1::TakeTrick {}),
        Action::Challenge(seat) => {
            seat_action::Kind::Challenge(v1::Challenge { seat: seat_number(seat) })
        }
        Action::RequestEnd => seat_action::Kind::RequestEnd(v1::RequestEnd {}),
    };
    v1::SeatAction { kind: Some(kind) }
}

pub fn cards_to_proto(cards: CardSet) -> Vec<v1::Card> {
    let mut list = Vec::with_capacity(cards.len() as usize);
    list.extend(cards.iter().map(card_to_proto));
    list
}

pub fn deal_to_proto(deal: &Deal) -> v1::Deal {
    let hand = |(seat, &cards): (Seat, &CardSet)| v1::Hand {
        seat: seat_number(seat),
        cards: cards_to_proto(cards),
        card_count: cards.len(),
    };
    v1::Deal { hands: deal.hands().iter().map(hand).collect() }
}

pub fn rows_to_proto(round: &Solitaire) -> Vec<v1::Row> {
    let row = |suit: Suit| {
        let (low, high) = round.row(suit)?;
        let suit = suit_number(suit);
        Some(v1::Row { suit, low: low.number().into(), high: high.number().into() })
    };
    Suit::ALL.into_iter().filter_map(row).collect()
}

pub fn play_to_proto(it: &Play) -> v1::Play {
    v1::Play { seat: seat_number(it.seat), card: Some(card_to_proto(it.card)) }
}

pub fn plays_to_proto(trick: &Trick) -> Vec<v1::Play> {
    trick.plays().iter().map(play_to_proto).collect()
}

pub(crate) fn trick_to_proto(it: &FinishedTrick) -> v1::Trick {
    v1::Trick { seat: seat_number(it.seat), plays: plays_to_proto(&it.trick), points: it.points }
}

pub fn scores_to_proto(scores: &PerSeat<i32>) -> Vec<v1::Score> {
    scores.iter().map(|(seat, &points)| v1::Score { seat: seat_number(seat), points }).collect()
}

pub(crate) fn trumps_to_proto(trumps: &PerSeat<Suit>) -> Vec<v1::Trump> {
    let trump = |(seat, &suit)| v1::Trump { seat: seat_number(seat), suit: suit_number(suit) };
    trumps.iter().map(trump).collect()
}

pub fn result_to_proto(result: &MatchResult) -> v1::MatchResult {
    let ending = match result.ending {
        Ending::PlayedOut => v1::Ending::PlayedOut,
        Ending::Requested => v1::Ending::Requested,
        Ending::Threshold => v1::Ending::Threshold,
        Ending::Stalemate => v1::Ending::Stalemate,
        Ending::Aborted => v1::Ending::Aborted,
    };
    v1::MatchResult { ending: ending.into(), standings: standings_to_proto(result.standings) }
}

pub fn standings_to_proto(standings: Option<PerSeat<Standing>>) -> Vec<v1::Standing> {
    let standing = |(seat, it): (Seat, &Standing)| v1::Standing {
        seat: seat_number(seat),
        place: it.place.into(),
        points: it.points,
        holds_title: it.holds_title,
    };
    standings.iter().flat_map(PerSeat::iter).map(standing).collect()
}

/// `secret` is that of the round which the outcome may end.
pub fn outcome_to_proto(it: &Outcome, secret: Option<&[u8; 32]>) -> v1::Outcome {
    let kind = match it {
        Outcome::RoundStarted { round, dealer, contract, trumps } => {
            outcome::Kind::RoundStarted(v1::RoundStarted {
                round: *round,
                dealer: seat_number(*dealer),
                contract: contract.map_or(0, contract_number),
                trumps: trumps.as_ref().map(trumps_to_proto).unwrap_or_default(),
            })
        }
        Outcome::TrickWon(trick) => outcome::Kind::TrickWon(trick_to_proto(trick)),
        Outcome::TrickTaken(trick) => outcome::Kind::TrickTaken(trick_to_proto(trick)),
        Outcome::TrickCleared(trick) => outcome::Kind::TrickCleared(trick_to_proto(trick)),
        Outcome::WentOut { seat, place } => outcome::Kind::SeatWentOut(v1::SeatWentOut {
            seat: seat_number(*seat),
            place: (*place).into(),
        }),
        Outcome::ChallengeFailed => outcome::Kind::ChallengeFailed(v1::ChallengeFailed {}),
        Outcome::FalsePassCaught(seats) => outcome::Kind::FalsePassCaught(v1::FalsePassCaught {
            seats: seats.iter().map(seat_number).collect(),
        }),
        Outcome::RoundEnded { round, deal, scores } => outcome::Kind::RoundEnded(v1::RoundEnded {
            round: *round,
            secret: secret.map(|it| it.to_vec()).unwrap_or_default(),
            deal: deal.as_ref().map(deal_to_proto),
            scores: scores.map(|it| scores_to_proto(&it.scores)).unwrap_or_default(),
            totals: scores.map(|it| scores_to_proto(&it.totals)).unwrap_or_default(),
        }),
        Outcome::MatchEnded(result) => outcome::Kind::MatchEnded(result_to_proto(result)),
    };
    v1::Outcome { kind: Some(kind) }
}
