//! Which parts of some arguments make a difference to the function. A row leaves out the others, and so outlives changes
//! to them.

use std::collections::HashMap;

use logicov_core::logic::SMALL;
use logicov_core::table::Pinned;

use crate::exec::{Function, Runner, pinned};
use crate::input::{Choice, Kind, Tape};
use crate::probe::Stop;
use crate::search::blocks;

/// Of a large field, only this many choices at each end are tried with other values; and so many variants of an enum.
const MAX_TRIED: usize = 32;

/// All that a run shows: the values and operands of its clauses, where it gets, and what it does.
#[derive(PartialEq)]
pub(super) struct Behaviour {
    course: String,
    pub pinned: Option<Pinned>,
}

pub(super) struct Relevance<'a> {
    runner: Runner,
    tape: &'a Tape,
    own: Option<Behaviour>,
    /// Per choice, whether another value makes a difference.
    known: HashMap<usize, bool>,
}

impl<'a> Relevance<'a> {
    pub fn new(function: &'static Function, tape: &'a Tape) -> Self {
        // Where a criterion reads skipped clauses, they are a part of the row.
        let strategies = function.suite.plans.iter().map(|plan| plan.criterion.strategy());
        let mut strategies = strategies.filter(|own| own.forces.is_some() && !own.hunts_disagreement);
        let runner = Runner::new(function, strategies.next().unwrap_or_default());
        let mut this = Self { runner, tape, own: None, known: HashMap::new() };
        this.own = this.behaviour(tape.clone());
        this
    }

    /// What a run on `tape` shows, unless that builds no arguments.
    fn behaviour(&mut self, tape: Tape) -> Option<Behaviour> {
        let mut sample = Some(self.runner.run(tape)).filter(|own| own.result != Err(Stop::NoArguments))?;
        // A field may be read by nothing but a skipped call.
        self.runner.force_all(&mut sample);
        let seen = sample.observations.iter().flat_map(|observation| &observation.conditions);
        let course =
            format!("{:?}", (seen.map(|seen| (seen.value, &seen.operands)).collect::<Vec<_>>(), &sample.points));
        Some(Behaviour { course, pinned: pinned(&self.runner, &sample.tape, &sample.result).ok() })
    }

    /// What a run shows with `choice` at `index` and the simplest below it.
    pub fn with(&mut self, index: usize, choice: Choice) -> Option<Behaviour> {
        self.behaviour(self.tape.spliced(self.tape.subtree(index), &[choice], choice.depth))
    }

    /// Whether a run on `other` shows the same, and has its arguments in the same blocks.
    pub fn is_alike(&mut self, other: &Tape) -> bool {
        let partitions = &self.runner.model.partitions;
        blocks(partitions, other) == blocks(partitions, self.tape) && self.behaviour(other.clone()) == self.own
    }

    /// Whether no other value that is tried at `index` makes a difference.
    pub fn is_idle(&mut self, index: usize) -> bool {
        let all = self.tape.subtree(index);
        let mut tried = all.clone().filter(|own| *own < all.start + MAX_TRIED || own + MAX_TRIED >= all.end);
        !tried.any(|own| self.matters(own))
    }

    /// Whether another value for the one choice at `index` makes a difference.
    pub fn matters(&mut self, index: usize) -> bool {
        if let Some(&known) = self.known.get(&index) {
            return known;
        }
        let choice = self.tape.0[index];
        let mut others: Vec<_> = match choice.kind {
            Kind::Variant => (0..=choice.max).rev().take(MAX_TRIED).map(|value| choice.with(value)).collect(),
            Kind::Length | Kind::Text => [1.0, 4.0].map(|more| choice.plus(more)).into(),
            // The last sets the low bits of a mask, and costs no loop much.
            _ => [1.0, -1.0, f64::from(SMALL) - 1.0].map(|more| choice.plus(more)).into(),
        };
        others.push(choice.simplest());
        others.dedup();
        others.retain(|other| *other != choice);
        let matters = others.into_iter().any(|other| self.with(index, other).is_some_and(|own| Some(own) != self.own));
        *self.known.entry(index).or_insert(matters)
    }
}
