//! Writes a match as a transcript: a trick to a line.

use stich_engine::{Card, Game, Outcome, Seat, hardenberg::HouseRules};
use stich_eventlog::convert::action_to_proto;
use stich_story::Happening;

use crate::Match;

/// The solitaire has no tricks to end its lines.
const SOLITAIRE_ACTIONS_PER_LINE: usize = 8;

#[derive(Default)]
struct Writer {
    text: String,
    /// Of the line that is being filled.
    actions: Vec<String>,
}

impl Match {
    /// The deals and actions, as far as they are known and sound.
    pub fn to_transcript(&self) -> String {
        let mut writer = Writer::default();
        writer.head(self);
        writer.play(self);
        if let Some(finding) = self.report.findings.first() {
            writer.line(format!("# The source of this transcript is invalid: {finding}"));
        }
        writer.end_actions();
        writer.text
    }
}

impl Writer {
    fn head(&mut self, loaded: &Match) {
        self.line(format!("game {}", loaded.rules.name().to_lowercase()));
        if let Some(house) = loaded.rules.house_rules() {
            self.options(house);
        }
        for (seat, player) in loaded.players().iter() {
            if let Some(name) = &player.name {
                self.line(format!("player {} {}", seat.letter(), quoted_if_needed(name)));
            }
        }
        match loaded.moments.first().map(|it| it.game.table().round) {
            None | Some(0) => {}
            Some(skipped) => self.line(format!("round {}", skipped + 1)),
        }
    }

    fn options(&mut self, house: HouseRules) {
        let HouseRules {
            max_games,
            threshold,
            clubs_per_card,
            club_jack_exempt,
            refuse_false_pass,
        } = house;
        for (is_set, option) in [
            (max_games > 0, format!("max-games {max_games}")),
            (threshold > 0, format!("threshold {threshold}")),
            (clubs_per_card, "clubs-per-card".to_owned()),
            (club_jack_exempt, "club-jack-exempt".to_owned()),
            (refuse_false_pass, "refuse-false-pass".to_owned()),
        ] {
            if is_set {
                self.line(format!("option {option}"));
            }
        }
    }

    fn play(&mut self, loaded: &Match) {
        for moment in &loaded.moments {
            let before = loaded.before(moment);
            if let Happening::Acted { seat, action, .. } = moment.happening {
                self.actions.push(format!("{} {}", seat.letter(), action_to_proto(action)));
                let is_solitaire = before.table().layout.is_some_and(|it| it.solitaire().is_some());
                if is_solitaire && self.actions.len() == SOLITAIRE_ACTIONS_PER_LINE {
                    self.end_actions();
                }
            }
            for outcome in &moment.outcomes {
                match outcome {
                    Outcome::TrickWon(_)
                    | Outcome::TrickTaken(_)
                    | Outcome::TrickCleared(_)
                    | Outcome::WentOut { .. } => {
                        self.end_actions();
                    }
                    Outcome::RoundEnded { scores: Some(it), .. } => {
                        let score = |seat: Seat| format!("{} {}", seat.letter(), it.scores[seat]);
                        self.line(format!("score {}", Seat::ALL.map(score).join(" ")));
                    }
                    Outcome::RoundStarted { round, .. }
                        if moment.game.dealt().is_none() && loaded.log.is_some() =>
                    {
                        return self
                            .line(format!("# The hands of round {round} are still secret."));
                    }
                    Outcome::RoundStarted { .. } => self.deal(&moment.game),
                    Outcome::MatchEnded(_) if loaded.report.is_aborted() => {
                        self.line("# The match was aborted here.".to_owned());
                    }
                    _ => {}
                }
            }
        }
    }

    fn deal(&mut self, game: &Game) {
        self.line(String::new());
        let table = game.table();
        if game.dealt().is_none() && table.rules.most_rounds() > 1 {
            self.line(format!("round {}", table.round));
        }
        if table.dealer != Game::starting_at(table.rules, table.round).next_dealer() {
            self.line(format!("dealer {}", table.dealer.letter()));
        }
        for (seat, hand) in Seat::ALL.into_iter().filter_map(|seat| Some((seat, game.hand(seat)?)))
        {
            let cards: Vec<_> = hand.iter().map(Card::code).collect();
            self.line(format!("deal {} {}", seat.letter(), cards.join(" ")));
        }
    }

    fn line(&mut self, line: String) {
        self.end_actions();
        self.text += &(line + "\n");
    }

    fn end_actions(&mut self) {
        if !self.actions.is_empty() {
            self.text += &(std::mem::take(&mut self.actions).join("  ") + "\n");
        }
    }
}

/// In quotes, nothing in a name is taken for a separator, a comment or the next player.
fn quoted_if_needed(name: &str) -> String {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.ends_with(char::is_alphanumeric)
        && !name.contains(['#', '/', ',', ';', '|']);
    if is_plain { name.to_owned() } else { format!("\"{name}\"") }
}
