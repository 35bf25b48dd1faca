//! A box that lies over the table until a key is pressed.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Rect},
    style::Style,
    text::{Line, Span},
    widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget},
};

use super::{Key, rows, text};

const FOOT: &str = " any key closes this ";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Overlay {
    Keys(&'static [Key]),
    Text { title: &'static str, lines: Vec<String> },
}

impl Overlay {
    pub(super) fn render(&self, area: Rect, buffer: &mut Buffer) {
        let (title, mut lines): (_, Vec<Line>) = match self {
            Self::Keys(keys) => {
                let column = keys.iter().map(|(key, _)| text::width(key)).max().unwrap_or(0);
                let key = |key| Span::styled(format!("{key:<column$}  "), Style::new().bold());
                ("Keys", keys.iter().map(|&(it, does)| key(it) + Span::raw(does)).collect())
            }
            Self::Text { title, lines } => (*title, lines.iter().map(Line::raw).collect()),
        };
        // A text that is too long keeps its first line and its end.
        let room = usize::from(area.height.saturating_sub(2));
        if matches!(self, Self::Text { .. }) && lines.len() > room && room > 2 {
            lines.splice(1..lines.len() - room + 2, [Line::raw("…")]);
        }
        let width = lines.iter().map(Line::width).fold(FOOT.len(), usize::max);
        let width = Constraint::Length(u16::try_from(width + 4).unwrap_or(u16::MAX));
        let area = area.centered(width, Constraint::Length(rows(&lines).saturating_add(2)));
        let frame =
            Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(1));
        Clear.render(area, buffer);
        let frame = frame.title(format!(" {title} ")).title_bottom(FOOT);
        Paragraph::new(lines).block(frame).render(area, buffer);
    }
}
