//! Getting to a boundary with nothing to steer by but the side of it that a value is on.
//!
//! One choice is moved until the side changes, which leaves two inputs that straddle the boundary. In an order such as
//! a tuple's, one of them has that choice right, so the same is tried from both with the other choices.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::exec::Sample;
use crate::input::Tape;
use crate::search::Survey;
use crate::search::limit::{Limit, Placed, choices, cross, steps};

/// The calls of one descent, per unit of effort.
const CALLS: usize = 16;
/// The inputs of the corpus that are looked at for a place to start.
const STARTS: usize = 16;

/// Tries inputs on the boundary of `limit` and beside it, from `start` or else from an input of the corpus.
pub fn straddle(survey: &mut Survey, limit: Limit, start: Option<Rc<Sample>>, effort: usize) {
    let starts: Vec<_> = start.into_iter().chain((0..STARTS).filter_map(|_| survey.pick())).collect();
    let mut places = Vec::new();
    for sample in &starts {
        let readings = limit.readings(sample).into_iter().enumerate().filter(|(_, (_, reading))| reading.is_some());
        let own: Vec<_> = readings.map(|(repeat, (index, _))| (sample, repeat, limit.decides(sample, index))).collect();
        places.extend(survey.random.pick(&own).copied());
    }
    let deciding = places.iter().find(|(.., decides)| *decides).filter(|_| !survey.random.one_in(4));
    if let Some(&(sample, repeat, _)) = deciding.or(places.first())
        && let Some(from) = limit.placed(sample, repeat)
    {
        let deadline = survey.runner.calls() + CALLS * effort;
        Descent { survey, limit, repeat, deadline, fixed: Vec::new() }.descend(&from);
    }
}

struct Descent<'a> {
    survey: &'a mut Survey,
    limit: Limit,
    /// Which of a run's comparisons with the boundary is steered by.
    repeat: usize,
    deadline: usize,
    /// The choices that have been moved to the boundary.
    fixed: Vec<usize>,
}

impl Descent<'_> {
    /// Says whether it has got onto the boundary.
    fn descend(&mut self, from: &Placed) -> bool {
        if from.1 == Ordering::Equal {
            steps(&from.0).for_each(|(index, choice)| self.offer(from.0.with(index, choice)));
            return true;
        }
        let count = choices(&from.0).len();
        let first = self.survey.random.below(count.max(1));
        for index in (first..count).chain(0..first) {
            if self.survey.runner.calls() >= self.deadline || !self.survey.is_busy() {
                break;
            } else if self.fixed.contains(&index) {
                continue;
            }
            let place = &mut |tape| self.limit.placed(&self.survey.visit(tape, |_| false), self.repeat);
            let Some([near, far]) = cross(from, index, place) else { continue };
            self.fixed.push(index);
            if self.descend(&far) || self.descend(&near) {
                return true;
            }
            self.fixed.pop();
            // The type may have no value on the boundary.
            self.offer(near.0);
            self.offer(far.0);
        }
        false
    }

    /// Runs an input that may be next to the boundary, and spends the runs that it takes to tell.
    fn offer(&mut self, tape: Tape) {
        if self.survey.is_busy() {
            let thorough = std::mem::replace(&mut self.survey.thorough, true);
            self.survey.visit(tape, |_| false);
            self.survey.thorough = thorough;
        }
    }
}
