//! The audit of a transcript: it is played through by the rules, statement by statement.

mod hands;
mod play;

use std::mem::{Discriminant, discriminant};

use stich_engine::{Action, Game, Hands, Outcome, PerSeat, Rules, Seat};
use stich_proto::{Printable, v1};
use stich_story::{Happening, Moment, prose};

use self::hands::Played;
use super::{Audited, Evidence};
use crate::{
    NoteKind, Position, Reason, Report, SeatHolder,
    transcript::{HouseRule, Statement, Step, Transcript},
};

/// As printed. A record's name of 64 characters takes this many where each needs an escape.
const LONGEST_NAME: usize = 512;
/// More than the longest match has rounds.
const MOST_NOTES: usize = 1000;

pub(super) fn judge(
    transcript: &Transcript,
    evidence: &Evidence,
    moments: Option<&mut Vec<Moment>>,
) -> Audited {
    let mut judge = Judge::new(Game::new(transcript.rules), transcript.line, moments);
    if !evidence.trusted_keys.is_empty() {
        let message = "a transcript has no signature, so no key that you trust vouches for it";
        judge.report.find(judge.next(), Reason::KeyUntrusted, message);
    }
    judge.pass_moment(Happening::Created(Box::default()), Vec::new());
    if let Err(Stop(reason, message)) = judge.follow_all(&transcript.steps) {
        judge.report.find(judge.next(), reason, message);
    }
    let Judge { mut report, game, number, refused, .. } = judge;
    report.conclude(number, &game);
    Audited { report, refused, log: None }
}

/// Why the match can be followed no further: a finding's reason and message.
struct Stop(Reason, String);

fn mistake<T>(message: impl Into<String>) -> Result<T, Stop> {
    Err(Stop(Reason::MALFORMED, message.into()))
}

struct Judge<'a> {
    report: Report,
    moments: Option<&'a mut Vec<Moment>>,
    game: Game,
    /// Of the last moment.
    number: u32,
    line: u32,
    options: Vec<Discriminant<HouseRule>>,
    /// Play would start a round, whatever hands are given.
    is_round_due: bool,
    /// For the coming round.
    dealer: Option<Seat>,
    /// Of the coming round, as far as they are given.
    hands: Hands,
    /// The latest round's `deal` lines left nothing for the play to show.
    is_dealt_in_full: bool,
    /// The cards of that round whose holders only its play shows.
    shown: Vec<Played>,
    /// In that round so far.
    played: Vec<Played>,
    /// Who got the trick that the last action finished.
    winner: Option<Seat>,
    /// The round just ended and its points, until a `score` line or the next round's play.
    unclaimed: Option<(u32, PerSeat<i32>)>,
    refused: Option<(Seat, Action)>,
}

impl<'a> Judge<'a> {
    fn new(game: Game, line: u32, moments: Option<&'a mut Vec<Moment>>) -> Self {
        Self {
            report: Report::default(),
            moments,
            game,
            number: 0,
            line,
            options: Vec::new(),
            is_round_due: game.awaits_deal(),
            dealer: None,
            hands: Hands::default(),
            is_dealt_in_full: false,
            shown: Vec::new(),
            played: Vec::new(),
            winner: None,
            unclaimed: None,
            refused: None,
        }
    }

    fn follow_all(&mut self, steps: &[Step]) -> Result<(), Stop> {
        for (index, step) in steps.iter().enumerate() {
            let is_claim = matches!(step.statement, Statement::Winner(..));
            if self.is_round_due && step.statement.is_play() && !is_claim {
                self.line = step.line;
                self.start_round(&steps[index..])?;
            }
            self.follow(step)?;
        }
        if self.given().is_empty() { Ok(()) } else { self.start_round(&[]) }
    }

    fn follow(&mut self, step: &Step) -> Result<(), Stop> {
        self.line = step.line;
        match step.statement {
            Statement::Option(rule) => self.set_option(rule),
            Statement::Player(seat, ref name) => self.name(seat, name),
            Statement::Round(round) => self.go_to(round),
            Statement::Dealer(seat) => {
                self.announce_round("dealer")?;
                match self.dealer.replace(seat) {
                    Some(other) if other != seat => mistake(format!("\"dealer\": {other} deals")),
                    _ => Ok(()),
                }
            }
            Statement::Deal(seat, ref cards) => self.deal(seat, cards),
            Statement::Score(claim) => self.check_score(claim),
            Statement::Trick(number) => self.check_trick_start(number),
            Statement::Action(seat, ref typed) => self.act(seat, typed),
            Statement::Row(ref row) => self.act_in_turn(row),
            Statement::Winner(seat, ref typed) => self.check_winner(seat, typed),
            Statement::Dash => self.check_dash(),
            Statement::Note(kind, ref message) => {
                self.note(kind, message);
                Ok(())
            }
            Statement::Unreadable(ref why) => mistake(why),
        }
    }

    /// Where the next moment would be.
    fn next(&self) -> Position {
        Position { line: Some(self.line), number: self.number + 1 }
    }

    /// This line, and the last moment.
    fn last(&self) -> Position {
        Position { number: self.number, ..self.next() }
    }

    fn note(&mut self, kind: NoteKind, message: &str) {
        let message = match self.report.notes.len() {
            ..MOST_NOTES => Printable(message).to_string(),
            MOST_NOTES => format!("{}; further notes on the text are left out", Printable(message)),
            _ => return,
        };
        self.report.note(self.last(), kind, message);
    }

    fn pass_moment(&mut self, happening: Happening, outcomes: Vec<Outcome>) {
        self.number += 1;
        if let Some(moments) = &mut self.moments {
            let (number, line, game) = (self.number, Some(self.line), self.game);
            moments.push(Moment::unrecorded(number, line, happening, outcomes, game));
        }
    }

    fn has_started(&self) -> bool {
        self.game.table().layout.is_some()
    }

    /// Sets the table anew, before the first deal.
    fn start_at(&mut self, rules: Rules, round: u32) -> Result<(), Stop> {
        if !(1..=rules.most_rounds()).contains(&round) {
            let rounds = prose::count(rules.most_rounds(), "round");
            return mistake(format!(
                "there is no round \"{round}\": this match has at most {rounds}"
            ));
        }
        self.game = Game::starting_at(rules, round);
        self.moments.iter_mut().flat_map(|it| it.first_mut()).for_each(|it| it.game = self.game);
        Ok(())
    }

    fn set_option(&mut self, rule: HouseRule) -> Result<(), Stop> {
        let rules = self.game.table().rules;
        let Some(mut house) = rules.house_rules() else {
            return mistake(format!("\"option\": {} has no house rules", rules.name()));
        };
        if self.has_started() {
            return mistake("\"option\" belongs above the first deal");
        }
        let before = house;
        match rule {
            HouseRule::MaxGames(games) => house.max_games = games,
            HouseRule::Threshold(points) => house.threshold = points,
            HouseRule::ClubsPerCard(is_on) => house.clubs_per_card = is_on,
            HouseRule::ClubJackExempt(is_on) => house.club_jack_exempt = is_on,
            HouseRule::RefuseFalsePass(is_on) => house.refuse_false_pass = is_on,
        }
        if !self.options.contains(&discriminant(&rule)) {
            self.options.push(discriminant(&rule));
        } else if house != before {
            return mistake("this \"option\" has another value further up");
        }
        self.start_at(Rules::Hardenberg(house), self.game.table().round + 1)
    }

    fn name(&mut self, seat: Seat, name: &str) -> Result<(), Stop> {
        if name.is_empty() || Printable(name).to_string().chars().count() > LONGEST_NAME {
            return mistake(format!("\"player\" needs a name of 1 to {LONGEST_NAME} characters"));
        }
        let (player, seated) = (SeatHolder::named(name), &mut self.report.players[seat]);
        match &seated.name {
            Some(other) if *seated != player => mistake(format!("\"{name}\": {seat} is {other}")),
            _ => {
                *seated = player;
                Ok(())
            }
        }
    }

    fn go_to(&mut self, round: u32) -> Result<(), Stop> {
        self.announce_round("round")?;
        let (rules, next) = (self.game.table().rules, self.game.table().round + 1);
        match self.has_started() {
            false => self.start_at(rules, round),
            true if round == next => Ok(()),
            true => mistake(format!("\"round {round}\": the next round is {next}")),
        }
    }

    /// After this word, play starts a round.
    fn announce_round(&mut self, word: &str) -> Result<(), Stop> {
        self.is_round_due = true;
        self.ensure_between_rounds(word)
    }

    fn ensure_between_rounds(&self, word: &str) -> Result<(), Stop> {
        let table = self.game.table();
        match table.turn() {
            _ if table.result.is_some() => Err(Stop(
                Reason::Refused(v1::Reason::MatchOver),
                format!("\"{word}\": the match is over"),
            )),
            Some(seat) => mistake(format!(
                "\"{word}\" belongs before a round, but round {} is being played: it is {seat}'s turn",
                table.round
            )),
            None => Ok(()),
        }
    }
}
