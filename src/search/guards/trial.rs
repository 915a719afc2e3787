//! Running one input, and what is kept of that: the way that it takes, and the outcome that a row would store.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use logicov_core::table::{Datum, Pinned};
use logicov_core::text::{Lexeme, lexemes};

use super::cover::id;
use crate::exec::{Function, Runner, Sample, Unpinnable, pinned};
use crate::input::{Bounds, Dictionary, Tape};
use crate::probe::Stop;

/// How far a guard row may go beyond twice what the other rows need: in ticks, and in the text of its outcome.
const SPARE_TICKS: usize = 2000;
const SPARE_TEXT: usize = 400;
/// The runs that must agree on the outcome of a row. The order of a set of two is the same in every other run.
const STEADY_RUNS: usize = 24;
/// The timeouts that a call counts as if the `Debug` text of its state does not end, as that of a cyclic list.
const ENDLESS_TIMEOUTS: usize = 8;
/// A float beyond this is huge, and a number with more digits than this is long.
const HUGE: f64 = 1e9;
const LONG_DIGITS: usize = 5;

/// How a run ends.
#[derive(PartialEq)]
pub(super) enum End {
    Stored(Pinned),
    /// No row says so, since a wider integer would change that row.
    Overflows,
    /// The choices give no arguments that are admitted.
    Refused,
    /// It is slow, fatal or too long to read.
    Unfit,
}

/// A decision and one of its conditions, by their indices.
type Condition = (usize, usize);

/// Why two runs take different ways.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// A condition, with the values that it has in the first run.
    Condition(Condition, [bool; 2]),
    /// The first point that only the one reaches, and that only the other does.
    Points(Option<usize>, Option<usize>),
    /// Something that the probe does not see, with the shape of the first run.
    Unseen(u64),
}

impl Cause {
    /// The same, whichever of the two runs is the first.
    pub fn either_way(self) -> Self {
        match self {
            Self::Condition(condition, _) => Self::Condition(condition, [true; 2]),
            Self::Points(..) | Self::Unseen(_) => Self::Unseen(0),
        }
    }
}

pub(super) struct Trial {
    pub tape: Tape,
    pub end: End,
    /// The conditions in the order in which they are first evaluated, and whether each is ever false, and true.
    course: Vec<(Condition, [bool; 2])>,
    /// The points that it reaches, in ascending order. Each outcome of a decision that is not returned counts as one.
    pub points: Vec<usize>,
    /// How far the sides of each comparison are apart when it is first evaluated.
    pub gaps: Vec<(Condition, f64)>,
    /// The kind of its end, and the names in its result, such as `Some` or `true`.
    pub shape: u64,
    /// The paths of the state that it changes.
    pub changed: Vec<String>,
}

impl Trial {
    fn new(sample: Sample, end: End) -> Self {
        let (mut course, mut gaps) = (Vec::<(Condition, [bool; 2])>::new(), Vec::new());
        for observation in &sample.observations {
            for (index, value) in
                observation.conditions.iter().enumerate().filter_map(|(index, seen)| Some((index, seen.value?)))
            {
                let condition = (observation.decision, index);
                let at = course.iter().position(|(own, _)| *own == condition).unwrap_or_else(|| {
                    gaps.extend(observation.gap(index).map(|gap| (condition, gap)));
                    course.push((condition, [false; 2]));
                    course.len() - 1
                });
                course[at].1[usize::from(value)] = true;
            }
        }
        let (shape, changed) = match &end {
            End::Stored(pinned @ Pinned::Returns { result, .. }) => (
                id(names(&result.as_ref().map(Datum::to_debug).unwrap_or_default())),
                pinned.changed().into_iter().map(|(path, _)| path).collect(),
            ),
            other => (id((std::mem::discriminant(other), "no result")), Vec::new()),
        };
        let mut points = sample.points;
        let branches = sample.observations.iter().filter(|own| !own.source.returned);
        points.extend(branches.map(|own| usize::MAX / 2 + 2 * own.decision + usize::from(own.outcome())));
        points.sort_unstable();
        points.dedup();
        Self { tape: sample.tape, end, course, points, gaps, shape, changed }
    }

    pub fn is_storable(&self) -> bool {
        matches!(self.end, End::Stored(_))
    }

    pub fn returns(&self) -> bool {
        matches!(self.end, End::Stored(Pinned::Returns { .. }))
    }

    /// Whether the two have the same values of conditions, the same points and the same shape.
    pub fn has_way_of(&self, other: &Self) -> bool {
        self.shape == other.shape && self.course == other.course && self.points == other.points
    }

    /// Stands for its way, with the parts of the state that it changes.
    pub fn way(&self) -> u64 {
        id((self.shape, &self.course, &self.points, &self.changed))
    }

    /// Whether both could be rows, with different outcomes.
    pub fn contrasts_with(&self, other: &Self) -> bool {
        self.is_storable() && other.is_storable() && self.end != other.end
    }

    pub fn cause(&self, other: &Self) -> Cause {
        let differs = |(condition, values): &&(Condition, [bool; 2])| {
            other.course.iter().any(|(own, theirs)| own == condition && theirs != values)
        };
        let only = |one: &Self, other: &Self| one.points.iter().copied().find(|point| !other.points.contains(point));
        match (self.course.iter().find(differs), only(self, other), only(other, self)) {
            (Some(&(condition, values)), ..) => Cause::Condition(condition, values),
            (None, None, None) => Cause::Unseen(self.shape),
            (None, own, theirs) => Cause::Points(own, theirs),
        }
    }

    /// All that it shows, one by one: values of conditions, points, its shape, and what it changes by way of each point.
    pub fn facts(&self) -> Vec<u64> {
        let values = self.course.iter().flat_map(|(condition, values)| {
            [0, 1].into_iter().filter(|&value| values[value]).map(move |value| id(("value", condition, value)))
        });
        let points = self.points.iter().map(|point| id(("point", point)));
        let places = || self.points.iter().map(Some).chain([None]);
        let changes = self.changed.iter().flat_map(|path| places().map(move |point| id(("change", path, point))));
        values.chain(points).chain(changes).chain([self.shape]).collect()
    }
}

/// The words of a `Debug` text that are outside its strings and characters.
fn names(text: &str) -> BTreeSet<&str> {
    lexemes(text)
        .filter(Lexeme::is_word)
        .map(|word| word.text)
        .filter(|word| word.starts_with(char::is_alphabetic))
        .collect()
}

/// Whether `outcome` has a long number that comes of a huge float. Platforms disagree on the sine of such a float.
fn is_delicate(tape: &Tape, outcome: &str) -> bool {
    tape.0.iter().any(|own| own.kind.is_float() && own.number().is_finite() && own.number().abs() > HUGE)
        && outcome.split('.').skip(1).any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() > LONG_DIGITS)
}

/// Runs each input once, within a budget.
pub(super) struct Trials {
    runner: Runner,
    /// The bounds that it started with.
    bounds: Bounds,
    budget: usize,
    fuel: usize,
    longest_text: usize,
    done: HashMap<u64, Rc<Trial>>,
    facts: HashSet<u64>,
    /// The runs that return and were the first to show a fact.
    pub novel: Vec<Rc<Trial>>,
}

impl Trials {
    pub fn new(function: &'static Function, bounds: Bounds, rows: &[&Tape], budget: usize) -> Self {
        let mut runner = Runner::within(function, bounds.clone());
        let (mut ticks, mut text) = (0, 0);
        for &row in rows {
            let sample = runner.unbounded(|runner| runner.run(row.clone()));
            let outcome = pinned(&runner, &sample.tape, &sample.result).map(|own| own.to_string());
            (ticks, text) = (ticks.max(sample.ticks), text.max(outcome.map_or(0, |own| own.len())));
        }
        runner.refund_since(0);
        let (fuel, longest_text, (done, facts, novel)) =
            (2 * ticks + SPARE_TICKS, 2 * text + SPARE_TEXT, Default::default());
        Self { runner, bounds, budget, fuel, longest_text, done, facts, novel }
    }

    /// The constants of the function and of what it calls, with the named ones that `rows` get to.
    pub fn dictionary(&mut self, rows: &[&Tape]) -> Dictionary {
        let (mut dictionary, suite) = (Dictionary::default(), self.runner.function.suite);
        dictionary.own.extend(&suite.model.literals);
        for &row in rows {
            self.runner.constants(row).iter().for_each(|text| dictionary.own.scan(text));
        }
        dictionary.own.extend(&suite.nearby.called);
        dictionary
    }

    pub fn calls(&self) -> usize {
        self.runner.calls()
    }

    pub fn calls_left(&self) -> usize {
        if self.is_cut_short() { 0 } else { self.budget.saturating_sub(self.calls()) }
    }

    fn is_cut_short(&self) -> bool {
        self.runner.is_exhausted() || self.runner.bounds != self.bounds
    }

    /// The bounds that costly runs have led to, if there were any.
    pub fn new_bounds(&self) -> Option<Bounds> {
        (self.runner.bounds != self.bounds).then(|| self.runner.bounds.clone())
    }

    pub fn run(&mut self, tape: Tape) -> Rc<Trial> {
        let key = tape.fingerprint();
        if let Some(done) = self.done.get(&key) {
            return Rc::clone(done);
        }
        let trial = Rc::new(self.run_anew(tape));
        if trial.returns() && trial.facts().into_iter().filter(|fact| self.facts.insert(*fact)).count() > 0 {
            self.novel.push(Rc::clone(&trial));
        }
        self.done.insert(key, Rc::clone(&trial));
        trial
    }

    fn run_anew(&mut self, tape: Tape) -> Trial {
        if self.is_cut_short() {
            let (course, points, gaps, changed) = Default::default();
            return Trial { tape, end: End::Unfit, course, points, gaps, shape: 0, changed };
        }
        self.runner.refuel(self.fuel);
        let sample = self.runner.run(tape);
        let fits = |pinned: &Pinned| {
            let text = pinned.to_string();
            text.len() <= self.longest_text && !is_delicate(&sample.tape, &text)
        };
        let end = match &sample.result {
            Err(stop) if stop.is_overflow() => End::Overflows,
            Err(Stop::NoArguments | Stop::Inadmissible) => End::Refused,
            result => {
                let outcome = pinned(&self.runner, &sample.tape, result);
                if matches!(outcome, Err(Unpinnable::Endless)) {
                    self.runner.count_timeouts(ENDLESS_TIMEOUTS);
                }
                outcome.ok().filter(fits).map_or(End::Unfit, End::Stored)
            }
        };
        Trial::new(sample, end)
    }

    /// Whether further runs all end as `trial` did.
    pub fn is_steady(&mut self, trial: &Trial) -> bool {
        (0..STEADY_RUNS).all(|_| self.run_anew(trial.tape.clone()).end == trial.end)
    }
}
