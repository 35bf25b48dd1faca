//! Colours, and how the screen reads without them.

use ratatui::{
    style::{Color, Style},
    text::{Line, Span},
};
use stich_audit::MarkKind;
use stich_engine::{Card, Suit};

/// Colour never carries a meaning alone: a word or a sign always says the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Palette {
    Colour,
    /// Bold, dim and reverse only.
    Plain,
}

/// What kind of thing a line of text says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// What has just happened.
    Story,
    /// What could happen next.
    Hint,
    /// What happened before.
    Earlier,
    Note,
    /// A costly move.
    Advice,
    Fault,
}

impl From<MarkKind> for Tone {
    fn from(kind: MarkKind) -> Self {
        match kind {
            MarkKind::Finding => Self::Fault,
            MarkKind::Note => Self::Note,
            MarkKind::CostlyMove => Self::Advice,
        }
    }
}

// From the 256 colours that are the same in every terminal theme.
const GREEN: Color = Color::Indexed(22);
const CHALK: Color = Color::Indexed(255);
const FAINT_CHALK: Color = Color::Indexed(151);
const GOLD: Color = Color::Indexed(221);
const PAPER: Color = Color::Indexed(231);
const GREY_PAPER: Color = Color::Indexed(248);
const BLACK: Color = Color::Indexed(16);
const RED: Color = Color::Indexed(160);
const DARK_RED: Color = Color::Indexed(88);
/// Can be read on a dark and on a light terminal.
const SOFT_RED: Color = Color::Indexed(167);
const BLUE: Color = Color::Indexed(25);
const LIGHT_BLUE: Color = Color::Indexed(110);

impl Palette {
    /// Plain where `NO_COLOR` is set and not empty.
    pub fn from_env() -> Self {
        let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty());
        if is_unwanted { Self::Plain } else { Self::Colour }
    }

    fn paint(self, style: Style) -> Style {
        if self == Self::Colour { style } else { Style { fg: None, bg: None, ..style } }
    }

    pub(super) fn table(self) -> Style {
        self.paint(Style::new().fg(CHALK).bg(GREEN))
    }

    pub(super) fn faint(self) -> Style {
        self.paint(Style::new().fg(FAINT_CHALK))
    }

    pub(super) fn on_turn(self) -> Style {
        self.paint(Style::new().fg(GOLD).bold())
    }

    pub(super) fn face(self, suit: Suit, look: Look) -> Style {
        let (paper, red) = match look {
            Look::Normal | Look::Legal => (PAPER, RED),
            Look::Barred => (GREY_PAPER, DARK_RED),
            Look::Chosen => (GOLD, RED),
        };
        let ink = if is_red(suit) { red } else { BLACK };
        match (self, look) {
            (Self::Colour, _) => Style::new().fg(ink).bg(paper).bold(),
            (Self::Plain, Look::Normal) => Style::new(),
            (Self::Plain, Look::Legal | Look::Chosen) => Style::new().bold(),
            (Self::Plain, Look::Barred) => Style::new().dim(),
        }
    }

    pub(super) fn back(self) -> Style {
        self.paint(Style::new().fg(LIGHT_BLUE).bg(BLUE))
    }

    /// A card within a line, always three columns wide.
    pub(super) fn chip(self, card: Card, look: Look) -> Span<'static> {
        Span::styled(format!("{card:<3}"), self.face(card.suit(), look))
    }

    pub(super) fn tone(self, tone: Tone) -> Style {
        self.paint(match tone {
            Tone::Story => Style::new().bold(),
            Tone::Hint => Style::new(),
            Tone::Earlier => Style::new().dim(),
            Tone::Note => Style::new().fg(Color::Cyan),
            Tone::Advice => Style::new().fg(Color::Yellow),
            Tone::Fault => Style::new().fg(SOFT_RED).bold(),
        })
    }

    /// A line of text, with its red cards in red.
    pub(super) fn sentence(self, text: &str, tone: Tone) -> Line<'static> {
        let word = |word: &str| match word.starts_with(['♥', '♦']) {
            true => Span::styled(word.to_owned(), self.paint(Style::new().fg(SOFT_RED))),
            false => Span::raw(word.to_owned()),
        };
        text.split_inclusive(' ').map(word).collect::<Line>().style(self.tone(tone))
    }
}

/// How a card's face is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Normal,
    /// Its seat is on turn, and may play it.
    Legal,
    /// Its seat is on turn, and may not play it.
    Barred,
    /// Under the cursor, or the winner of a trick.
    Chosen,
}

fn is_red(suit: Suit) -> bool {
    matches!(suit, Suit::Hearts | Suit::Diamonds)
}
