//! What the text of a file says about one name: where it stands, and what type it is declared with.

use logicov_core::text::lexemes;
use syn::Ident;

use super::Origin;
use super::tree::Member;

/// Standard types that have a `contains`, and are no ranges.
const COLLECTIONS: [&str; 8] = ["[", "str", "String", "Vec", "VecDeque", "LinkedList", "HashSet", "BTreeSet"];

/// What a pair of brackets holds.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    /// The body of a function, or the value of a constant.
    Code,
    /// The arguments of a macro, which may put them anywhere within its own output.
    Arguments,
    /// The rules of a macro, which may be used anywhere.
    Rules,
    Other,
}

impl Origin {
    /// Whether the function with this `name` certainly stands in a block of code, where no test can be run. That may be
    /// around the `mod` of its file.
    pub fn is_in_code(&self, name: &Ident) -> bool {
        let Some((found, index)) = self.found() else { return false };
        let Member { file, parent, .. } = &found.members[*index];
        let own = file.offset(name.span().start()).map(|offset| (file, offset, name.to_string()));
        let modules = std::iter::successors(*parent, |(member, _)| found.members[*member].parent);
        let modules = modules.map(|(member, end)| (&found.members[member].file, end, ";".to_owned()));
        own.into_iter().chain(modules).any(|(file, offset, word)| {
            file.declarations().items.head_at(offset).is_none() && is_in_code(&file.text, offset, &word)
        })
    }

    /// Whether each field, parameter and constant of this name in the file is declared as a standard collection, and there is one.
    pub(crate) fn names_collection(&self, name: &str) -> bool {
        self.file().is_some_and(|file| names_collection(&file.text, name))
    }
}

fn names_collection(text: &str, name: &str) -> bool {
    let types = text.match_indices(name).filter_map(|(start, _)| {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let rest = text[start + name.len()..].strip_prefix(": ").filter(|_| !text[..start].ends_with(is_word))?;
        let mut words =
            lexemes(rest).map(|lexeme| lexeme.text).take_while(|word| !["=", ",", ")", "}", ";", "<"].contains(word));
        words.find(|word| COLLECTIONS.contains(word) || word.contains("Range"))
    });
    types.map(|ty| COLLECTIONS.contains(&ty)).min() == Some(true)
}

/// Whether `name` stands at `offset` of `text`, inside a block of code that no macro can move.
fn is_in_code(text: &str, offset: usize, name: &str) -> bool {
    // Per open bracket, its contents and whether the head of a function was being read.
    let (mut open, mut in_head, mut last) = (Vec::new(), false, [""; 3]);
    for lexeme in lexemes(text) {
        if lexeme.start >= offset {
            let outermost = open.iter().map(|(contents, _)| *contents).find(|contents| *contents != Contents::Other);
            let is_in_rules = open.iter().any(|(contents, _)| *contents == Contents::Rules);
            return lexeme.start == offset
                && text[offset..].starts_with(name)
                && outermost == Some(Contents::Code)
                && !is_in_rules;
        }
        match lexeme.text {
            "{" | "(" | "[" => {
                let contents = match last {
                    ["macro_rules", "!", _] => Contents::Rules,
                    [.., previous] if lexeme.text == "{" && (in_head || previous == "=") => Contents::Code,
                    [.., "!"] => Contents::Arguments,
                    _ => Contents::Other,
                };
                open.push((contents, std::mem::take(&mut in_head) && lexeme.text != "{"));
            }
            "}" | ")" | "]" => in_head = open.pop().is_some_and(|(_, in_head)| in_head),
            ";" => in_head = false,
            _ => in_head |= last[2] == "fn" && lexeme.is_word(),
        }
        last = [last[1], last[2], lexeme.text];
    }
    false
}

#[cfg(test)]
mod tests {
    use super::{Origin, is_in_code, names_collection};
    use crate::source::tests::Folder;

    #[test]
    fn a_function_is_in_code_only_where_no_macro_can_move_it() {
        for (source, expected) in [
            ("fn outer(a: [u8; 2]) -> ! { mod m { fn target() {} } }", true),
            ("trait T { fn outer() { if !(a) { mod m { impl X { fn target() {} } } } } }", true),
            ("const _: () = { mod m { fn target() {} } };", true),
            ("fn outer() { mod m { write_function!(target); } }", true),
            ("fn before() {} mod m { fn target() {} }", false),
            ("trait T { fn before(); fn target() {} }", false),
            ("impl<I: Iterator<Item = u8>> T for fn(I) { fn target() {} }", false),
            ("hoist! { fn outer() { mod m { fn target() {} } } }", false),
            ("fn outer() { #[macro_export] macro_rules! m { () => { fn target() {} } } }", false),
            ("fn outer() { /// fn target() {}\n let x; }", false),
        ] {
            assert_eq!(is_in_code(source, source.find("target").unwrap(), "target"), expected, "{source}");
        }
    }

    #[test]
    fn a_file_is_in_code_if_its_module_is() {
        let root = "mod beside; fn outer() { #[path = \"within.rs\"] mod within; }";
        let files = [("src/lib.rs", root), ("src/beside.rs", "fn f() {}"), ("src/within.rs", "fn f() {}")];
        let (folder, name) = (Folder::new("in-code", &files), syn::parse_str("   f").unwrap());
        let found = ["src/beside.rs", "src/within.rs"].map(|path| Origin::new(&folder.0.join(path)).is_in_code(&name));
        assert_eq!(found, [false, true]);
    }

    #[test]
    fn a_name_is_a_collection_only_if_it_is_never_a_range() {
        let source = "struct A { ids: Vec<Range<u8>>, ports: Range<u16>, both: String, own: Own }
            fn f(both: &RangeTo<u8>, tags: &'a mut std::collections::HashSet<u8>) { A { ids: vec } }
            const KNOWN: [u8; 2] = [1, 2];";
        let found =
            ["ids", "tags", "KNOWN", "ports", "both", "own", "absent"].map(|name| names_collection(source, name));
        assert_eq!(found, [true, true, true, false, false, false, false]);
    }
}
