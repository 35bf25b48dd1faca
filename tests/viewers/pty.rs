//! One of the real programs in a pseudo-terminal, with an emulator to read its screen.

use std::{
    io::{Read, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

/// No wait in these tests is meant to run out.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) const RIGHT: &str = "\x1b[C";

pub(crate) struct Pty {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// The terminal's settings before the program started.
    settings: String,
}

impl Pty {
    pub(crate) fn run(program: &str, args: &[&str], env: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let settings = format!("{:?}", pair.master.get_termios().unwrap());
        let mut command = CommandBuilder::new(program);
        command.args(args);
        command.env_clear();
        [("TERM", "xterm-256color")].iter().chain(env).for_each(|(name, it)| command.env(name, it));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) =
            (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 8192];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (keyboard, emulator) =
            (pair.master.take_writer().unwrap(), vt100::Parser::new(24, 80, 0));
        Self { master: pair.master, child, keyboard, output, emulator, settings }
    }

    pub(crate) fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(rows, columns);
        self.master.resize(size(columns, rows)).unwrap();
    }

    pub(crate) fn signal(&self, signal: Signal) {
        let pid = Pid::from_raw(self.child.process_id().unwrap().cast_signed());
        kill_process(pid.unwrap(), signal).unwrap();
    }

    /// Waits until the screen shows this text, and returns all of it.
    pub(crate) fn sees(&mut self, text: &str) -> String {
        self.until(|screen| screen.contains(text))
    }

    pub(crate) fn until(&mut self, is_awaited: impl Fn(&str) -> bool) -> String {
        loop {
            let screen = self.emulator.screen().contents();
            if is_awaited(&screen) {
                return screen;
            }
            assert!(self.read(), "the program has ended:\n{screen}");
        }
    }

    pub(crate) fn has_colour(&self) -> bool {
        let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        let mut cells = cells.filter_map(|(row, column)| self.emulator.screen().cell(row, column));
        cells.any(|it| [it.fgcolor(), it.bgcolor()] != [vt100::Color::Default; 2])
    }

    /// Waits for the program's end, checks that it has left the terminal as it found it, and
    /// returns what remains on the screen.
    pub(crate) fn ends(mut self) -> (ExitStatus, String) {
        while self.read() {}
        let (status, screen) = (self.child.wait().unwrap(), self.emulator.screen());
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(format!("{:?}", self.master.get_termios().unwrap()), self.settings);
        (status, screen.contents())
    }

    /// False once the program has closed the terminal.
    fn read(&mut self) -> bool {
        match self.output.recv_timeout(PATIENCE) {
            Ok(bytes) => self.emulator.process(&bytes),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => {
                panic!("stuck:\n{}", self.emulator.screen().contents())
            }
        }
        true
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}
