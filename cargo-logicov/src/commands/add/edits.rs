//! Putting attributes into the text of a file. Nothing else in it changes.

use std::collections::BTreeSet;
use std::ops::Range;

use proc_macro2::LineColumn;

/// The attributes for one file, each with the place of what it goes on.
pub type Insertions = BTreeSet<(LineColumn, String)>;

/// A file with attributes put in.
pub struct Edited {
    pub text: String,
    /// The bytes that each insertion takes in `text`, in order.
    inserted: Vec<(Range<usize>, (LineColumn, String))>,
}

/// What stands at some byte of an [`Edited`].
pub enum Spot<'a> {
    Inserted(&'a (LineColumn, String)),
    /// Something of this line of the original.
    Line(usize),
}

/// The ending of the line of `text` that has the byte `at`, or else of the line before.
pub fn line_ending(text: &str, at: usize) -> &'static str {
    let end = text[at..].find('\n').map(|own| at + own).or_else(|| text.rfind('\n'));
    if end.is_some_and(|end| text[..end].ends_with('\r')) { "\r\n" } else { "\n" }
}

impl Edited {
    /// An attribute gets a line of its own, unless what it goes on shares its line with something before.
    pub fn new(original: &str, insertions: &Insertions) -> Self {
        let first = original.len() - original.trim_start_matches('\u{feff}').len();
        let starts: Vec<_> = [first].into_iter().chain(original.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let (mut edited, mut done) = (Self { text: String::new(), inserted: Vec::new() }, 0);
        for insertion @ (place, attribute) in insertions {
            let start = starts.get(place.line - 1).copied().unwrap_or(original.len());
            let at = start + original[start..].chars().take(place.column).map(char::len_utf8).sum::<usize>();
            edited.text += &original[std::mem::replace(&mut done, at)..at];
            let (from, indent) = (edited.text.len(), &original[start..at]);
            let gap = if indent.trim().is_empty() { [line_ending(original, at), indent] } else { [" ", ""] };
            edited.text.extend([attribute, gap[0], gap[1]]);
            edited.inserted.push((from..edited.text.len(), insertion.clone()));
        }
        edited.text += &original[done..];
        edited
    }

    pub fn spot(&self, byte: usize) -> Spot<'_> {
        if let Some((_, insertion)) = self.inserted.iter().find(|(range, _)| range.contains(&byte)) {
            return Spot::Inserted(insertion);
        }
        let breaks = |range: Range<usize>| {
            self.text.bytes().take(range.end).skip(range.start).filter(|own| *own == b'\n').count()
        };
        let before = self.inserted.iter().filter(|(range, _)| range.end <= byte);
        Spot::Line(1 + breaks(0..byte) - before.map(|(range, _)| breaks(range.clone())).sum::<usize>())
    }
}

#[test]
fn an_attribute_follows_the_layout_around_it() {
    let at = |line, column| (LineColumn { line, column }, "#[a]".to_owned());
    let edited =
        Edited::new("\u{feff}fn f() {}\r\n\tfn g() {}\n/* é */ fn h() {}", &[at(1, 0), at(2, 1), at(3, 8)].into());
    assert_eq!(edited.text, "\u{feff}#[a]\r\nfn f() {}\r\n\t#[a]\n\tfn g() {}\n/* é */ #[a] fn h() {}");
    assert!(matches!(edited.spot(edited.text.find("g()").unwrap()), Spot::Line(2)));
    assert!(matches!(edited.spot(edited.text.rfind('#').unwrap()), Spot::Inserted(own) if *own == at(3, 8)));
}
