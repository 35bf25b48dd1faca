//! The client under test, as a process group of its own.

use std::{
    collections::VecDeque,
    ffi::OsString,
    fmt,
    io::{self, Read},
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use rustix::{
    io::retry_on_intr,
    process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid},
};
use tokio::sync::watch;

const TAIL_BYTES: usize = 4096;
const TAIL_LINES: usize = 15;

/// The command, and what the contract promises it.
pub(crate) struct Launch {
    pub(crate) command: Vec<OsString>,
    pub(crate) server: String,
    pub(crate) match_id: String,
    pub(crate) state: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with {code}"),
            Self::Signal(signal) => write!(f, "was killed by signal {signal}"),
        }
    }
}

#[derive(Default)]
struct Output {
    /// Both streams, in the order of arrival.
    tail: VecDeque<u8>,
    has_stderr: bool,
    closed_pipes: u8,
}

/// Dropping it kills the group.
pub(crate) struct Process {
    child: Child,
    exit: watch::Receiver<Option<Exit>>,
    output: watch::Sender<Output>,
}

impl Process {
    pub(crate) fn start(launch: &Launch) -> io::Result<Self> {
        let (program, arguments) =
            launch.command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut child = Command::new(program)
            .args(arguments)
            .env("STICH_SERVER", &launch.server)
            .env("STICH_MATCH", &launch.match_id)
            .env("STICH_STATE", &launch.state)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()?;
        let output = watch::Sender::new(Output::default());
        collect(child.stdout.take(), false, output.clone());
        collect(child.stderr.take(), true, output.clone());
        let (report, exit) = watch::channel(None);
        let pid = Pid::from_child(&child);
        thread::spawn(move || report.send(await_exit(pid)));
        Ok(Self { child, exit, output })
    }

    pub(crate) async fn exit(&self) -> Exit {
        let mut exit = self.exit.clone();
        let seen = exit.wait_for(Option::is_some).await.ok().and_then(|exit| *exit);
        seen.unwrap_or(Exit::Signal(Signal::KILL.as_raw()))
    }

    /// Kills the group, and says whether it has written to standard error.
    pub(crate) async fn has_complained(&self) -> bool {
        self.drain().await;
        self.output.borrow().has_stderr
    }

    /// Kills the group, and returns the last lines that it wrote.
    pub(crate) async fn last_lines(&self) -> Vec<String> {
        self.drain().await;
        let bytes: Vec<u8> = self.output.borrow().tail.iter().copied().collect();
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().collect();
        let skipped = lines.len().saturating_sub(TAIL_LINES);
        lines.into_iter().skip(skipped).map(|line| line.replace('\t', "    ")).collect()
    }

    async fn drain(&self) {
        self.kill();
        // A descendant that has left the group may hold the pipes open for ever.
        let mut output = self.output.subscribe();
        let closed = output.wait_for(|output| output.closed_pipes == 2);
        drop(tokio::time::timeout(Duration::from_secs(3), closed).await);
    }

    /// The leader is reaped only on drop, so until then the group's id cannot pass to a stranger.
    fn kill(&self) {
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        // The leader itself may have moved to another group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Blocks until the process has ended, without reaping it.
fn await_exit(pid: Pid) -> Option<Exit> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    let status = retry_on_intr(|| waitid(WaitId::Pid(pid), options)).ok()??;
    status.exit_status().map(Exit::Code).or(status.terminating_signal().map(Exit::Signal))
}

fn collect(pipe: Option<impl Read + Send + 'static>, is_stderr: bool, to: watch::Sender<Output>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; TAIL_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            to.send_modify(|output| {
                output.has_stderr |= is_stderr;
                output.tail.extend(buffer.iter().take(length));
                output.tail.drain(..output.tail.len().saturating_sub(TAIL_BYTES));
            });
        }
        to.send_modify(|output| output.closed_pipes += 1);
    });
}
