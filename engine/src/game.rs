//! A whole match: the table, the hidden hands, and the passage from round to round.

use crate::{
    Action, Card, CardSet, Deal, Ending, Hands, Layout, MatchResult, Move, Moves, Observer,
    Outcome, Refusal, RefusalKind, Round, Rules, Seat, SeatSet, Seen, Sight, Table,
    bauernheinrich::Bauernheinrich,
    hardenberg::{Contract, Tournament},
};

/// One match of either game. Deal whenever it `awaits_deal`, and `apply` the seats' actions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Game {
    table: Table,
    /// `None` in a round that is followed without knowing all the hands.
    dealt: Option<Deal>,
    hands: Hands,
    /// The cards that are in `hands` only to fill them, and may truly be with another seat.
    stand_ins: CardSet,
    /// The seats that began the round without a stand-in.
    known: SeatSet,
    false_passers: SeatSet,
}

impl Game {
    pub fn new(rules: Rules) -> Self {
        Self::starting_at(rules, 1)
    }

    /// A match whose first deal is that of a later round, with no points from those before.
    pub fn starting_at(rules: Rules, round: u32) -> Self {
        let tournament = match rules {
            Rules::Hardenberg(house) => Some(Tournament::new(house)),
            Rules::Bauernheinrich => None,
        };
        let table = Table {
            rules,
            round: round.clamp(1, rules.most_rounds()) - 1,
            dealer: Seat::North,
            layout: None,
            moves: 0,
            last_trick: None,
            seen: Seen::default(),
            tournament,
            result: None,
        };
        let (hands, stand_ins, known, false_passers) = Default::default();
        Self { table, dealt: None, hands, stand_ins, known, false_passers }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// What each seat holds now; `None` before the first deal, and where the deal is unknown.
    pub fn hands(&self) -> Option<&Hands> {
        self.dealt.map(|_| &self.hands)
    }

    /// What one seat holds now, which may be known where the whole deal is not.
    pub fn hand(&self, seat: Seat) -> Option<CardSet> {
        self.known.contains(seat).then_some(self.hands[seat])
    }

    /// The hands with which the latest round began.
    pub fn dealt(&self) -> Option<&Deal> {
        self.dealt.as_ref()
    }

    /// The seats that have passed falsely in the latest round.
    pub fn false_passers(&self) -> SeatSet {
        self.false_passers
    }

    pub fn sight(&self, seat: Seat) -> Option<Sight> {
        self.hand(seat).map(|hand| Sight { seat, hand, table: self.table })
    }

    /// Empty unless the seat is on turn and its hand is known.
    pub fn legal_moves(&self, seat: Seat) -> Moves {
        match (&self.table.layout, self.hand(seat)) {
            (Some(round), Some(hand)) if self.table.turn() == Some(seat) => round.legal_moves(hand),
            _ => Moves::default(),
        }
    }

    /// The known cards that would make a pass by this seat a false one, were it to pass now.
    pub fn cards_due(&self, seat: Seat) -> CardSet {
        match &self.table.layout {
            Some(Layout::Solitaire(round)) => round.cards_due(self.hands[seat] - self.stand_ins),
            _ => CardSet::EMPTY,
        }
    }

    /// The match is not over, and no round is being played.
    pub fn awaits_deal(&self) -> bool {
        self.table.result.is_none() && self.table.turn().is_none()
    }

    /// North deals the first round, and the deal moves one seat clockwise with every round.
    pub fn next_dealer(&self) -> Seat {
        Seat::North.plus(self.table.round as usize)
    }

    /// Starts the next round. Does nothing unless the match `awaits_deal`.
    pub fn deal(&mut self, deal: Deal, observer: &mut impl Observer) {
        self.deal_by(self.next_dealer(), deal, observer);
    }

    /// As `deal`, for a table that has not kept to the rotation.
    pub fn deal_by(&mut self, dealer: Seat, deal: Deal, observer: &mut impl Observer) {
        if self.awaits_deal() {
            let ace_holder = deal.holder_of(Card::ACE_OF_CLUBS).unwrap_or(dealer);
            (self.dealt, self.hands) = (Some(deal), *deal.hands());
            (self.stand_ins, self.known) = (CardSet::EMPTY, SeatSet::ALL);
            self.start_round(dealer, ace_holder, observer);
        }
    }

    /// Starts a round whose hands are secret, to follow it as a spectator does. Only what the
    /// table shows is judged, and every pass is taken for true. `leader` matters in
    /// Bauernheinrich, where the deal decides it.
    pub fn deal_unseen(&mut self, leader: Seat, observer: &mut impl Observer) {
        self.deal_partly(self.next_dealer(), leader, Hands::default(), observer);
    }

    /// As `deal_unseen`, where each seat is known to hold `held`, which are cards of the deck, none
    /// twice and no more than a hand. Moves are judged by those cards too. Where they leave only
    /// one deal, that is dealt.
    pub fn deal_partly(
        &mut self,
        dealer: Seat,
        leader: Seat,
        held: Hands,
        observer: &mut impl Observer,
    ) {
        let (rules, mut hands) = (self.table.rules, held);
        let stand_ins = held.0.into_iter().fold(rules.deck(), |rest, hand| rest - hand);
        let mut rest = stand_ins.iter();
        for hand in &mut hands.0 {
            let room = rules.hand_size().saturating_sub(hand.len());
            *hand |= rest.by_ref().take(room as usize).collect();
        }
        let known = held.seats_where(|hand| hand.len() == rules.hand_size());
        match Deal::new(rules, hands) {
            Ok(deal) if known.len() >= 3 => self.deal_by(dealer, deal, observer),
            _ if self.awaits_deal() => {
                (self.dealt, self.hands) = (None, hands);
                (self.stand_ins, self.known) = (stand_ins, known);
                self.start_round(dealer, leader, observer);
            }
            _ => {}
        }
    }

    /// Whether `apply` would accept the action.
    pub fn check(&self, seat: Seat, action: Action) -> Result<(), Refusal> {
        self.judge(seat, action).map_err(|kind| Refusal { seat, kind })
    }

    /// Carries out a legal action. A refused one changes nothing.
    pub fn apply(
        &mut self,
        seat: Seat,
        action: Action,
        observer: &mut impl Observer,
    ) -> Result<(), Refusal> {
        self.check(seat, action)?;
        match action {
            Action::Move(it) => self.make(seat, it, observer),
            Action::Challenge(accused) => self.challenge(seat, accused, observer),
            Action::RequestEnd => {
                let round = self.table.round;
                self.table.tournament.iter_mut().for_each(|it| it.request_end(round));
            }
        }
        if self.table.turn().is_none() {
            self.end_round(observer);
        }
        Ok(())
    }

    /// Ends the match without standings, and any running round unscored.
    pub fn abort(&mut self, observer: &mut impl Observer) {
        if self.table.turn().is_some() {
            let (round, deal) = (self.table.round, self.dealt);
            observer.see(Outcome::RoundEnded { round, deal, scores: None });
        }
        if self.table.result.is_none() {
            self.end_match(MatchResult { ending: Ending::Aborted, standings: None }, observer);
        }
    }

    /// The first refusal that applies, in the order of `docs/rules.md`.
    fn judge(&self, seat: Seat, action: Action) -> Result<(), RefusalKind> {
        if self.table.result.is_some() {
            return Err(RefusalKind::MatchOver);
        }
        let (round, turn) =
            self.table.layout.as_ref().zip(self.table.turn()).ok_or(RefusalKind::NotDealt)?;
        self.table.offers(seat, action)?;
        let Action::Move(it) = action else { return Ok(()) };
        if seat != turn {
            return Err(RefusalKind::NotYourTurn { turn });
        }
        let hand = self.hands[seat] - self.stand_ins;
        match it {
            Move::Play(card) if hand.contains(card) => round.check(hand, it),
            Move::Play(card) if self.may_turn_up(seat, card) => round.check(hand.with(card), it),
            Move::Play(card) => Err(RefusalKind::CardNotHeld(card)),
            Move::Pass | Move::Take => round.check(hand, it),
        }
    }

    /// Whether a card whose holder is not known could be among this seat's unknown cards.
    fn may_turn_up(&self, seat: Seat, card: Card) -> bool {
        !(self.hands[seat] & self.stand_ins).is_empty()
            && (self.table.seen.may_hold(seat) & self.stand_ins).contains(card)
    }

    fn make(&mut self, seat: Seat, it: Move, observer: &mut impl Observer) {
        match it {
            Move::Pass if !self.cards_due(seat).is_empty() => {
                self.false_passers = self.false_passers.with(seat);
            }
            Move::Play(card) if self.stand_ins.contains(card) => self.swap_in(seat, card),
            _ => {}
        }
        let Table { layout: Some(round), seen, moves, last_trick, .. } = &mut self.table else {
            return;
        };
        seen.note(round, seat, it);
        *moves += 1;
        let mut outcomes = crate::Outcomes::new();
        round.make(&mut self.hands, it, &mut outcomes);
        for outcome in outcomes {
            if let Outcome::TrickWon(trick)
            | Outcome::TrickTaken(trick)
            | Outcome::TrickCleared(trick) = outcome
            {
                *last_trick = Some(trick);
            }
            observer.see(outcome);
        }
    }

    /// Trades one of a seat's stand-ins for the card that it turns out to hold.
    fn swap_in(&mut self, seat: Seat, card: Card) {
        let holder = self.hands.seats_where(|hand| hand.contains(card)).iter().next();
        let spare = (self.hands[seat] & self.stand_ins).first();
        self.stand_ins = self.stand_ins.without(card);
        if let Some((holder, spare)) = holder.filter(|&it| it != seat).zip(spare) {
            self.hands[holder] = self.hands[holder].without(card).with(spare);
            self.hands[seat] = self.hands[seat].without(spare).with(card);
        }
    }

    fn challenge(&mut self, seat: Seat, accused: Seat, observer: &mut impl Observer) {
        if let Some(Layout::Solitaire(round)) = &mut self.table.layout {
            let passed_falsely = self.false_passers.contains(accused);
            round.challenge(seat, accused, passed_falsely, observer);
            if !passed_falsely {
                self.table.seen.vouch_for_passes(accused);
            }
        }
    }

    fn start_round(&mut self, dealer: Seat, ace_holder: Seat, observer: &mut impl Observer) {
        let (rules, round) = (self.table.rules, self.table.round + 1);
        let (layout, contract, trumps) = match rules {
            Rules::Hardenberg(house) => {
                let contract = Contract::of_round(round);
                (contract.layout(house, dealer.next()), Some(contract), None)
            }
            Rules::Bauernheinrich => {
                let round = Bauernheinrich::new(ace_holder);
                (Layout::Bauernheinrich(round), None, Some(round.trumps()))
            }
        };
        let seen = Seen::at_deal(rules, &layout);
        let layout = Some(layout);
        self.table =
            Table { round, dealer, layout, moves: 0, last_trick: None, seen, ..self.table };
        self.false_passers = SeatSet::EMPTY;
        observer.see(Outcome::RoundStarted { round, dealer, contract, trumps });
    }

    fn end_round(&mut self, observer: &mut impl Observer) {
        let Table { round, layout, tournament, seen, .. } = &mut self.table;
        let (scores, result) = match (layout, tournament) {
            (Some(Layout::Bauernheinrich(it)), _) => (None, Some(it.result(&seen.counts))),
            (Some(Layout::Tricks(it)), Some(sheet)) => sheet.score(*round, it.scores()),
            (Some(Layout::Solitaire(it)), Some(sheet)) => sheet.score(*round, it.scores()),
            _ => return,
        };
        observer.see(Outcome::RoundEnded { round: *round, deal: self.dealt, scores });
        if let Some(result) = result {
            self.end_match(result, observer);
        }
    }

    fn end_match(&mut self, result: MatchResult, observer: &mut impl Observer) {
        self.table.result = Some(result);
        observer.see(Outcome::MatchEnded(result));
    }
}
