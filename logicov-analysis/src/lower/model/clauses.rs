//! The tests in a circuit, and which of them are the same clause.

use std::collections::HashMap;

use logicov_core::logic::{Clause, Condition};

use crate::lower::source_map::Source;
use crate::solve::{ConditionFacts, Terms};
use crate::symbolic::{Comparison, Value};
use crate::tokens::line;

/// A step that is a test, as a decision needs it.
#[derive(Clone)]
pub(in crate::lower) struct Occurrence {
    pub circuit: usize,
    pub step: usize,
    pub facts: ConditionFacts,
    pub text: String,
    pub source: Source,
    /// Whether it is `cfg!(..)`.
    pub constant: bool,
    /// How it is written, unless it reads a mutable variable; and whether it negates that.
    pub spelling: Option<(Spelling, bool)>,
}

/// What is equal for the same code on the same immutable variables.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::lower) struct Spelling {
    pub form: Form,
    /// The values of the variables that it reads.
    pub reads: Vec<Value>,
}

/// The source text of a test.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::lower) enum Form {
    Whole(String),
    Comparison(Comparison<String>),
}

/// Gives occurrences one clause where their terms, or else their spellings, are the same or
/// complementary.
pub(super) fn merge(terms: &Terms, occurrences: &[Occurrence]) -> (Vec<Condition>, Vec<Clause>) {
    let (mut conditions, mut clauses) = (Vec::new(), Vec::<Clause>::new());
    // Each maps to a clause, and whether that is the negation of the key.
    let (mut by_term, mut by_spelling) = (HashMap::new(), HashMap::new());
    for (position, occurrence) in occurrences.iter().enumerate() {
        let Occurrence { circuit, step, facts, text, source, constant, spelling } = occurrence;
        let (term, term_negated) = terms.strip_negation(facts.value);
        let term = terms.as_number(term).is_none().then_some(term);
        let (clause, negated) = if let Some(&(clause, flipped)) = term.and_then(|term| by_term.get(&term)) {
            (clause, term_negated != flipped)
        } else if let Some((spelling, negated)) = spelling
            && let Some(&(clause, flipped)) = by_spelling.get(spelling)
        {
            let known: &mut Clause = &mut clauses[clause];
            known.presumed |= term.is_some();
            (clause, *negated != flipped)
        } else {
            by_term.extend(term.map(|term| (term, (clauses.len(), term_negated))));
            by_spelling.extend(spelling.iter().map(|(spelling, negated)| (spelling, (clauses.len(), *negated))));
            clauses.push(Clause { first: position, constant: *constant, presumed: false });
            (clauses.len() - 1, false)
        };
        conditions.push(Condition {
            circuit: *circuit,
            step: *step,
            clause,
            negated,
            text: text.clone(),
            line: line(&source.tokens),
        });
    }
    (conditions, clauses)
}
