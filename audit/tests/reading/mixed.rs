//! Random matches, written in a mix of forms and read back.

use fastrand::Rng;
use stich_engine::{
    Action, Card, CardSet, Game, Move, Outcome, Rules, Seat, Suit, hardenberg::HouseRules,
};

use crate::{actions, findings, load_all, names};

const NAMES: [&str; 4] = ["Anna Lena", "Björn", "Carla", "Deniz"];
const SEATS: [[&str; 4]; 3] = [["N", "E", "S", "W"], ["Nord", "O", "Süd", "west"], NAMES];

/// The actions of a trick, or a few of a solitaire, and who got the trick.
type Trick = (Vec<(Seat, Action)>, Option<Seat>);

struct Writer {
    rng: Rng,
    text: String,
    /// The games after each action.
    played: Vec<(Seat, Action, Game)>,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn seat(&mut self, seat: Seat) -> &'static str {
        self.pick(&SEATS)[seat as usize]
    }

    fn card(&mut self, card: Card) -> String {
        let (letter, symbol) = (card.rank().letter().to_string(), card.suit().symbol());
        let german = letter.replace('J', "B").replace('Q', "D").replace('T', "10");
        let word = ["Kreuz", "Pik", "Herz", "Karo"][card.suit() as usize];
        match self.rng.u8(..6) {
            0 => card.code(),
            1 => card.code().to_lowercase(),
            2 => format!("{symbol}{german}"),
            3 => format!("{letter}{symbol}"),
            4 => format!("{word} {german}"),
            _ => format!("{word}-{}", german.replace('B', "Bube").replace('K', "König")),
        }
    }

    fn action(&mut self, action: Action) -> String {
        match action {
            Action::Move(Move::Play(card)) => self.card(card),
            Action::Move(Move::Pass) => self.pick(&["pass", "passt"]).into(),
            _ => self.pick(&["take", "nimmt"]).into(),
        }
    }

    /// Now and then wrapped, as by a mail program.
    fn line(&mut self, line: &str, may_wrap: bool) {
        let spaces: Vec<_> = line.match_indices(' ').map(|it| it.0).skip(3).collect();
        let mut line = line.to_owned();
        if may_wrap && !spaces.is_empty() && self.rng.u8(..3) == 0 {
            let at = self.pick(&spaces);
            line.replace_range(at..=at, "\n");
        }
        let end = self.pick(&["\n", "\n", "\r\n", "\n\n", " # so it was\n", " (zu hoch)\n"]);
        self.text += &(line + end);
    }

    fn hand(&mut self, seat: Seat, hand: CardSet) {
        let gap = self.pick(&["", " "]);
        let run = |suit: Suit| {
            let ranks = (hand & CardSet::of_suit(suit))
                .iter()
                .map(|it| format!("{gap}{}", it.rank().letter()));
            format!("{}{}", suit.symbol(), ranks.collect::<String>())
        };
        let cards = match self.rng.bool() {
            true => Suit::ALL.map(run).join(" ").trim_end_matches(['♦', '♥', '♠', ' ']).to_owned(),
            false => hand.iter().map(|it| self.card(it)).collect::<Vec<_>>().join(" "),
        };
        let line = format!("{} {}: {cards}", self.pick(&["deal", "Blatt"]), self.seat(seat));
        self.line(&line, true);
    }

    fn play(&mut self, game: &mut Game) -> Vec<Trick> {
        let mut tricks = vec![Trick::default()];
        while let Some(seat) = game.table().turn() {
            let legal = game.legal_moves(seat);
            let action = Action::Move(legal.nth(self.rng.u32(..legal.len())).unwrap());
            let mut outcomes = Vec::new();
            game.apply(seat, action, &mut outcomes).unwrap();
            self.played.push((seat, action, *game));
            let trick = tricks.last_mut().unwrap();
            trick.0.push((seat, action));
            if let Some(
                Outcome::TrickWon(it) | Outcome::TrickTaken(it) | Outcome::TrickCleared(it),
            ) = outcomes.first()
            {
                trick.1 = Some(it.seat);
            }
            if trick.1.is_some() || trick.0.len() == 4 {
                tricks.push(Trick::default());
            }
        }
        tricks.retain(|it| !it.0.is_empty());
        tricks
    }

    fn lines(&mut self, tricks: &[Trick]) {
        for ((actions, winner), number) in tricks.iter().zip(1..) {
            let heading = self.pick(&["", "@. ", "#@ ", "Trick #@: ", "@. Stich: ", "@) "]);
            let seated = if number == 1 { self.pick(&[1, 4]) } else { self.pick(&[0, 1, 4]) };
            let words =
                actions.iter().enumerate().map(|(index, &(seat, action))| match index < seated {
                    true => format!("{} {}", self.seat(seat), self.action(action)),
                    false => self.action(action),
                });
            let mut line = words.collect::<Vec<_>>().join(self.pick(&[" ", ", ", "\t", "; "]));
            if let Some(winner) = winner.filter(|_| self.rng.bool()) {
                line += &format!(" {} {}", self.pick(&["→", "->"]), self.seat(winner));
            }
            self.line(&(heading.replace('@', &number.to_string()) + &line), false);
        }
    }

    fn sheet(&mut self, tricks: &[Trick]) {
        let (mut order, mut rows) = (Seat::ALL, Vec::new());
        self.rng.shuffle(&mut order);
        let is_by_seats = self.rng.bool();
        rows.push(match is_by_seats {
            true => format!("Stich;Ausspiel;{};Sieger", order.map(|it| self.seat(it)).join(";")),
            false => "Card;Remark;Player;Trick".to_owned(),
        });
        for ((actions, winner), number) in tricks.iter().zip(1..) {
            if !is_by_seats {
                let row = |&(seat, it): &(Seat, Action)| {
                    format!("{};;{};{number}", self.action(it), self.seat(seat))
                };
                rows.extend(actions.iter().map(row));
                continue;
            }
            let cells = order.map(|seat| {
                let own = actions.iter().filter(|it| it.0 == seat);
                own.map(|it| self.action(it.1)).collect::<Vec<_>>().join(" ")
            });
            let leader = if number == 1 || self.rng.bool() { self.seat(actions[0].0) } else { "" };
            let winner = winner.map_or("", |it| self.seat(it));
            rows.push(format!("{number};{leader};{};{winner}", cells.join(";")));
        }
        let delimiter = self.pick(&[";", ",", "\t", " | "]);
        self.text += &(rows.join("\n").replace(';', delimiter) + "\n");
    }

    fn whole_match(&mut self) {
        let rules = self.pick(&[Rules::Bauernheinrich, Rules::Hardenberg(HouseRules::STANDARD)]);
        let mut game = Game::starting_at(rules, self.rng.u32(1..=5));
        self.line(&format!("Spiel {}", rules.name()), false);
        let players = [0, 1, 2, 3].map(|it| format!("{} {}", SEATS[1][it], NAMES[it]));
        let between = self.pick(&[", ", "\nplayer "]);
        self.text += &format!("Spieler: {}\n", players.join(between));
        let is_sheet = self.rng.u8(..3) == 0;
        for _ in 0..rules.most_rounds().min(3) {
            let heading = self.pick(&["round @", "Runde @ (keine Kreuz)", "@. Runde"]);
            let heading = if is_sheet { "round @" } else { heading };
            self.line(&heading.replace('@', &(game.table().round + 1).to_string()), false);
            let deal = rules.shuffled_deal(&std::array::from_fn(|_| self.rng.u8(..)), Seat::North);
            let mut seats = Seat::ALL;
            self.rng.shuffle(&mut seats);
            for seat in seats.into_iter().take(self.rng.usize(..=4)) {
                self.hand(seat, deal.hands()[seat]);
            }
            game.deal(deal, &mut ());
            let tricks = self.play(&mut game);
            if is_sheet { self.sheet(&tricks) } else { self.lines(&tricks) }
        }
    }
}

#[test]
fn random_matches_in_mixed_forms_are_read_back() {
    for seed in 0..150 {
        let mut writer =
            Writer { rng: Rng::with_seed(seed), text: String::new(), played: Vec::new() };
        let mut play = || {
            writer.whole_match();
            std::mem::take(&mut writer.played)
        };
        let expected = [play(), play()];
        let text = writer.text + "\n-- \nViele Grüße\nAnna\n";
        let matches = load_all(text.clone());
        assert_eq!(matches.len(), 2, "seed {seed}:\n{text}");
        for (loaded, played) in matches.iter().zip(expected) {
            assert_eq!(
                (findings(loaded).as_str(), names(loaded)),
                ("", NAMES),
                "seed {seed}:\n{text}"
            );
            let expected: Vec<_> = played.iter().map(|it| (it.0, it.1)).collect();
            assert_eq!(actions(loaded), expected, "seed {seed}:\n{text}");
            let moments = loaded.moments.iter().filter(|it| it.happening.actor().is_some());
            for (moment, (.., game)) in moments.zip(&played) {
                assert_eq!(moment.game.table(), game.table(), "seed {seed}");
                let is_true =
                    |seat| loaded.sight(moment, seat).is_none_or(|it| Some(it) == game.sight(seat));
                assert!(Seat::ALL.into_iter().all(is_true), "seed {seed}");
            }
        }
    }
}
