//! Puts values into the words of one language, for one reader.

use stich_engine::{RefusalKind, Rules, Seat, hardenberg::Contract};
use stich_eventlog::SeatAction;
use stich_proto::v1;

use crate::{Label, Language, Names, Naming, News, Picture, Prompt, Rule, cast::Cast};

#[derive(Debug, Clone, Copy)]
pub struct Narrator<'a>(pub(crate) Cast<'a>);

impl<'a> Narrator<'a> {
    pub fn new(language: Language, names: &'a Names, naming: Naming) -> Self {
        Self(Cast { language, names, naming })
    }

    /// As the terminal speaks: in English, and of the seats.
    pub fn for_terminal(names: &'a Names) -> Self {
        Self::new(Language::English, names, Naming::Seats)
    }

    /// As the API speaks: of the players by their names, and to the viewer.
    pub fn for_people(language: Language, names: &'a Names, viewer: Option<Seat>) -> Self {
        Self::new(language, names, Naming::People { viewer })
    }

    /// What happened in the step with this `sequence`, as the API tells it.
    pub fn sentences(&self, sequence: u32, news: &[News]) -> Vec<v1::Sentence> {
        let sentence = |it: &News| v1::Sentence {
            sequence,
            text: self.sentence(it),
            notable: it.is_notable(),
        };
        news.iter().map(sentence).collect()
    }

    pub fn sentence(&self, news: &News) -> String {
        self.0.language.catalogue().news(news, &self.0)
    }

    /// The sentences as running text.
    pub fn paragraph(&self, news: &[News]) -> String {
        news.iter().map(|it| self.sentence(it)).collect::<Vec<_>>().join(" ")
    }

    pub fn prompt(&self, prompt: &Prompt) -> String {
        self.0.language.catalogue().prompt(prompt, &self.0)
    }

    /// What a round is played for or, without a `contract`, the whole match.
    pub fn aim(&self, rules: Rules, contract: Option<Contract>) -> String {
        self.0.language.catalogue().aim(rules, contract)
    }

    pub fn rule(&self, rule: Rule) -> String {
        self.0.language.catalogue().rule(rule)
    }

    pub fn label(&self, label: Label) -> String {
        self.0.language.catalogue().label(label)
    }

    /// What a button for the action says.
    pub fn offer(&self, action: SeatAction) -> String {
        self.0.language.catalogue().offer(action, &self.0)
    }

    /// To the seat whose action it is.
    pub fn refusal(&self, refusal: RefusalKind) -> String {
        self.0.language.catalogue().refusal(refusal, &self.0)
    }

    /// `Game 1, round 2: no clubs`, or else the name of the game.
    pub fn heading(&self, picture: &Picture) -> String {
        picture.heading().map_or_else(|| picture.table.rules.name().to_owned(), |it| self.label(it))
    }
}
