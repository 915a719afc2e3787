//! The parts of a `Debug` text, as the derive and the standard collections write them.

use logicov_core::text::quoted_length;

use super::Unprintable;

/// The standard types whose first field is all that they hold.
const CELLS: [&str; 4] = ["Cell ", "RefCell ", "Mutex ", "RwLock "];

/// Whether `text` shows one of those.
pub(crate) fn shows_cell(text: &str) -> bool {
    CELLS.iter().any(|cell| text.contains(&format!("{cell}{{")))
}

/// A text that ends in brackets.
struct Compound<'a> {
    /// What stands before them.
    head: &'a str,
    bracket: char,
    /// Each entry, with the name or the key in front of it.
    entries: Vec<(Option<&'a str>, &'a str)>,
}

impl<'a> Compound<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let open = text.find(['(', '[', '{', '"', '\''])?;
        let (head, bracket) = (&text[..open], text[open..].chars().next()?);
        let close = [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|(own, _)| *own == bracket)?.1;
        let inside = text[open + 1..].strip_suffix(close)?.trim();
        let (mut entries, mut depth, mut at) = (Vec::new(), 0_usize, 0);
        let (mut start, mut key) = (0, None);
        while let Some(first) = inside[at..].chars().next() {
            let rest = &inside[at..];
            match first {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.checked_sub(1)?,
                ':' if depth == 0 && bracket == '{' && key.is_none() && rest.starts_with(": ") => {
                    (key, start) = (Some(&inside[start..at]), at + 2);
                }
                ',' if depth == 0 && rest.starts_with(", ") => {
                    entries.push((key.take(), &inside[start..at]));
                    start = at + 2;
                }
                _ => {}
            }
            at += quoted_length(rest).unwrap_or(first.len_utf8());
        }
        entries.extend((!inside.is_empty()).then(|| (key, &inside[start..])));
        Some(Self { head, bracket, entries })
    }

    /// What leads to the entry with this index: as it is written after the name of a variable, and as a key of a table.
    /// What holds only one thing has no key for it.
    fn step(&self, index: usize) -> Option<(String, Option<String>)> {
        let number = Some(index.to_string());
        Some(match (self.bracket, self.entries[index].0) {
            _ if index == 0 && CELLS.contains(&self.head) => (String::new(), None),
            ('(', _) => (format!(".{index}"), number.filter(|_| self.entries.len() > 1)),
            ('[', _) => (format!("[{index}]"), number),
            (_, Some(key)) if self.head.is_empty() => (format!("[{key}]"), Some(key.to_owned())),
            (_, Some(name)) => (format!(".{name}"), Some(name.to_owned())),
            // The members of a set have no places of their own.
            (_, None) if self.head.is_empty() => return None,
            (_, None) => (String::new(), number),
        })
    }
}

/// The text of the field with this `name` within `text`; or, if it has none, of the part at this `position`.
pub(crate) fn entry<'a>(text: &'a str, name: Option<&str>, position: usize) -> Option<&'a str> {
    let compound = Compound::parse(text)?;
    match name {
        _ if CELLS.contains(&compound.head) => return entry(compound.entries.first()?.1, name, position),
        Some(_) => compound.entries.iter().find(|(own, _)| *own == name),
        None => compound.entries.get(position).filter(|_| compound.bracket != '{'),
    }
    .map(|(_, text)| *text)
}

/// One place in which two values differ.
#[derive(Debug, PartialEq)]
pub(crate) struct Difference {
    /// The way to it: `self.cells[2].hot`.
    pub path: String,
    /// The same way as keys: `self`, `cells`, `2`, `hot`.
    pub keys: Vec<String>,
    /// What each has there.
    pub texts: [String; 2],
    /// Why one of those is not the value's own text, if so.
    pub unprintable: Option<Unprintable>,
}

/// The smallest parts in which `a` and `b` differ, apart from those at the `ignored` paths. `path` leads to both.
pub(crate) fn differences(path: &str, a: &str, b: &str, ignored: &[String]) -> Vec<Difference> {
    within(path, &[path.to_owned()], a, b, ignored)
}

fn within(path: &str, keys: &[String], a: &str, b: &str, ignored: &[String]) -> Vec<Difference> {
    if a == b || ignored.iter().any(|own| own == path) {
        return Vec::new();
    }
    let by_parts = || {
        let (a, b) = (Compound::parse(a)?, Compound::parse(b)?);
        let keys_alike = a.entries.iter().map(|entry| entry.0).eq(b.entries.iter().map(|entry| entry.0));
        let pairs =
            ((a.head, a.bracket) == (b.head, b.bracket) && keys_alike).then(|| a.entries.iter().zip(&b.entries))?;
        let mut all = Vec::new();
        for (index, (own, other)) in pairs.enumerate().filter(|(_, (own, other))| own != other) {
            let (step, key) = a.step(index)?;
            all.extend(within(&format!("{path}{step}"), &[keys, key.as_slice()].concat(), own.1, other.1, ignored));
        }
        // Texts that differ only in their spaces have no part that differs.
        (a.entries != b.entries).then_some(all)
    };
    by_parts().unwrap_or_else(|| {
        vec![Difference {
            path: path.to_owned(),
            keys: keys.to_vec(),
            texts: [a, b].map(str::to_owned),
            unprintable: None,
        }]
    })
}

#[cfg(test)]
mod tests {
    use super::differences;

    fn paths(a: &str, b: &str, ignored: &[&str]) -> Vec<String> {
        let ignored: Vec<_> = ignored.iter().map(|path| (*path).to_owned()).collect();
        differences("x", a, b, &ignored).into_iter().map(|own| format!("{} {:?}", own.path, own.texts)).collect()
    }

    #[test]
    fn only_the_smallest_parts_that_differ_are_named() {
        let pack = |hot, volts, name| {
            format!("Pack {{ name: {name:?}, cells: [C {{ hot: {hot} }}], by: {{1: (0, {volts})}} }}")
        };
        assert_eq!(
            paths(&pack(true, 3, "a, b: }"), &pack(false, 4, "a, b: }"), &[]),
            [r#"x.cells[0].hot ["true", "false"]"#, r#"x.by[1].1 ["3", "4"]"#]
        );
        assert_eq!(paths("Cell { value: 1 }", "Cell { value: 2 }", &[]), [r#"x ["1", "2"]"#]);
    }

    #[test]
    fn values_of_different_shapes_differ_as_a_whole() {
        for (a, b) in [
            ("[1]", "[1, 2]"),
            ("On(1)", "Off(1)"),
            ("{1, 2}", "{1, 3}"),
            ("{1: 2}", "{3: 2}"),
            ("(1) (2)", "(1) (3)"),
            ("A( 1)", "A(1)"),
        ] {
            assert_eq!(paths(a, b, &[]), [format!("x {:?}", [a, b])]);
        }
    }

    #[test]
    fn an_ignored_field_hides_nothing_beside_it() {
        let (a, b) = ("S { at: T(1), atom: 1, inner: I { at: 1 } }", "S { at: T(2), atom: 2, inner: I { at: 2 } }");
        assert_eq!(paths(a, b, &["x.at"]), [r#"x.atom ["1", "2"]"#, r#"x.inner.at ["1", "2"]"#]);
        assert!(paths(a, b, &["x.at", "x.atom", "x.inner"]).is_empty());
    }
}
