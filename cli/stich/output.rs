//! Printing that never panics, not on a closed pipe either.

use std::{io, process::ExitCode};

/// `println!` that returns an `io::Result`.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($text)*)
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
