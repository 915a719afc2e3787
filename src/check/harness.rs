//! What the tests of one attribute share: the function, its verdicts, its table and its record.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use logicov_core::record::{Encoded, Event, Proposal};
use logicov_core::suite::{Attribute, Plan, Suite};
use logicov_core::table::{self, Change, ChangeKind, Location, Table};

use super::approved::Approved;
use super::message::{Message, shortened};
use super::orphans;
use super::recorder::{FOLDER, Recorder};
use super::site::Site;
use super::verdicts::Verdicts;
use super::worker::{Results, say};
use crate::exec::{Driver, Function};

pub(crate) struct Harness {
    pub function: &'static Function,
    pub verdicts: Verdicts,
    pub recorder: Recorder,
    pub(super) results: Results,
    /// Whether the function changes its arguments on any input that the tests know.
    pub(super) has_effect: OnceLock<bool>,
    site: Site,
    /// The plans that the tests are named after, if a wrong guess has voided their proofs.
    listed: Option<Vec<Plan>>,
    /// Where its table is, if that is its oracle.
    pub(super) location: Location,
    approved: OnceLock<Result<Approved, Unusable>>,
}

/// Why the tests cannot use a table.
pub(super) enum Unusable {
    /// The file cannot be read or written.
    File(table::Error),
    /// The function has none, and may have had one of these. A fresh one would approve whatever has changed with its name.
    Orphans(Vec<PathBuf>),
}

impl Harness {
    pub fn new(encoded: &str, site: Site, driver: Driver, is_confirmed: bool) -> Self {
        let mut suite = Suite::decode(encoded).expect("`logicov` and `logicov-macros` have the same version");
        let location = suite.table.map(|_| orphans::locate(site, &suite));
        let recorder = Recorder::new(Encoded {
            package: site.package.map(Option::unwrap_or_default).join("@"),
            module: site.module.to_owned(),
            file: site.source().display().to_string(),
            table: location.as_ref().map(|location| within_package(location.source())),
            suite: encoded.to_owned(),
        });
        let listed = (!is_confirmed).then(|| suite.plans.clone());
        if !is_confirmed {
            suite.doubt();
        }
        let function = Function::load(suite, driver);
        Self {
            function,
            verdicts: Verdicts::new(function),
            recorder,
            results: Results::default(),
            has_effect: OnceLock::new(),
            site,
            listed,
            location: location.unwrap_or_default(),
            approved: OnceLock::new(),
        }
    }

    /// The plan with this index, as the macro has made it.
    pub(super) fn listed(&self, plan: usize) -> &Plan {
        &self.listed.as_ref().unwrap_or(&self.function.suite.plans)[plan]
    }

    /// The path of the function's table within the package.
    pub(super) fn table_name(&self) -> String {
        within_package(self.location.source())
    }

    /// The function's table, if that is its oracle.
    pub(super) fn approved(&'static self) -> Option<&'static Result<Approved, Unusable>> {
        let attribute = self.function.suite.table?;
        Some(self.approved.get_or_init(|| self.open_table(attribute)))
    }

    /// Reads and replays the table; with `LOGICOV_APPROVE=1`, after bringing it up to date.
    fn open_table(&'static self, attribute: Attribute) -> Result<Approved, Unusable> {
        let (suite, location) = (self.function.suite, &self.location);
        let orphans = orphans::likely(self.site, suite, location);
        let replayed = |table: &Table| Approved::new(&self.verdicts, self.site, attribute, table);
        // `cargo logicov` cannot take the variable away if Cargo's configuration sets it.
        if FOLDER.is_none() && orphans.is_empty() && std::env::var_os(table::APPROVE).is_some_and(|value| value == "1")
        {
            let changes = location.update(&suite.function, |table| replayed(table).changes().to_vec());
            self.announce(&changes.map_err(Unusable::File)?);
        }
        let table = location.open().map_err(Unusable::File)?;
        let approved = replayed(&table);
        if FOLDER.is_some() && (!approved.changes().is_empty() || location.is_misnamed(&table, &suite.function)) {
            let (location, orphans, changes) = (location.clone(), orphans.clone(), approved.changes().to_vec());
            self.recorder.record(|| Event::Pending(Proposal { location, orphans, changes }));
        }
        if orphans.is_empty() { Ok(approved) } else { Err(Unusable::Orphans(orphans)) }
    }

    /// Shows the `changes` that have been approved.
    fn announce(&self, changes: &[Change]) {
        let report = |changes: &mut dyn Iterator<Item = &Change>| {
            let lines: String = table::summary(changes).iter().map(|line| format!("  {line}\n")).collect();
            let (function, table) = (&self.function.suite.function, self.table_name());
            (!lines.is_empty()).then(|| format!("logicov: approved for `{function}` in {table}:\n{lines}"))
        };
        report(&mut changes.iter()).inspect(|text| say(text));
        // nextest hides what a passing test prints, and a failing one would stop the approval of the other tables.
        if std::env::var_os("NEXTEST").is_some()
            && let Some(text) = report(&mut changes.iter().filter(|change| change.kind <= ChangeKind::Dropped))
        {
            let terminal =
                std::fs::File::options().write(true).open(if cfg!(windows) { "CONOUT$" } else { "/dev/tty" });
            _ = terminal.and_then(|mut terminal| terminal.write_all(format!("\n{text}\n").as_bytes()));
        }
    }

    /// The name by which the test harness knows the test at `path` within the module of the function's tests.
    pub fn test_name(&self, path: &str) -> String {
        self.site.module.split("::").skip(1).chain([&self.function.suite.module, path]).collect::<Vec<_>>().join("::")
    }

    /// Starts a failure that points at `line`; for 0, at the function.
    pub(super) fn message(&self, headline: &str, line: usize) -> Message {
        Message::new(&self.function.suite.function, headline, &self.place(line))
    }

    /// Says something about a passing test.
    pub(super) fn remark(&self, line: usize, text: &str) {
        say(&format!("logicov: `{}` ({}), {}\n", self.function.suite.function, self.place(line), shortened(text)));
    }

    fn place(&self, line: usize) -> String {
        format!("{}:{}", self.site.file, if line == 0 { self.function.suite.line } else { line })
    }
}

/// The path of a `table` within its package.
pub(super) fn within_package(table: &Path) -> String {
    format!("logicov/{}", table.file_name().unwrap_or_default().display())
}
