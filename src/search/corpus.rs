//! The inputs that a survey keeps, each because it showed something that none before it did.

#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use logicov_core::logic::{Model, Random, Turn};

use crate::exec::{Observation, Sample};
use crate::probe::{ArmReading, How, Order, Seen};

/// The ticks within a clause up to which more count as progress.
pub(super) const MAX_TICKS: usize = 64;

/// The values in one evaluation of a decision.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Signature {
    decision: usize,
    /// Per condition: 0 for false, 1 for true, 2 for missing and 3 for a skipped call. Bytes are hashed in one go.
    values: Vec<u8>,
}

impl Signature {
    pub fn of(observation: &Observation) -> Self {
        let code =
            |seen: &Seen| seen.value.map_or(2 + u8::from(matches!(seen.how, How::Pending | How::Withheld)), u8::from);
        Self { decision: observation.decision, values: observation.conditions.iter().map(code).collect() }
    }
}

/// Something that a run can show for the first time. All but `Invalid` are of valid runs.
#[derive(PartialEq, Eq, Hash)]
enum Feature {
    Valid(Signature),
    Invalid(Signature),
    /// Roughly how far a comparison is from its boundary, and how late in the run.
    Distance {
        decision: usize,
        condition: usize,
        lateness: u32,
        distance: u32,
    },
    /// How far an `all` or an `any` within a condition got.
    Progress {
        signature: Signature,
        condition: usize,
        ticks: usize,
    },
    /// Where a value is against the end of a range, or else against the other side of a `condition` that is no number.
    Placed {
        signature: Signature,
        condition: usize,
        end: Option<usize>,
        ordering: Option<Ordering>,
        is_near: bool,
    },
    /// The same for an end in a `match` arm.
    PlacedInArm {
        end: usize,
        ordering: Option<Ordering>,
        is_near: bool,
        is_taken: bool,
    },
    Point(usize),
    Iterations {
        fork: usize,
        count: usize,
    },
    /// The hash of a path, which may be too long to keep.
    Path(u64),
}

/// What a sample was the first to show.
#[derive(Default)]
pub(super) struct News {
    /// Whether the sample was kept.
    pub is_kept: bool,
    /// The indices of its observations that have new values, if it is valid.
    pub observations: Vec<usize>,
    /// Its path, if that is new and paths are followed.
    pub path: Option<Vec<Turn>>,
}

pub(super) struct Corpus {
    model: &'static Model,
    /// Whether a new path is worth keeping.
    follows_flow: bool,
    samples: Vec<Rc<Sample>>,
    features: HashSet<Feature>,
    /// Per decision, whether it was false, and true, in a valid run.
    outcomes: Vec<[bool; 2]>,
    has_returned: bool,
}

impl Corpus {
    pub fn new(model: &'static Model, follows_flow: bool) -> Self {
        let (samples, features) = Default::default();
        let outcomes = vec![[false; 2]; model.decisions.len()];
        Self { model, follows_flow, samples, features, outcomes, has_returned: false }
    }

    /// The samples that were kept, oldest first.
    pub fn samples(&self) -> &[Rc<Sample>] {
        &self.samples
    }

    /// The kept samples that may serve as witnesses.
    pub fn valid(&self) -> impl DoubleEndedIterator<Item = &Rc<Sample>> {
        self.samples.iter().filter(|sample| sample.is_valid())
    }

    /// Whether any run has been valid.
    pub fn has_returned(&self) -> bool {
        self.has_returned
    }

    /// Whether `decision` has had `outcome` in a valid run.
    pub fn has_outcome(&self, decision: usize, outcome: bool) -> bool {
        self.outcomes[decision][usize::from(outcome)]
    }

    /// Whether a valid run has shown the values of `observation`.
    pub fn knows(&self, observation: &Observation) -> bool {
        self.features.contains(&Feature::Valid(Signature::of(observation)))
    }

    /// Counts the values of `observation` as shown, since its pending steps are about to be forced.
    pub fn mark_known(&mut self, observation: &Observation) {
        self.features.insert(Feature::Valid(Signature::of(observation)));
    }

    /// Keeps `sample` if it shows anything new. `random` picks the one comparison per observation that is measured.
    pub fn offer(&mut self, sample: &Rc<Sample>, random: &mut Random) -> News {
        let valid = sample.is_valid();
        let mut news = News { is_kept: self.samples.is_empty() || valid && !self.has_returned, ..News::default() };
        self.has_returned |= valid;
        for (index, observation) in sample.observations.iter().enumerate() {
            let measured = random.below(observation.conditions.len());
            if valid {
                self.note_observation(observation, index, measured, &mut news);
            } else {
                news.is_kept |= self.features.insert(Feature::Invalid(Signature::of(observation)));
            }
        }
        if valid {
            self.note_flow(sample, &mut news);
        }
        if news.is_kept {
            self.samples.push(Rc::clone(sample));
        }
        news
    }

    /// Takes in the observation at `index` of a valid run, and the distance of its condition `measured`.
    fn note_observation(&mut self, observation: &Observation, index: usize, measured: usize, news: &mut News) {
        let (decision, signature) = (observation.decision, Signature::of(observation));
        let rough = |gap: f64| 1 + u32::from(gap < 0.0) + 2 * (gap.abs().min(64.0) as u32 + 1).ilog2();
        let (lateness, distance) = ((index + 1).ilog2().min(4), observation.gap(measured).map_or(0, rough));
        news.is_kept |= self.features.insert(Feature::Distance { decision, condition: measured, lateness, distance });
        for (condition, seen) in observation.conditions.iter().enumerate().filter(|(_, seen)| seen.ticks > 1) {
            let (signature, ticks) = (signature.clone(), seen.ticks.min(MAX_TICKS));
            news.is_kept |= self.features.insert(Feature::Progress { signature, condition, ticks });
        }
        for (condition, seen) in observation.conditions.iter().enumerate() {
            if seen.order == Order::Unknown && seen.ends.is_empty() {
                continue;
            }
            let own = if let Order::Is(ordering) = seen.order { Some((None, ordering, false)) } else { None };
            let ends = seen
                .ends
                .iter()
                .map(|(end, reading)| (Some(*end), reading.compared().ordering(), reading.compared().side().is_some()));
            for (end, ordering, is_near) in ends.chain(own) {
                news.is_kept |= self.features.insert(Feature::Placed {
                    signature: signature.clone(),
                    condition,
                    end,
                    ordering,
                    is_near,
                });
            }
        }
        if self.features.insert(Feature::Valid(signature)) {
            news.is_kept = true;
            news.observations.push(index);
            self.outcomes[decision][usize::from(observation.outcome())] = true;
        }
    }

    /// Takes in the points, the lengths of the loops and the path of a valid run.
    fn note_flow(&mut self, sample: &Sample, news: &mut News) {
        let graph = &self.model.graph;
        for &point in &sample.points {
            news.is_kept |= self.features.insert(Feature::Point(point));
        }
        for &ArmReading { end, ref reading, is_taken, .. } in &sample.arms {
            let (ordering, is_near) = (reading.compared().ordering(), reading.compared().side().is_some());
            news.is_kept |= self.features.insert(Feature::PlacedInArm { end, ordering, is_near, is_taken });
        }
        for fork in 0..graph.forks.len() {
            for count in graph.iterations(fork, &sample.path) {
                news.is_kept |= self.features.insert(Feature::Iterations { fork, count: count.min(32) });
            }
        }
        if self.follows_flow
            && let Some(path) = graph.route(&sample.path)
            && self.features.insert(Feature::Path(BuildHasherDefault::<DefaultHasher>::new().hash_one(&path)))
        {
            // Loops give new paths without end, so only short ones are kept.
            news.is_kept |= path.len() <= 2 * graph.forks.len();
            news.path = Some(path);
        }
    }
}
