//! Runs the real program, and the library under it.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use stich_audit::{Evidence, Report, audit_bytes};
use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_stich-replay");

#[derive(Debug, PartialEq)]
pub(crate) struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    pub(crate) fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts the exit code, and that each text was printed.
    #[track_caller]
    pub(crate) fn says(&self, code: i32, texts: &[&str]) {
        let all = format!("{}{}", self.out, self.err);
        assert_eq!(self.code, code, "{all}");
        texts.iter().for_each(|text| assert!(all.contains(text), "no {text:?} in:\n{all}"));
    }
}

/// A scratch folder in which commands run.
pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.put(name, content);
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Arguments are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        command_in(self.0.path(), arguments)
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

fn command_in(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).args(arguments.split(' '));
    command
}

pub(crate) fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

pub(crate) fn case(name: &str) -> String {
    std::fs::read_to_string(cases().join(name)).unwrap()
}

pub(crate) fn on_cases(arguments: &str) -> Run {
    Run::of(&mut command_in(&cases(), arguments))
}

pub(crate) fn try_audit(file: impl Into<Vec<u8>>) -> anyhow::Result<Report> {
    Ok(audit_bytes("file", file.into().into(), &Evidence::default())?)
}

pub(crate) fn audit(file: impl Into<Vec<u8>>) -> Report {
    try_audit(file).unwrap()
}

/// The first finding's event or line, and its reason.
pub(crate) fn first_finding(report: &Report) -> Option<(u32, &'static str)> {
    report.findings.first().map(|it| (it.at.line.unwrap_or(it.at.number), it.reason.name()))
}
