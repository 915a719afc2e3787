//! The text form in which a [`Suite`] travels from the macro to the tests, a record from them to
//! the command, and a message between the processes of a test. Both ends are the same version of this crate, so it has no names or tags. A
//! serialization crate would be built by every user, twice.

#[cfg(test)]
mod tests;

use crate::criteria::Criterion;
use crate::logic::{
    Circuit, Clause, Condition, Connective, Construct, Decision, Edge, Force, Fork, Formula, Graph, Literal, Model,
    Mutant, Next, Partition, Point, PointKind, Random, RangeEnd, RangeSite, Relation, Repeats, Role, Step, StepKind,
    View,
};
use crate::suite::{Attribute, Checks, Entry, Hint, LastLines, Nearby, Place, Plan, PlannedRow, Policy, Seed, Suite};

impl Suite {
    /// The suite as one string, which costs rustc far less than the same data as an expression.
    #[inline]
    pub fn encode(&self) -> String {
        let mut text = String::new();
        self.put(&mut text);
        text
    }

    /// The suite that [`encode`](Self::encode) gave `text` for.
    #[inline]
    pub fn decode(mut text: &str) -> Option<Self> {
        Self::take(&mut text)
    }
}

/// A value that has a text form.
pub trait Wire: Sized {
    /// Appends its text to `out`.
    fn put(&self, out: &mut String);

    /// Reads one from the start of `text`, and leaves the rest there.
    fn take(text: &mut &str) -> Option<Self>;
}

/// Base 32, least significant digit first. The last digit is in `@..=_`, the others in ` ..=?`.
impl Wire for u128 {
    fn put(&self, out: &mut String) {
        let mut rest = *self;
        while rest >= 32 {
            out.push((b' ' + (rest % 32) as u8) as char);
            rest /= 32;
        }
        out.push((b'@' + rest as u8) as char);
    }

    fn take(text: &mut &str) -> Option<Self> {
        let (bytes, mut value, mut length) = (text.as_bytes(), 0, 0);
        loop {
            let byte = *bytes.get(length)?;
            value |= u128::from(byte % 32).checked_shl(5 * length as u32)?;
            length += 1;
            if byte >= b'@' {
                *text = text.get(length..)?;
                return Some(value);
            }
        }
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Wire for $number {
            fn put(&self, out: &mut String) {
                (*self as u128).put(out);
            }

            fn take(text: &mut &str) -> Option<Self> {
                u128::take(text)?.try_into().ok()
            }
        }
    )*};
}
numbers!(u32, u64, usize);

impl Wire for i64 {
    fn put(&self, out: &mut String) {
        self.cast_unsigned().put(out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        u64::take(text).map(u64::cast_signed)
    }
}

impl Wire for bool {
    fn put(&self, out: &mut String) {
        u128::from(*self).put(out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        Some(u128::take(text)? == 1)
    }
}

impl Wire for String {
    fn put(&self, out: &mut String) {
        self.len().put(out);
        out.push_str(self);
    }

    fn take(text: &mut &str) -> Option<Self> {
        let length = usize::take(text)?;
        let (string, rest) = text.split_at_checked(length)?;
        *text = rest;
        Some(string.to_owned())
    }
}

impl Wire for std::path::PathBuf {
    fn put(&self, out: &mut String) {
        self.display().to_string().put(out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        String::take(text).map(Self::from)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut String) {
        self.len().put(out);
        for item in self {
            item.put(out);
        }
    }

    fn take(text: &mut &str) -> Option<Self> {
        let mut items = Vec::new();
        for _ in 0..usize::take(text)? {
            items.push(T::take(text)?);
        }
        Some(items)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut String) {
        self.is_some().put(out);
        if let Some(value) = self {
            value.put(out);
        }
    }

    fn take(text: &mut &str) -> Option<Self> {
        Some(if bool::take(text)? { Some(T::take(text)?) } else { None })
    }
}

impl<const N: usize> Wire for [bool; N] {
    fn put(&self, out: &mut String) {
        for item in self {
            item.put(out);
        }
    }

    fn take(text: &mut &str) -> Option<Self> {
        let mut items = [false; N];
        for item in &mut items {
            *item = bool::take(text)?;
        }
        Some(items)
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut String) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        Some((A::take(text)?, B::take(text)?))
    }
}

impl<K: Wire + Ord + Clone, V: Wire + Clone> Wire for std::collections::BTreeMap<K, V> {
    fn put(&self, out: &mut String) {
        Vec::from_iter(self.clone()).put(out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        Vec::take(text).map(Self::from_iter)
    }
}

impl<T: Wire> Wire for std::rc::Rc<T> {
    fn put(&self, out: &mut String) {
        T::put(self, out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        T::take(text).map(Self::new)
    }
}

impl<T: Wire> Wire for Box<T> {
    fn put(&self, out: &mut String) {
        T::put(self, out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        T::take(text).map(Box::new)
    }
}

/// Implements [`Wire`] for structs, given their fields. With `#[inline]`, the macro compiles only the one direction, and
/// the tests the other.
#[macro_export]
macro_rules! structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Wire for $name {
            #[inline]
            fn put(&self, out: &mut String) {
                $(self.$field.put(out);)*
            }

            #[inline]
            fn take(text: &mut &str) -> Option<Self> {
                Some(Self { $($field: Wire::take(text)?),* })
            }
        }
    )*};
}

/// Implements [`Wire`] for enums, given a tag for each variant.
#[macro_export]
macro_rules! enums {
    ($($name:ident { $($tag:literal $variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* })*) => {$(
        impl Wire for $name {
            #[inline]
            fn put(&self, out: &mut String) {
                match self {$(
                    Self::$variant $(($($item),*))? $({$($field),*})? => {
                        u128::put(&$tag, out);
                        $($($item.put(out);)*)?
                        $($($field.put(out);)*)?
                    }
                )*}
            }

            #[inline]
            fn take(text: &mut &str) -> Option<Self> {
                match u128::take(text)? {
                    $($tag => {
                        $($(let $item = Wire::take(text)?;)*)?
                        $($(let $field = Wire::take(text)?;)*)?
                        Some(Self::$variant $(($($item),*))? $({$($field),*})?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

structs! {
    Suite {
        function, module, line, extent, places, last_lines, trace, parameters, model, nearby, assumes, checks, table,
        tries, plans
    }
    LastLines { decisions, points, mutants }
    Checks { ignores_effects, ignored, has_compare, returns_nothing, compared }
    Nearby { called, around, examples }
    Random { state }
    Place { start, end }
    Attribute { number, all, is_first }
    Plan { criterion, earlier, policy, entries, seeds }
    Seed { arguments, row, exact }
    PlannedRow { decision, view, values }
    Model { circuits, decisions, points, ends, literals, mutants, graph, has_preconditions, outside, is_vouched, partitions, tables }
    Partition { name, blocks, bases, is_bool }
    Graph { entry, forks, blocks }
    Fork { text, decision, edges, on_paths, repeats }
    Repeats { start, bounds, beyond }
    Edge { point, label, next }
    Mutant { text, line, operator, change, swap }
    Circuit { shape, steps }
    Step { kind, force, relation, sides, constant }
    Decision { role, circuit, text, construct, line, returned, by_condition, by_clause, conditions, clauses }
    Condition { circuit, step, clause, negated, text, line }
    RangeEnd { site, text, number, relation, sides, constant }
    Clause { first, constant, presumed }
    Point { role, kind, text, line }
}

enums! {
    Criterion {
        0 Pc, 1 Cc, 2 Cdc, 3 Coc, 4 Gacc, 5 Cacc, 6 Racc, 7 Mcdc, 8 Gicc, 9 Ricc, 10 Boundary, 11 Mutants, 12 Agrees,
        13 Statements, 14 Branches, 15 BasisPaths, 16 Paths, 17 Loops, 18 Ecc, 19 Pwc, 20 Twc(strength), 21 Acoc, 22 Bcc, 23 Mbcc
    }
    Policy { 0 Error, 1 Skip, 2 Relax }
    Entry { 0 Open { rung, seeds }, 1 Infeasible(why), 2 Doubtful(why), 3 Waived, 4 Panics, 5 Unseen, 6 Unforced }
    Hint { 0 Any, 1 Scalar(bits), 2 Node(value, parts) }
    View { 0 Clauses, 1 Conditions }
    Formula { 0 Const(value), 1 Var(index), 2 Not(inner), 3 Gate { connective, lazy, operands } }
    Connective { 0 And, 1 Or, 2 Xor }
    StepKind { 0 Test, 1 Folded(circuit), 2 Exit(value) }
    Force { 0 Freely, 1 Carefully, 2 Never }
    Relation { 0 Less, 1 AtMost, 2 Equal, 3 Unequal, 4 AtLeast, 5 Greater }
    RangeSite { 0 Step(circuit, step), 1 Arm(point) }
    Construct {
        0 Value, 1 If, 2 While, 3 Guard, 4 LetElse, 5 Result, 6 Precondition, 7 Postcondition, 8 Assertion, 9 Ensure, 10 Macro
    }
    Role { 0 Body, 1 Precondition, 2 Oracle, 3 LeftOut }
    PointKind { 0 Arm, 1 Exit, 2 Flow, 3 Unseen }
    Next { 0 Fork(fork), 1 Exit, 2 Nowhere }
    Literal { 0 Integer(value), 1 Float(bits), 2 Text(units) }
}
