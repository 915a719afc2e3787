//! Addresses in `Debug` texts that point into the arguments. They differ in each call, but their offsets do not.

use std::fmt::Write;
use std::ops::Range;

/// The memory that the references within the arguments of one call point to, in the order in which it was made.
#[derive(Clone, Default)]
pub(crate) struct Targets(Vec<Range<usize>>);

impl Targets {
    pub fn add<T: ?Sized>(&mut self, target: &T) {
        let start = std::ptr::from_ref(target).addr();
        self.0.extend(Some(start..start + size_of_val(target)).filter(|range| !range.is_empty()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `text` with `@2+8` for the address that lies 8 bytes into the second target. Its end counts as inside.
    pub fn relative(&self, text: String) -> String {
        if self.0.is_empty() {
            return text;
        }
        let mut parts = text.split("0x");
        let mut relative = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (digits, rest) = part.split_at(part.find(|c: char| !c.is_ascii_hexdigit()).unwrap_or(part.len()));
            _ = match usize::from_str_radix(digits, 16).ok().and_then(|address| self.locate(address)) {
                Some((index, offset)) => write!(relative, "@{}+{offset}{rest}", index + 1),
                None => write!(relative, "0x{part}"),
            };
        }
        relative
    }

    fn locate(&self, address: usize) -> Option<(usize, usize)> {
        let inside = self.0.iter().position(|range| range.contains(&address));
        let index = inside.or_else(|| self.0.iter().position(|range| range.end == address))?;
        Some((index, address - self.0[index].start))
    }
}
