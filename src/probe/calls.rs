//! Keeping a mutant to the calls that the function makes on the same input.
//!
//! The probe announces each call before it is made, once for each argument that it can look at. A run of the function
//! counts these, and a mutant is stopped at the first of which it has more.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::mem::discriminant;
use std::rc::Rc;

use logicov_core::structs;
use logicov_core::wire::Wire;

use super::checks::{Risk, cast};
use super::types::{Traits, type_at};
use super::{Operand, Stop, quiet, with_trace};

/// How often each call has been announced, by a hash of its text and its argument.
#[derive(Clone, Debug, Default)]
pub(crate) struct Calls {
    counts: BTreeMap<u64, usize>,
}

/// The calls of a run that are counted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub made: Calls,
    /// The calls that may be made, unless all may.
    allowed: Option<Rc<Calls>>,
}

structs! {
    Calls { counts }
    Tally { made, allowed }
}

impl Tally {
    pub fn within(allowed: &Rc<Calls>) -> Self {
        Self { made: Calls::default(), allowed: Some(Rc::clone(allowed)) }
    }

    /// A tally with the same limit, for another run.
    pub(super) fn anew(&self) -> Self {
        Self { made: Calls::default(), allowed: self.allowed.clone() }
    }

    pub(super) fn is_limited(&self) -> bool {
        self.allowed.is_some()
    }

    /// Counts a call, and says whether it may be made.
    fn admits(&mut self, call: u64) -> bool {
        let made = self.made.counts.entry(call).or_default();
        *made += 1;
        self.allowed.as_ref().is_none_or(|allowed| allowed.counts.get(&call).is_some_and(|most| *made <= *most))
    }
}

/// Announces the call whose text has the hash `site`, unless `risk` says that it runs only standard code.
pub(super) fn announce(site: u64, risk: Risk, argument: impl FnOnce() -> Operand) {
    if risk != Risk::Call || with_trace(|trace| trace.tally.is_some() && !trace.muted) != Some(true) {
        return;
    }
    let mut hasher = DefaultHasher::new();
    match argument() {
        Operand::Integer(_, bits) | Operand::Ordinal(bits) => (site, bits).hash(&mut hasher),
        Operand::Float(value, _) => (site, value.to_bits()).hash(&mut hasher),
        Operand::Text(text) => (site, text).hash(&mut hasher),
        Operand::Unknown | Operand::Only => site.hash(&mut hasher),
    }
    if with_trace(|trace| trace.tally.as_mut().map(|tally| tally.admits(hasher.finish()))) == Some(Some(false)) {
        quiet::stop(Stop::Strayed);
    }
}

/// What a call is told from others by: a number, a text or a `bool`.
pub(super) fn fingerprint<T: ?Sized>(value: &T) -> Operand {
    cast::<T, bool>(value).map_or_else(|| Operand::at(value), |&value| Operand::Ordinal(value.into()))
}

pub fn call(site: u64, risk: Risk) {
    announce(site, risk, Operand::default);
}

/// Passes a value through, once the announcement in the first argument has been made.
pub fn after<T>((): (), value: T) -> T {
    value
}

/// Passes an argument of a call through.
pub fn argument<T>(site: u64, risk: Risk, value: T) -> T {
    announce(site, risk, || match fingerprint(&value) {
        // Of a value of another type, only the variant can be seen.
        Operand::Unknown => {
            Operand::Ordinal(BuildHasherDefault::<DefaultHasher>::new().hash_one(discriminant(&value)).into())
        }
        known => known,
    });
    value
}

/// Passes the receiver of a method through, which is a cheap one on these `receivers`.
pub fn receiver<T>(site: u64, receivers: u64, value: T) -> T {
    argument(site, Risk::method(type_at(&raw const value), receivers), value)
}

/// Passes an operand of an operator through.
pub fn operand<T>(site: u64, value: T) -> T {
    argument(site, Risk::using(type_at(&raw const value)), value)
}

/// The `items` of a `for` loop. Each step is a call, unless only standard code makes it.
pub fn items<I: IntoIterator>(site: u64, items: I) -> Announced<I::IntoIter> {
    let risk = Risk::call_unless(Traits::of::<I>().has_standard_steps());
    call(site, risk);
    Announced { site, risk, items: items.into_iter() }
}

pub struct Announced<I> {
    site: u64,
    risk: Risk,
    items: I,
}

impl<I: Iterator> Iterator for Announced<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        call(self.site, self.risk);
        self.items.next()
    }
}
