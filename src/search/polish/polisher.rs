//! What every step of polishing asks: whether another input still gives a witness's row.

use logicov_core::logic::{Relation, RowGoal, View};

use super::shrink::Shrinker;
use crate::exec::{Observation, Runner, Sample};
use crate::input::Tape;
use crate::probe::Operand;
use crate::search::{Levers, Witness};

/// A witness that is being polished.
pub(super) struct Draft {
    pub tape: Tape,
    pub row: Vec<Option<bool>>,
    /// How far from its boundary the major clause may be.
    pub distance: f64,
}

impl Draft {
    pub fn new(Witness { tape, row }: Witness) -> Self {
        Self { tape, row, distance: f64::INFINITY }
    }
}

pub(super) struct Polisher<'a> {
    pub runner: &'a mut Runner,
    pub goal: &'a RowGoal,
    pub levers: &'a Levers,
    /// The number of calls at which polishing ends.
    pub deadline: usize,
}

impl Polisher<'_> {
    /// The condition whose boundary matters: the major's, or the only one.
    pub fn own_condition(&self, observation: &Observation) -> Option<usize> {
        let variable = self.goal.major.or((observation.source.width(self.goal.view) == 1).then_some(0))?;
        Some(observation.showing(self.goal.view, variable))
    }

    pub fn relation(&self, observation: &Observation) -> Option<Relation> {
        self.runner.model.step(&observation.source.conditions[self.own_condition(observation)?]).relation
    }

    /// How far the condition whose boundary matters is from that boundary.
    pub fn gap(&self, observation: &Observation) -> Option<f64> {
        let (index, relation) = (self.own_condition(observation)?, self.relation(observation)?);
        // The float next to a constant says no more about `==` than a readable one.
        let is_float = matches!(observation.conditions[index].operands[0], Operand::Float(..));
        observation.gap(index).filter(|_| relation.is_ordering() || !is_float)
    }

    /// The index of the observation of `sample` that has the row of `draft`, near enough.
    pub fn find(&mut self, draft: &Draft, sample: &mut Sample) -> Option<usize> {
        let view = self.goal.view;
        let own: Vec<_> = sample.of(self.goal.decision).map(|(index, _)| index).filter(|_| sample.is_valid()).collect();
        for index in own {
            let observation = &sample.observations[index];
            let Some(mut known) = observation.values(view) else { continue };
            if view == View::Clauses && observation.is_pending() {
                let fits = known.iter().zip(&draft.row).all(|(known, wanted)| known.is_none() || known == wanted);
                if !fits {
                    continue;
                }
                self.runner.force(sample, index);
                known = sample.observations[index].values(view).unwrap_or_default();
            }
            let is_near = |gap: f64| gap.abs() <= draft.distance;
            if known == draft.row
                && (draft.distance.is_infinite() || self.gap(&sample.observations[index]).is_some_and(is_near))
            {
                return Some(index);
            }
        }
        None
    }

    /// Runs `tape`, unless the deadline has passed.
    pub fn run(&mut self, tape: Tape) -> Option<Sample> {
        (self.runner.calls() < self.deadline && !self.runner.is_exhausted()).then(|| self.runner.run(tape))
    }

    /// The run of `tape`, if it can stand in for `draft`.
    pub fn holds(&mut self, draft: &Draft, tape: Tape) -> Option<Sample> {
        let mut sample = self.run(tape)?;
        self.find(draft, &mut sample).map(|_| sample)
    }

    /// The input found that is most like `other`, and can stand in for `draft`.
    pub fn approach(&mut self, draft: &Draft, other: &Tape, closely: bool) -> Tape {
        Shrinker::new(draft.tape.clone(), &mut |tape| Some(self.holds(draft, tape)?.tape)).approach(other, closely)
    }
}
