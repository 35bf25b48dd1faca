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
    /// `None` in a round that is followed without knowing the hands.
    dealt: Option<Deal>,
    /// Where the deal is unknown, stand-ins of the right size.
    hands: Hands,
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
        Self { table, dealt: None, hands: Hands::default(), false_passers: SeatSet::EMPTY }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// What each seat holds now; `None` before the first deal, and where the deal is unknown.
    pub fn hands(&self) -> Option<&Hands> {
        self.dealt.map(|_| &self.hands)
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
        self.hands().map(|hands| Sight { seat, hand: hands[seat], table: self.table })
    }

    /// Empty unless the seat is on turn and its hand is known.
    pub fn legal_moves(&self, seat: Seat) -> Moves {
        match (&self.table.layout, self.hands()) {
            (Some(round), Some(hands)) if self.table.turn() == Some(seat) => {
                round.legal_moves(hands[seat])
            }
            _ => Moves::default(),
        }
    }

    /// The cards that would make a pass by this seat a false one, were it to pass now.
    pub fn cards_due(&self, seat: Seat) -> CardSet {
        match (&self.table.layout, self.hands()) {
            (Some(Layout::Solitaire(round)), Some(hands)) => round.cards_due(hands[seat]),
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
            self.start_round(dealer, ace_holder, observer);
        }
    }

    /// Starts a round whose hands are secret, to follow it as a spectator does. Only what the
    /// table shows is judged, and every pass is taken for true. `leader` matters in
    /// Bauernheinrich, where the deal decides it.
    pub fn deal_unseen(&mut self, leader: Seat, observer: &mut impl Observer) {
        if self.awaits_deal() {
            let dealer = self.next_dealer();
            let stand_ins = self.table.rules.shuffled_deal(&[0; 32], dealer);
            (self.dealt, self.hands) = (None, *stand_ins.hands());
            self.start_round(dealer, leader, observer);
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
        let (could_play, hand) = match (self.hands(), it) {
            (Some(hands), _) => (hands[seat], hands[seat]),
            (None, Move::Play(card)) => (self.table.seen.may_hold(seat), CardSet::of(card)),
            (None, _) => (CardSet::EMPTY, CardSet::EMPTY),
        };
        match it {
            Move::Play(card) if !could_play.contains(card) => Err(RefusalKind::CardNotHeld(card)),
            _ => round.check(hand, it),
        }
    }

    fn make(&mut self, seat: Seat, it: Move, observer: &mut impl Observer) {
        match it {
            Move::Pass if !self.cards_due(seat).is_empty() => {
                self.false_passers = self.false_passers.with(seat);
            }
            Move::Play(card) if !self.hands[seat].contains(card) => self.swap_in(seat, card),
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
        if let Some((holder, spare)) = holder.zip(self.hands[seat].first()) {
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
