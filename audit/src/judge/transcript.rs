//! The audit of a transcript: it is played through by the rules, line by line.

use std::mem::{Discriminant, discriminant};

use stich_engine::{
    Action, Card, CardSet, Deal, Game, Hands, Outcome, PerSeat, Refusal, RefusalKind, Rules, Seat,
};
use stich_eventlog::Fault;
use stich_proto::{Printable, v1};
use stich_story::{By, Happening, Moment, prose};

use super::{Audited, Evidence};
use crate::{
    Position, Reason, Report, SeatHolder, Unjudged,
    transcript::{self, HouseRule, Line, Mistake, Statement},
};

/// As printed. A record's name of 64 characters takes this many where each needs an escape.
const LONGEST_NAME: usize = 512;

pub(super) fn judge(
    text: &str,
    evidence: &Evidence,
    moments: Option<&mut Vec<Moment>>,
) -> Result<Audited, Unjudged> {
    let (game_line, rules) = transcript::find_game(text).map_err(Unjudged::NoMatch)?;
    let mut reader = Reader {
        report: Report::default(),
        moments,
        game: Game::new(rules),
        number: 0,
        line: game_line,
        options: Vec::new(),
        dealer: None,
        hands: PerSeat::default(),
        unclaimed: None,
        refused: None,
    };
    if !evidence.trusted_keys.is_empty() {
        let message = "a transcript has no signature, so no key that you trust vouches for it";
        reader.report.find(reader.next(), Reason::KeyUntrusted, message);
    }
    reader.pass_moment(Happening::Created(Box::default()), Vec::new());
    if let Err(Stop(reason, message)) = reader.read(text, game_line) {
        reader.report.find(reader.next(), reason, message);
    }
    let Reader { mut report, game, number, refused, .. } = reader;
    report.conclude(number, &game);
    Ok(Audited { report, refused, log: None })
}

/// Why the match can be followed no further: a finding's reason and message.
struct Stop(Reason, String);

impl From<Mistake> for Stop {
    fn from(Mistake(message): Mistake) -> Self {
        Self(Reason::MALFORMED, message)
    }
}

fn mistake<T>(message: impl Into<String>) -> Result<T, Stop> {
    Err(Mistake(message.into()).into())
}

struct Reader<'a> {
    report: Report,
    moments: Option<&'a mut Vec<Moment>>,
    game: Game,
    /// Of the last moment.
    number: u32,
    line: u32,
    options: Vec<Discriminant<HouseRule>>,
    /// For the coming round.
    dealer: Option<Seat>,
    /// Of the coming round, as far as they are given.
    hands: Hands,
    /// The round just ended and its points, until a `score` line or the next round's play.
    unclaimed: Option<(u32, PerSeat<i32>)>,
    refused: Option<(Seat, Action)>,
}

impl Reader<'_> {
    fn read(&mut self, text: &str, game_line: u32) -> Result<(), Stop> {
        if let Some(line) = transcript::misplaced_in_title(text, game_line) {
            self.line = line;
            return mistake("this line belongs below \"game\"; as a title, start it with #");
        }
        for mut line in transcript::lines(text).filter(|it| it.number > game_line) {
            self.line = line.number;
            self.follow(line.statement()?, &mut line)?;
        }
        self.ensure_no_half_deal()
    }

    fn follow(&mut self, statement: Statement, line: &mut Line<'_>) -> Result<(), Stop> {
        match statement {
            Statement::Game => mistake("\"game\" comes once: a transcript holds one match"),
            Statement::Option(rule) => self.set_option(rule),
            Statement::Player(seat, name) => self.name(seat, &name),
            Statement::Round(round) => self.go_to(round),
            Statement::Dealer(seat) => {
                self.ensure_between_rounds("dealer")?;
                match self.dealer.replace(seat) {
                    Some(other) if other != seat => mistake(format!("\"dealer\": {other} deals")),
                    _ => Ok(()),
                }
            }
            Statement::Deal(seat, cards) => self.deal(seat, &cards),
            Statement::Score(claim) => self.check_score(claim),
            Statement::Actions => {
                while !line.is_done() {
                    let (seat, action, typed) = line.action()?;
                    self.act(seat, action, &typed)?;
                }
                Ok(())
            }
        }
    }

    /// Where the next moment would be.
    fn next(&self) -> Position {
        Position { line: Some(self.line), number: self.number + 1 }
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
        self.ensure_between_rounds("round")?;
        let (rules, next) = (self.game.table().rules, self.game.table().round + 1);
        match self.has_started() {
            false => self.start_at(rules, round),
            true if round == next => Ok(()),
            true => mistake(format!("\"round {round}\": the next round is {next}")),
        }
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

    fn ensure_no_half_deal(&self) -> Result<(), Stop> {
        let missing = self.hands.seats_where(|hand| hand.is_empty());
        match missing.len() {
            4 => Ok(()),
            _ => mistake(format!("there is no \"deal\" line for {}", prose::list(missing.iter()))),
        }
    }

    fn deal(&mut self, seat: Seat, cards: &[(Card, String)]) -> Result<(), Stop> {
        self.ensure_between_rounds("deal")?;
        let rules = self.game.table().rules;
        if !self.hands[seat].is_empty() {
            return mistake(format!("\"deal\": {seat} has a hand already"));
        }
        for &(card, ref typed) in cards {
            if !rules.deck().contains(card) {
                return mistake(format!("\"{typed}\": {card} is not in {}'s deck", rules.name()));
            }
            if let Some(first) = self.hands.seats_where(|it| it.contains(card)).iter().next() {
                let to = if first == seat { String::new() } else { format!("{first} and to ") };
                return mistake(format!("\"{typed}\": {card} is dealt twice, to {to}{seat}"));
            }
            self.hands[seat] |= CardSet::of(card);
        }
        if cards.len() != rules.hand_size() as usize {
            let (has, size) = (prose::count(cards.len(), "card"), rules.hand_size());
            return mistake(format!("\"deal\": {seat} is dealt {has}, not {size}"));
        }
        if let Ok(deal) = Deal::new(rules, self.hands) {
            let dealer = self.dealer.take().unwrap_or(self.game.next_dealer());
            let mut outcomes = Vec::new();
            self.game.deal_by(dealer, deal, &mut outcomes);
            self.hands = Hands::default();
            self.report.shuffled_deals.push(deal);
            self.pass_moment(Happening::Dealt, outcomes);
        }
        Ok(())
    }

    fn act(&mut self, seat: Seat, action: Action, typed: &str) -> Result<(), Stop> {
        self.ensure_no_half_deal()?;
        let (before, mut outcomes) = (self.game, Vec::new());
        if let Err(refusal) = self.game.apply(seat, action, &mut outcomes) {
            self.refused = Some((seat, action));
            let message = format!("\"{typed}\": {refusal}{}", self.hint(refusal));
            return Err(Stop(Reason::from(&Fault::from(refusal)), message));
        }
        self.report.witness(self.next(), &before, (seat, action), &outcomes);
        self.unclaimed = outcomes.iter().find_map(|outcome| match *outcome {
            Outcome::RoundEnded { round, scores, .. } => {
                Some((round, scores.map(|it| it.scores).unwrap_or_default()))
            }
            _ => None,
        });
        self.pass_moment(Happening::Acted { seat, action, by: By::Unrecorded }, outcomes);
        Ok(())
    }

    /// Names the line that may have been forgotten.
    fn hint(&self, refusal: Refusal) -> String {
        let table = self.game.table();
        match refusal.kind {
            RefusalKind::NotYourTurn { .. } if table.moves == 0 && table.tournament.is_some() => {
                let (dealer, round) = (table.dealer, table.round);
                format!(" ({dealer} deals round {round}, unless a \"dealer\" line says otherwise)")
            }
            RefusalKind::NotDealt if self.has_started() => {
                format!(" (round {} is over)", table.round)
            }
            _ => String::new(),
        }
    }

    /// A wrong score changes nothing in the play, so the audit goes on.
    fn check_score(&mut self, claim: PerSeat<Option<i32>>) -> Result<(), Stop> {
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
            let at = Position { number: self.number, ..self.next() };
            self.report.find(at, Reason::ScoreWrong, format!("in round {round}, {wrong}"));
        }
        Ok(())
    }
}
