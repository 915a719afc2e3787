//! Recording an `assert_eq!` or an `assert_ne!`, which still compares once and panics with the same text.

use core::fmt::{Debug, Formatter, Result};

/// An operand, and whether the two have been found equal.
pub struct Operand<'a, T: ?Sized>(pub &'a T, pub bool);

impl<T: ?Sized, U: ?Sized> PartialEq<Operand<'_, U>> for Operand<'_, T> {
    fn eq(&self, _: &Operand<'_, U>) -> bool {
        self.1
    }
}

impl<T: Debug + ?Sized> Debug for Operand<'_, T> {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        self.0.fmt(formatter)
    }
}

/// Makes that assertion in a build with this `cfg`, and tells `report` whether its operands are equal. They are compared
/// here as the standard macro does it, so that they are inferred and coerced alike.
#[macro_export]
macro_rules! compare {
    ($cfg:meta, $report:expr, [$($name:tt)*] ($left:expr, $right:expr $(, $($message:tt)*)?)) => {
        if $crate::cfg!($cfg) {
            match (&$left, &$right) {
                (left, right) => {
                    let are_equal = *left == *right;
                    $report(are_equal);
                    let left = $crate::comparison::Operand(&*left, are_equal);
                    $($name)* (left, $crate::comparison::Operand(&*right, are_equal) $(, $($message)*)?)
                }
            }
        }
    };
    ($cfg:meta, $report:expr, $name:tt [$($arguments:tt)*]) => { $crate::compare!($cfg, $report, $name ($($arguments)*)) };
    ($cfg:meta, $report:expr, $name:tt {$($arguments:tt)*}) => { $crate::compare!($cfg, $report, $name ($($arguments)*)) };
}
