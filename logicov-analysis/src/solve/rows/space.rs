//! All rows of a narrow decision at once, and what has been learnt about which are feasible.

use logicov_core::logic::{Connective, Decision, Formula, Row, RowGoal, View};

use super::table::{Sparse, Table};

/// The most clauses whose every combination is kept.
const MAX_CLAUSES: usize = 16;

/// The rows of one decision in one view. A row is numbered by the values of the clauses in either.
pub struct Space {
    pub(super) clauses: usize,
    pub(super) view: View,
    /// The rows that are not known to be infeasible.
    pub(super) possible: Table,
    pub(super) outcome: Table,
    variables: Vec<Variable>,
}

/// The rows in which a variable is true, is observed, and determines the decision.
struct Variable {
    value: Table,
    present: Table,
    determines: Table,
    /// For each value, the rows that do not show the other. Only conditions have these.
    allows: Vec<Table>,
}

impl Space {
    /// Whether `decision` has few enough clauses.
    pub fn fits(decision: &Decision) -> bool {
        decision.clauses.len() <= MAX_CLAUSES
    }

    /// The rows of a decision that [`fits`](Self::fits).
    pub fn new(decision: &Decision, view: View) -> Self {
        let clauses = decision.clauses.len();
        let (all, formula) = (Table::full(clauses), decision.formula(view));
        let variable = |index: usize| {
            let condition = decision.condition(view, index);
            let value = all.with_clause(condition.clause);
            let value =
                if view == View::Conditions && condition.negated { all.clone().keep(&value, false) } else { value };
            Variable { value, present: all.clone(), determines: all.cleared(), allows: Vec::new() }
        };
        let variables = (0..decision.width(view)).map(variable).collect::<Vec<_>>();
        let mut space = Self { clauses, view, outcome: all.cleared(), possible: all.clone(), variables };
        space.outcome = space.evaluate(formula);
        match view {
            View::Conditions => space.descend(formula, &all, &all),
            View::Clauses => {
                for (clause, variable) in space.variables.iter_mut().enumerate() {
                    variable.determines = space.outcome.flipped(clause).join(Connective::Xor, &space.outcome);
                }
            }
        }
        space
    }

    fn evaluate(&self, formula: &Formula) -> Table {
        let constant = |value| if value { self.possible.clone() } else { self.possible.cleared() };
        match formula {
            Formula::Const(value) => constant(*value),
            Formula::Var(index) => self.variables[*index].value.clone(),
            Formula::Not(inner) => self.evaluate(inner).join(Connective::Xor, &self.possible),
            Formula::Gate { connective, operands, .. } => {
                let join = |table: Table, operand| table.join(*connective, &self.evaluate(operand));
                operands.iter().fold(constant(connective.neutral()), join)
            }
        }
    }

    /// Fills in the conditions of `formula`, which is evaluated in the rows `runs` and is not masked
    /// in the rows `open`. An operand that is skipped masks nothing, since it may stand for anything.
    fn descend(&mut self, formula: &Formula, runs: &Table, open: &Table) {
        match formula {
            Formula::Const(_) => {}
            Formula::Var(index) => {
                let variable = &mut self.variables[*index];
                (variable.present, variable.determines) = (runs.clone(), open.clone().keep(runs, true));
                let allows =
                    |value: bool| self.possible.clone().keep(&runs.clone().keep(&variable.value, !value), false);
                variable.allows = vec![allows(false), allows(true)];
            }
            Formula::Not(inner) => self.descend(inner, runs, open),
            Formula::Gate { connective, lazy, operands } => {
                let Some(dominant) = connective.dominant() else {
                    return operands.iter().for_each(|operand| self.descend(operand, runs, open));
                };
                let (mut runs, mut stages) = (runs.clone(), Vec::new());
                for operand in operands {
                    let masks = runs.clone().keep(&self.evaluate(operand), dominant);
                    let next = if *lazy { runs.clone().keep(&masks, false) } else { runs.clone() };
                    stages.push((std::mem::replace(&mut runs, next), masks));
                }
                for (index, operand) in operands.iter().enumerate() {
                    let others = stages.iter().enumerate().filter(|&(other, _)| other != index);
                    let open = others.fold(open.clone(), |open, (_, (_, masks))| open.keep(masks, false));
                    self.descend(operand, &stages[index].0, &open);
                }
            }
        }
    }

    /// The value of each variable in the row with this number.
    pub(super) fn values(&self, row: usize) -> Vec<Option<bool>> {
        let is_skipped = |variable: &Variable| self.view == View::Conditions && !variable.present.has(row);
        self.variables.iter().map(|variable| (!is_skipped(variable)).then(|| variable.value.has(row))).collect()
    }

    fn matching(&self, values: impl Iterator<Item = (usize, bool)>) -> Table {
        values.fold(self.possible.clone(), |rows, (index, value)| rows.keep(&self.variables[index].value, value))
    }

    /// The rows that `goal` admits at position `side`.
    pub(super) fn admitted(&self, goal: &RowGoal, side: usize) -> Table {
        let spec = &goal.rows[side];
        let mut rows = self.matching(spec.values.iter().copied());
        for &(index, _) in &spec.values {
            rows = rows.keep(&self.variables[index].present, true);
        }
        if let Some(outcome) = spec.outcome {
            rows = rows.keep(&self.outcome, outcome);
        }
        // A skipped condition can let the major determine, and just as well keep it from that.
        match (goal.major, spec.determines.filter(|&wanted| wanted || self.view == View::Clauses)) {
            (Some(major), Some(wanted)) => rows.keep(&self.variables[major].determines, wanted),
            _ => rows,
        }
    }

    /// The rows among `others` that agree with `row` on every variable but `major`.
    pub(super) fn partners(&self, row: usize, major: usize, others: &Table) -> Sparse {
        if self.view == View::Clauses {
            let partner = row ^ 1 << major;
            return if others.has(partner) { Sparse::only(partner) } else { Sparse::default() };
        }
        let mut partners = others.sparse();
        for (index, variable) in self.variables.iter().enumerate() {
            if index != major && variable.present.has(row) {
                partners.narrow(&variable.allows[usize::from(variable.value.has(row))]);
            }
        }
        partners
    }

    /// Notes that no row has all of these values.
    pub fn exclude(&mut self, values: &[(usize, bool)]) {
        self.possible = self.possible.clone().keep(&self.matching(values.iter().copied()), false);
    }

    /// Notes which values the feasible `row` lacks. Returns whether it was thought to have one of them.
    pub fn confirm(&mut self, row: &Row) -> bool {
        let same = self.matching(row.values.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?))));
        let (rows, mut is_news) = (same.sparse(), false);
        for (variable, value) in self.variables.iter_mut().zip(&row.values) {
            if value.is_none() && self.view == View::Clauses && rows.meets(&variable.present) {
                variable.present = variable.present.clone().keep(&same, false);
                is_news = true;
            }
        }
        is_news
    }
}
