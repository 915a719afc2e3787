//! From what the tests have shown of a function to what each of its requirements comes to.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use logicov_analysis::record::Sight;
use logicov_analysis::source;
use logicov_core::criteria::{About, Criterion, Requirement};
use logicov_core::logic::{Goal, Model, Pool, Role, Row, RowGoal, View};
use logicov_core::record::{Event, Log, Origin, Outcome, TestRun};
use logicov_core::suite::{Entry, Place, Suite};

use super::Workspace;
use super::function::Measured;
use super::marks::Marks;
use crate::cargo::recording::Recording;
use crate::paths::relative;
use crate::words::counted;

const BLIND: &str = "on this target, logicov cannot tell a `const fn` that runs from one that the compiler evaluates";
const NOT_SEEN: &str = "logicov cannot follow the decisions in this code; move them out of it, as into a `let`, \
    or write `// logicov: waive(reason = \"..\")` above it";

/// The test that has shown something, if it has a name.
type Test = Option<String>;

/// A decision or a point, in a way that does not depend on how the model around it is numbered.
#[derive(PartialEq, Eq, Hash)]
enum Spot {
    Decision(Vec<Place>),
    /// Its line, its text, and how many before it have both.
    Point(usize, String, usize),
}

impl Spot {
    fn of_point(model: &Model, index: usize) -> Self {
        let own = &model.points[index];
        let alike = model.points[..index].iter().filter(|other| *other == own).count();
        Self::Point(own.line, own.text.clone(), alike)
    }
}

/// What the generated tests have shown, by its file and its place there. A point has no values.
#[derive(Default)]
pub struct Generated(HashMap<(String, Spot), Vec<Given>>);

/// The values of a row, and the test that gave it.
type Given = (Vec<Option<bool>>, Test);

impl Generated {
    pub fn new(root: &Path, logs: &[Log]) -> Self {
        let mut all = Self::default();
        for Log { origin: Origin { file, suite, .. }, events } in logs {
            for event in events {
                let Event::Observed(call) = event else { continue };
                let rows = call
                    .rows
                    .iter()
                    .map(|(index, values)| (Spot::Decision(suite.places[*index].clone()), values.clone()));
                for (spot, values) in
                    rows.chain(call.points.iter().map(|&own| (Spot::of_point(&suite.model, own), Vec::new())))
                {
                    all.0
                        .entry((relative(root, Path::new(file)), spot))
                        .or_default()
                        .push((values, Some(call.test.clone())));
                }
            }
        }
        // The order in which the tests ran must not show.
        all.0.values_mut().for_each(|own| own.sort());
        all
    }

    fn at(&self, file: &str, spot: Spot) -> impl Iterator<Item = (Vec<Option<bool>>, Test)> {
        self.0.get(&(file.to_owned(), spot)).into_iter().flatten().cloned()
    }
}

/// A log for each function of `workspace` that is `built`, and a warning of the others.
pub fn all(
    workspace: Workspace,
    root: &Path,
    marks: &Marks,
    built: &HashSet<usize>,
    generated: &Generated,
) -> (Recording, Vec<String>) {
    let (mut recording, mut unbuilt) = (Recording::default(), Vec::new());
    for file in workspace.files {
        let (name, modules) = (relative(root, &file.paths[0]), source::Origin::new(&file.paths[0]).module().1.to_vec());
        for mut function in file.functions {
            if marks.is_blind() && function.may_be_const {
                function.failure = Some(BLIND.to_owned());
            }
            let shown = Shown::new(&function, marks, &|spot| generated.at(&name, spot).collect());
            let module = [std::slice::from_ref(&file.crate_name), &modules, &function.modules].concat().join("::");
            let Some((suite, runs)) = shown.judged(built) else {
                unbuilt.push(name.clone());
                continue;
            };
            let origin = Origin { package: file.package.clone(), module, file: name.clone(), table: None, suite };
            recording.logs.push(Log { origin, events: runs.into_iter().map(Event::Test).collect() });
        }
    }
    let count = unbuilt.len();
    unbuilt.dedup();
    let warning = (count > 0).then(|| {
        let files = if unbuilt.len() > 5 { format!("{} and others", unbuilt[..4].join(", ")) } else { unbuilt.join(", ") };
        format!(
            "the level leaves out {} with decisions that this build lacks, in {files}; other features or targets may have them",
            counted(count, "function")
        )
    });
    (recording, warning.into_iter().collect())
}

/// What the tests have shown of one function.
struct Shown<'a> {
    function: &'a Measured,
    pools: Vec<Pool<Test>>,
    points: HashMap<usize, Test>,
}

impl<'a> Shown<'a> {
    fn new(function: &'a Measured, marks: &Marks, generated: &dyn Fn(Spot) -> Vec<(Vec<Option<bool>>, Test)>) -> Self {
        let Suite { model, places, .. } = &function.suite;
        let cells = function.recorded.table.cells.iter();
        let mut all: Vec<_> =
            cells.filter_map(|(cell, sight)| Some((sight.clone(), marks.test(function.base + cell)?))).collect();
        all.sort_by(|(_, a), (_, b)| (a.is_none(), a).cmp(&(b.is_none(), b)));
        for (index, own) in places.iter().enumerate() {
            all.extend(
                generated(Spot::Decision(own.clone()))
                    .into_iter()
                    .map(|(values, test)| (Sight::Row(index, values), test)),
            );
        }
        for index in 0..model.points.len() {
            all.extend(
                generated(Spot::of_point(model, index)).into_iter().map(|(_, test)| (Sight::Point(index), test)),
            );
        }
        let mut this =
            Self { function, pools: model.decisions.iter().map(|_| Pool::default()).collect(), points: HashMap::new() };
        for (sight, test) in all {
            match sight {
                Sight::Point(index) => _ = this.points.entry(index).or_insert(test),
                Sight::Row(index, values) => {
                    _ = this.pools[index].insert(Row::new(&model.decisions[index].by_condition, values), test)
                }
            }
        }
        this
    }

    /// Its suite, without what is not `built`, and the result of each test of that; unless nothing is left.
    fn judged(&self, built: &HashSet<usize>) -> Option<(Suite, Vec<TestRun>)> {
        let Measured { suite, recorded, base, built_mark, failure, .. } = self.function;
        let is_built = |position: &usize| built.contains(&(base + position));
        let built_marks = if failure.is_none() { &recorded.built_marks[..] } else { &[] };
        match built_mark {
            Some((_, position)) => is_built(position).then_some(())?,
            None => {
                (built_marks.is_empty() || built_marks.iter().any(|(_, position)| is_built(position))).then_some(())?
            }
        }
        let mut kept = suite.clone();
        for (about, _) in built_marks.iter().filter(|(_, position)| !is_built(position)) {
            match *about {
                About::Decision(index) => kept.model.decisions[index].role = Role::LeftOut,
                About::Point(index) => kept.model.points[index].role = Role::LeftOut,
                _ => {}
            }
        }
        let [all, left] =
            [&suite.model, &kept.model].map(|model| Criterion::Mcdc.requirements(model).unwrap_or_default());
        let (mut indices, mut runs) = (0..all.len(), Vec::new());
        kept.plans[0].entries.clear();
        for (requirement, own) in left.iter().enumerate() {
            let index = indices.find(|index| all[*index].about == own.about)?;
            kept.plans[0].entries.push(suite.plans[0].entries[index].clone());
            runs.extend(self.runs(index, own).into_iter().enumerate().map(|(side, run)| TestRun {
                requirement,
                side,
                ..run
            }));
        }
        (!left.is_empty()).then_some((kept, runs))
    }

    /// The tests of `requirement`, which has this index.
    fn runs(&self, index: usize, requirement: &Requirement) -> Vec<TestRun> {
        let Measured { suite, recorded, failure, waived, .. } = self.function;
        let alike = |outcome, reason: &str| {
            vec![TestRun { outcome, reason: reason.to_owned(), ..TestRun::default() }; requirement.tests.len()]
        };
        let unrecorded = match requirement.about {
            About::Condition(decision, _) => {
                recorded.unrecorded.iter().find(|(own, _)| *own == decision).map(|(_, why)| *why)
            }
            _ => (suite.plans[0].entries[index] == Entry::Unseen).then_some(NOT_SEEN),
        };
        self.met(requirement).unwrap_or_else(|| {
            match (&suite.plans[0].entries[index], &waived[index], failure.as_deref().or(unrecorded)) {
                (Entry::Infeasible(why), ..) => alike(Outcome::Infeasible, why),
                (_, Some(why), _) => alike(Outcome::Waived, why),
                (_, _, Some(why)) => alike(Outcome::NotSeen, why),
                (Entry::Open { seeds, .. }, ..) => self.missing(requirement, seeds),
                _ => alike(Outcome::Missing, ""),
            }
        })
    }

    /// The goals that meet `requirement`, each with its rung.
    fn goals(requirement: &Requirement) -> impl Iterator<Item = (usize, &RowGoal)> {
        let own = requirement.rungs[..requirement.own_rungs()].iter().enumerate();
        own.filter_map(|(rung, own)| if let Goal::Rows(goal) = &own.goal { Some((rung, goal)) } else { None })
    }

    /// The test for a `row` that has been shown.
    fn shown(&self, rung: usize, decision: usize, row: usize) -> TestRun {
        let (row, test) = &self.pools[decision].entries[row];
        TestRun { rung: Some(rung), row: row.values.clone(), met_by: test.clone(), ..TestRun::default() }
    }

    fn met(&self, requirement: &Requirement) -> Option<Vec<TestRun>> {
        if let About::Point(point) = requirement.about {
            return Some(vec![TestRun {
                rung: Some(0),
                met_by: self.points.get(&point)?.clone(),
                ..TestRun::default()
            }]);
        }
        Self::goals(requirement).find_map(|(rung, goal)| {
            let formula = &self.function.suite.model.decisions[goal.decision].by_condition;
            let rows = self.pools[goal.decision].witness(formula, goal, |_| Some(0))?;
            Some(rows.into_iter().map(|row| self.shown(rung, goal.decision, row)).collect())
        })
    }

    /// The tests of a requirement that is not met, for which the plan has these `seeds`.
    fn missing(&self, requirement: &Requirement, seeds: &[usize]) -> Vec<TestRun> {
        let Measured { suite, arguments, .. } = self.function;
        let planned = |seed: usize| suite.plans[0].seeds[seed].row.as_ref().filter(|row| row.view == View::Conditions);
        let proposed = |seed: Option<&usize>| TestRun {
            outcome: Outcome::Missing,
            row: seed.and_then(|&seed| planned(seed)).map(|row| row.values.clone()).unwrap_or_default(),
            arguments: seed.map(|&seed| arguments[seed].clone()).unwrap_or_default(),
            ..TestRun::default()
        };
        // A row that the tests have already may make a pair with one of the plan's, so that only one is missing.
        for (rung, goal) in Self::goals(requirement) {
            let (formula, pool) = (&suite.model.decisions[goal.decision].by_condition, &self.pools[goal.decision]);
            for seed in seeds.iter().copied().chain(0..arguments.len()) {
                let Some(partner) = planned(seed).filter(|row| row.decision == goal.decision) else { continue };
                let partner = Row::new(formula, partner.values.clone());
                let missing = || TestRun { rung: Some(rung), ..proposed(Some(&seed)) };
                for (index, (row, _)) in pool.entries.iter().enumerate() {
                    if goal.is_met_by(formula, &[row, &partner]) {
                        return vec![self.shown(rung, goal.decision, index), missing()];
                    } else if goal.is_met_by(formula, &[&partner, row]) {
                        return vec![missing(), self.shown(rung, goal.decision, index)];
                    }
                }
            }
        }
        (0..requirement.tests.len()).map(|side| proposed(seeds.get(side))).collect()
    }
}
