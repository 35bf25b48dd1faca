//! What the kit prints.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;
use stich_proto::Printable;
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use crate::scenarios::{self, Scenario};

const INDENT: &str = "      ";
const WIDTH: usize = 90;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Pass,
    Fail,
    NotReached,
    NotRun,
}

pub(crate) struct ScenarioResult {
    pub(crate) scenario: &'static Scenario,
    pub(crate) verdict: Verdict,
    pub(crate) seconds: f64,
    pub(crate) problem: Option<String>,
    /// The end of the client's conversation with the proxy.
    pub(crate) calls: Vec<String>,
    /// The end of what the client printed.
    pub(crate) output: Vec<String>,
}

impl ScenarioResult {
    pub(crate) fn passed(scenario: &'static Scenario) -> Self {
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
    let options = textwrap::Options::new(WIDTH)
        .subsequent_indent("  ")
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    textwrap::wrap(&format!("{title} {text}"), options).into_iter().map(String::from).collect()
}

pub(crate) struct Report<'a> {
    out: &'a mut dyn Write,
    is_json: bool,
    verdicts: Vec<Verdict>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(is_json: bool, out: &'a mut dyn Write) -> Self {
        Self { out, is_json, verdicts: Vec::new() }
    }

    pub(crate) fn add(&mut self, result: &ScenarioResult) -> io::Result<()> {
        self.verdicts.push(result.verdict);
        print(self.out, &if self.is_json { result.to_json().to_string() } else { result.to_text() })
    }

    /// Sums up, and says whether every scenario passed.
    pub(crate) fn finish(self) -> io::Result<bool> {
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
            print(self.out, &format!("{summary}."))?;
        }
        Ok(count(Verdict::Pass) == self.verdicts.len())
    }
}

/// The exit code is the verdict, so the run goes on when nobody reads the report.
fn print(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(out, "{text}")
        .or_else(|it| if it.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(it) })
}

/// Writes a line for each scenario.
pub fn list(is_json: bool, out: &mut dyn Write) -> io::Result<()> {
    for Scenario { name, level, about, fix, .. } in scenarios::ALL {
        if is_json {
            writeln!(
                out,
                "{}",
                json!({ "scenario": name, "level": level, "about": about, "fix": fix })
            )?;
        } else {
            writeln!(out, "{level}  {name:15} {about}")?;
        }
    }
    Ok(())
}
