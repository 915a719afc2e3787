//! Why an infeasible goal is infeasible: the first of a series of ever stronger demands to fail.

use batsat::Lit;
use logicov_core::logic::{Decision, Link, RowGoal};

use crate::solve::facts::RowTerms;
use crate::solve::sat::{Answer, Purpose};
use crate::solve::sat::{RowLiterals, Solver};
use crate::solve::{Facts, Term};

/// The most constants whose values a reason gives.
const MAX_CONSTANTS: usize = 6;

/// What kind of thing keeps a goal from being met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// No input gives the values that it asks for.
    #[default]
    Values,
    /// No input gets to the code that it is about, so every other goal about that code has this cause too.
    Unreachable,
    /// A setting of the build alone does, such as `cfg!(test)`. That is no fault of the code.
    Setting,
}

/// Why a goal cannot be met.
pub(super) struct Reason {
    pub cause: Cause,
    pub text: String,
}

impl Reason {
    pub fn values(text: String) -> Self {
        Self { cause: Cause::Values, text }
    }

    /// `subject` is unreachable, and `detail` goes on to say why.
    fn unreachable(subject: &str, detail: &str) -> Self {
        Self { cause: Cause::Unreachable, text: format!("{subject} is unreachable{detail}") }
    }
}

/// Why no witness reaches `subject`, which is reached where `reached` holds.
pub(super) fn unreachable(solver: &mut Solver, subject: &str, reached: Term) -> Reason {
    if !solver.gates.affords(Purpose::Reason) {
        return Reason::unreachable(subject, "");
    }
    let witnessed = solver.witnessed(0, reached);
    let detail = match obstacle(solver, &witnessed, &[]) {
        Obstacle::Logic => ": the code before it leaves no input that gets there",
        Obstacle::Preconditions => " under the preconditions",
        Obstacle::Panic => " without a panic or an overflow",
    };
    Reason::unreachable(subject, detail)
}

/// Why `goal` cannot be met. `solver` has refuted it.
pub(super) fn infeasible(solver: &mut Solver, decision: &Decision, goal: &RowGoal, terms: &RowTerms) -> Reason {
    if !solver.gates.affords(Purpose::Reason) {
        return Reason::values("no input gives the clause values that this needs".to_owned());
    }
    let row = solver.row(0, terms);
    if solver.refutes(&row.witnessed) {
        return unreachable(solver, &format!("`{}`", decision.text), terms.reached);
    }
    let mut inquiry = Inquiry { solver, decision, goal, row };
    let major = goal.major.filter(|_| goal.rows[0].determines == Some(true));
    if let Some(reason) = inquiry.constant() {
        return reason;
    }
    let text = inquiry
        .conflicting_values()
        .or_else(|| inquiry.redundant(major?))
        .or_else(|| inquiry.masked(major?))
        .or_else(|| inquiry.always_active())
        .or_else(|| inquiry.coupled(terms))
        .unwrap_or_else(|| format!("no input gives `{}` the clause values that this needs", decision.text));
    Reason::values(text)
}

/// What to add to a `reason` about the terms `roots`: the values of the constants that it names, or else of all that these
/// depend on.
pub(super) fn constants(facts: &Facts, roots: &[Term], reason: &str) -> String {
    let is_used =
        |term: Term| roots.iter().any(|&root| root >= term && facts.terms.cone(root, |own| own < term).contains(&term));
    let mut used: Vec<_> = facts.constants.iter().filter(|(term, ..)| is_used(*term)).collect();
    if used.iter().any(|(_, name, _)| reason.contains(name)) {
        used.retain(|(_, name, _)| reason.contains(name));
    }
    let values: Vec<_> =
        used.iter().take(MAX_CONSTANTS).map(|(_, name, value)| format!("`{name}` is {value}")).collect();
    if values.is_empty() { String::new() } else { format!(" ({})", list(values, "and")) }
}

enum Obstacle {
    Logic,
    Preconditions,
    Panic,
}

/// What keeps a witness from satisfying `demands`.
fn obstacle(solver: &mut Solver, witnessed: &[Lit], demands: &[Lit]) -> Obstacle {
    if solver.refutes(&[&witnessed[..2], demands].concat()) {
        Obstacle::Logic
    } else if solver.refutes(&[&witnessed[..3], demands].concat()) {
        Obstacle::Preconditions
    } else {
        Obstacle::Panic
    }
}

/// `a`, `a and b`, `a, b and c`.
fn list(mut items: Vec<String>, conjunction: &str) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

struct Inquiry<'a, 'facts> {
    solver: &'a mut Solver<'facts>,
    decision: &'a Decision,
    goal: &'a RowGoal,
    row: RowLiterals,
}

impl Inquiry<'_, '_> {
    fn text(&self, variable: usize) -> String {
        format!("`{}`", self.decision.condition(self.goal.view, variable).text)
    }

    fn refutes(&mut self, demands: &[Lit]) -> bool {
        self.solver.refutes(&[&self.row.witnessed, demands].concat())
    }

    /// A clause, or the decision, never has the value that is asked of it.
    fn constant(&mut self) -> Option<Reason> {
        let formula = self.decision.formula(self.goal.view);
        let mut demands = Vec::new();
        for spec in &self.goal.rows {
            if let Some(outcome) = spec.outcome {
                let literal = formula.fold(&mut self.solver.gates, &self.row.values) ^ !outcome;
                demands.push((format!("`{}`", self.decision.text), outcome, vec![literal]));
            }
            for &(variable, value) in &spec.values {
                if self.refutes(&[self.row.present[variable]]) {
                    return Some(Reason::unreachable(&self.text(variable), &format!(": {}", self.guard(variable))));
                }
                demands.push((self.text(variable), value, self.row.observed(variable, value).into()));
            }
        }
        let (text, value, literals) = demands.into_iter().find(|(_, _, literals)| self.refutes(literals))?;
        Some(Reason::values(self.never(&text, value, &literals)))
    }

    /// Why `variable` never has a value.
    fn guard(&mut self, variable: usize) -> String {
        for earlier in (0..variable).rev() {
            let is_evaluated = !self.refutes(&[self.row.present[earlier]]);
            for value in [true, false].into_iter().filter(|_| is_evaluated) {
                let literals = self.row.observed(earlier, value);
                if self.refutes(&literals) {
                    return self.never(&self.text(earlier), value, &literals);
                }
            }
        }
        "the clauses before it always settle the result, or else it panics".to_owned()
    }

    /// Says that `text` never has this `value`, which is what the refuted `literals` say.
    fn never(&mut self, text: &str, value: bool, literals: &[Lit]) -> String {
        let (given, returns, holds) = (self.row.witnessed[0], self.row.witnessed[3], literals[literals.len() - 1]);
        let (anywhere, by_panic) =
            (self.solver.refutes(&[given, holds]), self.solver.refutes(&[given, returns, holds]));
        let always = format!("{text} is always {}", !value);
        match obstacle(self.solver, &self.row.witnessed, literals) {
            Obstacle::Logic if anywhere => always,
            Obstacle::Logic if !by_panic => format!("{always} where it is evaluated"),
            Obstacle::Preconditions => format!("{always} under the preconditions"),
            Obstacle::Logic | Obstacle::Panic => format!("{always}, unless the function panics or overflows"),
        }
    }

    /// The values that one row names exclude each other.
    fn conflicting_values(&mut self) -> Option<String> {
        let mut named = Vec::new();
        for &(variable, value) in &self.goal.rows[0].values {
            let [present, holds] = self.row.observed(variable, value);
            named.push(((variable, value), self.solver.gates.and(present, holds)));
        }
        if !self.refutes(&named.iter().map(|(_, literal)| *literal).collect::<Vec<_>>()) {
            return None;
        }
        let mut culprits = self.solver.culprits(&self.row.witnessed, named);
        let (last, value) = culprits.pop()?;
        let others =
            culprits.iter().flat_map(|&(variable, value)| self.row.observed(variable, value)).collect::<Vec<_>>();
        let missing = self.refutes(&[&others[..], &[self.row.present[last]]].concat());
        let verdict = if missing { "has no value".to_owned() } else { format!("cannot be {value}") };
        Some(format!("{} {verdict} while {}", self.text(last), self.state(&culprits)))
    }

    fn state(&self, values: &[(usize, bool)]) -> String {
        list(values.iter().map(|&(variable, value)| format!("{} is {value}", self.text(variable))).collect(), "and")
    }

    /// Unconstrained values for the variables, and the literal that says that `major` determines.
    fn free_row(&mut self, major: usize) -> (Vec<Lit>, Lit) {
        let values = self.row.values.iter().map(|_| self.solver.gates.fresh()).collect::<Vec<_>>();
        let determines = self.solver.determines(self.decision.formula(self.goal.view), &values, major);
        (values, determines)
    }

    /// The boolean structure alone keeps the major from determining.
    fn redundant(&mut self, major: usize) -> Option<String> {
        let (_, determines) = self.free_row(major);
        let why = format!(
            "{} is redundant: `{}` has the same value whether it is true or false",
            self.text(major),
            self.decision.text
        );
        self.solver.refutes(&[determines]).then_some(why)
    }

    /// The values under which the major determines keep it from taking one of its own.
    fn masked(&mut self, major: usize) -> Option<String> {
        let determines = self.solver.determines(self.decision.formula(self.goal.view), &self.row.values, major);
        let mut wanted = self.goal.rows.iter().map(|spec| spec.values[0].1);
        let value =
            wanted.find(|&value| self.refutes(&[&self.row.observed(major, value)[..], &[determines]].concat()))?;
        // Take values under which it does determine, for real if there are any, and see which object.
        let example = if self.solver.gates.solve(&[&self.row.witnessed[..], &[determines]].concat()) == Answer::Yes {
            self.row.values.clone()
        } else {
            let (values, determines) = self.free_row(major);
            (self.solver.gates.solve(&[determines]) == Answer::Yes).then_some(values)?
        };
        let minors = (0..example.len()).filter(|&variable| variable != major);
        let minors = minors
            .map(|v| (v, self.solver.gates.value(example[v])))
            .map(|(v, b)| ((v, b), self.row.values[v] ^ !b))
            .collect::<Vec<_>>();
        let fixed = [&self.row.witnessed[..], &self.row.observed(major, value)].concat();
        let culprits = self.solver.culprits(&fixed, minors);
        let plain = culprits
            .iter()
            .chain([&(major, value)])
            .map(|&(v, b)| self.row.values[v] ^ !b)
            .chain([self.row.witnessed[0]])
            .collect::<Vec<_>>();
        let proviso = if self.solver.refutes(&plain) {
            ""
        } else {
            " (on inputs that get this far, and on which nothing panics or overflows)"
        };
        Some(format!(
            "{} cannot be {value} while {}{proviso}, so it never decides the result",
            self.text(major),
            self.state(&culprits)
        ))
    }

    /// The major cannot have one of its values without determining.
    fn always_active(&mut self) -> Option<String> {
        let (major, formula) = (self.goal.major?, self.decision.formula(self.goal.view));
        let spec = self.goal.rows.iter().filter(|spec| spec.determines == Some(false)).find(|spec| {
            let admitted = self.solver.admits(formula, Some(major), spec, &self.row);
            self.solver.refutes(&admitted)
        })?;
        Some(format!(
            "{} is never {} without deciding the result, where the result is {}",
            self.text(major),
            spec.values[0].1,
            spec.outcome?
        ))
    }

    /// Each row of a pair exists, but no two go together.
    fn coupled(&mut self, terms: &RowTerms) -> Option<String> {
        let (major, formula) = (self.goal.major?, self.decision.formula(self.goal.view));
        let (admitted, rows) = self.solver.rows(formula, self.goal, terms);
        if self.goal.link == Link::Free || self.solver.refutes(&admitted) {
            return None;
        } else if self.goal.link == Link::Correlated {
            return Some(format!("the decision has the same value in every row where {} decides it", self.text(major)));
        }
        let agreements = self.solver.agreements(self.goal, &rows);
        let culprits = self.solver.culprits(&admitted, agreements);
        let others = list(culprits.into_iter().map(|variable| self.text(variable)).collect(), "or");
        Some(format!("{} cannot change alone: where it decides the result, {others} changes with it", self.text(major)))
    }
}
