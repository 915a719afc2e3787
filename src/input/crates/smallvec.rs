//! A `SmallVec`, which spills as soon as it is longer than its array.

use smallvec::{Array, SmallVec};

use crate::input::collections::converted;
use crate::input::{Input, Source};

converted! { [A: Array<Item: Input>] SmallVec<A> = Vec<A::Item> => Self::from_iter; }
