//! What the kit prints.

use std::io;

use serde::Serialize;
use serde_json::json;
use stich_proto::Printable;

use super::scenarios::{self, Scenario};

const INDENT: &str = "      ";
const WIDTH: usize = 90;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Pass,
    Fail,
    NotReached,
    NotRun,
}

pub(super) struct Finding {
    pub(super) scenario: &'static Scenario,
    pub(super) verdict: Verdict,
    pub(super) seconds: f64,
    pub(super) problem: Option<String>,
    /// The end of the client's conversation with the proxy.
    pub(super) calls: Vec<String>,
    /// The end of what the client printed.
    pub(super) output: Vec<String>,
}

impl Finding {
    pub(super) fn passed(scenario: &'static Scenario) -> Self {
        let (calls, output) = Default::default();
        Self { scenario, verdict: Verdict::Pass, seconds: 0.0, problem: None, calls, output }
    }

    fn to_json(&self) -> serde_json::Value {
        json!({
            "scenario": self.scenario.name,
            "level": self.scenario.level,
            "verdict": self.verdict,
            "seconds": (self.seconds * 100.0).round() / 100.0,
            "problem": self.problem,
            "fix": (self.verdict == Verdict::Fail).then_some(self.scenario.fix),
            "calls": self.calls,
            "output": self.output,
        })
    }

    fn to_text(&self) -> String {
        let Scenario { name, about, fix, .. } = self.scenario;
        let problem = self.problem.as_deref().unwrap_or_default();
        let mut lines = match self.verdict {
            Verdict::Pass => return format!("pass  {name:15} {about}"),
            Verdict::NotRun => return format!("  -   {name:15} not run: {problem}"),
            Verdict::Fail => {
                [wrap("What happened:", &format!("{problem}.")), wrap("What to fix:", fix)].concat()
            }
            Verdict::NotReached => wrap("Not reached:", &format!("{problem}.")),
        };
        for (title, tail) in [("Last calls:", &self.calls), ("Last output:", &self.output)] {
            lines.extend(tail.first().map(|_| title.to_owned()));
            lines.extend(tail.iter().map(|line| format!("  {}", Printable(line))));
        }
        let label = if self.verdict == Verdict::Fail { "FAIL" } else { " ?  " };
        let details: String = lines.iter().map(|line| format!("{INDENT}{line}\n")).collect();
        format!("{label}  {name:15} {about}\n{details}")
    }
}

fn wrap(title: &str, text: &str) -> Vec<String> {
    let mut lines = vec![title.to_owned()];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(format!("  {word}")),
        }
    }
    lines
}

pub(super) struct Report {
    is_json: bool,
    verdicts: Vec<Verdict>,
}

impl Report {
    pub(super) fn new(is_json: bool) -> Self {
        Self { is_json, verdicts: Vec::new() }
    }

    pub(super) fn add(&mut self, finding: &Finding) -> io::Result<()> {
        self.verdicts.push(finding.verdict);
        print(&if self.is_json { finding.to_json().to_string() } else { finding.to_text() })
    }

    /// Sums up, and says whether every scenario passed.
    pub(super) fn finish(self) -> io::Result<bool> {
        let count = |verdict| self.verdicts.iter().filter(|&&it| it == verdict).count();
        let mut summary = format!("{} of {} passed", count(Verdict::Pass), self.verdicts.len());
        for (verdict, label) in [
            (Verdict::Fail, "failed"),
            (Verdict::NotReached, "not reached"),
            (Verdict::NotRun, "not run"),
        ] {
            if count(verdict) > 0 {
                summary += &format!(", {} {label}", count(verdict));
            }
        }
        if !self.is_json {
            print(&format!("{summary}."))?;
        }
        Ok(count(Verdict::Pass) == self.verdicts.len())
    }
}

/// The exit code is the verdict, so the run goes on when nobody reads the report.
fn print(text: &str) -> io::Result<()> {
    say!("{text}")
        .or_else(|it| if it.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(it) })
}

pub(super) fn list(is_json: bool) -> io::Result<()> {
    for Scenario { name, level, about, fix, .. } in scenarios::ALL {
        if is_json {
            say!("{}", json!({ "scenario": name, "level": level, "about": about, "fix": fix }))?;
        } else {
            say!("{level}  {name:15} {about}")?;
        }
    }
    Ok(())
}
