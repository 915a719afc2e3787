//! Goals as SAT queries.

use batsat::Lit;
use logicov_core::logic::{ByView, Formula, Link, RowGoal, RowSpec};

use super::bits::Encoding;
use super::gates::{Answer, Gates, Purpose};
use crate::solve::facts::RowTerms;
use crate::solve::{Facts, Term};

/// A SAT problem with two copies of a function, one for each row of a pair.
pub struct Solver<'a> {
    facts: &'a Facts,
    pub gates: Gates,
    copies: [Encoding; 2],
    /// Whether comparisons are unknowns, which makes proofs about the boolean structure cheap.
    structure_only: bool,
    /// Holds in every query: the parameters' types and the build's configuration.
    given: Term,
    /// What a witness needs beyond being admitted.
    returns: Term,
    /// Per side, the rows that have been encoded. Each new one would make every later query larger.
    rows: [ByView<RowLiterals>; 2],
}

/// One row as literals.
#[derive(Clone)]
pub struct RowLiterals {
    /// The decision is evaluated, on an admitted input on which the function returns.
    pub witnessed: Vec<Lit>,
    /// The value of each variable; where it is missing, the value that it stands for.
    pub values: Vec<Lit>,
    pub present: Vec<Lit>,
}

impl RowLiterals {
    /// The literals that say that `variable` was observed with `value`.
    pub fn observed(&self, variable: usize, value: bool) -> [Lit; 2] {
        [self.present[variable], self.values[variable] ^ !value]
    }
}

impl<'a> Solver<'a> {
    pub fn new(facts: &'a Facts, given: Term, returns: Term, structure_only: bool) -> Self {
        Self {
            facts,
            gates: Gates::new(),
            copies: Default::default(),
            structure_only,
            given,
            returns,
            rows: Default::default(),
        }
    }

    pub fn literal(&mut self, side: usize, term: Term) -> Lit {
        self.copies[side].literal(&mut self.gates, &self.facts.terms, term, self.structure_only)
    }

    /// The literals that say that `reached` holds; that the input is admitted; and that it is a witness.
    pub fn witnessed(&mut self, side: usize, reached: Term) -> Vec<Lit> {
        [self.given, reached, self.facts.admitted, self.returns].map(|term| self.literal(side, term)).into()
    }

    pub fn row(&mut self, side: usize, terms: &RowTerms) -> RowLiterals {
        if let Some(known) = self.rows[side].get(&terms.key) {
            return known.clone();
        }
        let mut row =
            RowLiterals { witnessed: self.witnessed(side, terms.reached), values: Vec::new(), present: Vec::new() };
        for variable in &terms.variables {
            let (present, value) = (self.literal(side, variable.present), self.literal(side, variable.value));
            let stand_in = if variable.present == Term::TRUE { value } else { self.gates.fresh() };
            row.values.push(self.gates.choose(present, value, stand_in));
            row.present.push(present);
        }
        self.rows[side].entry(terms.key).or_insert(row).clone()
    }

    /// The literal that says that `major` determines `formula`.
    pub fn determines(&mut self, formula: &Formula, values: &[Lit], major: usize) -> Lit {
        let mut values = values.to_vec();
        let [with, without] = [true, false].map(|value| {
            values[major] = self.gates.bit(value);
            formula.fold(&mut self.gates, &values)
        });
        self.gates.xor(with, without)
    }

    /// The literals that say that `row` is witnessed and is as `spec` asks.
    pub fn admits(&mut self, formula: &Formula, major: Option<usize>, spec: &RowSpec, row: &RowLiterals) -> Vec<Lit> {
        let mut all = row.witnessed.clone();
        all.extend(spec.values.iter().flat_map(|&(variable, value)| row.observed(variable, value)));
        if let Some(outcome) = spec.outcome {
            all.push(formula.fold(&mut self.gates, &row.values) ^ !outcome);
        }
        if let (Some(major), Some(wanted)) = (major, spec.determines) {
            all.push(self.determines(formula, &row.values, major) ^ !wanted);
        }
        all
    }

    /// The literals that say that each row of `goal` is admitted, and the rows.
    pub fn rows(&mut self, formula: &Formula, goal: &RowGoal, terms: &RowTerms) -> (Vec<Lit>, Vec<RowLiterals>) {
        let rows = (0..goal.rows.len()).map(|side| self.row(side, terms)).collect::<Vec<_>>();
        let admitted = goal.rows.iter().zip(&rows).flat_map(|(spec, row)| self.admits(formula, goal.major, spec, row));
        (admitted.collect(), rows)
    }

    /// For each minor variable, the literal that says that both rows agree on it.
    pub fn agreements(&mut self, goal: &RowGoal, rows: &[RowLiterals]) -> Vec<(usize, Lit)> {
        let minors = (0..rows[0].values.len()).filter(|&variable| Some(variable) != goal.major);
        minors.map(|v| (v, !self.gates.xor(rows[0].values[v], rows[1].values[v]))).collect()
    }

    /// The literals that say that `goal` is met.
    pub fn meets(&mut self, formula: &Formula, goal: &RowGoal, terms: &RowTerms) -> Vec<Lit> {
        let (mut all, rows) = self.rows(formula, goal, terms);
        match goal.link {
            Link::Free => {}
            Link::Correlated => {
                let [first, second] = [0, 1].map(|side| formula.fold(&mut self.gates, &rows[side].values));
                all.push(self.gates.xor(first, second));
            }
            Link::Restricted => all.extend(self.agreements(goal, &rows).into_iter().map(|(_, same)| same)),
        }
        all
    }

    /// The values of the terms in each of `sides` copies, in a solution that grants the strictest
    /// wish that it can; or why there is none.
    pub fn witness(&mut self, assumptions: &[Lit], sides: usize) -> Result<Vec<Vec<u128>>, Answer> {
        let mut answer = Answer::Unknown;
        for &wish in self.facts.wishes.iter().chain([&Term::TRUE]) {
            let wished = (0..sides).map(|side| self.literal(side, wish)).collect::<Vec<_>>();
            answer = self.gates.solve(&[assumptions, &wished].concat());
            match answer {
                Answer::Yes => return Ok(self.restrained([assumptions, &wished].concat(), sides)),
                Answer::No if wished.iter().any(|&literal| self.gates.rests_on(literal)) => {}
                _ => break,
            }
        }
        Err(answer)
    }

    /// The values in the solution of `assumptions` that was just found, or in one that grants more restraints.
    fn restrained(&mut self, mut assumptions: Vec<Lit>, sides: usize) -> Vec<Vec<u128>> {
        let values = |this: &Self| {
            this.copies[..sides].iter().map(|c| c.values(&this.gates, &this.facts.terms)).collect::<Vec<_>>()
        };
        let mut best = values(self);
        for &restraint in &self.facts.restraints {
            for side in 0..sides {
                let is_met = best[side][restraint.0] == 1;
                assumptions.push(self.literal(side, restraint));
                if is_met {
                    continue;
                } else if self.gates.affords(Purpose::Reason) && self.gates.solve(&assumptions) == Answer::Yes {
                    best = values(self);
                } else {
                    assumptions.pop();
                }
            }
        }
        best
    }

    pub fn refutes(&mut self, assumptions: &[Lit]) -> bool {
        self.gates.solve(assumptions) == Answer::No
    }

    /// Whether `witnessed` can hold, but for its last literal, which says that the function returns.
    pub fn only_panics(&mut self, witnessed: &[Lit]) -> bool {
        self.refutes(witnessed) && self.gates.solve(&witnessed[..witnessed.len() - 1]) == Answer::Yes
    }

    /// Those of `suspects` that are needed to refute `fixed`, given that all of them together do.
    pub fn culprits<T>(&mut self, fixed: &[Lit], mut suspects: Vec<(T, Lit)>) -> Vec<T> {
        let with =
            |suspects: &[(T, Lit)]| fixed.iter().copied().chain(suspects.iter().map(|s| s.1)).collect::<Vec<_>>();
        if self.refutes(&with(&suspects)) {
            suspects.retain(|(_, literal)| self.gates.rests_on(*literal));
        }
        for index in (0..suspects.len()).rev() {
            let suspect = suspects.remove(index);
            if !self.refutes(&with(&suspects)) {
                suspects.insert(index, suspect);
            }
        }
        suspects.into_iter().map(|(name, _)| name).collect()
    }
}
