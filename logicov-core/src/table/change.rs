//! What approving does to a table, and how that is shown to the person who approves it.

use super::StoredRow;

/// The new guard rows that are shown one by one.
const GUARDS_SHOWN: usize = 3;
/// What stands around the words of an outcome that go, and around those that come.
pub const MARKS: [[&str; 2]; 2] = [["[-", "-]"], ["{+", "+}"]];

/// A row to add, to replace or to drop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// What kind of change it is.
    pub kind: ChangeKind,
    /// The stored row, unless one is added.
    pub old: Option<StoredRow>,
    /// What is stored instead, unless it is dropped.
    pub new: Option<StoredRow>,
    /// The reason.
    pub why: String,
}

/// The kinds of change, from the one that a reader must not miss to the one that says nothing new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// The function does something else on the arguments of a row.
    Outcome,
    /// The arguments of a row can no longer be run.
    Dropped,
    /// A row gains what it did not say, such as state or a new argument.
    Completed,
    /// A row that the tests need.
    Added,
    /// A guard row that no test waits for.
    Guard,
    /// A row of format 1 is written in today's format.
    Respelled,
}

impl ChangeKind {
    /// Whether the tests fail until a change of this kind is made.
    pub fn is_needed(self) -> bool {
        self < Self::Guard
    }

    /// What stands above `count` changes of this kind.
    pub fn heading(self, count: usize) -> String {
        let (one, several) = match self {
            Self::Outcome => ("changed outcome", "changed outcomes"),
            Self::Dropped => ("row to drop", "rows to drop"),
            Self::Completed => ("row to complete", "rows to complete"),
            Self::Added => ("new row", "new rows"),
            Self::Guard => ("new guard row", "new guard rows"),
            Self::Respelled => ("row to rewrite in format 2", "rows to rewrite in format 2"),
        };
        format!("{count} {}", if count == 1 { one } else { several })
    }
}

impl Change {
    /// The lines that show it. Where an outcome changes, the words that go are in `[-` `-]`, and those that come in
    /// `{+` `+}`.
    pub fn lines(&self) -> Vec<String> {
        self.lines_marked(MARKS)
    }

    /// The same, with other `marks`.
    pub fn lines_marked(&self, marks: [[&str; 2]; 2]) -> Vec<String> {
        let why = if self.why.is_empty() { String::new() } else { format!("  // {}", self.why) };
        let lines = match (&self.old, &self.new) {
            (Some(old), Some(new)) => {
                let [was, now] = marked([old, new].map(|row| row.pinned.to_string()), marks);
                vec![format!("~ {}{why}", new.call()), format!("    was  {was}"), format!("    now  {now}")]
            }
            (Some(row), None) => vec![format!("- {row}{why}")],
            (None, row) => row.iter().map(|row| format!("+ {row}{why}")).collect(),
        };
        lines.into_iter().map(|line| line.replace('\n', "\\n")).collect()
    }
}

/// The changes of each kind that there is, in the order of the kinds.
pub fn by_kind<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Vec<(ChangeKind, Vec<&'a Change>)> {
    let mut kinds = std::collections::BTreeMap::<_, Vec<_>>::new();
    changes.into_iter().for_each(|change| kinds.entry(change.kind).or_default().push(change));
    kinds.into_iter().collect()
}

/// The lines that show `changes`, which are all of one kind. Those that no test waits for are summed up.
pub fn shown(changes: &[&Change]) -> Vec<String> {
    let mut changes = changes.to_vec();
    let count = match changes.first().map(|first| first.kind) {
        Some(ChangeKind::Respelled) => return Vec::new(),
        Some(ChangeKind::Guard) => {
            changes.sort_by_key(|change| change.new.as_ref().map(|row| row.call().len()));
            GUARDS_SHOWN
        }
        _ => changes.len(),
    };
    let more =
        (changes.len() > count).then(|| format!("and {} more, each one line of the table", changes.len() - count));
    changes.iter().take(count).flat_map(|change| change.lines()).chain(more).collect()
}

/// All `changes` under their headings.
pub fn summary<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Vec<String> {
    let section = |(kind, own): (ChangeKind, Vec<&Change>)| {
        std::iter::once(kind.heading(own.len())).chain(shown(&own).into_iter().map(|line| format!("  {line}")))
    };
    by_kind(changes).into_iter().flat_map(section).collect()
}

/// The words of `text`, and each other character.
fn words(text: &str) -> Vec<&str> {
    let is_word = |own: char| own.is_alphanumeric() || own == '_';
    let mut rest = text;
    let next = || {
        let first = rest.chars().next()?;
        let length =
            if is_word(first) { rest.find(|own| !is_word(own)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    };
    std::iter::from_fn(next).collect()
}

/// Two texts with their differences marked: each pair of words if they have as many, and else all between the start and
/// the end that they share.
fn marked(texts: [String; 2], marks: [[&str; 2]; 2]) -> [String; 2] {
    let [a, b] = [words(&texts[0]), words(&texts[1])];
    let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    [(&a, &b, marks[0]), (&b, &a, marks[1])].map(|(own, other, [open, close])| {
        let differs = |index: usize| {
            (start..own.len() - end).contains(&index) && (own.len() != other.len() || own[index] != other[index])
        };
        let word = |index: usize| {
            let opens = differs(index) && !differs(index.wrapping_sub(1));
            let closes = differs(index) && !differs(index + 1);
            [if opens { open } else { "" }, own[index], if closes { close } else { "" }].concat()
        };
        (0..own.len()).map(word).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::{MARKS, marked};

    #[test]
    fn only_the_words_that_differ_are_marked() {
        for (was, now, expected) in [
            (
                "G { admin: false, n: 1, m: 25 }",
                "G { admin: true, n: 1, m: 26 }",
                ["G { admin: [-false-], n: 1, m: [-25-] }", "G { admin: {+true+}, n: 1, m: {+26+} }"],
            ),
            ("Ok([1])", "Ok([1, 2])", ["Ok([1])", "Ok([1{+, 2+}])"]),
            ("é", "panics", ["[-é-]", "{+panics+}"]),
            ("", "", ["", ""]),
        ] {
            assert_eq!(marked([was, now].map(str::to_owned), MARKS), expected);
        }
    }
}
