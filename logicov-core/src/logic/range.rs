//! The ends of ranges. Each is a comparison that has no operator, and so no step of its own.

use super::Relation;

/// One end of a range in a pattern or in `contains`.
#[derive(Clone, Debug, PartialEq)]
pub struct RangeEnd {
    /// What tests a value against the range.
    pub site: RangeSite,
    /// The source text of the range.
    pub text: String,
    /// How many ranges come before it at its site.
    pub number: usize,
    /// How a value in the range compares with this end. Where the range is not written out, it is taken to include it.
    pub relation: Relation,
    /// Whether a value may be just below, on and just above it.
    pub sides: [bool; 3],
    /// Whether it is a constant.
    pub constant: bool,
}

/// What tests a value against a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeSite {
    /// The circuit with the first index, in the step with the second.
    Step(usize, usize),
    /// The alternative of a `match` arm that has this point.
    Arm(usize),
}

impl RangeEnd {
    /// `start` or `end`.
    pub fn word(&self) -> &'static str {
        if self.relation == Relation::AtLeast { "start" } else { "end" }
    }
}
