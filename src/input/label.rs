//! The names of a choice's alternatives and of their fields, by which a person reads and types a value.

use std::collections::BTreeMap;

use super::text::describe;
use super::{Choice, Tape};

/// What kind of thing a labelled choice builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A derived struct.
    Struct,
    /// A derived enum.
    Enum,
    /// One of the `inputs` that are written out in a list. Their names are their source texts.
    Listed,
    /// An enum of the standard library.
    StandardEnum,
    /// One of several `from`s, each named after its constructor.
    Constructors,
    /// One of the values of a list that is not written out. Its name is its `Debug` text.
    Among,
    /// A tuple or an array.
    Tuple,
    /// A value that a constructor makes of these parts.
    Parts,
    /// An integer for which 0 stands for 1.
    NonZero,
}

/// The name of an alternative, and those of its fields if they have any.
pub type Alternative = (&'static str, &'static [&'static str]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub form: Form,
    pub alternatives: &'static [Alternative],
}

/// The label of each choice that has one. It may end early.
pub(crate) type Labels = Vec<Option<Label>>;

/// The arguments that some choices have built, with all that names them.
#[derive(Default)]
pub(crate) struct Built {
    pub tape: Tape,
    pub labels: Labels,
    /// The text of each argument that has a `Debug`, by its index.
    pub texts: BTreeMap<usize, String>,
    /// Whether all were built. If not, the tape ends with the choices that were rejected.
    pub is_whole: bool,
}

impl Built {
    /// The text of each argument.
    pub fn arguments(&self) -> Vec<String> {
        let text = |(argument, index)| {
            // `Debug` hides the sign of a NaN.
            let is_faithful = !self.tape.0[self.tape.subtree(index)].iter().any(Choice::is_negative_nan);
            self.texts.get(&argument).filter(|_| is_faithful).cloned().unwrap_or_else(|| describe(self, index))
        };
        self.tape.children(None).into_iter().enumerate().map(text).collect()
    }

    pub fn label(&self, index: usize) -> Option<Label> {
        self.labels.get(index).copied().flatten()
    }

    pub fn form(&self, index: usize) -> Option<Form> {
        self.label(index).map(|label| label.form)
    }

    /// The alternative that the choice at `index` has taken, if that has a name.
    pub fn chosen(&self, index: usize) -> Option<Alternative> {
        self.label(index)?.alternatives.get(self.tape.0[index].value as usize).copied()
    }

    /// The names of the choices directly below `index`, if they have any.
    pub fn fields(&self, index: usize) -> &'static [&'static str] {
        self.chosen(index).map_or(&[], |(_, fields)| fields)
    }
}
