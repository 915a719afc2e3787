//! Runs the files in `tests/cases`. A case is a header, and the source of one crate:
//!
//! ```text
//! === name: pass|fail|error|caught|kept [tests=N] [ignored=N] [run=FILTER] [says=TEXT].. [lacks=TEXT]..
//!     [at=TEXT] [edition=YEAR] [flags=..] [clippy=yes]
//! ```
//!
//! `pass` builds without warnings and its tests pass; `fail` builds and a test fails; `error` does
//! not build. `tests` counts the tests other than `agrees`; each `says` must appear in the errors
//! or in the output, and no `lacks` may; `at` is the text that an error points at; `flags` go to the compiler; and
//! `clippy` builds with `clippy::pedantic` on. A `fail` or `error` case needs a `says` that names
//! its cause, or any other fault would satisfy it. `CASE=a,b` in the environment runs only those
//! cases or files. Any case fails if it leaves a file called `harm`.
//!
//! The source of `caught` and `kept` has two versions, marked as in `n «>=¦>» 18`. The first is approved, and must then
//! pass; approving it again must change nothing. In the second version of `caught`, `agrees` fails, or a test that `run`
//! selects; without a `says`, the outcome of a row must have changed. The second version of `kept` passes, and approving
//! it leaves every line of the table.

use std::sync::Mutex;

use crate::compiler::Build;
use crate::libtest::TestStatus;

struct Case<'a> {
    name: String,
    expected: String,
    options: Vec<(String, String)>,
    source: &'a str,
}

impl<'a> Case<'a> {
    fn parse(block: &'a str) -> Self {
        let (header, source) = block.split_once('\n').unwrap();
        let words = shlex::split(header).unwrap();
        let option =
            |word: &String| word.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).unwrap();
        Self {
            name: words[0].trim_end_matches(':').to_owned(),
            expected: words[1].clone(),
            options: words[2..].iter().map(option).collect(),
            source,
        }
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.options.iter().filter(move |(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    fn words(&self, key: &str) -> Vec<&str> {
        self.values(key).flat_map(str::split_whitespace).collect()
    }

    fn check_says(&self, text: &str) -> Result<(), String> {
        let has = |words: &&str| text.to_lowercase().contains(&words.to_lowercase());
        if let Some(unwanted) = self.values("lacks").find(has) {
            return Err(format!("something says {unwanted:?}:\n{text}"));
        }
        let missing = self.values("says").find(|wanted| !has(wanted));
        missing.map_or(Ok(()), |wanted| Err(format!("nothing says {wanted:?}:\n{text}")))
    }

    /// Refuses a header that would let the case pass for the wrong reason.
    fn check_header(&self) -> Result<(), String> {
        const OPTIONS: [&str; 9] = ["tests", "ignored", "run", "says", "lacks", "at", "edition", "flags", "clippy"];
        if let Some((key, _)) = self.options.iter().find(|(key, _)| !OPTIONS.contains(&key.as_str())) {
            return Err(format!("there is no option `{key}`"));
        }
        match self.expected.as_str() {
            "pass" | "caught" | "kept" => Ok(()),
            "fail" | "error" if self.values("says").any(|text| !text.trim().is_empty()) => Ok(()),
            "fail" | "error" => Err("the case needs a `says` that names its cause".to_owned()),
            other => Err(format!("expected `pass`, `fail`, `error`, `caught` or `kept`, not `{other}`")),
        }
    }

    /// The source with the first or the second side of each `«¦»`.
    fn version(&self, side: usize) -> String {
        let pieces = self.source.split(['«', '»']).enumerate();
        pieces.map(|(index, piece)| piece.split('¦').nth(side * (index % 2)).unwrap()).collect()
    }

    fn build(&self, file: &str, source: &str) -> Build {
        let editions: Vec<String> = self.values("edition").map(|year| format!("--edition={year}")).collect();
        let mut flags = self.words("flags");
        flags.extend(editions.iter().map(String::as_str));
        let lints = self.values("clippy").next().is_some();
        flags.extend(lints.then_some("-Wclippy::pedantic"));
        Build::with(if lints { "clippy-driver" } else { "rustc" }, &format!("{file}-{}", self.name), source, &flags)
    }

    fn judge(&self, file: &str) -> Result<(), String> {
        self.check_header()?;
        if !["caught", "kept"].contains(&self.expected.as_str()) {
            return self.judge_build(&self.build(file, self.source));
        }
        let first = self.build(file, &self.version(0));
        _ = std::fs::remove_dir_all(first.folder.join("logicov"));
        let approved = approve(&first)?;
        if approve(&first)? != approved {
            return Err("approving twice changes the table".to_owned());
        }
        drop(first);
        let second = self.build(file, &self.version(1));
        self.judge_build(&second)?;
        let now = if self.expected == "kept" { approve(&second)? } else { return Ok(()) };
        let lost = approved.iter().find(|line| !now.contains(line));
        lost.map_or(Ok(()), |line| Err(format!("approving the second version rewrites {line:?}")))
    }

    fn judge_build(&self, build: &Build) -> Result<(), String> {
        if self.expected == "error" {
            let errors = || build.diagnostics.iter().filter(|diagnostic| diagnostic.is_error);
            let said: String = errors().map(|error| error.message.as_str()).collect();
            if build.succeeded
                || said.contains("panicked")
                || self.values("at").any(|at| errors().all(|error| error.at != at))
            {
                return Err(format!("not the expected error:\n{}", build.report()));
            }
            return self.check_says(&said);
        } else if !build.succeeded || self.expected == "pass" && !build.diagnostics.is_empty() {
            return Err(build.report());
        }
        let harm = build.folder.join("harm");
        _ = std::fs::remove_file(&harm);
        let (is_caught, selected) = (self.expected == "caught", self.words("run"));
        let run = build.run(if is_caught && selected.is_empty() { &["::agrees"] } else { &selected });
        if harm.exists() {
            return Err(format!("it did harm:\n{}", run.output));
        }
        let is_said = self.values("says").next().is_some() || run.output.contains("disagrees with its approved table");
        let has_passes = run.results.values().any(|status| *status == TestStatus::Passed);
        let as_expected = match self.expected.as_str() {
            "pass" | "kept" => run.succeeded && has_passes,
            _ => run.failed().count() > 0 && is_said,
        };
        let ignored = run.results.values().filter(|status| matches!(status, TestStatus::Ignored(_))).count();
        let tests = run.results.keys().filter(|name| !name.ends_with("::agrees")).count();
        let miscounted = [("tests", tests), ("ignored", ignored)]
            .into_iter()
            .any(|(key, actual)| self.values(key).any(|wanted| wanted != actual.to_string()));
        if !as_expected || miscounted {
            return Err(format!("expected {} {:?}:\n{}", self.expected, self.options, run.output));
        }
        self.check_says(&run.output)
    }
}

/// Approves the tables of `build`, after which its tests must pass. Returns their lines.
fn approve(build: &Build) -> Result<Vec<String>, String> {
    if !build.succeeded {
        return Err(build.report());
    }
    let run = build.run_with(&[], &[("LOGICOV_APPROVE", "1")]);
    if !run.succeeded {
        return Err(format!("it fails once it is approved:\n{}", run.output));
    }
    let files = std::fs::read_dir(build.folder.join("logicov")).map_err(|error| format!("no table: {error}"))?;
    let mut paths: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let text: String = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    Ok(text.lines().map(str::to_owned).collect())
}

#[test]
fn a_header_that_could_hide_a_fault_is_refused() {
    let is_refused = |header: &str| Case::parse(&format!("name: {header}\n")).check_header().is_err();
    for header in ["fail", "error at=b", "fail says=''", "pass say=x", "fails says=x"] {
        assert!(is_refused(header), "{header}");
    }
    assert!(!is_refused("pass") && !is_refused("fail says=x") && !is_refused("error says=x"));
}

#[test]
fn every_case_does_what_its_header_says() {
    let mut paths: Vec<_> = std::fs::read_dir("tests/cases").unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let files: Vec<_> = paths
        .iter()
        .map(|path| {
            (path.file_stem().unwrap().to_str().unwrap(), format!("\n{}", std::fs::read_to_string(path).unwrap()))
        })
        .collect();
    let cases = files
        .iter()
        .flat_map(|(file, text)| text.split("\n=== ").skip(1).map(move |block| (*file, Case::parse(block))));
    let only = std::env::var("CASE").ok();
    let chosen: Vec<_> = cases
        .filter(|(file, case)| {
            only.as_ref().is_none_or(|only| only.split(',').any(|only| only == case.name || only == *file))
        })
        .collect();
    assert!(!chosen.is_empty());
    let (queue, faults) = (Mutex::new(chosen), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((file, case)) = next() {
                    let fault = case.judge(file).err().map(|fault| format!("=== {file}: {}\n{fault}", case.name));
                    faults.lock().unwrap().extend(fault);
                }
            });
        }
    });
    let faults = faults.into_inner().unwrap();
    assert!(faults.is_empty(), "{}\n{} cases failed", faults.join("\n"), faults.len());
}
