//! Printing that never panics, not on a closed pipe either.

use std::{fmt::Display, io, process::ExitCode};

use clap::builder::styling::{AnsiColor, Style};

/// `println!` that returns an `io::Result`. Styles are dropped unless a terminal wants them.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        writeln!(anstream::stdout(), $($text)*)
    }};
}

/// `eprintln!` that carries on where nobody listens.
macro_rules! remark {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($text)*);
    }};
}

/// Reports the error that ends the program. A reader that has seen enough, like `head`, is none.
pub(crate) fn fail(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    remark!("stich: {error:#}");
    ExitCode::FAILURE
}

pub(crate) fn bold(text: impl Display) -> String {
    styled(Style::new().bold(), text)
}

pub(crate) fn dim(text: impl Display) -> String {
    styled(Style::new().dimmed(), text)
}

pub(crate) fn red(text: impl Display) -> String {
    styled(AnsiColor::Red.on_default(), text)
}

pub(crate) fn with_red_cards(text: &str) -> String {
    let word = |word: &str| match word.find(['♥', '♦']) {
        Some(at) => format!("{}{}", &word[..at], red(&word[at..])),
        None => word.to_owned(),
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

pub(crate) fn green(text: impl Display) -> String {
    styled(AnsiColor::Green.on_default(), text)
}

pub(crate) fn yellow(text: impl Display) -> String {
    styled(AnsiColor::Yellow.on_default(), text)
}

fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}
