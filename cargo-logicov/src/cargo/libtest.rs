//! Reading what the standard test harness prints. It needs only std, so that logicov's own tests can include it.

use std::collections::BTreeMap;

/// How one test ended.
#[derive(Clone, Debug, PartialEq)]
pub enum TestStatus {
    /// It passed.
    Passed,
    /// It was ignored, for this reason.
    Ignored(String),
    /// It failed, and printed this.
    Failed(String),
    /// The process crashed or was stopped before it gave a result.
    Unfinished,
}

/// The names of the tests in the output of `--list`.
pub fn listed(stdout: &str) -> Vec<String> {
    stdout.lines().filter_map(|line| line.strip_suffix(": test")).map(str::to_owned).collect()
}

/// The test that one line is about, if any. A failure has no text here, since the harness prints that at the end.
pub fn result(line: &str) -> Option<(&str, TestStatus)> {
    let (name, rest) = line.strip_prefix("test ")?.split_once(" ... ")?;
    let status = match rest.trim_end() {
        "ok" => TestStatus::Passed,
        rest if let Some(why) = rest.strip_prefix("ignored") => {
            TestStatus::Ignored(why.trim_start_matches(", ").into())
        }
        rest if rest.ends_with("FAILED") => TestStatus::Failed(String::new()),
        _ => TestStatus::Unfinished,
    };
    Some((name.trim_end_matches(" - should panic"), status))
}

/// Each test in the whole output of one program, by its name.
pub fn results(stdout: &str) -> BTreeMap<String, TestStatus> {
    let with_text = |(name, status): (&str, _)| match status {
        TestStatus::Failed(_) => (name.to_owned(), TestStatus::Failed(printed_by(name, stdout))),
        other => (name.to_owned(), other),
    };
    stdout.lines().filter_map(result).map(with_text).collect()
}

/// What the failed test `name` printed, without the lines that std puts around the message of a panic.
fn printed_by(name: &str, stdout: &str) -> String {
    let (_, rest) = stdout.split_once(&format!("---- {name} stdout ----\n")).unwrap_or_default();
    let own = rest.lines().take_while(|line| !line.starts_with("---- ") && *line != "failures:");
    let lines: Vec<_> = own.filter(|line| !line.starts_with("thread '") && !line.starts_with("note: ")).collect();
    lines.join("\n").trim().to_owned()
}
