//! What is known of a function at compile time, in terms of its arguments.

use std::collections::BTreeMap;

use logicov_core::logic::{Algebra, Formula, Model, Op, Row, View};
use logicov_core::suite::Hint;

use super::{Term, Terms};

/// The symbolic side of a [`Model`]. Lists with the same name run parallel.
#[derive(Debug)]
pub struct Facts {
    /// Every term.
    pub terms: Terms,
    /// The variables that make up each parameter.
    pub parameters: Vec<Shape>,
    /// Holds for every value of the parameters' types: a `char` is no surrogate, for one.
    pub domain: Term,
    /// The preconditions hold.
    pub admitted: Term,
    /// The function returns, without a panic or an overflow.
    pub returns: Term,
    /// The oracle answers, and the function does not give that answer.
    pub disagrees: Term,
    /// For each mutant, the variable that turns it on. No other terms than `sites`, `calls` and `behaviour` have them.
    pub switches: Vec<Term>,
    /// For each mutant, the condition under which the code that it changes is reached.
    pub sites: Vec<Term>,
    /// For each call in the body that is not understood, the name that it calls and the condition under which it is made.
    pub calls: Vec<(String, Term)>,
    /// All that a caller sees: whether the function returns, and the parts of its result.
    pub behaviour: Vec<Term>,
    /// What a good witness satisfies, from the strictest to the most lenient. No proof uses them.
    pub wishes: Vec<Term>,
    /// What keeps callees quick, which have no fuel. A witness satisfies as many as it can, in this order.
    pub restraints: Vec<Term>,
    /// The variable of each configuration option that the body tests.
    pub options: Vec<Term>,
    /// The other settings that it tests.
    pub fixed: Vec<Fixed>,
    /// The named constants that it uses: the term, the name and the value of each.
    pub constants: Vec<(Term, String, String)>,
    /// One entry per decision.
    pub decisions: Vec<DecisionFacts>,
    /// One entry per point.
    pub points: Vec<PointFacts>,
    /// Per fork up to the last loop, the loop whose head it is.
    pub loops: BTreeMap<usize, LoopFacts>,
    /// Per end of a range, its comparison with a value. That is present where the rest of the pattern matches.
    pub ends: Vec<ConditionFacts>,
    /// For each parameter and each block in its list, the condition that the argument is in it.
    pub blocks: Vec<Vec<Term>>,
}

/// A setting that has one value in every build of the tests, such as a `bool` constant.
#[derive(Clone, Debug)]
pub struct Fixed {
    /// What a reason calls it.
    pub name: String,
    /// Its variable.
    pub variable: Term,
    /// Its value.
    pub value: bool,
}

/// What is known of one loop.
#[derive(Clone, Copy, Debug)]
pub struct LoopFacts {
    /// Control comes to it.
    pub reached: Term,
    /// Holds wherever control comes to it and skips its body.
    pub skipped: Term,
    /// Holds wherever it ends at its head after one iteration.
    pub once: Term,
    /// How many items it has.
    pub count: Option<Term>,
    /// Whether its body may leave it before they run out.
    pub may_leave: bool,
}

/// The variables that make up a value.
#[derive(Clone, Debug)]
pub enum Shape {
    /// None: its type is not visible.
    Opaque,
    /// An integer, `bool` or `char`.
    Scalar(Term),
    /// A list or an enum: its length or variant, then its parts. A tuple and a struct have a constant 0.
    Node(Term, Vec<Shape>),
}

impl Shape {
    /// The value that it has when the terms have `values`.
    pub(super) fn hint(&self, terms: &Terms, values: &[u128]) -> Hint {
        match self {
            Self::Opaque => Hint::Any,
            Self::Scalar(term) => Hint::Scalar(terms.sort(*term).extend(values[term.0])),
            Self::Node(term, parts) => Hint::Node(
                values[term.0].min(u32::MAX.into()) as usize,
                parts.iter().map(|part| part.hint(terms, values)).collect(),
            ),
        }
    }
}

/// What is known of one decision.
#[derive(Clone, Debug)]
pub struct DecisionFacts {
    /// It is evaluated.
    pub reached: Term,
    /// Whether one of its outcomes leads only to a panic.
    pub fatal: bool,
    /// One entry per condition.
    pub conditions: Vec<ConditionFacts>,
}

/// What is known of one condition.
#[derive(Clone, Copy, Debug)]
pub struct ConditionFacts {
    /// Its value, where it has one.
    pub value: Term,
    /// It has a value: it is evaluated, or it can be forced.
    pub present: Term,
    /// Its two sides, if it compares integers; or two integers that are as near to each other as its sides are.
    pub operands: Option<(Term, Term)>,
}

/// What is known of one point.
#[derive(Clone, Copy, Debug)]
pub struct PointFacts {
    /// It is reached.
    pub reached: Term,
    /// Whether it leads only to a panic.
    pub fatal: bool,
}

/// The row of one decision in one view, as terms.
#[derive(Clone, Debug)]
pub(super) struct RowTerms {
    /// The decision and the view.
    pub key: (usize, View),
    /// The decision is evaluated, and gives a row.
    pub reached: Term,
    pub variables: Vec<ConditionFacts>,
}

impl RowTerms {
    pub fn new(model: &Model, facts: &mut Facts, key @ (index, view): (usize, View)) -> Self {
        let (decision, terms, facts) = (&model.decisions[index], &mut facts.terms, &facts.decisions[index]);
        let mut reached = facts.reached;
        let mut variables =
            vec![ConditionFacts { value: Term::FALSE, present: Term::FALSE, operands: None }; decision.width(view)];
        if view == View::Conditions {
            variables.clone_from(&facts.conditions);
            hide_skipped(terms, &decision.by_condition, Term::TRUE, &mut variables);
            return Self { key, reached, variables };
        }
        for (condition, own) in decision.conditions.iter().zip(&facts.conditions) {
            let value = if condition.negated { terms.not(own.value) } else { own.value };
            let clause = &mut variables[condition.clause];
            if clause.present != Term::FALSE && clause.value != value {
                let (both, differ) =
                    (terms.and(clause.present, own.present), terms.binary(Op::Xor, clause.value, value));
                let conflict = terms.and(both, differ);
                reached = terms.and_not(reached, conflict);
            }
            clause.value = terms.choose(clause.present, clause.value, value);
            clause.present = terms.or(clause.present, own.present);
        }
        Self { key, reached, variables }
    }

    /// The row when the terms have `values`, if the decision is then evaluated.
    pub fn row(&self, formula: &Formula, values: &[u128]) -> Option<Row> {
        let value = |v: &ConditionFacts| (values[v.present.0] == 1).then_some(values[v.value.0] == 1);
        (values[self.reached.0] == 1).then(|| Row::new(formula, self.variables.iter().map(value).collect()))
    }

    pub fn is_exact(&self, terms: &Terms) -> bool {
        terms.is_exact(self.reached)
            && self.variables.iter().all(|v| terms.is_exact(v.value) && terms.is_exact(v.present))
    }
}

/// Makes each condition missing where short-circuiting skips it, and returns the formula's value.
fn hide_skipped(terms: &mut Terms, formula: &Formula, runs: Term, conditions: &mut [ConditionFacts]) -> Term {
    match formula {
        Formula::Const(value) => terms.constant(*value),
        Formula::Var(index) => {
            conditions[*index].present = terms.and(conditions[*index].present, runs);
            conditions[*index].value
        }
        Formula::Not(inner) => {
            let inner = hide_skipped(terms, inner, runs, conditions);
            terms.not(inner)
        }
        Formula::Gate { connective, lazy, operands } => {
            let mut result = terms.constant(connective.neutral());
            for operand in operands {
                let runs = match connective.dominant().filter(|_| *lazy) {
                    Some(true) => terms.and_not(runs, result),
                    Some(false) => terms.and(runs, result),
                    None => runs,
                };
                let operand = hide_skipped(terms, operand, runs, conditions);
                result = terms.join(*connective, result, operand);
            }
            result
        }
    }
}
