//! `stich-replay show`: a whole match as text, or the table at one moment.

use stich_audit::Playback;
use stich_engine::{Action, Move, PerSeat, Seat};
use stich_story::{Eyes, Happening, Label, Narrator, News, notation::signed};

use crate::{
    audit::meaning,
    output::Destination,
    screen::{Screen, text},
    source::Selection,
    viewpoint::Viewpoint,
    words::title,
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
    let (playback, eyes) = (Playback::new(args.selection.load()?), args.viewpoint.eyes());
    let text = match args.viewpoint.at {
        Some(number) => table(&playback, playback.loaded().at(number)?.number, eyes),
        None => {
            Sheet { playback: &playback, eyes, text: String::new(), moves: vec![], marks: vec![] }
                .write()
        }
    };
    args.destination.write(&args.selection, text)
}

/// The one or two pictures of a moment.
fn table(playback: &Playback, number: u32, eyes: Eyes) -> String {
    let screens =
        playback.frames_of(number).map(|frame| Screen::of_frame(playback, frame, eyes, &[]));
    screens.map(|it| it.to_text(WIDTH, it.full_height(WIDTH))).collect::<Vec<_>>().join("\n")
}

/// The whole match, with a line for each trick.
struct Sheet<'a> {
    playback: &'a Playback,
    eyes: Eyes,
    text: String,
    /// Those that are not written yet, each with its moment's number.
    moves: Vec<(u32, Seat, Move)>,
    /// They wait for the end of the line that has their move.
    marks: Vec<(u32, &'a str)>,
}

impl Sheet<'_> {
    fn write(mut self) -> String {
        let playback = self.playback;
        self.paragraph("", &title(playback.loaded()));
        for (seat, _) in playback.loaded().players().iter().filter(|(_, it)| it.name.is_some()) {
            self.paragraph("  ", &playback.loaded().report.who(seat));
        }
        let lines =
            format!("Each line starts with the number of its first {}.", playback.loaded().unit());
        self.paragraph("", &lines);
        self.text.push('\n');
        let mut marks = playback.marks.iter().peekable();
        for frame in 0..=playback.last() {
            self.frame(frame);
            while let Some(mark) = marks.next_if(|it| it.frame == frame) {
                let number = playback.moment(frame).number;
                self.marks.extend(mark.text_for(self.eyes).map(|text| (number, text)));
            }
            if self.moves.is_empty() {
                self.flush("");
            }
        }
        self.flush("");
        self.ending();
        self.text
    }

    fn frame(&mut self, index: usize) {
        let (frame, number) = (self.playback.frame(index), self.playback.moment(index).number);
        let words = Narrator::for_terminal(self.playback.names(index));
        match frame.happening {
            Some(&Happening::Acted { seat, action: Action::Move(it), .. }) => {
                self.moves.push((number, seat, it));
            }
            Some(Happening::Dealt) | None => {}
            Some(_) => {
                self.flush("");
                self.entry(Some(number), &words.paragraph(&frame.news_of_happening()));
            }
        }
        for news in frame.news_of_outcomes() {
            match news {
                News::Trick(trick, fate) => self.flush(&words.label(Label::Fate(trick, fate))),
                News::Dealt { .. } => self.deal(index, &words),
                // The hands' badges tell the first, and the sheet's last lines the others.
                News::Trumps(_) | News::MatchEnded(_) | News::Won(_) | News::HasTitle(..) => {}
                _ => {
                    self.flush("");
                    self.entry(None, &words.sentence(&news));
                }
            }
        }
        if self.playback.tricks.binary_search(&index).is_ok() {
            self.flush("");
        }
    }

    fn deal(&mut self, frame: usize, words: &Narrator<'_>) {
        let picture = self.playback.picture(frame, self.eyes);
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        let aim = words.aim(picture.table.rules, picture.contract());
        self.paragraph("", &format!("{}. {aim}", words.heading(&picture)));
        for seat in Seat::ALL {
            let mut hand: Vec<_> = picture.hand(seat).iter().map(|it| format!("{it:<3}")).collect();
            match picture.hidden(seat) {
                0 => {}
                hidden => hand.push(format!("{hidden} face down")),
            }
            let number = (seat == Seat::North).then(|| self.playback.moment(frame).number);
            let badges: Vec<_> = picture.badges(seat).map(|it| words.label(it)).collect();
            self.entry(number, &format!("{seat:<5}  {}  {}", hand.join(" "), badges.join(", ")));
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

    fn ending(&mut self) {
        let (loaded, index) = (self.playback.loaded(), self.playback.last());
        let (report, words) = (&loaded.report, Narrator::for_terminal(self.playback.names(index)));
        self.text.push('\n');
        let news = self.playback.frame(index).news_of_outcomes();
        let end = news.iter().position(|it| matches!(it, News::MatchEnded(_)));
        match (end, self.playback.game(index).table().turn()) {
            (Some(end), _) => self.paragraph("", &words.paragraph(&news[end..])),
            (None, Some(seat)) => self.paragraph("", &format!("It stops here, at {seat}'s turn.")),
            (None, None) => self.paragraph("", "It stops here, before the next deal."),
        }
        if let Some(PerSeat(standings)) = report.standings {
            let mut standings: Vec<_> = Seat::ALL.into_iter().zip(standings).collect();
            standings.sort_by_key(|(_, it)| it.place);
            for (seat, it) in standings {
                let points =
                    loaded.rules.has_points().then(|| format!("{:>6}  ", signed(it.points)));
                let (place, points) =
                    (words.label(Label::Place(it.place)), points.unwrap_or_default());
                self.paragraph("  ", &format!("{place:<6}  {points}{}", report.who(seat)));
            }
        }
        self.paragraph("", &format!("Audit: {}. {}", report.verdict(), meaning(report)));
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
