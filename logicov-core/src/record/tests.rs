//! Records through real files.

use std::fs;

use super::{Event, Log, Observed, Origin, Outcome, TestRun, Writer, read};
use crate::fixtures::{Folder, suite};

fn origin<S>(module: &str, suite: S) -> Origin<S> {
    let [package, module, file] = ["p", module, "src/lib.rs"].map(str::to_owned);
    Origin { package, module, file, table: None, suite }
}

#[test]
fn each_writer_has_its_own_log_which_ends_at_the_last_whole_event() {
    let folder = Folder::new("logs");
    // An earlier process with this id died before it wrote anything.
    for attempt in 0..8 {
        fs::write(folder.0.join(format!("{}-{attempt:06}", std::process::id())), "").unwrap();
    }
    let run = TestRun { outcome: Outcome::NotFound, row: vec![None, Some(true)], ..TestRun::default() };
    let call = Observed { test: "two\nlines".to_owned(), rows: vec![(1, vec![Some(false), None])], points: vec![2] };
    let events = vec![Event::Test(run), Event::Observed(call)];
    let [mut whole, mut cut] =
        ["a", "b"].map(|module| Writer::create(&folder.0, &origin(module, suite().encode())).unwrap());
    for event in &events {
        whole.add(event).unwrap();
        cut.add(event).unwrap();
    }
    cut.0.set_len(cut.0.metadata().unwrap().len() - 1).unwrap();
    let mut logs = read(&folder.0).unwrap();
    logs.sort_by(|a, b| a.origin.module.cmp(&b.origin.module));
    let first = Log { origin: origin("b", suite()), events: events[..1].to_vec() };
    assert_eq!(logs, [Log { origin: origin("a", suite()), events }, first]);
}

#[test]
fn another_version_and_a_missing_folder_are_errors() {
    let folder = Folder::new("versions");
    assert!(Writer::create(&folder.0.join("missing"), &origin("a", suite().encode())).is_err());
    fs::write(folder.0.join("old"), "0.0.0\n").unwrap();
    assert!(read(&folder.0).unwrap_err().to_string().contains("the tests use logicov 0.0.0"));
}
