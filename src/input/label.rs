//! The names of a choice's alternatives and of their fields, by which a person reads and types a value.

use std::collections::BTreeMap;

use super::bounds::slot;
use super::notation::Notation;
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
    /// The `Default` of a type that has no other source.
    Default,
    /// An integer for which 0 stands for 1.
    NonZero,
}

/// The name of an alternative, and those of its fields if they have any.
pub type Alternative = (&'static str, &'static [&'static str]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub form: Form,
    pub alternatives: &'static [Alternative],
    /// How the whole value is written, if that is not by its parts.
    pub notation: Option<&'static Notation>,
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
    /// Each value that was rejected on the way, unless that was for a part of it.
    pub rejected: Vec<Place>,
}

/// Where a value stands among the arguments.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// The index of its argument.
    pub argument: usize,
    /// Each field or element that leads to it, as in `.key` or `[..]`.
    pub steps: Vec<String>,
    /// The name of its type.
    pub ty: &'static str,
}

impl Place {
    /// The place of the value that the last of `choices` begins.
    pub fn of(choices: &[Choice], labels: &[Option<Label>]) -> Self {
        let (slot, last) = (slot(&choices[..choices.len() - 1], choices[choices.len() - 1].depth), choices.len() - 1);
        let step = |depth: usize| {
            let parent = choices.iter().rposition(|own| own.depth as usize == depth - 1)?;
            if choices[parent].kind.is_list() {
                return Some("[..]".to_owned());
            }
            let (label, position) = (labels.get(parent).copied().flatten()?, slot[depth] as usize);
            let (variant, fields) = label.alternatives.get(choices[parent].value as usize).copied().unwrap_or_default();
            let field = fields.get(position).map_or_else(|| position.to_string(), |name| (*name).to_owned());
            match label.form {
                Form::Struct | Form::Tuple => Some(format!(".{field}")),
                Form::Enum | Form::StandardEnum => Some(format!(".{variant}.{field}")),
                Form::Constructors => Some(format!(".{variant}")),
                _ => (!fields.is_empty()).then(|| format!(".{field}")),
            }
        };
        Self { argument: slot[0] as usize, steps: (2..slot.len()).filter_map(step).collect(), ty: choices[last].ty }
    }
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

    /// The text of the value at `index`, if its type has a notation.
    pub fn written(&self, index: usize) -> Option<String> {
        (self.label(index)?.notation?.write)(&self.tape.0[self.tape.subtree(index)])
    }

    /// Whether `other` has the same arguments, although its choices may differ.
    pub fn is_same(&self, other: &Self) -> bool {
        let (mut own, mut theirs) = (0, 0);
        while let (Some(a), Some(b)) = (self.tape.0.get(own), other.tape.0.get(theirs)) {
            (own, theirs) = match self.written(own) {
                text @ Some(_) if text == other.written(theirs) => {
                    (self.tape.subtree(own).end, other.tape.subtree(theirs).end)
                }
                _ if a == b || self.form(own) == Some(Form::NonZero) && (a.bits(), b.bits()) == (0, 1) => {
                    (own + 1, theirs + 1)
                }
                _ => return false,
            };
        }
        (own, theirs) == (self.tape.0.len(), other.tape.0.len())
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
