//! The part of a trace that steers a run, so that another process can make the same run.

use logicov_core::structs;
use logicov_core::wire::Wire;

use super::{Forcing, Laps, Tally, Trace};

#[derive(Clone)]
pub(crate) struct Setup {
    pub forcing: Forcing,
    pub mutant: Option<usize>,
    tally: Option<Tally>,
    /// The ticks that are left.
    fuel: usize,
    laps: Option<usize>,
    is_unchecked: bool,
    wants_constants: bool,
    ordinals: usize,
    muted: bool,
}

structs! {
    Setup { forcing, mutant, tally, fuel, laps, is_unchecked, wants_constants, ordinals, muted }
    Forcing { wanted, free, focus, panicking }
}

impl From<&Trace> for Setup {
    fn from(trace: &Trace) -> Self {
        let Trace { mutant, is_unchecked, ordinals, muted, .. } = *trace;
        let (fuel, laps) = (trace.fuel.saturating_sub(trace.ticks), trace.laps.as_ref().map(|laps| laps.limit));
        let tally = trace.tally.as_ref().map(Tally::anew);
        let (forcing, wants_constants) = (trace.forcing.clone(), trace.constants.is_some());
        Self { forcing, mutant, tally, fuel, laps, is_unchecked, wants_constants, ordinals, muted }
    }
}

impl From<Setup> for Trace {
    fn from(
        Setup { forcing, mutant, tally, fuel, laps, is_unchecked, wants_constants, ordinals, muted }: Setup,
    ) -> Self {
        let (laps, constants) = (laps.map(Laps::up_to), wants_constants.then(Vec::new));
        Self { forcing, mutant, tally, fuel, laps, is_unchecked, constants, ordinals, muted, ..Self::default() }
    }
}
