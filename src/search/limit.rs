//! Whether a run is where a boundary goal wants it: on the boundary of a comparison or a range, or next to it.
//!
//! For numbers, the operands say that. For any other ordered type the choices do: a value is next to the boundary if one
//! step of a choice takes it onto or over the boundary, and no finer choice has a say. So the neighbours of
//! `(2024, 3, 17)` are `(2024, 3, 16)` and `(2024, 3, 18)`. `(2023, 3, 17)` is none, although it is one step away too.

use std::cmp::Ordering;

use logicov_core::logic::{Model, Relation, RunGoal, Side, View};

use super::Ending;
use crate::exec::{Runner, Sample};
use crate::input::{Choice, Tape};
use crate::probe::{Compared, How, Operand, Order};

/// The choices of a tape that are stepped.
const MAX_CHOICES: usize = 256;
/// The most elements that a list grows by, and the most halvings of an interval.
const MAX_GROWTH: f64 = 64.0;
const MAX_HALVINGS: usize = 200;

/// What a boundary belongs to.
#[derive(Clone, Copy)]
enum Host {
    Clause { decision: usize, clause: usize },
    Arm,
}

/// A boundary goal.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    model: &'static Model,
    host: Host,
    end: Option<usize>,
    side: Side,
}

/// An input, and how its value is ordered against a boundary.
pub(super) type Placed = (Tape, Ordering);

/// Runs a tape. If its value is compared with the boundary, it returns the choices that were used, and the ordering.
pub(super) type Place<'a> = &'a mut dyn FnMut(Tape) -> Option<Placed>;

impl Limit {
    pub fn of(model: &'static Model, goal: &RunGoal) -> Option<Self> {
        match *goal {
            RunGoal::Boundary { decision, clause, end, side } => {
                Some(Self { model, host: Host::Clause { decision, clause }, end, side })
            }
            RunGoal::ArmBoundary { end, side, .. } => Some(Self { model, host: Host::Arm, end: Some(end), side }),
            _ => None,
        }
    }

    /// Its operator, and whether its left and its right side are constants.
    fn comparison(self) -> (Option<Relation>, [bool; 2]) {
        match (self.end, self.host) {
            (Some(end), _) => (Some(self.model.ends[end].relation), [false, self.model.ends[end].constant]),
            (None, Host::Clause { decision, clause }) => {
                let step = self.model.step(self.model.decisions[decision].condition(View::Clauses, clause));
                (step.relation, step.constant)
            }
            (None, Host::Arm) => (None, [false; 2]),
        }
    }

    /// Each time that `sample` comes to the host: the index of its observation or arm reading, and what it compares.
    pub fn readings(self, sample: &Sample) -> Vec<(usize, Option<Compared<'_>>)> {
        let Host::Clause { decision, clause } = self.host else {
            let own = sample.arms.iter().enumerate().filter(|(_, own)| Some(own.end) == self.end);
            return own.map(|(index, own)| (index, Some(own.reading.compared()))).collect();
        };
        let (first, (relation, _)) = (self.model.decisions[decision].clauses[clause].first, self.comparison());
        let mut all = Vec::new();
        for (index, observation) in sample.of(decision) {
            let seen = &observation.conditions[first];
            let order = match (seen.order, relation, seen.value, self.side) {
                (_, Some(Relation::Equal), Some(true), Side::On)
                | (_, Some(Relation::Unequal), Some(false), Side::On) => Order::Is(Some(Ordering::Equal)),
                // An operator may coerce its right side, and so compare types that have no order as they are.
                (Order::Lacking, Some(relation), ..) if relation.is_ordering() => Order::Unknown,
                (order, ..) => order,
            };
            all.push((
                index,
                match self.end {
                    Some(end) => seen.ends.iter().find(|(own, _)| *own == end).map(|(_, reading)| reading.compared()),
                    // The checked copy of a clause shows only numbers.
                    None => (seen.value.and(Some(Compared { operands: &seen.operands, order })))
                        .filter(|own| seen.how != How::Forced || order != Order::Unknown || own.is_measured()),
                },
            ));
        }
        all
    }

    /// The ordering in `sample` when it comes to the host after `repeat` other times.
    pub fn placed(self, sample: &Sample, repeat: usize) -> Option<Placed> {
        let ordering = self.readings(sample).get(repeat)?.1?.ordering()?;
        Some((sample.tape.clone(), ordering))
    }

    /// Whether the host decides at this `index` of [`readings`](Self::readings). An arm can only where it matches.
    pub fn decides(self, sample: &Sample, index: usize) -> bool {
        match self.host {
            Host::Clause { clause, .. } => {
                sample.observations[index].row(View::Clauses).is_some_and(|row| row.determining[clause])
            }
            Host::Arm => sample.arms[index].is_taken || !self.is_inside(),
        }
    }

    /// Whether the comparison is true where this goal wants it.
    fn is_inside(self) -> bool {
        self.comparison().0.is_some_and(|relation| relation.holds(self.side.ordering()))
    }

    /// The readings that are on the wanted side: the repeat and index of each, and whether it takes steps to tell that
    /// it is next to the boundary.
    fn candidates(self, sample: &Sample) -> impl Iterator<Item = (usize, usize, bool)> {
        self.readings(sample).into_iter().enumerate().filter_map(move |(repeat, (index, reading))| {
            let reading = reading.filter(|reading| reading.side() == Some(self.side))?;
            Some((repeat, index, self.side != Side::On && !reading.is_measured()))
        })
    }

    /// The observations that may meet the goal, once their pending steps are forced.
    pub fn observations(self, sample: &Sample) -> Vec<usize> {
        let is_clause = matches!(self.host, Host::Clause { .. });
        self.candidates(sample).filter(|_| is_clause).map(|(_, index, _)| index).collect()
    }

    /// Whether it takes further runs to tell whether `sample` meets the goal.
    pub fn takes_steps(self, sample: &Sample) -> bool {
        self.candidates(sample).any(|(_, index, takes_steps)| takes_steps && self.decides(sample, index))
    }

    /// The index of the first reading of `sample` that meets the goal. Unless it `may_step`, one that would take
    /// further runs does not.
    pub fn met_at(self, runner: &mut Runner, sample: &Sample, may_step: bool) -> Option<usize> {
        let meets = |&(repeat, index, takes_steps): &(usize, usize, bool)| {
            let place = &mut |tape| self.placed(&runner.run(tape), repeat);
            self.decides(sample, index)
                && (!takes_steps || may_step && is_neighbour(&sample.tape, self.side.ordering(), place))
        };
        sample.is_valid().then(|| self.candidates(sample).find(meets))?.map(|(_, index, _)| index)
    }

    /// The goal from whose witness one step gives a better witness than `sample`: that just inside a range for a value
    /// just outside it, and that on the boundary for a neighbour that is no number.
    pub fn anchor(self, goal: &RunGoal, sample: &Sample) -> Option<RunGoal> {
        let mut anchor = goal.clone();
        let (RunGoal::Boundary { side, .. } | RunGoal::ArmBoundary { side, .. }) = &mut anchor else { return None };
        *side = if self.side == Side::On { Side::Below } else { Side::On };
        let leaves_range = self.end.is_some() && !self.is_inside() && Self { side: *side, ..self }.is_inside();
        (leaves_range || self.takes_steps(sample)).then_some(anchor)
    }

    /// Why it is no use to search on, if a reading of `sample` shows that.
    pub fn lacks_value(self, sample: &Sample) -> Option<Ending> {
        let ((relation, constant), side) = (self.comparison(), self.side);
        let is_equality = relation.is_some_and(|relation| !relation.is_ordering());
        self.readings(sample).into_iter().filter_map(|(_, reading)| reading).find_map(|Compared { operands, order }| {
            // A constant at the end of its type has nothing beyond it.
            let is_at_end = |index: usize, greatest: bool| {
                constant[index]
                    && match operands[index] {
                        Operand::Integer(sort, bits) => bits == if greatest { sort.max() } else { sort.min() },
                        Operand::Ordinal(bits) => bits == 0 && !greatest,
                        Operand::Float(value, _) => value.is_infinite() && greatest == (value > 0.0),
                        _ => false,
                    }
            };
            match (order, operands) {
                _ if side == Side::On && is_equality => None,
                (Order::Lacking, _) if self.end.is_some() => Some(Ending::NoSuchEnd),
                (Order::Lacking, [Operand::Unknown | Operand::Text(_), _]) => Some(Ending::Unordered),
                (Order::Unknown, [Operand::Unknown, _] | [_, Operand::Unknown]) => Some(Ending::Unreadable),
                _ if side == Side::On => None,
                (_, [Operand::Only, Operand::Only]) => Some(Ending::NoSuchValue),
                _ => (is_at_end(0, side == Side::Below) || is_at_end(1, side == Side::Above))
                    .then_some(Ending::NoSuchValue),
            }
        })
    }
}

/// The indices of the choices of `tape` that are moved.
pub(super) fn choices(tape: &Tape) -> std::ops::Range<usize> {
    0..tape.0.len().min(MAX_CHOICES)
}

/// Each step down or up of one choice of `tape`: the index of the choice, and what it becomes.
pub(super) fn steps(tape: &Tape) -> impl Iterator<Item = (usize, Choice)> {
    let both = |index: usize| [false, true].map(|up| (index, tape.0[index].neighbour(up)));
    choices(tape).flat_map(both).filter(|(index, choice)| *choice != tape.0[*index])
}

/// Whether `tape`, whose value has this `ordering`, is next to the boundary.
fn is_neighbour(tape: &Tape, ordering: Ordering, place: Place) -> bool {
    steps(tape).any(|(index, choice)| match place(tape.with(index, choice)) {
        Some((on, Ordering::Equal)) => finest_step(&on, ordering, place) == Some(index),
        // A finer choice can flip the comparison on only one side of the step.
        Some(over) if over.1 != ordering => {
            choices(if tape.0.len() > over.0.0.len() { tape } else { &over.0 }).all(|other| {
                let mut flips = |from: &Placed| other < from.0.0.len() && cross(from, other, place).is_some();
                other == index || flips(&(tape.clone(), ordering)) == flips(&over)
            })
        }
        _ => false,
    })
}

/// The index of the least significant choice of which one step takes the value from the boundary to this `ordering`.
fn finest_step(on: &Tape, ordering: Ordering, place: Place) -> Option<usize> {
    let moves: Vec<_> =
        steps(on).filter_map(|(index, choice)| Some((index, choice, place(on.with(index, choice))?.1))).collect();
    // Whether a step has its way against the opposite step of another choice, if there is one.
    let mut outweighs = |&(index, choice, _): &(usize, Choice, Ordering), other: usize| {
        let &(_, against, _) = moves.iter().find(|own| own.0 == other && own.2 == ordering.reverse())?;
        Some(place(on.with(index, choice).with(other, against))?.1 == ordering)
    };
    // Where that does not tell, the later choice is taken as the finer, as it is in a tuple and in a derived order.
    let finest = moves.iter().filter(|own| own.2 == ordering).reduce(|earlier, later| {
        let is_coarser = [outweighs(later, earlier.0), outweighs(earlier, later.0).map(|outweighs| !outweighs)];
        if is_coarser.contains(&Some(true)) && !is_coarser.contains(&Some(false)) { earlier } else { later }
    });
    finest.map(|(index, ..)| *index)
}

/// Moves the choice at `index` until the value is ordered otherwise than in `from`. Returns the inputs before and after
/// the step that does that.
pub(super) fn cross(from: &Placed, index: usize, place: Place) -> Option<[Placed; 2]> {
    let start = from.0.0[index];
    let most = if start.kind.is_list() { MAX_GROWTH } else { 2f64.powi(64) };
    [1.0, -1.0].into_iter().find_map(|direction: f64| {
        let (mut near, mut far) = ((start, from.clone()), None::<(Choice, Option<Placed>)>);
        let mut strides = (0..).map(|power| 4f64.powi(power)).take_while(|stride| *stride <= most);
        for _ in 0..MAX_HALVINGS {
            let next = match &far {
                Some((beyond, _)) => near.0.halfway(*beyond),
                None => strides.by_ref().map(|stride| start.plus(direction * stride)).find(|next| *next != near.0),
            };
            let Some(next) = next else { break };
            // An input that does not get to the comparison may lie beyond one that flips it.
            match place(from.0.with(index, next)) {
                Some(same) if same.1 == from.1 => near = (next, same),
                other => far = Some((next, other)),
            }
        }
        Some([near.1, far?.1?])
    })
}
