//! The table as seen from above, for a terminal of ordinary size.

use ratatui::{
    buffer::Buffer,
    layout::{Alignment, Rect},
    text::{Line, Span},
    widgets::Widget,
};
use stich_engine::{Card, CardSet, Seat, Suit};
use stich_story::{Label, Narrator, Picture};

use super::{Palette, palette::Look};

pub(super) const HEIGHT: u16 = 16;
const MIDDLE_WIDTH: u16 = 32;
const MIDDLE_HEIGHT: u16 = 8;
/// A card in a hand, with the gap or edge before it.
const STEP: u16 = 4;

/// A picture, with the card that its viewer points at.
#[derive(Clone, Copy)]
pub(super) struct TableWidget<'a> {
    picture: &'a Picture,
    words: Narrator<'a>,
    cursor: Option<Card>,
    palette: Palette,
}

impl<'a> TableWidget<'a> {
    pub(super) fn new(picture: &'a Picture, cursor: Option<Card>, palette: Palette) -> Self {
        Self { picture, words: Narrator::for_terminal(&picture.names), cursor, palette }
    }

    /// Whether every card has room in a table of this width.
    pub(super) fn fits(&self, width: u16) -> bool {
        let room_at_a_side = width.saturating_sub(MIDDLE_WIDTH) / 2 / STEP * (MIDDLE_HEIGHT - 2);
        width >= 76 && Seat::ALL.iter().all(|&it| self.picture.count(it) <= room_at_a_side.into())
    }

    /// `area` is at least `HEIGHT` rows high, and of a width that `fits`.
    pub(super) fn render(&self, area: Rect, buffer: &mut Buffer) {
        buffer.set_style(area, self.palette.table());
        let air = ((area.height - HEIGHT) / 4).min(1);
        let top = area.y + (area.height - HEIGHT - 2 * air) / 2;
        let band = |y: u16, height: u16| Rect::new(area.x, top + y, area.width, height);
        let [near, left, far, right] = self.near_seat().clockwise();

        self.plate(far, area.width).centered().render(band(0, 1), buffer);
        self.chips(far, band(1, 2), Alignment::Center, buffer);

        let middle = band(3 + air, MIDDLE_HEIGHT);
        let width = (area.width - MIDDLE_WIDTH) / 2;
        let side = |x: u16| Rect { x, width: width - 1, ..middle };
        self.side(left, side(area.x + 1), Alignment::Left, buffer);
        self.side(right, side(area.right() - width), Alignment::Right, buffer);
        let middle = Rect { x: area.x + width, width: MIDDLE_WIDTH, ..middle };
        if self.picture.solitaire().is_some() {
            for (suit, y) in Suit::ALL.into_iter().zip((middle.y..).step_by(2)) {
                self.row(suit).centered().render(Rect { y, height: 1, ..middle }, buffer);
            }
        } else {
            self.trick(middle, buffer);
        }

        self.near_hand(near, band(11 + 2 * air, 4), buffer);
        self.plate(near, area.width).centered().render(band(15 + 2 * air, 1), buffer);
    }

    fn near_seat(&self) -> Seat {
        self.picture.viewer.unwrap_or(Seat::South)
    }

    fn look(&self, seat: Seat, card: Card) -> Look {
        let legal = self.picture.legal;
        match (
            self.picture.table.turn() == Some(seat) && !legal.is_empty(),
            legal.cards.contains(card),
        ) {
            (false, _) => Look::Normal,
            (true, true) => Look::Legal,
            (true, false) => Look::Barred,
        }
    }

    /// The seat and its player's name, cut to `width`.
    fn name(&self, seat: Seat, width: usize) -> Span<'static> {
        let (mark, style) = match self.picture.table.turn() == Some(seat) {
            true => ("► ", self.palette.on_turn()),
            false => ("", self.palette.table().bold()),
        };
        let name = self.picture.names[seat].as_ref().map(|name| format!(" · {name}"));
        let text = format!("{mark}{seat}{}", name.unwrap_or_default());
        Span::styled(super::text::shorten(&text, width), style)
    }

    fn score(&self, seat: Seat) -> Option<String> {
        let count = self.picture.count(seat);
        let score = self.picture.score(seat).map(Label::Score);
        score.or((count > 0).then_some(Label::Cards(count))).map(|it| self.words.label(it))
    }

    fn badges(&self, seat: Seat) -> Vec<String> {
        self.picture.badges(seat).map(|it| self.words.label(it)).collect()
    }

    /// All about a seat but its cards, on one line.
    fn plate(&self, seat: Seat, width: u16) -> Line<'static> {
        let facts = self.score(seat).into_iter().chain(self.badges(seat));
        let facts = Span::styled(
            facts.map(|it| format!("  {it}")).collect::<String>(),
            self.palette.faint(),
        );
        let room = usize::from(width).saturating_sub(facts.width()).clamp(12, 40);
        Line::from(vec![self.name(seat, room), facts])
    }

    fn side(&self, seat: Seat, area: Rect, alignment: Alignment, buffer: &mut Buffer) {
        let line = |y: u16| Rect { y: area.y + y, height: 1, ..area };
        let faint = |text: String| Line::styled(text, self.palette.faint()).alignment(alignment);
        Line::from(self.name(seat, area.width.into())).alignment(alignment).render(line(0), buffer);
        let (score, badges) = (self.score(seat), self.badges(seat));
        let facts = score.iter().chain(&badges).cloned().collect::<Vec<_>>().join("  ");
        if Span::raw(&facts).width() <= area.width.into() {
            faint(facts).render(line(1), buffer);
        } else {
            // Only Hardenberg has so much to say, and its hands leave the row above free.
            faint(score.unwrap_or_default()).render(line(1), buffer);
            faint(badges.join("  ")).render(Rect { y: area.y - 1, ..line(0) }, buffer);
        }
        let cards = Rect { y: area.y + 2, height: area.height - 2, ..area };
        self.chips(seat, cards, alignment, buffer);
    }

    /// A hand as lines of small cards.
    fn chip_lines(&self, seat: Seat, width: u16) -> Vec<Line<'static>> {
        let faces = self.picture.hand(seat).into_iter().map(|card| {
            let is_chosen = self.cursor == Some(card);
            let chip = self.palette.chip(card, self.look(seat, card));
            if is_chosen { chip.patch_style(ratatui::style::Modifier::REVERSED) } else { chip }
        });
        let backs =
            (0..self.picture.hidden(seat)).map(|_| Span::styled("░░░", self.palette.back()));
        let chips: Vec<Span> = faces.chain(backs).collect();
        let line = |chips: &[Span<'static>]| {
            let spaced = chips.iter().flat_map(|chip| [Span::raw(" "), chip.clone()]);
            spaced.skip(1).collect::<Line>()
        };
        chips.chunks(usize::from((width + 1) / STEP).max(1)).map(line).collect()
    }

    fn chips(&self, seat: Seat, area: Rect, alignment: Alignment, buffer: &mut Buffer) {
        let lines = self.chip_lines(seat, area.width);
        // Where there is room, a gap between the lines keeps the cards apart.
        let stride = if lines.len() * 2 <= usize::from(area.height) + 1 { 2 } else { 1 };
        for (line, row) in lines.into_iter().zip(area.rows().step_by(stride)) {
            line.alignment(alignment).render(row, buffer);
        }
    }

    /// The hand at the bottom, in large cards where they fit. The one under the cursor stands out.
    fn near_hand(&self, seat: Seat, area: Rect, buffer: &mut Buffer) {
        let total = u16::try_from(self.picture.count(seat)).unwrap_or(52);
        if total * STEP + 1 > area.width {
            let area = Rect { y: area.y + 1, height: 3, ..area };
            return self.chips(seat, area, Alignment::Center, buffer);
        }
        let left = area.x + (area.width - total * STEP - 1) / 2;
        let cards = self.picture.hand(seat).into_iter().map(Some).chain(std::iter::repeat(None));
        let is_raised = |card: Option<Card>| card.is_some() && card == self.cursor;
        let mut cards: Vec<_> = cards.zip(0..total).collect();
        cards.sort_by_key(|&(card, _)| is_raised(card));
        for (card, index) in cards {
            let look = card.map_or(Look::Normal, |card| self.look(seat, card));
            let at = (left + index * STEP, area.y + u16::from(!is_raised(card)));
            self.card(card, look, at, true, buffer);
        }
    }

    /// Draws five columns by three rows; `None` is a card's back.
    fn card(&self, card: Option<Card>, look: Look, at: (u16, u16), is_held: bool, to: &mut Buffer) {
        let style = card.map_or(self.palette.back(), |it| self.palette.face(it.suit(), look));
        let face = card.map_or("░░░".to_owned(), |card| format!("{card:<3}"));
        let pip = card.map_or('░', |card| card.suit().symbol());
        let (indent, rows) = match (self.palette, card) {
            (Palette::Plain, _) => {
                let foot = match look {
                    Look::Legal => "╰─•─╯",
                    Look::Chosen => "╰═══╯",
                    Look::Normal | Look::Barred => "╰───╯",
                };
                (0, ["╭───╮".to_owned(), format!("│{face}│"), foot.to_owned()])
            }
            (Palette::Colour, None) => (1, [face.clone(), face.clone(), face]),
            (Palette::Colour, Some(_)) if is_held => {
                (1, [face, "   ".to_owned(), format!("  {pip}")])
            }
            (Palette::Colour, Some(_)) => {
                (0, [format!("{face}  "), format!("  {pip}  "), "     ".to_owned()])
            }
        };
        for (row, y) in rows.iter().zip(at.1..) {
            to.set_string(at.0 + indent, y, row, style);
        }
    }

    /// Each card lies before the seat that played it.
    fn trick(&self, area: Rect, buffer: &mut Buffer) {
        let (picture, centre) = (self.picture, area.x + area.width / 2 - 2);
        let places = [(centre, 4), (centre - 7, 2), (centre, 0), (centre + 7, 2)];
        for (seat, (x, y)) in self.near_seat().clockwise().into_iter().zip(places) {
            if let Some(play) = picture.middle().iter().rfind(|play| play.seat == seat) {
                let look = if picture.telling_card() == Some(play.card) {
                    Look::Chosen
                } else {
                    Look::Normal
                };
                self.card(Some(play.card), look, (x, area.y + y), false, buffer);
            }
        }
        let caption = picture.caption().map(|it| self.words.label(it)).unwrap_or_default();
        let caption = Line::styled(caption, self.palette.faint()).centered();
        caption.render(Rect { y: area.bottom() - 1, height: 1, ..area }, buffer);
    }

    /// One row of the solitaire, with a dot for each card that is not laid yet.
    fn row(&self, suit: Suit) -> Line<'static> {
        let rank = |card: Card| {
            let text = format!(" {}", card.rank());
            match self.picture.solitaire().is_some_and(|it| it.laid().contains(card)) {
                true => Span::styled(text, self.palette.face(suit, Look::Normal)),
                false => Span::styled(format!("{:>1$}", "·", text.len()), self.palette.faint()),
            }
        };
        let head = Span::raw(format!("{} ", suit.symbol()));
        std::iter::once(head).chain(CardSet::of_suit(suit).iter().map(rank)).collect()
    }

    /// The table as a list, for a small terminal. The viewer's seat comes last.
    pub(super) fn list(&self, width: u16) -> Vec<Line<'static>> {
        let mut lines = Vec::new();
        for seat in self.near_seat().next().clockwise() {
            if seat == self.near_seat() {
                lines.extend(self.middle_as_lines());
            }
            let mut plate = self.plate(seat, width);
            if !self.picture.shown[seat].is_empty() {
                lines.push(plate);
                lines.extend(self.chip_lines(seat, width));
            } else {
                if self.picture.score(seat).is_some() {
                    let cards = self.words.label(Label::Cards(self.picture.count(seat)));
                    plate.push_span(format!("  {cards}"));
                }
                lines.push(plate);
            }
        }
        lines
    }

    fn middle_as_lines(&self) -> Vec<Line<'static>> {
        if self.picture.solitaire().is_some() {
            return Suit::ALL.map(|suit| self.row(suit)).into();
        }
        let mut line = Line::from("Trick:");
        for play in self.picture.middle() {
            line.push_span(format!(" {} ", play.seat.letter()));
            line.push_span(self.palette.chip(play.card, Look::Normal));
        }
        vec![line]
    }
}
