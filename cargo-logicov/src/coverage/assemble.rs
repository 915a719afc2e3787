//! From the logs of many processes and attributes to one entry per function.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use logicov_core::criteria::Criterion;
use logicov_core::logic::{self, Construct};
use logicov_core::record::{Event, Log, Origin, Outcome};
use logicov_core::suite::{Entry, Place};

use super::requirement::Attribute;
use super::{
    Build, Condition, Coverage, Decision, Excluded, Exclusion, FORMAT, Function, Kind, Oracle, Report, Source, totals,
};
use crate::cargo::recording::Recording;
use crate::cargo::{Project, names};
use crate::paths::relative;
use crate::words::{counted, formula_text};

/// The report on what `recording` holds. Nothing in it depends on the order of the logs.
pub fn assemble(command: Kind, project: &Project, recording: &Recording) -> Report {
    let mut groups: BTreeMap<_, Vec<&Log>> = BTreeMap::new();
    for log in &recording.logs {
        let Origin { package, module, file, suite, .. } = &log.origin;
        let folder = project.member(package).and_then(|package| package.manifest_path.parent());
        groups.entry(((folder, package), file, suite.line, module, &suite.module)).or_default().push(log);
    }
    let functions: Vec<Function> = groups.values().map(|logs| function(command, project, recording, logs)).collect();
    let strays = strays(recording, &functions);
    let outcomes = functions.iter().flat_map(Function::requirements).map(|requirement| requirement.outcome);
    let level =
        outcomes.chain(strays.values().flat_map(|&count| std::iter::repeat_n(Outcome::Failed, count))).collect();
    let warning = |((module, why), count): (&(&str, &str), &usize)| {
        format!(
            "{} in `{module}` counted as failed, and nothing else is known of that function: {why}",
            counted(*count, "test")
        )
    };
    Report {
        format: FORMAT,
        logicov: env!("CARGO_PKG_VERSION"),
        command,
        passed: recording.failed.is_empty() && recording.lost.is_empty() && functions.iter().all(Function::passed),
        build: Build::of(project, recording),
        since: None,
        level,
        criteria: totals::criteria(&functions),
        trace: totals::trace(command, &functions),
        warnings: strays.iter().map(warning).collect(),
        functions,
        unannotated: None,
    }
}

/// How many tests were lost of each function that has no log at all, by its module and the reason.
fn strays<'a>(recording: &'a Recording, functions: &[Function]) -> BTreeMap<(&'a str, &'a str), usize> {
    let known: BTreeSet<String> = functions.iter().flat_map(Function::tests).map(|test| test.name.clone()).collect();
    let mut strays = BTreeMap::new();
    for (name, why) in recording.lost.iter().filter(|(name, _)| !known.contains(*name)) {
        *strays.entry((names::suite(name), why.as_str())).or_default() += 1;
    }
    strays
}

fn function(command: Kind, project: &Project, recording: &Recording, logs: &[&Log]) -> Function {
    let Origin { package, module, file, suite, .. } = &logs[0].origin;
    let package = project.member(package);
    let folder = package.and_then(|package| package.manifest_path.as_std_path().parent());
    let mut paths = std::iter::once(project.root()).chain(folder).map(|folder| folder.join(file));
    let path = paths.find_map(|path| path.canonicalize().ok()).unwrap_or_else(|| project.root().join(file));
    let text = std::fs::read_to_string(&path).ok();
    let suites = || logs.iter().map(|log| &log.origin.suite);
    let oracle = if suites().any(|suite| suite.table.is_some()) { Oracle::Table } else { Oracle::User };
    let mut function = Function {
        name: suite.function.clone(),
        package: package.map_or_else(String::new, |package| package.name.to_string()),
        module: module.clone(),
        file: relative(project.root(), Path::new(file)),
        path,
        line: suite.line,
        last_line: suite.extent.end.0,
        level: Default::default(),
        oracle: (command == Kind::Report).then_some(oracle),
        trace: suites().flat_map(|suite| suite.trace.clone()).collect::<BTreeSet<_>>().into_iter().collect(),
        source: text.and_then(|text| Source::cut(&text, suite.extent)),
        decisions: Vec::new(),
        criteria: Vec::new(),
        agrees: Vec::new(),
        excluded: Vec::new(),
        effects: logs.iter().all(|log| !log.origin.suite.checks.ignores_effects),
        ignored: logs.iter().flat_map(|log| log.origin.suite.ignored()).collect::<BTreeSet<_>>().into_iter().collect(),
    };
    let mut origins: Vec<&Origin> = logs.iter().map(|log| &log.origin).collect();
    origins.sort_by_cached_key(|origin| {
        // The nearest that a suite comes to saying where its attribute stands.
        let earlier: usize = origin.suite.plans.iter().map(|plan| plan.earlier).sum();
        (origin.suite.table.map(|table| table.number), earlier, origin.suite.encode())
    });
    origins.dedup();
    let mut seen = Vec::new();
    for origin in origins {
        let events = logs.iter().filter(|log| log.origin == *origin).flat_map(|log| &log.events);
        let runs = events.filter_map(|event| if let Event::Test(run) = event { Some(run) } else { None });
        let decisions = add_decisions(&mut function, &mut seen, origin);
        add_plans(&mut function, &Attribute::new(command, project, recording, origin, runs, decisions));
    }
    function.excluded.sort();
    function.excluded.dedup();
    function.level = function.requirements().collect();
    judge_conditions(&mut function);
    function
}

/// Gives each condition the worst outcome among its requirements, or else among those of its clause.
fn judge_conditions(function: &mut Function) {
    let mut worst = BTreeMap::new();
    for requirement in function.requirements() {
        let Some(id) = &requirement.condition else { continue };
        let known = worst.entry(id.clone()).or_insert(requirement.outcome);
        *known = std::cmp::max_by_key(*known, requirement.outcome, |outcome| (outcome.counts(), *outcome));
    }
    for condition in function.decisions.iter_mut().flat_map(|decision| &mut decision.conditions) {
        condition.outcome = worst.get(&condition.id).or_else(|| worst.get(condition.same_as.as_ref()?)).copied();
    }
}

/// Adds the decisions of `origin` that no other attribute has brought, and says where each is among
/// those of the function. Attributes number them differently, since oracles have decisions too.
fn add_decisions<'a>(
    function: &mut Function,
    seen: &mut Vec<(&'a str, &'a [Place])>,
    origin: &'a Origin,
) -> BTreeMap<usize, usize> {
    let mut positions = BTreeMap::new();
    for (index, decision) in origin.suite.model.covered_decisions() {
        let key = (decision.text.as_str(), origin.suite.places.get(index).map_or(&[][..], Vec::as_slice));
        // A macro may write two decisions with the same text and places.
        let is_free = |position: &usize| !positions.values().any(|taken| taken == position);
        let position = (0..seen.len()).filter(is_free).find(|&position| seen[position] == key).unwrap_or_else(|| {
            function.decisions.push(described(function, decision, key.1));
            seen.push(key);
            seen.len() - 1
        });
        positions.insert(index, position);
    }
    positions
}

fn described(function: &Function, decision: &logic::Decision, places: &[Place]) -> Decision {
    let before: usize = function.decisions.iter().map(|decision| decision.conditions.len()).sum();
    let id = |index: usize| format!("c{}", before + index + 1);
    let condition = |(index, condition): (usize, &logic::Condition)| {
        let first = decision.clauses[condition.clause].first;
        Condition {
            id: id(index),
            text: condition.text.clone(),
            line: condition.line,
            span: function.source.as_ref().and_then(|source| source.find(*places.get(index)?, &condition.text)),
            same_as: (first != index).then(|| id(first)),
            negated: condition.negated != decision.conditions[first].negated,
            outcome: None,
        }
    };
    Decision {
        id: format!("D{}", function.decisions.len() + 1),
        construct: decision.construct.word(),
        text: decision.text.clone(),
        line: decision.line,
        formula: formula_text(&decision.by_condition, &id),
        conditions: decision.conditions.iter().enumerate().map(condition).collect(),
    }
}

fn add_plans(function: &mut Function, attribute: &Attribute) {
    let suite = &attribute.origin.suite;
    let assertions = suite
        .model
        .decisions
        .iter()
        .filter(|own| matches!(own.construct, Construct::Precondition | Construct::Postcondition));
    function.excluded.extend(assertions.map(|own| Excluded {
        line: own.line,
        kind: if own.construct == Construct::Precondition { Exclusion::Assertion } else { Exclusion::Panics },
        text: own.text.clone(),
    }));
    for (number, plan) in suite.plans.iter().enumerate() {
        let mut requirements = Vec::new();
        for (index, asked) in plan.criterion.requirements(&suite.model).unwrap_or_default().iter().enumerate() {
            let requirement = attribute.requirement(&function.decisions, number, index, asked);
            if plan.entries[index] == Entry::Panics {
                let claims: Vec<String> = requirement.tests.into_iter().map(|test| test.claim).collect();
                function.excluded.push(Excluded {
                    line: requirement.line,
                    kind: Exclusion::Panics,
                    text: claims.join("; "),
                });
            } else {
                requirements.push(requirement);
            }
        }
        match plan.module() {
            Some(name) if plan.criterion != Criterion::Agrees => function.criteria.push(Coverage {
                criterion: plan.criterion.word(),
                name,
                level: requirements.iter().collect(),
                requirements,
            }),
            _ => function.agrees.extend(requirements.into_iter().flat_map(|requirement| requirement.tests)),
        }
    }
}
