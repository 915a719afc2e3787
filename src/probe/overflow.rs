//! Noticing that the function's own arithmetic overflows, in a release build too.

use logicov_core::logic::Op;

use super::{Operand, Stop, quiet, with_trace};

fn overflow(verb: &str) {
    if with_trace(|trace| trace.is_unchecked) == Some(false) {
        quiet::stop(Stop::Panic(format!("attempt to {verb} with overflow")));
    }
}

/// Passes the operand of a negation through, unless the result would overflow.
/// The tuple keeps the type that is expected of the result from being expected of the operand.
pub fn negatable<T>(value: T) -> (T,) {
    if matches!(Operand::of(&value), Operand::Integer(sort, bits) if sort.signed && bits == sort.min()) {
        overflow("negate");
    }
    (value,)
}

/// The check of one arithmetic operation, which passes both operands through, in either order.
#[derive(Clone, Copy)]
pub enum Check {
    Add(usize),
    Sub(usize),
    Mul(usize),
    Shl(usize),
    Shr(usize),
}

impl Check {
    pub fn left<T>(self, value: T) -> T {
        self.operand(0, Operand::of(&value));
        value
    }

    pub fn right<T>(self, value: T) -> T {
        self.operand(1, Operand::of(&value));
        value
    }

    fn operand(self, side: usize, operand: Operand) {
        let (index, test, verb) = match self {
            Self::Add(index) => (index, Some(Op::AddOverflows), "add"),
            Self::Sub(index) => (index, Some(Op::SubOverflows), "subtract"),
            Self::Mul(index) => (index, Some(Op::MulOverflows), "multiply"),
            Self::Shl(index) => (index, None, "shift left"),
            Self::Shr(index) => (index, None, "shift right"),
        };
        let both = with_trace(|trace| match trace.operands.remove(&index) {
            Some((first_side, first)) if first_side != side => {
                Some(if side == 1 { (first, operand) } else { (operand, first) })
            }
            _ => {
                trace.operands.insert(index, (side, operand));
                None
            }
        });
        if let Some(Some((Operand::Integer(sort, a), Operand::Integer(_, b)))) = both
            && test.map_or(b >= sort.bits.into(), |test| test.apply(sort, a, b) == 1)
        {
            overflow(verb);
        }
    }
}
