//! Lists and texts that have a capacity.

use crate::input::{Input, Kind, Source};

/// A list of at most `N` elements.
pub struct Items<T, const N: usize>(pub Vec<T>);

impl<T: Input, const N: usize> Input for Items<T, N> {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        source.at_most(N, Kind::Length, Source::draw).map(Self)
    }
}

/// A text of at most `N` bytes.
pub struct Text<const N: usize>(pub String);

impl<const N: usize> Input for Text<N> {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        let text = String::from_iter(source.at_most(N, Kind::Text, char::draw)?);
        (text.len() <= N).then_some(Self(text))
    }
}
