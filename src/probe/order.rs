//! How two values are ordered: the sides of a comparison, or a value and an end of a range.
//!
//! A number says how far it is from another. Of any other type the probe learns only which value is greater, and method
//! resolution on a [`Pair`] finds out whether the type can tell that.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::{Bound, Deref, RangeBounds};

use logicov_core::logic::Side;

use super::{Operand, with_trace};

/// The most readings of `match` arms that one run keeps.
pub(crate) const MAX_ARM_READINGS: usize = 512;

/// What `partial_cmp` says of two values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// It was not asked.
    #[default]
    Unknown,
    /// The compiler has found that there is nothing to ask: the types have no order, or there is no such end of a range.
    Lacking,
    Is(Option<Ordering>),
}

/// A value, and the boundary that it is compared with.
#[derive(Clone, Debug)]
pub struct Reading {
    operands: [Operand; 2],
    order: Order,
}

impl Reading {
    const LACKING: Self = Self { operands: [Operand::Unknown, Operand::Unknown], order: Order::Lacking };

    /// A value that a range pattern tests, and an end of that.
    pub fn of_pattern<V: Matched>(value: &V, end: V::Scalar) -> Self {
        Self { operands: [Operand::of(&value.scalar()), Operand::of(&end)], order: Order::Unknown }
    }

    fn of_range<T: PartialOrd + ?Sized>(range: &(impl RangeBounds<T> + ?Sized), value: &T) -> [Self; 2] {
        [range.start_bound(), range.end_bound()].map(|bound| match bound {
            Bound::Included(end) | Bound::Excluded(end) => {
                Self { operands: [value, end].map(Operand::at), order: Order::Is(value.partial_cmp(end)) }
            }
            Bound::Unbounded => Self::LACKING,
        })
    }

    pub(crate) fn compared(&self) -> Compared<'_> {
        Compared { operands: &self.operands, order: self.order }
    }
}

/// A borrowed [`Reading`], or the same of the two sides of a comparison.
#[derive(Clone, Copy)]
pub(crate) struct Compared<'a> {
    pub operands: &'a [Operand; 2],
    pub order: Order,
}

impl Compared<'_> {
    /// Whether the operands say how near they are.
    pub fn is_measured(self) -> bool {
        let is_number =
            |operand: &Operand| matches!(operand, Operand::Integer(..) | Operand::Ordinal(_) | Operand::Float(..));
        is_number(&self.operands[0]) && is_number(&self.operands[1])
    }

    pub fn ordering(self) -> Option<Ordering> {
        match self.order {
            Order::Is(ordering) => ordering,
            _ => self.operands[0].gap(&self.operands[1])?.partial_cmp(&0.0),
        }
    }

    /// Where the value is, if it is on the boundary or next to it. Unless it is measured, any value may be next to it.
    pub fn side(self) -> Option<Side> {
        if self.is_measured() {
            return self.operands[0].side(&self.operands[1]);
        }
        let ordering = self.ordering()?;
        [Side::Below, Side::On, Side::Above].into_iter().find(|side| side.ordering() == ordering)
    }
}

/// A value that a `match` has tested against an end of a range.
#[derive(Clone, Debug)]
pub(crate) struct ArmReading {
    /// The point of the arm.
    pub arm: usize,
    pub end: usize,
    pub reading: Reading,
    /// Whether the `match` then took the arm.
    pub is_taken: bool,
}

/// Logs the `reading` of an end in a `match` arm. As a guard, it lets the next arm be tried.
pub fn arm_end(arm: usize, end: usize, reading: Reading) -> bool {
    with_trace(|trace| {
        if !trace.muted && trace.arms.len() < MAX_ARM_READINGS {
            trace.arms.push(ArmReading { arm, end, reading, is_taken: false });
        }
    });
    false
}

/// Notes that `arm` is taken on the latest reading of each of its ends.
pub(super) fn take_arm(readings: &mut [ArmReading], arm: usize) {
    if readings.len() < MAX_ARM_READINGS {
        // The ends of one arm are logged together, in ascending order.
        let mut later = usize::MAX;
        for own in readings.iter_mut().rev().skip_while(|own| own.arm != arm) {
            if own.arm != arm || own.end >= std::mem::replace(&mut later, own.end) {
                break;
            }
            own.is_taken = true;
        }
    }
}

/// What a range pattern can match: a number or a character, behind any references.
pub trait Matched {
    type Scalar;

    fn scalar(&self) -> Self::Scalar;
}

macro_rules! matched {
    ($($scalar:ty)*; $($reference:ty),*) => {
        $(impl Matched for $scalar {
            type Scalar = Self;

            fn scalar(&self) -> Self {
                *self
            }
        })*
        $(impl<T: Matched> Matched for $reference {
            type Scalar = T::Scalar;

            fn scalar(&self) -> T::Scalar {
                T::scalar(self)
            }
        })*
    };
}

matched!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 char; &T, &mut T);

/// What [`Peek`](super::Peek) has made of a place, as a reference of the place's own type.
pub fn view<T: ?Sized, P: Borrow<T>>(_place: *const T, peeked: &P) -> &T {
    peeked.borrow()
}

/// The sides of a comparison, or the receiver and the argument of `contains`.
pub struct Pair<'a, L: ?Sized, R: ?Sized>(pub &'a L, pub &'a R);

pub trait HasOrder {
    fn __logicov_order(&self) -> Order;
}

impl<L: PartialOrd<R> + ?Sized, R: ?Sized> HasOrder for Pair<'_, L, R> {
    fn __logicov_order(&self) -> Order {
        Order::Is(self.0.partial_cmp(self.1))
    }
}

pub trait HasEnds {
    fn __logicov_ends(&self) -> [Reading; 2];
}

impl<L: RangeBounds<R::Target> + ?Sized, R: Deref<Target: PartialOrd>> HasEnds for Pair<'_, L, R> {
    fn __logicov_ends(&self) -> [Reading; 2] {
        Reading::of_range(self.0, &**self.1)
    }
}

/// As [`HasEnds`], for a range behind a reference.
pub trait PointsToEnds {
    fn __logicov_ends(&self) -> [Reading; 2];
}

impl<L: Deref<Target: RangeBounds<R::Target>>, R: Deref<Target: PartialOrd>> PointsToEnds for Pair<'_, L, R> {
    fn __logicov_ends(&self) -> [Reading; 2] {
        Reading::of_range(&**self.0, &**self.1)
    }
}

pub trait PairFallback {
    fn __logicov_order(&self) -> Order {
        Order::Lacking
    }

    fn __logicov_ends(&self) -> [Reading; 2] {
        [Reading::LACKING; 2]
    }
}

impl<L: ?Sized, R: ?Sized> PairFallback for &Pair<'_, L, R> {}
