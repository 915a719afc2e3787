//! Changes to the text of a file that add no line and remove none.

use std::cmp::Reverse;

use super::Extent;

/// Where an edit stands among others of the same extent, from the outermost on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// The start of a body, and the parentheses around a macro's argument.
    Frame,
    /// What marks an arm.
    Arm,
    /// What marks an exit.
    Exit,
    /// The variables of a construct.
    Host,
    /// A decision as a whole.
    Circuit,
    /// One of its operands.
    Operand,
    /// The look at a scrutinee.
    Look,
}

/// Text to put around a stretch of the file.
#[derive(Clone, Debug)]
pub struct Edit {
    /// That stretch.
    pub extent: Extent,
    /// Its place among edits of the same stretch.
    pub layer: Layer,
    /// What goes in front.
    pub before: String,
    /// What goes behind.
    pub after: String,
    /// How many bytes at its start are taken out, other than line breaks.
    pub removed: usize,
}

impl Edit {
    /// The edit that takes nothing out.
    pub fn new(extent: Extent, layer: Layer, before: impl Into<String>, after: impl Into<String>) -> Self {
        Self { extent, layer, before: before.into(), after: after.into(), removed: 0 }
    }
}

/// `text` with `edits`, of which no two overlap unless one holds the other.
pub fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    // An edit of no stretch goes before those that begin where it stands.
    edits.sort_by_key(|edit| (edit.extent.start, !edit.extent.is_empty(), Reverse(edit.extent.end), edit.layer));
    let (mut out, mut done, mut open) = (String::new(), 0, Vec::<&Edit>::new());
    let mut copy_to = |out: &mut String, end: usize, is_kept: bool| {
        let part = text.get(done..end).unwrap_or_default();
        out.extend(part.chars().filter(|own| is_kept || *own == '\n'));
        done = done.max(end);
    };
    for edit in edits.iter().map(Some).chain([None]) {
        let start = edit.map_or(text.len(), |edit| edit.extent.start);
        while let Some(ended) = open.pop_if(|own| own.extent.end <= start) {
            copy_to(&mut out, ended.extent.end, true);
            out.extend([" ", &ended.after, " "].iter().copied().filter(|_| !ended.after.is_empty()));
        }
        copy_to(&mut out, start, true);
        if let Some(edit) = edit {
            out.extend([" ", &edit.before, " "].iter().copied().filter(|_| !edit.before.is_empty()));
            copy_to(&mut out, start + edit.removed, false);
            open.push(edit);
        }
    }
    out
}
