//! How far an evaluation is from the row that the search is heading for.
//!
//! Each clause with the wrong value costs between a half and one, less the closer its operands are
//! to making it right. A gate that needs all of its operands costs their sum, and one that needs
//! any costs the least.

use std::rc::Rc;

use logicov_core::logic::{Connective, Formula, Link, Model, Relation, Row, RowGoal, RowSpec, View};

use crate::exec::{Observation, Sample};
use crate::probe::How;
use crate::search::Survey;
use crate::search::corpus::MAX_TICKS;

/// One row to find.
#[derive(Clone)]
pub struct Aim {
    /// A goal of one row.
    pub goal: RowGoal,
    /// Values that the row must have where it has any. Empty if there are none.
    pub like: Vec<Option<bool>>,
    /// Whether the values that the goal names come before all else. Where changing one upsets other
    /// clauses, a climb that weighs all alike never takes that first step.
    pub insists: bool,
}

/// The distance of one observation from an [`Aim`].
#[derive(Default)]
pub struct Distance {
    pub cost: f64,
    /// The conditions that cost something, each with the value that it should have.
    pub wrong: Vec<(usize, bool)>,
}

impl Aim {
    pub fn new(decision: usize, view: View, major: Option<usize>, spec: RowSpec, like: Vec<Option<bool>>) -> Self {
        Self { goal: RowGoal { decision, view, major, rows: vec![spec], link: Link::Free }, like, insists: false }
    }

    /// Any row in which `decision` has `outcome`.
    pub fn outcome(decision: usize, outcome: bool) -> Self {
        let spec = RowSpec { outcome: Some(outcome), ..RowSpec::default() };
        Self::new(decision, View::Conditions, None, spec, Vec::new())
    }

    /// The distance of the nearest observation in `sample`, and its index.
    pub fn nearest(&self, model: &Model, sample: &Sample) -> Option<(Distance, usize)> {
        let distances = sample.of(self.goal.decision).map(|(index, own)| (self.distance(model, own), index));
        let (mut distance, index) = distances.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
        distance.cost += if sample.is_valid() { 0.0 } else { 0.75 };
        Some((distance, index))
    }

    /// Whether nothing that is known in `row` is against the aim.
    fn allows(&self, row: &Row) -> bool {
        self.like.iter().zip(&row.values).all(|(wanted, value)| wanted.is_none() || value.is_none() || wanted == value)
    }

    /// The cost is zero only where the aim is attained. It is below a half where forcing may show that.
    pub fn distance(&self, model: &Model, observation: &Observation) -> Distance {
        let (decision, view, spec) = (observation.source, self.goal.view, &self.goal.rows[0]);
        let Some(values) = observation.values(view) else { return Distance { cost: 1e3, wrong: Vec::new() } };
        let formula = decision.formula(view);
        let last = self.goal.major.or(self.like.iter().rposition(Option::is_some)).unwrap_or(usize::MAX);
        let mut meter = Meter { model, view, observation, values: &values, last, wrong: Vec::new() };
        let liked = self.like.iter().enumerate().filter_map(|(variable, value)| Some((variable, (*value)?)));
        let named: f64 = spec.values.iter().map(|&(variable, value)| meter.variable(variable, value)).sum();
        if self.insists && named > 0.0 && spec.values.iter().all(|&(variable, _)| values[variable].is_some()) {
            return Distance { cost: values.len() as f64 + named, wrong: meter.wrong };
        }
        let mut cost = named + liked.map(|(variable, value)| meter.variable(variable, value)).sum::<f64>();
        if let Some(outcome) = spec.outcome.filter(|_| self.like.is_empty()) {
            cost += meter.formula(formula, outcome);
        }
        if let (Some(major), Some(true), true) = (self.goal.major, spec.determines, self.like.is_empty()) {
            cost += meter.open_path(formula, major).unwrap_or(1.0);
        }
        let wrong = meter.wrong;
        // What is missing or pending may be just what is wanted.
        let mut hopeful = values;
        if view == View::Clauses && observation.is_pending() {
            for &(variable, value) in &spec.values {
                hopeful[variable].get_or_insert(value);
            }
        }
        if spec.values.iter().all(|&(variable, value)| hopeful[variable] == Some(value)) {
            let row = Row::new(formula, hopeful);
            if self.allows(&row) && self.goal.admits(formula, 0, &row) {
                let unsure = view == View::Clauses && observation.is_pending();
                return Distance { cost: if unsure { 0.25 } else { 0.0 }, wrong };
            }
        }
        Distance { cost: cost.max(0.5), wrong }
    }
}

/// Rows that would help to meet `goal` at position `side`, each with a good place to start: a
/// partner for each known row at the other position, and last any admitted row.
pub fn aims(survey: &Survey, goal: &RowGoal, side: usize) -> Vec<(Aim, Option<Rc<Sample>>)> {
    let (pool, formula) = (survey.needs().rows(goal), survey.runner.model.decisions[goal.decision].formula(goal.view));
    let aim = |spec, like| Aim::new(goal.decision, goal.view, goal.major, spec, like);
    let others = if goal.rows.len() == 2 { pool.admitted(formula, goal, 1 - side) } else { Vec::new() };
    let partner = |index: usize| {
        let (row, sample) = &pool.entries[index];
        let mut like = if goal.link == Link::Restricted { row.values.clone() } else { Vec::new() };
        if let Some(major) = goal.major.and_then(|major| like.get_mut(major)) {
            *major = None;
        }
        (aim(goal.partner_of(row, side), like), Some(Rc::clone(sample)))
    };
    others.into_iter().map(partner).chain([(aim(goal.rows[side].clone(), Vec::new()), None)]).collect()
}

/// Adds up what the variables of one observation cost.
struct Meter<'a> {
    model: &'a Model,
    view: View,
    observation: &'a Observation,
    values: &'a [Option<bool>],
    /// Up to this variable, one without a value is an obstacle. Beyond it, that may be as it must be.
    last: usize,
    wrong: Vec<(usize, bool)>,
}

impl Meter<'_> {
    fn variable(&mut self, variable: usize, wanted: bool) -> f64 {
        match self.values[variable] {
            Some(value) if value == wanted => return 0.0,
            None if variable <= self.last => return 1.0,
            None => {
                let seen = &self.observation.conditions[self.observation.showing(self.view, variable)];
                return if self.view == View::Clauses && seen.how == How::Pending { 1.0 } else { 0.0 };
            }
            Some(_) => {}
        }
        let index = self.observation.showing(self.view, variable);
        let condition = &self.observation.source.conditions[index];
        let wanted = wanted != (self.view == View::Clauses && condition.negated);
        self.wrong.push((index, wanted));
        let relation = self.model.step(condition).relation;
        match (relation, self.observation.gap(index)) {
            // Any change to an operand makes equal ones unequal.
            (Some(Relation::Equal | Relation::Unequal), Some(0.0)) => 0.5,
            // The bits of a float grow as its logarithm does, and are the same on every machine.
            (Some(_), Some(gap)) => 0.5 + (gap.abs() + 1.0).to_bits() as f64 / 2f64.powi(64),
            _ => 1.0 - self.observation.conditions[index].ticks.min(MAX_TICKS) as f64 / 1024.0,
        }
    }

    fn formula(&mut self, formula: &Formula, wanted: bool) -> f64 {
        match formula {
            Formula::Const(value) if *value == wanted => 0.0,
            Formula::Const(_) => 1e3,
            Formula::Var(variable) => self.variable(*variable, wanted),
            Formula::Not(inner) => self.formula(inner, !wanted),
            Formula::Gate { connective: Connective::Xor, operands, .. } => {
                let value = |part: &Formula| part.run(&mut |variable| self.values[variable] == Some(true));
                if value(formula) == wanted {
                    return 0.0;
                }
                let flipped = operands.iter().map(|operand| !value(operand)).collect::<Vec<_>>();
                let costs = operands.iter().zip(flipped).map(|(operand, value)| self.formula(operand, value));
                costs.fold(f64::MAX, f64::min)
            }
            Formula::Gate { connective, operands, .. } => {
                let blamed = self.wrong.len();
                let costs = operands.iter().map(|operand| self.formula(operand, wanted));
                let cost = if wanted == connective.neutral() { costs.sum() } else { costs.fold(f64::MAX, f64::min) };
                if cost == 0.0 {
                    self.wrong.truncate(blamed);
                }
                cost
            }
        }
    }

    /// The cost of keeping all that stands beside `major` from masking it, if it occurs in `formula`.
    fn open_path(&mut self, formula: &Formula, major: usize) -> Option<f64> {
        match formula {
            Formula::Const(_) => None,
            Formula::Var(variable) => (*variable == major).then_some(0.0),
            Formula::Not(inner) => self.open_path(inner, major),
            Formula::Gate { connective, operands, .. } => {
                let path = |(index, operand)| Some((self.open_path(operand, major)?, index));
                let (cost, own) = operands.iter().enumerate().filter_map(path).min_by(|a, b| a.0.total_cmp(&b.0))?;
                let others =
                    operands.iter().enumerate().filter(|&(index, _)| index != own && *connective != Connective::Xor);
                Some(cost + others.map(|(_, other)| self.formula(other, connective.neutral())).sum::<f64>())
            }
        }
    }
}
