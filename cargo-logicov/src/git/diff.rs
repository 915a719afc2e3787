//! Reading a diff that has no lines of context.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// A change, by the unchanged lines on each side of it in the new file. Around a deletion they are neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hunk {
    before: usize,
    after: usize,
}

impl Hunk {
    /// The whole of a file.
    pub const ALL: Self = Self { before: 0, after: usize::MAX };

    /// Reads `-3,2 +4,5 @@`. A count of 1 is left out, and with a count of 0 the line is the one before.
    fn parse(header: &str) -> Option<Self> {
        let new = header.split(' ').nth(1)?.strip_prefix('+')?;
        let (line, count) = new.split_once(',').unwrap_or((new, "1"));
        let (line, count): (usize, usize) = (line.parse().ok()?, count.parse().ok()?);
        let before = if count == 0 { line } else { line.checked_sub(1)? };
        Some(Self { before, after: before + count + 1 })
    }

    pub fn touches(self, lines: &RangeInclusive<usize>) -> bool {
        self.before < *lines.end() && *lines.start() < self.after
    }
}

/// The hunks of each file, by its new name.
pub(super) fn hunks(diff: &str) -> BTreeMap<String, Vec<Hunk>> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    // An added line may look like the name of a file, which stands only before the first hunk.
    let (mut file, mut is_header) = (None, false);
    for line in diff.split('\n') {
        if line.starts_with("diff --git ") {
            (file, is_header) = (None, true);
        } else if let Some(name) = line.strip_prefix("+++ ").filter(|_| is_header) {
            file = unquoted(name.trim_end_matches('\t')).strip_prefix("b/").map(str::to_owned);
        } else if let Some(hunk) = line.strip_prefix("@@ ").and_then(Hunk::parse) {
            is_header = false;
            file.iter().for_each(|file| files.entry(file.clone()).or_default().push(hunk));
        }
    }
    files
}

/// Git writes a name that has a quote, a backslash or a control character as a string of C.
fn unquoted(name: &str) -> String {
    let Some(inner) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return name.to_owned() };
    let (mut plain, mut rest) = (String::new(), inner.chars());
    while let Some(character) = rest.next() {
        plain.extend(match (character == '\\').then(|| rest.next()).flatten() {
            None => Some(character),
            Some(digit @ '0'..='7') => {
                let digits: String = [digit].into_iter().chain(rest.by_ref().take(2)).collect();
                u8::from_str_radix(&digits, 8).ok().map(char::from)
            }
            Some(letter) => Some("abtnvfr".find(letter).map_or(letter, |index| char::from(7 + index as u8))),
        });
    }
    plain
}
