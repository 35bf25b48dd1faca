//! The actions of a round, and the claims about them.

use stich_engine::{
    Action, Layout, Move, Outcome, PerSeat, Refusal, RefusalKind, Seat, hardenberg::Contract,
};
use stich_eventlog::Fault;
use stich_story::{By, Happening, prose};

use super::{Judge, Stop, hands::Played, mistake};
use crate::{Reason, transcript::Typed};

impl Judge<'_> {
    /// Without a seat, it is the seat on turn that moves.
    pub(super) fn act(&mut self, seat: Option<Seat>, typed: &Typed) -> Result<(), Stop> {
        let &Typed { action, ref words } = typed;
        let seat = match (seat, self.game.table().turn(), action) {
            (Some(seat), ..) | (None, Some(seat), Action::Move(_)) => seat,
            (None, Some(_), _) => {
                return mistake(format!("\"{words}\" takes no turn, so it needs a seat"));
            }
            (None, None, _) => {
                self.ensure_between_rounds(words)?;
                return mistake(format!("\"{words}\": nobody is on turn{}", self.round_is_over()));
            }
        };
        let (before, mut outcomes) = (self.game, Vec::new());
        if let Err(refusal) = self.game.apply(seat, action, &mut outcomes) {
            self.refused = Some((seat, action));
            let message = format!("\"{words}\": {refusal}{}", self.hint(refusal));
            return Err(Stop(Reason::from(&Fault::from(refusal)), message));
        }
        let has_caught = outcomes.iter().any(|it| matches!(it, Outcome::FalsePassCaught(_)));
        if has_caught && action == Action::Move(Move::Pass) && before.hands().is_none() {
            self.game = before;
            return mistake(format!(
                "\"{words}\": four passes end the round, and it takes the hands to say who is \
                 caught: give them in \"deal\" lines"
            ));
        }
        if let Action::Move(Move::Play(card)) = action {
            self.played.push(Played { seat, card, line: self.line });
        }
        self.report.witness(self.next(), &before, (seat, action), &outcomes);
        self.await_claims(&outcomes);
        // Play after a round that was written out, or that ended early, is more likely a slip.
        self.is_round_due = self.game.awaits_deal() && !self.is_dealt_in_full && !has_caught;
        self.pass_moment(Happening::Acted { seat, action, by: By::Unrecorded }, outcomes);
        Ok(())
    }

    fn await_claims(&mut self, outcomes: &[Outcome]) {
        self.unclaimed = outcomes.iter().find_map(|outcome| match *outcome {
            Outcome::RoundEnded { round, scores, .. } => {
                Some((round, scores.map(|it| it.scores).unwrap_or_default()))
            }
            _ => None,
        });
        self.winner = outcomes.iter().find_map(|outcome| match *outcome {
            Outcome::TrickWon(it) | Outcome::TrickTaken(it) | Outcome::TrickCleared(it) => {
                Some(it.seat)
            }
            Outcome::WentOut { seat, .. } => Some(seat),
            _ => None,
        });
    }

    /// Each seat's actions in their order, and the seats as their turns come.
    pub(super) fn act_in_turn(&mut self, row: &[(Seat, Typed)]) -> Result<(), Stop> {
        let mut waiting = PerSeat::from_fn(|seat| row.iter().filter(move |it| it.0 == seat));
        loop {
            let seats = self.game.table().turn().unwrap_or(Seat::North).clockwise();
            match seats.into_iter().find_map(|seat| waiting[seat].next()) {
                Some((seat, typed)) => self.act(Some(*seat), typed)?,
                None => return Ok(()),
            }
        }
    }

    /// Names the line that may have been forgotten, or that shows a card.
    fn hint(&self, refusal: Refusal) -> String {
        let table = self.game.table();
        match refusal.kind {
            RefusalKind::NotYourTurn { .. } if table.moves == 0 && table.tournament.is_some() => {
                let (dealer, round) = (table.dealer, table.round);
                format!(" ({dealer} deals round {round}, unless a \"dealer\" line says otherwise)")
            }
            RefusalKind::NotDealt => self.round_is_over(),
            RefusalKind::MustFollowSuit { following: cards, .. }
            | RefusalKind::MustPlay { fitting: cards } => {
                let shown = self.shown.iter().find(|it| cards.contains(it.card));
                shown.map(|it| format!("; line {} shows {}", it.line, it.card)).unwrap_or_default()
            }
            RefusalKind::CardNotHeld(card) if !self.is_dealt_in_full => {
                let played = self.played.iter().rfind(|it| it.card == card);
                let said = |it: &Played| format!(" ({} played it at line {})", it.seat, it.line);
                played.map(said).unwrap_or_default()
            }
            _ => String::new(),
        }
    }

    fn round_is_over(&self) -> String {
        let round = self.game.table().round;
        format!(" (round {round} is over; the next starts with a \"deal\" or \"round\" line)")
    }

    /// Where a seat may pass, a dash that is taken for a gap gives each later card to another seat.
    pub(super) fn check_dash(&self) -> Result<(), Stop> {
        let table = self.game.table();
        match table.rules.contract(table.round + u32::from(table.turn().is_none())) {
            Some(Contract::Solitaire) => {
                mistake("\"-\" could be a pass or only a gap: write \"pass\", or leave it out")
            }
            _ => Ok(()),
        }
    }

    /// Where all tricks are alike, one that is written without seats must start where it says.
    pub(super) fn check_trick_start(&self, number: Option<u16>) -> Result<(), Stop> {
        let table = self.game.table();
        let Some(Layout::Tricks(round)) = table.layout.filter(|_| table.turn().is_some()) else {
            return Ok(());
        };
        let tricks = table.rules.hand_size();
        let done = tricks - u32::from(round.tricks_left());
        if !round.trick().is_empty() {
            let cards = prose::count(round.trick().len(), "card");
            return mistake(format!("a new trick starts here, but trick {} has {cards}", done + 1));
        }
        // The numbers may run on from round to round.
        match number.filter(|&it| u32::from(it) % tricks != (done + 1) % tricks) {
            Some(number) => mistake(format!("\"{number}\": the next trick is number {}", done + 1)),
            None => Ok(()),
        }
    }

    /// A wrong claim changes nothing in the play, so the audit goes on.
    pub(super) fn check_winner(&mut self, claimed: Seat, typed: &str) -> Result<(), Stop> {
        let Some(winner) = self.winner else {
            let turn = self.game.table().turn().map(|it| format!("; it is {it}'s turn"));
            let message = format!("\"{typed}\": no trick ends here{}", turn.unwrap_or_default());
            return Err(Stop(Reason::ScoreWrong, message));
        };
        if winner != claimed {
            let message = format!("the trick goes to {winner}, not to \"{typed}\"");
            self.report.find(self.last(), Reason::ScoreWrong, message);
        }
        self.winner = None;
        Ok(())
    }

    /// A wrong score changes nothing in the play, so the audit goes on.
    pub(super) fn check_score(&mut self, claim: PerSeat<Option<i32>>) -> Result<(), Stop> {
        let Some((round, scores)) = self.unclaimed.take() else {
            return match self.game.table().turn() {
                Some(seat) => Err(Stop(
                    Reason::ScoreWrong,
                    format!("\"score\": the round is not over; it is {seat}'s turn"),
                )),
                None => mistake("\"score\" comes once, after the last action of a round"),
            };
        };
        let wrong = claim.iter().filter_map(|(seat, &claimed)| {
            let claimed = claimed.filter(|&it| it != scores[seat])?;
            Some(format!("{seat} scores {}, not \"{claimed}\"", scores[seat]))
        });
        let wrong = prose::list(wrong);
        if !wrong.is_empty() {
            self.report.find(self.last(), Reason::ScoreWrong, format!("in round {round}, {wrong}"));
        }
        Ok(())
    }
}
