//! What the tests of one attribute share: the function, its verdicts, its table and its record.

use std::sync::OnceLock;

use logicov_core::record::{Encoded, Event, Proposal};
use logicov_core::suite::{Attribute, Suite};
use logicov_core::table::{self, ChangeKind, Table};

use super::approved::Approved;
use super::message::{Message, shortened};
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
    approved: OnceLock<Result<Approved, table::Error>>,
}

impl Harness {
    pub fn new(encoded: &str, site: Site, driver: Driver) -> Self {
        let suite = Suite::decode(encoded).expect("`logicov` and `logicov-macros` have the same version");
        let recorder = Recorder::new(Encoded {
            package: site.package.unwrap_or_default().to_owned(),
            module: site.module.to_owned(),
            file: site.file.to_owned(),
            table: suite.table.map(|_| site.table_name(&suite.module)),
            suite: encoded.to_owned(),
        });
        let function = Function::load(suite, driver);
        Self {
            function,
            verdicts: Verdicts::new(function),
            recorder,
            results: Results::default(),
            has_effect: OnceLock::new(),
            site,
            approved: OnceLock::new(),
        }
    }

    /// The path of the function's table within the package.
    pub(super) fn table_name(&self) -> String {
        self.site.table_name(&self.function.suite.module)
    }

    /// The function's table, if that is its oracle.
    pub(super) fn approved(&'static self) -> Option<&'static Result<Approved, table::Error>> {
        let attribute = self.function.suite.table?;
        Some(self.approved.get_or_init(|| self.open_table(attribute)))
    }

    /// Reads and replays the table; with `LOGICOV_APPROVE=1`, after bringing it up to date.
    fn open_table(&'static self, attribute: Attribute) -> Result<Approved, table::Error> {
        let path = self.site.folder().join(self.table_name());
        let replayed = |table: &Table| Approved::new(&self.verdicts, self.site, attribute, table);
        if std::env::var_os(table::APPROVE).is_some_and(|value| value == "1") {
            let function = &self.function.suite.function;
            let changes = table::update(&path, function, |table| replayed(table).changes().to_vec())?;
            let lines: String = table::summary(&changes).iter().map(|line| format!("  {line}\n")).collect();
            let report = format!("approved for `{function}` in {}:\n{lines}", self.table_name());
            // nextest shows nothing of a test that passes.
            if std::env::var_os("NEXTEST").is_some() && changes.iter().any(|own| own.kind <= ChangeKind::Dropped) {
                panic!("{report}\nThis test fails once, so that nextest shows the stored rows that have changed.");
            } else if !changes.is_empty() {
                say(&format!("logicov: {report}"));
            }
        }
        let approved = replayed(&Table::open(&path)?);
        if let Some(changes) = FOLDER.as_ref().map(|_| approved.changes().to_vec()).filter(|all| !all.is_empty()) {
            self.recorder.record(|| Event::Pending(Proposal { path: path.display().to_string(), changes }));
        }
        Ok(approved)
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
