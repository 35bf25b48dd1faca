//! `stich-replay show`: a whole match as text, or the table at one moment.

use stich_engine::{Action, Move, Outcome, PerSeat, Rules, Seat};

use crate::{
    model::Deed,
    output::Destination,
    screen::{
        Eyes, Film, Picture, Viewpoint, text,
        words::{self, ordinal},
    },
    source::Selection,
};

/// The width of a picture, whatever the terminal's, so that a file always gives the same bytes.
const WIDTH: u16 = 80;
/// Room for a moment's number, and the gap after it.
const MARGIN: usize = 7;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    viewpoint: Viewpoint,
    #[command(flatten)]
    destination: Destination,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let (film, eyes) = (Film::new(args.selection.load()?), args.viewpoint.eyes());
    args.destination.write(match args.viewpoint.at {
        Some(number) => table(&film, film.loaded().at(number)?.number, eyes),
        None => {
            Sheet { film: &film, eyes, text: String::new(), moves: vec![], marks: vec![] }.write()
        }
    })
}

/// The one or two pictures of a moment.
fn table(film: &Film, number: u32, eyes: Eyes) -> String {
    let screens = film.frames_of(number).map(|frame| film.screen(frame, eyes, &[]));
    screens.map(|it| it.to_text(WIDTH, it.full_height(WIDTH))).collect::<Vec<_>>().join("\n")
}

/// The whole match, with a line for each trick.
struct Sheet<'a> {
    film: &'a Film,
    eyes: Eyes,
    text: String,
    /// Those that are not written yet, each with its moment's number.
    moves: Vec<(u32, Seat, Move)>,
    /// They wait for the end of the line that has their move.
    marks: Vec<(u32, &'a str)>,
}

impl Sheet<'_> {
    fn write(mut self) -> String {
        let film = self.film;
        self.paragraph("", &film.title());
        for (seat, _) in film.loaded().players().iter().filter(|(_, it)| it.name.is_some()) {
            self.paragraph("  ", &film.loaded().report.who(seat));
        }
        let lines = format!("Each line starts with the number of its first {}.", film.unit());
        self.paragraph("", &lines);
        self.text.push('\n');
        let mut marks = film.marks.iter().peekable();
        for frame in 0..=film.last() {
            self.frame(frame);
            while let Some(mark) = marks.next_if(|it| it.frame == frame) {
                let number = film.moment(frame).number;
                self.marks.extend(mark.text_for(self.eyes).map(|text| (number, text)));
            }
            if self.moves.is_empty() {
                self.flush("");
            }
        }
        self.flush("");
        self.ending(&film.picture(film.last(), self.eyes));
        self.text
    }

    fn frame(&mut self, frame: usize) {
        let (film, number) = (self.film, self.film.moment(frame).number);
        match film.deed(frame) {
            Some(&Deed::Acted { seat, action: Action::Move(it), .. }) => {
                self.moves.push((number, seat, it));
            }
            Some(Deed::Dealt) | None => {}
            Some(_) => {
                self.flush("");
                self.entry(Some(number), &film.deed_in_words(frame).unwrap_or_default());
            }
        }
        for outcome in film.outcomes(frame) {
            match outcome {
                Outcome::TrickWon(it) | Outcome::TrickTaken(it) | Outcome::TrickCleared(it) => {
                    self.flush(&film.picture(frame, self.eyes).fate(&(*it).into()));
                }
                Outcome::RoundStarted { .. } => self.deal(frame),
                Outcome::MatchEnded(_) => {}
                _ => {
                    self.flush("");
                    film.tell(frame, outcome).into_iter().for_each(|it| self.entry(None, &it));
                    if let Outcome::RoundEnded { scores: Some(it), .. } = outcome {
                        self.entry(None, &format!("Totals: {}.", words::scores(&it.totals)));
                    }
                }
            }
        }
        if film.tricks.binary_search(&frame).is_ok() {
            self.flush("");
        }
    }

    fn deal(&mut self, frame: usize) {
        let picture = self.film.picture(frame, self.eyes);
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self.paragraph("", &format!("{}. {}", picture.heading(), picture.aim()));
        for seat in Seat::ALL {
            let mut hand: Vec<_> = picture.hand(seat).iter().map(|it| format!("{it:<3}")).collect();
            match picture.seats[seat].hidden() {
                0 => {}
                hidden => hand.push(format!("{hidden} face down")),
            }
            let number = (seat == Seat::North).then(|| self.film.moment(frame).number);
            let badges = picture.badges(seat).join(", ");
            self.entry(number, &format!("{seat:<5}  {}  {badges}", hand.join(" ")));
        }
    }

    /// Writes the moves that are waiting, what became of their trick, and their marks.
    fn flush(&mut self, fate: &str) {
        if let Some(&(number, ..)) = self.moves.first() {
            let moves =
                self.moves.drain(..).map(|(_, seat, it)| format!("{} {it:<6}", seat.letter()));
            let line = format!("{:<32} {fate}", moves.collect::<String>());
            self.entry(Some(number), &line);
        }
        for (number, text) in std::mem::take(&mut self.marks) {
            self.entry(Some(number), text);
        }
    }

    fn ending(&mut self, last: &Picture) {
        let report = &self.film.loaded().report;
        self.text.push('\n');
        match (last.result, last.turn) {
            (Some(it), _) => self.paragraph("", &words::result(&it, |seat| report.who(seat))),
            (None, Some(seat)) => self.paragraph("", &format!("It stops here, at {seat}'s turn.")),
            (None, None) => self.paragraph("", "It stops here, before the next deal."),
        }
        if let Some(PerSeat(standings)) = report.standings {
            let mut standings: Vec<_> = Seat::ALL.into_iter().zip(standings).collect();
            standings.sort_by_key(|(_, it)| it.place);
            for (seat, it) in standings {
                let points = match last.rules {
                    Rules::Hardenberg(_) => format!("{:>6}  ", words::signed(it.points)),
                    Rules::Bauernheinrich => String::new(),
                };
                let line = format!("{:<6}  {points}{}", ordinal(it.place), report.who(seat));
                self.paragraph("  ", &line);
            }
        }
        self.paragraph("", &format!("Audit: {}. {}", report.verdict(), report.meaning()));
    }

    fn entry(&mut self, number: Option<u32>, text: &str) {
        let number = number.map(|it| it.to_string()).unwrap_or_default();
        self.paragraph(&format!("{number:>0$}  ", MARGIN - 2), text);
    }

    /// Lines after the first are indented as far as `lead` reaches.
    fn paragraph(&mut self, lead: &str, text: &str) {
        let indent = " ".repeat(lead.len());
        let leads = std::iter::once(lead).chain(std::iter::repeat(indent.as_str()));
        for (line, lead) in
            text::wrap(text.trim_end(), usize::from(WIDTH) - lead.len()).iter().zip(leads)
        {
            self.text.extend([lead, line.trim_end(), "\n"]);
        }
    }
}
