//! What the end-to-end tests share: the real `stich-server`, on a free port.
#![allow(dead_code, unreachable_pub, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, ExitStatus, Output, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

pub const SERVER: &str = env!("CARGO_BIN_EXE_stich-server");
pub const STICH: &str = env!("CARGO_BIN_EXE_stich");
pub const REPLAY: &str = env!("CARGO_BIN_EXE_stich-replay");

/// One of the programs, without the `STICH_*` variables of whoever runs the tests.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("STICH_") {
            command.env_remove(name);
        }
    }
    command
}

/// A server with a data folder of its own. Both go when it is dropped.
pub struct TestServer {
    /// Holds `data` and `log`, and whatever a test puts beside them.
    folder: TempDir,
    /// The flags of the next start, beside `--listen` and `--data`.
    pub flags: Vec<String>,
    address: String,
    process: Option<(Child, BufReader<ChildStdout>)>,
}

impl TestServer {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    pub fn start_with(flags: &[&str]) -> Self {
        let mut server = Self::stopped(flags);
        server.restart();
        server
    }

    /// Not started yet, so that a test can prepare the data folder.
    pub fn stopped(flags: &[&str]) -> Self {
        let flags = flags.iter().map(ToString::to_string).collect();
        let folder = tempfile::tempdir().unwrap();
        Self { folder, flags, address: "127.0.0.1:0".into(), process: None }
    }

    /// Kills the server if it runs, and starts it on the same port and data.
    pub fn restart(&mut self) {
        // Another test's connection may have been given the port meanwhile.
        for _ in 0..600 {
            match self.try_start() {
                Ok(()) => return,
                Err(log) if log.contains("Address already in use") => {
                    std::thread::sleep(std::time::Duration::from_millis(100));
                }
                Err(log) => panic!("the server did not start:\n{log}"),
            }
        }
        panic!("{} stays in use", self.address);
    }

    /// As `restart`, but on a free port, for a test that connects anew.
    pub fn restart_elsewhere(&mut self) {
        self.address = "127.0.0.1:0".into();
        self.restart();
    }

    /// The error is what the server wrote to standard error in this attempt.
    pub fn try_start(&mut self) -> Result<(), String> {
        self.try_start_as(command(SERVER))
    }

    /// As `try_start`, with a command that ends in the server's program.
    pub fn try_start_as(&mut self, mut command: Command) -> Result<(), String> {
        self.kill();
        let logged = self.log().len();
        let log =
            File::options().create(true).append(true).open(self.folder().join("log")).unwrap();
        command.args(["--listen", &self.address, "--data"]).arg(self.data()).args(&self.flags);
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        self.process = Some((child, stdout));
        match self.read_line().strip_prefix("listening on ") {
            Some(address) => self.address = address.to_owned(),
            None => {
                let status = self.wait();
                return Err(format!("{}({status})", &self.log()[logged..]));
            }
        }
        Ok(())
    }

    /// The next line of the server's standard output.
    pub fn read_line(&mut self) -> String {
        let mut line = String::new();
        self.process.as_mut().unwrap().1.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    /// For a server that has just been started with `--metrics-listen`.
    pub fn read_metrics_address(&mut self) -> String {
        self.read_line().strip_prefix("metrics on ").unwrap().to_owned()
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some((child, _)) = &mut self.process {
            child.kill().unwrap();
            self.wait();
        }
    }

    /// SIGTERM.
    pub fn stop(&mut self) -> ExitStatus {
        self.signal(Signal::TERM);
        self.wait()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process.as_ref().unwrap().0), signal).unwrap();
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.take().unwrap().0.wait().unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().unwrap().0.id()
    }

    /// `127.0.0.1:PORT`.
    pub fn address(&self) -> &str {
        &self.address
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn data(&self) -> PathBuf {
        self.folder().join("data")
    }

    /// All that the server has written to standard error, in all its runs.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder().join("log")).unwrap_or_default()
    }

    /// Runs a subcommand of `stich-server` on this server's store, in `folder()`.
    pub fn run(&self, arguments: &[&str]) -> Output {
        let mut command = command(SERVER);
        command.current_dir(self.folder()).arg("--data").arg(self.data());
        command.args(&self.flags).args(arguments).output().unwrap()
    }

    pub fn operator_token(&self) -> String {
        let output = self.run(&["token"]);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            let tail: Vec<_> = log.lines().rev().take(20).collect();
            tail.iter().rev().for_each(|line| eprintln!("server: {line}"));
        }
    }
}
