//! How a criterion wants its requirements worked on. Solver and search read this, and name no criterion.

use super::Criterion;
use crate::logic::Force;

/// What solver and search need to know of a criterion, beside its goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strategy {
    /// Which skipped clauses a run evaluates: those that may be forced at least this freely.
    pub forces: Option<Force>,
    /// Whether a requirement may name the value of a clause that the function skips.
    pub wants_skipped: bool,
    /// Whether its one test looks for an input on which the oracle disagrees, and passes if there is none. A panic of
    /// the function is such a disagreement, and a correct function takes the whole budget.
    pub hunts_disagreement: bool,
    /// Whether its goals are about mutants, which have facts of their own and cost a run each.
    pub mutates: bool,
    /// Whether the search also looks for each clause determining its decision, since faults show there.
    pub is_guided: bool,
    /// Whether an input that takes a new path is worth keeping.
    pub follows_flow: bool,
    /// Whether it asks for independent paths. They are independent only as a set, so they are chosen together.
    pub spans_paths: bool,
    /// How its rows are chosen, if it combines the blocks of the parameters.
    pub combining: Option<Combining>,
}

/// A way to choose rows that have one block per parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combining {
    /// Every combination of the blocks of this many parameters, or of all if there are fewer.
    Covering(usize),
    /// The first base block of each parameter, and from there each other block of one parameter at a time.
    AroundFirstBase,
    /// Each base block in turn, and from there each other block of one parameter at a time.
    AroundEachBase,
}

impl Criterion {
    /// How solver and search are to work on its requirements.
    pub fn strategy(self) -> Strategy {
        let plain = Strategy { follows_flow: self.follows_flow(), ..Strategy::default() };
        let combining = |combining| Strategy { combining: Some(combining), ..plain };
        let forcing = Strategy { forces: Some(Force::Carefully), ..plain };
        // A search for faults needs no skipped value, but those that cost nothing guide it.
        let for_faults = Strategy { forces: Some(Force::Freely), is_guided: true, ..plain };
        match self {
            Self::Pc | Self::Mcdc | Self::Statements | Self::Branches | Self::Paths | Self::Loops => plain,
            Self::BasisPaths => Strategy { spans_paths: true, ..plain },
            Self::Gacc | Self::Cacc | Self::Racc => forcing,
            Self::Cc | Self::Cdc | Self::Coc | Self::Gicc | Self::Ricc => Strategy { wants_skipped: true, ..forcing },
            Self::Boundary => Strategy { is_guided: true, ..forcing },
            Self::Mutants => Strategy { mutates: true, ..for_faults },
            Self::Agrees => Strategy { hunts_disagreement: true, ..for_faults },
            Self::Ecc | Self::Pwc | Self::Twc(_) | Self::Acoc => {
                combining(Combining::Covering(self.strength(usize::MAX)))
            }
            Self::Bcc => combining(Combining::AroundFirstBase),
            Self::Mbcc => combining(Combining::AroundEachBase),
        }
    }
}
