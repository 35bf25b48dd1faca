//! A whole replay on one line.

use ratatui::text::{Line, Span};

use super::{Palette, Tone};

/// Where a replay stands, and what there is to find in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Timeline {
    pub at: usize,
    pub last: usize,
    /// Where two fall on one column, the later in this list is drawn.
    pub marks: Vec<(usize, Tone)>,
}

impl Timeline {
    pub(super) fn line(&self, width: u16, palette: Palette) -> Line<'static> {
        let width = usize::from(width);
        let column = |at: usize| at * width.saturating_sub(1) / self.last.max(1);
        let track = |at| match at < column(self.at) {
            true => Span::raw("━"),
            false => Span::styled("─", palette.tone(Tone::Earlier)),
        };
        let mut cells: Vec<Span> = (0..width).map(track).collect();
        let marks = self.marks.iter().map(|&(at, tone)| (at, tone.sign(), tone));
        for (at, sign, tone) in marks.chain([(self.at, "●", Tone::Story)]) {
            if let Some(cell) = cells.get_mut(column(at)) {
                *cell = Span::styled(sign, palette.tone(tone));
            }
        }
        Line::from(cells)
    }
}

impl Tone {
    /// What stands for it on the timeline.
    fn sign(self) -> &'static str {
        match self {
            Self::Fault => "✗",
            Self::Advice => "?",
            Self::Note => "!",
            Self::Story | Self::Hint | Self::Earlier => "┆",
        }
    }
}
