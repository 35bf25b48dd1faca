//! A table in a terminal: what `stich-replay step`, `show --at` and `stich play` draw.
//!
//! Its words are the narrator's, and its cards are written as `Card` displays them.

mod frame;
mod overlay;
mod palette;
mod score_sheet;
mod table;
mod terminal;
pub(crate) mod text;
mod timeline;

pub use overlay::Overlay;
pub use palette::{Palette, Tone};
pub use ratatui::crossterm::event::KeyCode;
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::Style,
    text::{Line, Span},
    widgets::{Paragraph, Widget},
};
pub use score_sheet::score_sheet;
use stich_engine::Card;
use stich_story::{Narrator, Picture};
use table::TableWidget;
pub use terminal::{Input, Terminal};
pub use timeline::Timeline;

/// A wider terminal gets margins.
const WIDEST: u16 = 110;

/// All that a terminal shows at one time.
#[derive(Debug, Clone, PartialEq)]
pub struct Screen {
    pub picture: Picture,
    /// Stands at the top right.
    pub status: String,
    /// The card that the viewer points at.
    pub cursor: Option<Card>,
    /// Earlier sentences, the latest last. They fill what room is left.
    pub history: Vec<String>,
    pub remarks: Vec<Remark>,
    pub timeline: Option<Timeline>,
    /// The bottom line, which drops keys from its end until it fits.
    pub keys: Vec<Key>,
    /// Lies over everything else.
    pub overlay: Option<Overlay>,
}

/// A key, and what it does.
pub type Key = (&'static str, &'static str);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    pub tone: Tone,
    pub text: String,
}

impl Remark {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { tone, text: text.into() }
    }
}

impl Screen {
    pub fn new(picture: Picture) -> Self {
        Self {
            picture,
            status: String::new(),
            cursor: None,
            history: Vec::new(),
            remarks: Vec::new(),
            timeline: None,
            keys: Vec::new(),
            overlay: None,
        }
    }

    pub fn render(&self, area: Rect, buffer: &mut Buffer, palette: Palette) {
        let area = area.centered_horizontally(Constraint::Max(WIDEST));
        let widget = TableWidget::new(&self.picture, self.cursor, palette);
        let remarks = sentences(&self.remarks, area.width, palette);
        let room = area.height.saturating_sub(self.frame_height());
        let room_for_table = room.saturating_sub(rows(&remarks));
        let is_roomy = widget.fits(area.width) && room_for_table >= table::HEIGHT;
        let list = if is_roomy { Vec::new() } else { widget.list(area.width) };
        let table_height = match is_roomy {
            true => {
                room.saturating_sub(8).min(room_for_table).clamp(table::HEIGHT, table::HEIGHT + 4)
            }
            false => rows(&list).min(room_for_table.max(room / 2)),
        };
        let [title, table, story, timeline, keys] = area.layout(&Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(table_height),
            Constraint::Fill(1),
            Constraint::Length(self.timeline.is_some().into()),
            Constraint::Length((!self.keys.is_empty()).into()),
        ]));

        self.title(title.width).render(title, buffer);
        if is_roomy {
            widget.render(table, buffer);
        } else {
            // What does not fit goes from the top, so that the viewer's own hand stays.
            let cut = rows(&list).saturating_sub(table.height);
            Paragraph::new(list).style(palette.table()).scroll((cut, 0)).render(table, buffer);
        }
        let earlier: Vec<_> =
            self.history.iter().map(|it| Remark::new(Tone::Earlier, it)).collect();
        let mut lines = sentences(&earlier, area.width, palette);
        let spare = usize::from(story.height).saturating_sub(remarks.len());
        lines.drain(..lines.len().saturating_sub(spare));
        lines.extend(remarks);
        Paragraph::new(lines).render(story, buffer);
        if let Some(it) = &self.timeline {
            it.line(timeline.width, palette).render(timeline, buffer);
        }
        key_line(&self.keys, keys.width).render(keys, buffer);
        if let Some(it) = &self.overlay {
            it.render(area, buffer);
        }
    }

    /// What `render` draws in a terminal of this size, without colour.
    pub fn to_text(&self, width: u16, height: u16) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.render(buffer.area, &mut buffer, Palette::Plain);
        let mut all = String::new();
        for cells in buffer.content.chunks(width.max(1).into()) {
            let (mut line, mut covered) = (String::new(), 0);
            for cell in cells {
                // A wide character covers the cell after it.
                if covered == 0 {
                    line.push_str(cell.symbol());
                    covered = text::width(cell.symbol()).max(1);
                }
                covered -= 1;
            }
            all.push_str(line.trim_end());
            all.push('\n');
        }
        all
    }

    /// The least height at which the table and every remark are drawn in full.
    pub fn full_height(&self, width: u16) -> u16 {
        let widget = TableWidget::new(&self.picture, None, Palette::Plain);
        let table = if widget.fits(width) { table::HEIGHT } else { rows(&widget.list(width)) };
        let remarks = rows(&sentences(&self.remarks, width, Palette::Plain));
        (self.frame_height() + table).saturating_add(remarks)
    }

    fn frame_height(&self) -> u16 {
        1 + u16::from(self.timeline.is_some()) + u16::from(!self.keys.is_empty())
    }

    fn title(&self, width: u16) -> Line<'static> {
        let width = usize::from(width);
        let status = text::shorten(&self.status, width * 3 / 5);
        let room = width.saturating_sub(text::width(&status));
        let heading = text::shorten(
            &Narrator::for_terminal(&self.picture.names).heading(&self.picture),
            room.saturating_sub(1),
        );
        let gap = " ".repeat(room.saturating_sub(text::width(&heading)));
        Line::from(vec![Span::styled(heading, Style::new().bold()), gap.into(), status.into()])
    }
}

/// The table as a small terminal draws it, for output that goes line by line.
pub fn table_as_lines(picture: &Picture, width: u16) -> Vec<String> {
    let lines = TableWidget::new(picture, None, Palette::Plain).list(width);
    lines.iter().map(|line| line.to_string().trim_end().to_owned()).collect()
}

fn rows(lines: &[Line]) -> u16 {
    u16::try_from(lines.len()).unwrap_or(u16::MAX)
}

fn sentences(remarks: &[Remark], width: u16, palette: Palette) -> Vec<Line<'static>> {
    let lines = remarks.iter().flat_map(|remark| {
        let lines = text::wrap(&remark.text, width.into()).into_iter();
        lines.map(move |line| palette.sentence(&line, remark.tone))
    });
    lines.collect()
}

fn key_line(keys: &[Key], width: u16) -> Line<'static> {
    let mut line = Line::default();
    for &(key, meaning) in keys {
        let spans = [Span::styled(key, Style::new().reversed()), format!(" {meaning}  ").into()];
        if line.width() + spans.iter().map(Span::width).sum::<usize>() > usize::from(width) + 2 {
            break;
        }
        line.extend(spans);
    }
    line
}
