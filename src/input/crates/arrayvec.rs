//! The list and the text of arrayvec.

use arrayvec::{ArrayString, ArrayVec};

use super::bounded::{Items, Text};
use crate::input::collections::converted;
use crate::input::{Input, Source};

converted! { [T: Input, const N: usize] ArrayVec<T, N> = Items<T, N> => |items| Self::from_iter(items.0); }

impl<const N: usize> Input for ArrayString<N> {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        Self::from(&source.draw::<Text<N>>()?.0).ok()
    }
}
