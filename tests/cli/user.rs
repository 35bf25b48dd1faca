//! Someone with an empty home folder and the three programs on their path.

use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{STICH, TestServer};

pub(crate) struct User {
    _root: TempDir,
    /// Also the working and the temporary folder. Its name has to be quoted in a command.
    pub(crate) home: PathBuf,
    pub(crate) env: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl User {
    pub(crate) fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().join("Jörg's home");
        std::fs::create_dir(&home).unwrap();
        Self { _root: root, home, env: Vec::new() }
    }

    pub(crate) fn of(server: &TestServer) -> Self {
        Self { env: vec![("STICH_SERVER", server.url())], ..Self::new() }
    }

    pub(crate) fn operator_of(server: &TestServer) -> Self {
        let mut user = Self::of(server);
        user.env.push(("STICH_TOKEN", server.operator_token()));
        user
    }

    fn shell(&self, line: &str) -> Command {
        let path = format!("{}:/usr/bin:/bin", Path::new(STICH).parent().unwrap().display());
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(&self.home).env_clear().env("PATH", path);
        shell.env("HOME", &self.home).env("TMPDIR", &self.home).envs(self.env.iter().cloned());
        shell
    }

    /// Runs a line of shell, with nothing on standard input.
    pub(crate) fn run(&self, line: &str) -> Ran {
        let output = self.shell(line).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    /// Its standard output.
    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(0), "{line}\n{}{}", ran.out, ran.err);
        ran.out
    }

    #[track_caller]
    pub(crate) fn fails(&self, line: &str, cause: &str) -> Ran {
        let ran = self.run(line);
        assert!(matches!(ran.code, Some(1 | 2)) && ran.err.contains(cause), "{line}\n{ran:#?}");
        ran
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(line)).unwrap()
    }

    /// The id of a new match.
    #[track_caller]
    pub(crate) fn create(&self, arguments: &str) -> String {
        let created = self.json(&format!("stich create --json {arguments}"));
        created["matchId"].as_str().unwrap().to_owned()
    }

    /// The id of a match that four bots have played.
    pub(crate) fn finished(&self, arguments: &str) -> String {
        let id = self.create(&format!("--bots 4 {arguments}"));
        self.ok(&format!("stich watch {id}"));
        id
    }

    /// Starts one program, to talk to while it runs.
    pub(crate) fn start(&self, command: &str) -> Talk {
        let mut shell = self.shell(&format!("exec {command} 2>&1"));
        let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(stdout).lines().try_for_each(|it| sender.send(it.unwrap()))
        });
        Talk { child, lines, heard: String::new() }
    }
}

pub(crate) struct Talk {
    pub(crate) child: Child,
    lines: mpsc::Receiver<String>,
    heard: String,
}

impl Talk {
    pub(crate) fn say(&mut self, text: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{text}").unwrap();
    }

    /// Reads up to the next line that holds `text`, and returns it.
    #[track_caller]
    pub(crate) fn hear(&mut self, text: &str) -> String {
        loop {
            let Ok(line) = self.lines.recv_timeout(Duration::from_secs(120)) else {
                panic!("no line with {text:?} came after:\n{}", self.heard);
            };
            self.heard += &format!("{line}\n");
            if line.contains(text) {
                return line;
            }
        }
    }

    /// Waits for a good end, and returns all that was printed.
    #[track_caller]
    pub(crate) fn end(mut self) -> String {
        while let Ok(line) = self.lines.recv_timeout(Duration::from_secs(120)) {
            self.heard += &format!("{line}\n");
        }
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success(), "{}", self.heard);
        std::mem::take(&mut self.heard)
    }
}

impl Drop for Talk {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The first command that `text` suggests which starts like this.
#[track_caller]
pub(crate) fn suggestion<'a>(text: &'a str, start: &str) -> &'a str {
    let mut commands = text.lines().filter_map(|line| line.strip_prefix("  "));
    commands.find(|it| it.starts_with(start)).unwrap_or_else(|| panic!("no {start} in:\n{text}"))
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
