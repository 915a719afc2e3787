//! What the tests tell `cargo logicov`.
//!
//! While [`VARIABLE`] names a folder, each process appends to one file there per attribute: the
//! version of this crate, an [`Origin`], and then [`Event`]s.

#[cfg(test)]
mod tests;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::suite::Suite;
use crate::table::{Change, ChangeKind, Datum, Location, Pinned, StoredRow};
use crate::wire::Wire;
use crate::{enums, structs};

/// The environment variable that names the folder for the records.
pub const VARIABLE: &str = "LOGICOV_RECORD";

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One attribute of one function.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin<S = Suite> {
    /// The package, as `name@version`. Its folder may have moved since the build.
    pub package: String,
    /// The path of the function's module, with the name of its crate.
    pub module: String,
    /// The source file, as rustc names it: mostly from the root of the workspace.
    pub file: String,
    /// The path of its approved table within the package, if that is its oracle.
    pub table: Option<String>,
    /// All that its tests know.
    pub suite: S,
}

/// An origin as the tests have it, with the suite [encoded](Suite::encode).
pub type Encoded = Origin<String>;

/// Something that happened to a function.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A generated test ran. `cargo logicov measure` makes one of these for each row that it asks for.
    Test(TestRun),
    /// Its approved table should change. Each process may say so once.
    Pending(Proposal),
    /// A generated test has checked a call.
    Observed(Observed),
}

/// What a requirement or one of its tests came to, as reports say it. They are ordered from the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The requirement is met.
    #[default]
    Met,
    /// The user has waived it.
    Waived,
    /// It is proved that no input meets it.
    Infeasible,
    /// A weaker criterion's requirement is met instead.
    Relaxed,
    /// When measuring: the user's tests lack this row.
    Missing,
    /// It needs the value of a call that the function skips.
    NotForced,
    /// No input was found.
    NotFound,
    /// It stands for decisions that logicov cannot see.
    NotSeen,
    /// The result is not the expected one, or none has been approved.
    Failed,
}

impl Outcome {
    /// Whether a coverage level takes it into account.
    pub const fn counts(self) -> bool {
        !matches!(self, Self::Waived | Self::Infeasible)
    }

    /// Its name in a report. JSON has the same, with `_` for a space.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Waived => "waived",
            Self::Infeasible => "infeasible",
            Self::Relaxed => "relaxed",
            Self::Missing => "missing",
            Self::NotFound => "not found",
            Self::NotForced => "not forced",
            Self::NotSeen => "not seen",
            Self::Failed => "failed",
        }
    }
}

/// One test of a requirement.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestRun {
    /// The index of its plan.
    pub plan: usize,
    /// The index of its requirement.
    pub requirement: usize,
    /// Its index among the tests of that.
    pub side: usize,
    /// What it came to.
    pub outcome: Outcome,
    /// Why, or what else there is to say. It may be empty, or have several lines.
    pub reason: String,
    /// The rung of the requirement that is met. For `mcdc`, its link tells unique cause from masking.
    pub rung: Option<usize>,
    /// The text of each argument, if it has any. For a missing row, they would supply it.
    pub arguments: Vec<String>,
    /// The value of each variable in the view of that rung, if its goal is about rows.
    pub row: Vec<Option<bool>>,
    /// The function's result.
    pub result: Option<String>,
    /// The oracle's, or the approved one.
    pub expected: Option<String>,
    /// When measuring: the user's test that gave the row, if its thread has a name.
    pub met_by: Option<String>,
    /// For `agrees`: the inputs that it tried and could not compare, by their reason.
    pub uncompared: Vec<Uncompared>,
}

/// Why function and oracle could not be compared on an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// The function was given up, since it ran for too long or asked for too much memory.
    FunctionGivenUp,
    /// The oracle was given up.
    OracleGivenUp,
    /// The oracle panics, or fails an assertion.
    OraclePanics,
}

impl Obstacle {
    /// What a report says of it. JSON has the same, with `_` for a space.
    pub const fn phrase(self) -> &'static str {
        match self {
            Self::FunctionGivenUp => "function ran too long",
            Self::OracleGivenUp => "oracle ran too long",
            Self::OraclePanics => "oracle panicked",
        }
    }
}

/// The inputs that were not compared for one reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Uncompared {
    /// That reason.
    pub why: Obstacle,
    /// How many different ones there were.
    pub count: usize,
    /// The text of each argument of the smallest.
    pub arguments: Vec<String>,
}

/// Changes that wait for approval.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// Where the table is.
    pub location: Location,
    /// If the function has no table, those that it may have had under another name. The likeliest comes first.
    pub orphans: Vec<PathBuf>,
    /// The changes, each of which can be [applied](Location::apply) without the others. With none, approving only
    /// brings the names of the table up to date.
    pub changes: Vec<Change>,
}

/// What one call did, for `cargo logicov measure --generated`.
#[derive(Clone, Debug, PartialEq)]
pub struct Observed {
    /// The test that has checked it.
    pub test: String,
    /// Decisions, each with the values of its conditions.
    pub rows: Vec<(usize, Vec<Option<bool>>)>,
    /// Points.
    pub points: Vec<usize>,
}

/// One file.
#[derive(Clone, Debug, PartialEq)]
pub struct Log<S = Suite> {
    /// What it is about.
    pub origin: Origin<S>,
    /// What happened, in order.
    pub events: Vec<Event>,
}

impl<S> Log<S> {
    /// What its approved table waits for.
    pub fn proposal(&self) -> Option<&Proposal> {
        self.events.iter().find_map(|event| if let Event::Pending(proposal) = event { Some(proposal) } else { None })
    }
}

/// A file that is being written.
#[derive(Debug)]
pub struct Writer(fs::File);

impl Writer {
    /// Starts a new file in `folder`.
    pub fn create(folder: &Path, origin: &Encoded) -> io::Result<Self> {
        static FILES: AtomicUsize = AtomicUsize::new(0);
        let mut text = format!("{VERSION}\n");
        origin.put(&mut text);
        // An earlier process may have had the same id.
        loop {
            let attempt = FILES.fetch_add(1, Ordering::Relaxed);
            match fs::File::create_new(folder.join(format!("{}-{attempt:06}", std::process::id()))) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => return file.and_then(|mut file| file.write_all(text.as_bytes()).map(|()| Self(file))),
            }
        }
    }

    /// Appends `event`.
    pub fn add(&mut self, event: &Event) -> io::Result<()> {
        let mut text = String::new();
        event.put(&mut text);
        self.0.write_all(text.as_bytes())
    }
}

/// Every log in `folder`, in no particular order. What a process that died left unfinished is left out.
pub fn read_encoded(folder: &Path) -> io::Result<Vec<Log<String>>> {
    let mut logs = Vec::new();
    for entry in fs::read_dir(folder)? {
        let bytes = fs::read(entry?.path())?;
        let text = String::from_utf8_lossy(&bytes);
        let Some((version, mut text)) = text.split_once('\n') else { continue };
        if version != VERSION {
            return Err(io::Error::other(format!(
                "the tests use logicov {version}, and this is cargo-logicov {VERSION}; install the same version"
            )));
        }
        let Some(origin) = Encoded::take(&mut text) else { continue };
        logs.push(Log { origin, events: std::iter::from_fn(|| Event::take(&mut text)).collect() });
    }
    Ok(logs)
}

/// Every log in `folder`, as [`read_encoded`] finds them, with its suite decoded.
#[inline]
pub fn read(folder: &Path) -> io::Result<Vec<Log>> {
    let decoded = |Log { origin: Origin { package, module, file, table, suite }, events }: Log<String>| {
        Some(Log { origin: Origin { package, module, file, table, suite: Suite::decode(&suite)? }, events })
    };
    Ok(read_encoded(folder)?.into_iter().filter_map(decoded).collect())
}

structs! {
    Encoded { package, module, file, table, suite }
    TestRun { plan, requirement, side, outcome, reason, rung, arguments, row, result, expected, met_by, uncompared }
    Uncompared { why, count, arguments }
    Proposal { location, orphans, changes }
    Location { path, former, is_shared }
    Observed { test, rows, points }
    Change { kind, old, new, why }
    StoredRow { attribute, is_guard, arguments, pinned, replay }
}

enums! {
    ChangeKind { 0 Outcome, 1 Dropped, 2 Completed, 3 Added, 4 Guard, 5 Respelled }
    Datum { 0 Bool(value), 1 Integer(value), 2 Float(bits), 3 Text(text), 4 List(items), 5 Table(fields) }
    Pinned { 0 Returns { result, after }, 1 Panics { only_in_debug } }
    Event { 0 Test(run), 1 Pending(proposal), 2 Observed(observed) }
    Obstacle { 0 FunctionGivenUp, 1 OracleGivenUp, 2 OraclePanics }
    Outcome { 0 Met, 1 Relaxed, 2 Failed, 3 Infeasible, 4 NotFound, 5 Waived, 6 Missing, 7 NotSeen, 8 NotForced }
}
