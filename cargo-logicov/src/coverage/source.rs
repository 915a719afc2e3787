//! Cutting a function out of its file, and finding its conditions there.
//!
//! Where a macro wrote the function, a place may be anywhere, even in another file. So none is
//! trusted: what does not fit is left out, or left unmarked.

#[cfg(test)]
mod tests;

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
