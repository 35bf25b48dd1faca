//! The whole terminal, borrowed. It is given back on return, error, panic and signal.

use std::{
    io::{self, BufWriter, IsTerminal, Stdout, Write},
    sync::{
        Once,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use ratatui::{
    backend::CrosstermBackend,
    crossterm::{
        cursor,
        event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
        execute,
        terminal::{self, EnterAlternateScreen, LeaveAlternateScreen},
    },
};

use super::{Palette, Screen};

static IS_BORROWED: AtomicBool = AtomicBool::new(false);

/// What the person at the terminal did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Key(KeyCode),
    /// Ctrl-C or Ctrl-D.
    Interrupt,
    /// Nothing, but the screen must be drawn again.
    Redraw,
}

pub struct Terminal {
    inner: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    palette: Palette,
}

impl Terminal {
    /// Whether there is a terminal on both ends that can show a full screen.
    pub fn is_available() -> bool {
        let is_dumb = std::env::var_os("TERM").is_some_and(|it| it == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
    }

    pub fn open() -> io::Result<Self> {
        static GUARDS: Once = Once::new();
        let mut guarded = Ok(());
        GUARDS.call_once(|| guarded = guard_against_sudden_ends());
        guarded?;
        let inner = ratatui::Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout())))?;
        let terminal = Self { inner, palette: Palette::from_env() };
        borrow()?;
        Ok(terminal)
    }

    pub fn draw(&mut self, screen: &Screen) -> io::Result<()> {
        let palette = self.palette;
        self.inner.draw(|frame| screen.render(frame.area(), frame.buffer_mut(), palette))?;
        Ok(())
    }

    /// Waits for input, for `patience` at most.
    pub fn input(&mut self, patience: Duration) -> io::Result<Option<Input>> {
        if !event::poll(patience)? {
            return Ok(None);
        }
        let key = match event::read()? {
            Event::Key(key) if key.kind != KeyEventKind::Release => key,
            _ => return Ok(Some(Input::Redraw)),
        };
        if !key.modifiers.contains(KeyModifiers::CONTROL) {
            return Ok(Some(Input::Key(key.code)));
        }
        match key.code {
            KeyCode::Char('c' | 'd') => return Ok(Some(Input::Interrupt)),
            KeyCode::Char('j' | 'm') => return Ok(Some(Input::Key(KeyCode::Enter))),
            #[cfg(unix)]
            KeyCode::Char('z') => {
                give_back();
                signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
                borrow()?;
            }
            _ => {}
        }
        // Resizing forgets what is on the screen, without asking the terminal anything.
        let size = self.inner.size()?;
        self.inner.resize(size.into())?;
        Ok(Some(Input::Redraw))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn borrow() -> io::Result<()> {
    IS_BORROWED.store(true, Ordering::SeqCst);
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, terminal::Clear(terminal::ClearType::All))
}

/// Errors are dropped: they mean that the terminal is gone.
fn give_back() {
    if IS_BORROWED.swap(false, Ordering::SeqCst) {
        let _ = terminal::disable_raw_mode();
        let reset = ratatui::crossterm::style::ResetColor;
        let _ = execute!(io::stdout(), reset, LeaveAlternateScreen, cursor::Show);
    }
}

fn guard_against_sudden_ends() -> io::Result<()> {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        give_back();
        report(panic);
    }));
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
        let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
            for signal in &mut signals {
                // Between two full screens, Ctrl-C is the program's own affair.
                if signal == SIGINT && !IS_BORROWED.load(Ordering::SeqCst) {
                    continue;
                }
                // The lock keeps a drawing that is under way off the restored screen.
                let mut stdout = io::stdout().lock();
                give_back();
                let _ = stdout.flush();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
    }
    Ok(())
}
