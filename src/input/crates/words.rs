//! The texts within a document, such as its keys, which matter only where they are just what the code asks for.

use logicov_core::suite::Hint;

use crate::input::notation::numbers;
use crate::input::{Input, Source};

/// A `String` that is mostly made up as a text of the code, rather than letter by letter.
pub struct Word(pub String);

impl Input for Word {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        source.suggest(|dictionary, random| dictionary.fragment(random).filter(|_| !random.one_in(4)));
        source.draw().map(Self)
    }
}

/// The choices of a [`Word`].
pub fn text(text: &str) -> Hint {
    Hint::Node(text.chars().count(), numbers(text.chars().map(u32::from)))
}
