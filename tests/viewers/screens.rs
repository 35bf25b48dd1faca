//! What the terminal shows.

use ratatui::{buffer::Buffer, layout::Rect, style::Color};
use stich_engine::{CardSet, Seat};
use stich_replay::screen::{Overlay, Palette};

use crate::{playback, stepper};

#[test]
fn snapshots() {
    for (snapshot, case, keys, (width, height)) in [
        ("trick", "hardenberg.stich", "g22\n", (80, 24)),
        ("round_end", "hardenberg.stich", "r<", (80, 24)),
        ("solitaire_as_north", "hardenberg.stich", "g246\nn", (80, 24)),
        ("end_on_a_large_screen", "hardenberg.stich", "g530\n", (110, 34)),
        ("bauernheinrich_as_west", "bauernheinrich.stich", "g30\nw", (80, 24)),
        ("finding", "hardenberg-jack-must-be-followed.txt", "f", (80, 24)),
        ("secret_round", "hardenberg-running.stich", "r", (80, 24)),
        ("help", "bauernheinrich.stich", "?", (80, 24)),
        ("small", "hardenberg.stich", "g22\n", (48, 18)),
        ("tiny_as_south", "hardenberg.stich", "g22\ns", (32, 12)),
    ] {
        insta::assert_snapshot!(
            snapshot,
            stepper(&playback(case), keys).screen().to_text(width, height)
        );
    }
}

#[test]
fn no_size_of_terminal_is_a_panic() {
    let (hardenberg, bauernheinrich) =
        (playback("hardenberg.stich"), playback("bauernheinrich.stich"));
    let mut screens =
        [(&hardenberg, "g246\n"), (&hardenberg, "g22\n?"), (&bauernheinrich, "g95\n")]
            .map(|(playback, keys)| stepper(playback, keys).screen());
    screens[2].overlay = Some(Overlay::Text { title: "Long", lines: vec!["line".into(); 50] });
    for screen in screens {
        for width in [0, 1, 2, 3, 5, 20, 75, 76, 77, 111, 300] {
            for height in [0, 1, 2, 3, 4, 5, 12, 20, 21, 22, 23, 30, 31, 70] {
                assert_eq!(
                    screen.to_text(width, height).lines().count(),
                    usize::from(height * width.min(1))
                );
            }
        }
    }
}

#[test]
fn a_hand_of_any_size_is_drawn_whole_at_every_seat() {
    let mut screen = stepper(&playback("bauernheinrich.stich"), "").screen();
    screen.remarks.clear();
    for (seat, count) in Seat::ALL.into_iter().flat_map(|seat| (1..=31).map(move |it| (seat, it))) {
        let picture = &mut screen.picture;
        (picture.shown, picture.table.seen.counts) = Default::default();
        let hand: CardSet = picture.table.rules.deck().iter().take(count).collect();
        (picture.shown[seat], picture.table.seen.counts[seat]) = (hand, hand.len() as u8);
        for width in [40, 76, 80] {
            let text = screen.to_text(width, 24);
            assert!(hand.iter().all(|card| text.contains(&card.to_string())), "{text}");
        }
    }
}

#[test]
fn only_the_colour_palette_has_colours() {
    let screen = stepper(&playback("hardenberg-jack-must-be-followed.txt"), "f").screen();
    for (palette, is_coloured) in [(Palette::Colour, true), (Palette::Plain, false)] {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
        screen.render(buffer.area, &mut buffer, palette);
        let has_colour =
            buffer.content.iter().any(|it| (it.fg, it.bg) != (Color::Reset, Color::Reset));
        assert_eq!(has_colour, is_coloured);
    }
}
