//! The literals that a crate has for the search of one function: in what that calls, around it, and in its examples.

use std::collections::HashSet;
use std::rc::Rc;

use logicov_core::logic::Literal;
use logicov_core::text;

use super::reach::{Follow, Reach};
use super::{ItemKind, Names, Origin, formats};
use crate::tokens::forms::is_constant_name;

/// The most callees that are read.
const MAX_FUNCTIONS: usize = 64;
/// The most literals that are taken from callees, and from either side of the function.
const MAX_LITERALS: usize = 512;
/// The most literals that are taken from one constant, which may be a long table.
const MAX_OF_CONSTANT: usize = 128;

impl Origin {
    /// The literals of what `code` calls and of the constants that are named on the way, and examples of the formats that
    /// are parsed. `Self` in it is the type named `owner`.
    pub(crate) fn called(&self, code: &str, owner: Option<&str>) -> Vec<Literal> {
        let Some((found, index)) = self.found() else { return Vec::new() };
        let names = Names::new(Rc::clone(found));
        let reached: Vec<_> =
            Reach::new(code, owner, Follow::Likely(*index), Some(&names)).take(1 + MAX_FUNCTIONS).collect();
        let literals = |code| text::literals(code).into_iter().map(|(_, literal)| literal);
        let (mut all, mut named, mut known) = (Vec::new(), HashSet::new(), HashSet::new());
        for own in &reached {
            all.extend(literals(own.text));
            for name in own.words.iter().filter(|word| is_constant_name(word) && named.insert(**word)) {
                let items = [ItemKind::Constant, ItemKind::Static].map(|kind| names.everywhere(kind, name));
                all.extend(items.into_iter().flatten().flat_map(|id| literals(names.code(id))).take(MAX_OF_CONSTANT));
            }
        }
        // A signature that names a type does not parse it.
        let bodies = reached.iter().flat_map(|own| own.words.iter().copied().skip_while(|word| *word != "{"));
        let distinct = all.into_iter().filter(|literal| known.insert(literal.clone()));
        distinct.take(MAX_LITERALS).chain(formats::examples(&bodies.collect::<Vec<_>>())).collect()
    }

    /// The literals that stand nearest to `line`.
    pub(crate) fn around_line(&self, line: usize) -> Vec<Literal> {
        let Some(file) = self.file() else { return Vec::new() };
        let all = file.literals.get_or_init(|| text::literals(&file.text));
        let here = all.partition_point(|(start, _)| file.line(*start) < line);
        let around = &all[here.saturating_sub(MAX_LITERALS)..all.len().min(here + MAX_LITERALS)];
        around.iter().map(|(_, literal)| literal.clone()).collect()
    }

    /// The texts in the crate's tests and doc examples that are nearest to the function with this `name` and `owner`.
    pub(crate) fn examples(&self, name: &str, owner: Option<&str>) -> Vec<Literal> {
        self.found().map(|(found, index)| found.examples().nearest(name, owner, *index)).unwrap_or_default()
    }

    /// The files outside the crate that examples have been read from, and that no earlier call has given. The build
    /// has to depend on them.
    pub fn take_example_files(&self) -> Vec<std::path::PathBuf> {
        self.found().and_then(|(found, _)| found.examples.get()).map(|own| own.files.take()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use logicov_core::logic::Literal::Integer;

    use super::{MAX_LITERALS, Origin};
    use crate::source::tests::Folder;

    #[test]
    fn a_long_file_gives_the_literals_of_callees_and_no_more_of_the_others() {
        let others = "fn other() -> u8 { 1 }\n".repeat(2 * MAX_LITERALS);
        let callees =
            "const LIMIT: Limit = Limit { most: 77 }; const fn far(n: u8) -> bool { n < LIMIT.most && n != 5 }";
        let folder = Folder::new("long", &[("src/lib.rs", &format!("{callees}\n{others}fn f() {{}}\n{others}"))]);
        let origin = Origin::new(&folder.0.join("src/lib.rs"));
        assert_eq!(origin.called("{ far(n) }", None), [Integer(5), Integer(77)]);
        assert_eq!(origin.around_line(2 * MAX_LITERALS + 2), vec![Integer(1); 2 * MAX_LITERALS]);
    }

    #[test]
    fn a_call_leads_into_other_files_unless_its_name_is_common() {
        let method = |value: u8| format!("impl T{value} {{ fn check(&self) -> u8 {{ {value} }} }}");
        let files = [
            ("src/lib.rs", &format!("mod a; mod b; {}", method(1))[..]),
            ("src/a.rs", &[2, 3, 4].map(method).concat()),
            ("src/b.rs", "fn rare() -> u8 { 5 } impl FromStr for T1 { fn from_str(s: &str) -> u8 { 6 } }"),
        ];
        let folder = Folder::new("callees", &files);
        let called = Origin::new(&folder.0.join("src/lib.rs")).called("{ x.check(); b::rare(); s.parse() }", None);
        assert_eq!(called, [1, 5, 6].map(Integer));
    }
}
