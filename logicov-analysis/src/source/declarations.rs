//! The declarations of a file that reach beyond it: its items, its imports and its `macro_rules!`.
//!
//! Tokens of the whole file would have no positions in a macro, and parsing them would take longer than all else. So
//! this reads the text, and only the heads of items.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use logicov_core::logic::Literal;
use logicov_core::text::{self, Lexeme, lexemes};

use super::items::{self, Item, Items};

/// What one file declares.
#[derive(Default)]
pub(super) struct Declarations {
    pub items: Items,
    pub macros: Vec<MacroItem>,
    /// The modules whose items are in other files.
    pub modules: Vec<ModuleItem>,
    /// The name of every module, also of those that are written out in this file.
    pub module_names: Vec<String>,
    /// The imports, by the name that each gives. That of a glob is `*`.
    pub imports: HashMap<String, Vec<Import>>,
    /// Each `extern crate`.
    pub crates: Vec<CrateItem>,
    /// The first name of each import and of each other path.
    pub roots: HashSet<String>,
    /// The scopes in which a macro is called, and may write items.
    pub macro_scopes: HashSet<usize>,
    /// The scopes that a `#![cfg]` leaves out of some builds of tests.
    pub optional_scopes: HashSet<usize>,
    /// Whether it starts with `#![macro_use]`.
    pub has_macro_use: bool,
}

/// A `macro_rules!`.
pub(super) struct MacroItem {
    pub name: String,
    /// The text of its rules, without the brackets around them.
    pub rules: Range<usize>,
    /// The offset at which its textual scope ends, unless that lasts to the end of the file.
    pub scope_end: Option<usize>,
    pub attributes: Attributes,
}

/// A `mod name;`.
pub(super) struct ModuleItem {
    pub name: String,
    pub offset: usize,
    /// The names of the modules around it in its file.
    pub within: Vec<String>,
    /// The folders of the modules around it in its file.
    pub folder: PathBuf,
    /// Where the scope of a macro that is defined in its place would end.
    pub scope_end: Option<usize>,
    pub attributes: Attributes,
}

/// An `extern crate`.
pub(super) struct CrateItem {
    pub name: String,
    /// The name that it gives the crate.
    pub alias: String,
    pub has_macro_use: bool,
    /// Whether other crates can use it.
    pub is_exported: bool,
}

/// One name of a `use`.
#[derive(Clone)]
pub(super) struct Import {
    pub path: Vec<String>,
    /// The text of the module or block that it stands in.
    pub scope: Range<usize>,
    /// Whether some builds of tests may lack it, or its path starts with `::`, which the edition gives its meaning.
    pub is_doubtful: bool,
    /// Whether other crates can use it.
    pub is_exported: bool,
}

/// What the attributes of an item say.
#[derive(Default)]
pub(super) struct Attributes {
    /// The offset of the first.
    start: Option<usize>,
    /// Whether it, or what it stands in, is under `cfg`.
    pub is_conditional: bool,
    /// Whether its own `cfg` is false in some builds of tests.
    is_optional: bool,
    /// Whether it is a test, or is there only in builds of tests.
    pub is_for_tests: bool,
    pub has_macro_use: bool,
    pub has_macro_export: bool,
    /// Each `path`. With `cfg_attr`, there may be several.
    pub paths: Vec<String>,
}

impl Attributes {
    fn read(&mut self, words: &[&str]) {
        self.is_conditional |= words.first() == Some(&"cfg");
        self.is_optional |= words.first() == Some(&"cfg") && !has_test(&words[1..], "any");
        self.is_for_tests |= marks_test(words);
        self.has_macro_use |= words.contains(&"macro_use");
        self.has_macro_export |= words.contains(&"macro_export");
        for window in words.windows(3) {
            if let ["path", "=", literal] = window
                && let Some(Literal::Text(units)) = text::literal(literal)
            {
                self.paths.push(units.into_iter().filter_map(char::from_u32).collect());
            }
        }
    }
}

/// Whether the attribute with these `words` between its brackets makes an item a test, or builds it only for tests.
pub fn marks_test(words: &[&str]) -> bool {
    match words {
        ["cfg", predicate @ ..] => has_test(predicate, "all"),
        _ => {
            let name = words.iter().take_while(|word| !["(", "="].contains(word)).last();
            name.is_some_and(|name| ["test", "bench", "rstest", "test_case", "proptest"].contains(name))
        }
    }
}

/// Whether the `predicate` of a `cfg` has a `test` that lies within no other `connective` than this.
fn has_test(predicate: &[&str], connective: &str) -> bool {
    let mut open = Vec::new();
    predicate.iter().enumerate().any(|(at, &word)| {
        match word {
            "(" => open.push(at == 0 || predicate[at - 1] == connective),
            ")" => drop(open.pop()),
            _ => {}
        }
        word == "test" && !open.contains(&false)
    })
}

/// A pair of brackets that is being read, or the file itself.
#[derive(Clone, Default)]
struct Group {
    text: Range<usize>,
    modules: Vec<String>,
    folder: PathBuf,
    scope_end: Option<usize>,
    is_conditional: bool,
    is_for_tests: bool,
    /// Whether it belongs to a call such as `cfg_if!`, which puts its items where the call stands.
    is_transparent: bool,
}

impl Declarations {
    pub fn new<'a>(text: &'a str) -> Self {
        let text_of = |lexeme: Lexeme<'a>| lexeme.text.trim_start_matches('\u{feff}');
        let (words, starts): (Vec<_>, Vec<_>) = lexemes(text).map(|lexeme| (text_of(lexeme), lexeme.start)).unzip();
        let (closers, offset) = (closers(&words), |index: usize| starts.get(index).copied().unwrap_or(text.len()));
        let (mut found, mut attributes) = (Self::default(), Attributes::default());
        let (mut group, mut outer) = (Group { text: 0..text.len(), ..Group::default() }, Vec::<Group>::new());
        // The second is where the last call of a macro with round or square brackets ends.
        let (mut at, mut call_end) = (0, 0);
        while at < words.len() {
            if let Some((kind, name)) = items::head(words[..at].last().unwrap_or(&""), &words[at..]) {
                let (body, last) = items::extent(kind, &words, &closers, at);
                let item = Item {
                    kind,
                    scope: group.text.start,
                    text: attributes.start.unwrap_or(offset(at))..(offset(last) + 1).min(text.len()),
                    keyword: offset(at),
                    body: offset(body),
                    is_conditional: attributes.is_conditional || group.is_conditional,
                    is_optional: attributes.is_optional,
                    is_for_tests: attributes.is_for_tests || group.is_for_tests,
                    is_async: matches!(words[..at], [.., "async"] | [.., "async", "unsafe"]),
                    is_public: matches!(
                        words[..at].strip_suffix(&["const"]).unwrap_or(&words[..at]),
                        [.., "pub"] | [.., "pub", "(", "crate", ")"]
                    ),
                    is_in_macro: group.is_transparent || at < call_end,
                };
                found.items.add(name, item);
            }
            let mut taken = || {
                let own = std::mem::take(&mut attributes);
                let is_for_tests = own.is_for_tests || group.is_for_tests;
                Attributes { is_conditional: own.is_conditional || group.is_conditional, is_for_tests, ..own }
            };
            let is_exported = words[..at].last() == Some(&"pub");
            match words[at..] {
                ["#", "[", ..] => {
                    attributes.start.get_or_insert(offset(at));
                    attributes.read(&words[at + 2..closers[at + 1]]);
                    at = closers[at + 1];
                }
                ["#", "!", "[", "macro_use", ..] => match outer.last() {
                    Some(around) => group.scope_end = around.scope_end,
                    None => found.has_macro_use = true,
                },
                ["#", "!", "[", "cfg", ..] if !has_test(&words[at + 4..closers[at + 2].max(at + 4)], "any") => {
                    found.optional_scopes.insert(group.text.start);
                }
                [name, "!", bracket @ ("(" | "[" | "{"), ..] if name != "#" => {
                    found.macro_scopes.insert(group.text.start);
                    call_end = call_end.max(if bracket == "{" { 0 } else { closers[at + 2] });
                }
                ["macro_rules", "!", name, "{" | "(" | "[", ..] => {
                    let (rules, scope_end) = (offset(at + 4)..offset(closers[at + 3]), group.scope_end);
                    found.macros.push(MacroItem { name: name.to_owned(), rules, scope_end, attributes: taken() });
                    at = closers[at + 3];
                }
                ["mod", name, end @ (";" | "{"), ..] | ["mod", "r", "#", name, end @ (";" | "{"), ..] => {
                    let (attributes, name) = (taken(), name.to_owned());
                    at += if words[at + 2] == "#" { 4 } else { 2 };
                    found.module_names.push(name.clone());
                    if end == ";" {
                        let (within, folder, scope_end) =
                            (group.modules.clone(), group.folder.clone(), group.scope_end);
                        found.modules.push(ModuleItem {
                            name,
                            offset: offset(at),
                            within,
                            folder,
                            scope_end,
                            attributes,
                        });
                    } else {
                        let end = offset(closers[at]);
                        let inner = Group {
                            text: offset(at)..end,
                            modules: [&group.modules[..], std::slice::from_ref(&name)].concat(),
                            folder: group.folder.join(attributes.paths.first().unwrap_or(&name)),
                            scope_end: if attributes.has_macro_use { group.scope_end } else { Some(end) },
                            is_conditional: attributes.is_conditional,
                            is_for_tests: attributes.is_for_tests,
                            is_transparent: false,
                        };
                        outer.push(std::mem::replace(&mut group, inner));
                    }
                }
                ["use", next, ..] if next != "<" => {
                    let length = words[at..].iter().position(|word| *word == ";").unwrap_or(words.len() - at);
                    let is_doubtful = attributes.is_optional || group.is_transparent || next == ":";
                    let start = Import { path: Vec::new(), scope: group.text.clone(), is_doubtful, is_exported };
                    found.add_imports(&words[at + 1..at + length], &start);
                    at += length - 1;
                }
                ["extern", "crate", name, "as", alias, ..] | ["extern", "crate", name @ alias, ..] => {
                    let (name, alias) = (name.to_owned(), alias.to_owned());
                    found.roots.insert(name.clone());
                    found.crates.push(CrateItem { name, alias, has_macro_use: attributes.has_macro_use, is_exported });
                }
                ["{", ..] => {
                    let (before, end) = (words[..at].last().copied(), offset(closers[at]));
                    let is_transparent =
                        before == Some("!") || group.is_transparent && matches!(before, Some("]" | "else"));
                    let is_conditional = taken().is_conditional || is_transparent;
                    let own = if is_transparent {
                        group.clone()
                    } else {
                        Group { text: offset(at)..end, scope_end: Some(end), ..group.clone() }
                    };
                    outer.push(std::mem::replace(&mut group, Group { is_conditional, is_transparent, ..own }));
                }
                ["}", ..] => (group, attributes) = (outer.pop().unwrap_or(group), Attributes::default()),
                [";", ..] => attributes = Attributes::default(),
                [root, ":", ":", next, ..] if next != "<" && items::starts_path(&words[..at], root) => {
                    found.roots.insert(root.to_owned());
                }
                _ => {}
            }
            at += 1;
        }
        found
    }

    /// Each import, with the name that it gives.
    pub fn each_import(&self) -> impl Iterator<Item = (&String, &Import)> {
        self.imports.iter().flat_map(|(given, all)| all.iter().map(move |import| (given, import)))
    }

    /// Adds the names of one `use`, whose tree has these `words`. Each is like `start`, with a path of its own.
    fn add_imports(&mut self, words: &[&str], start: &Import) {
        let is_sigil = |at: usize| matches!(words[at..], ["$" | "#", ..] | ["r", "#", ..]);
        let words: Vec<_> = (0..words.len()).filter(|&at| !is_sigil(at)).map(|at| words[at]).collect();
        // `shared` has the length of the path in front of each open brace.
        let (mut path, mut shared, mut name) = (Vec::new(), Vec::new(), None::<String>);
        for (at, &word) in words.iter().chain(&[","]).enumerate() {
            match word {
                "{" => {
                    shared.push(path.len());
                    name = None;
                }
                "," | "}" => {
                    if let Some(name) = name.take() {
                        // A lone name is how a macro gets a path.
                        self.roots.extend(path.first().filter(|_| path != [name.as_str()]).cloned());
                        self.imports.entry(name).or_default().push(Import { path: path.clone(), ..start.clone() });
                    }
                    shared.truncate(shared.len().saturating_sub(usize::from(word == "}")));
                    path.truncate(shared.last().copied().unwrap_or(0));
                }
                ":" | "as" => {}
                "self" if !path.is_empty() => name = path.last().cloned(),
                _ => {
                    path.extend((words[..at].last() != Some(&"as")).then(|| word.to_owned()));
                    name = Some(word.to_owned());
                }
            }
        }
    }
}

/// For the index of each opening bracket, that of its partner, or the number of `words` if it has none.
fn closers(words: &[&str]) -> Vec<usize> {
    let (mut closers, mut open) = (vec![words.len(); words.len()], Vec::new());
    for (index, word) in words.iter().enumerate() {
        match word.as_bytes() {
            [b'{' | b'(' | b'['] => open.push(index),
            [b'}' | b')' | b']'] => open.pop().into_iter().for_each(|opener| closers[opener] = index),
            _ => {}
        }
    }
    closers
}
