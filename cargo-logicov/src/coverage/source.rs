//! Cutting a function out of its file, and finding its conditions there.
//!
//! Where a macro wrote the function, a place may be anywhere, even in another file. So none is
//! trusted: what does not fit is left out, or left unmarked.

use std::ops::Range;

use logicov_core::suite::Place;

use super::Source;

impl Source {
    /// The lines of `file` that `extent` touches, if a function starts there.
    pub(super) fn cut(file: &str, extent: Place) -> Option<Self> {
        let (first_line, last_line) = (extent.start.0, extent.end.0);
        // rustc counts columns after a byte order mark.
        let lines: Vec<&str> = file.trim_start_matches('\u{feff}').lines().collect();
        let source = Self { first_line, text: lines.get(first_line.checked_sub(1)?..last_line)?.join("\n") };
        let function = &source.text[source.range(extent)?];
        function.split_whitespace().take(6).any(|word| word == "fn").then_some(source)
    }

    /// The bytes of the condition that reads `text`, if it is at `place`.
    pub(super) fn find(&self, place: Place, text: &str) -> Option<Range<usize>> {
        // The text of a condition is tidied, and that of a pattern gains its scrutinee, so only words are compared.
        let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let range = self.range(place)?;
        let found = &self.text[range.clone()];
        (words(found).next().is_none() || words(found).any(|word| words(text).any(|own| own == word))).then_some(range)
    }

    fn range(&self, place: Place) -> Option<Range<usize>> {
        Some(self.offset(place.start)?..self.offset(place.end)?).filter(|range| !range.is_empty())
    }

    fn offset(&self, (line, column): (usize, usize)) -> Option<usize> {
        let (index, mut lines) = (line.checked_sub(self.first_line)?, self.text.split('\n'));
        let before: usize = lines.by_ref().take(index).map(|line| line.len() + 1).sum();
        let line = lines.next()?;
        Some(before + line.char_indices().map(|(offset, _)| offset).chain([line.len()]).nth(column)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "\u{feff}fn größe(a: u8) -> bool {\r\n    'ß' == 'é' || a > 1\r\n}\r\nconst X: u8 = 1;\r\n";

    fn place(start: (usize, usize), end: (usize, usize)) -> Place {
        Place { start, end }
    }

    #[test]
    fn columns_count_characters() {
        let source = Source::cut(FILE, place((1, 0), (3, 1))).unwrap();
        assert_eq!(&source.text[source.find(place((2, 18), (2, 23)), "a > 1").unwrap()], "a > 1");
    }

    #[test]
    fn odd_places_are_left_out() {
        for extent in [place((0, 0), (0, 0)), place((3, 0), (1, 1)), place((1, 0), (9, 1)), place((4, 0), (4, 16))] {
            assert!(Source::cut(FILE, extent).is_none(), "{extent:?}");
        }
        let source = Source::cut(FILE, place((1, 0), (3, 1))).unwrap();
        for odd in [place((2, 18), (2, 99)), place((2, 23), (2, 18)), place((4, 0), (4, 5)), place((1, 0), (1, 2))] {
            assert_eq!(source.find(odd, "a > 1"), None, "{odd:?}");
        }
    }
}
