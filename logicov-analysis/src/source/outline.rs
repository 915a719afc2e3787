//! Where the functions of a file stand, and which function a path names.
//!
//! Tokens of the whole file would have no positions in a macro, and parsing them would take longer than all else. So
//! this reads the text, and only the heads of items.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::{Index, Range};

use logicov_core::text::{Lexeme, lexemes};

/// A function of an [`Outline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FunctionId(usize);

/// The items of one file.
#[derive(Default)]
pub(crate) struct Outline {
    functions: Vec<Definition>,
    by_name: HashMap<String, Vec<FunctionId>>,
    /// The offset at which each line starts.
    lines: Vec<usize>,
}

/// Where paths start from.
#[derive(Clone, PartialEq)]
pub(crate) struct Home {
    /// The path of the module.
    pub module: String,
    /// The name of `Self`, if there is one.
    pub owner: Option<String>,
}

/// A function with a body.
pub(crate) struct Definition {
    /// Its home, unless it stands in a function, a trait or a macro.
    pub home: Option<Home>,
    /// Whether its name may mean another item: it is `async`, or is not in every test build.
    is_hidden: bool,
    /// The offset of its name.
    name: usize,
    /// Its text, from `fn` on.
    pub range: Range<usize>,
    /// The type of its result, if that is one word and the function is not generic.
    pub output: Option<String>,
}

impl Index<FunctionId> for Outline {
    type Output = Definition;

    fn index(&self, function: FunctionId) -> &Definition {
        &self.functions[function.0]
    }
}

/// A pair of brackets that is being read, or the file itself.
#[derive(Default)]
struct Group<'a> {
    /// The home of its items, if it is a module or an `impl` block.
    home: Option<Home>,
    /// The lexemes of the item at hand, without brackets, from its first keyword on.
    head: Vec<Lexeme<'a>>,
    /// As in [`Definition`], for the item at hand.
    is_hidden: bool,
}

impl Outline {
    /// Reads `text`, which is the root of a crate if `is_root`.
    pub fn new(text: &str, is_root: bool) -> Self {
        let lines = std::iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        let mut outline = Self { lines, ..Self::default() };
        let module = if is_root { "crate".to_owned() } else { nameless(0) };
        let (mut group, mut outer) =
            (Group { home: Some(Home { module, owner: None }), ..Group::default() }, Vec::new());
        for lexeme in lexemes(text) {
            match lexeme.text {
                "{" | "(" | "[" => {
                    let home = group.inner_home().filter(|_| lexeme.text == "{");
                    outer.push(std::mem::replace(&mut group, Group { home, ..Group::default() }));
                }
                "}" | ")" | "]" | ";" => {
                    if lexeme.text != ";" {
                        let Some(around) = outer.pop() else { break };
                        group = around;
                    }
                    outline.end_item(&mut group, lexeme);
                }
                "cfg" if ["(test)", "(any(test,"].iter().any(|test| text[lexeme.end()..].starts_with(test)) => {}
                "cfg" => match outer.iter_mut().rev().find(|group| group.home.is_some()) {
                    Some(Group { home: Some(home), .. }) if text[..lexeme.start].ends_with("#![") => {
                        home.module += &nameless(lexeme.start);
                    }
                    Some(items) if group.home.is_none() => items.is_hidden |= items.head.is_empty(),
                    _ => group.add(lexeme),
                },
                _ => group.add(lexeme),
            }
        }
        outline
    }

    /// Notes the item at hand in `group`, if `last` ends it.
    fn end_item(&mut self, group: &mut Group, last: Lexeme) {
        let words: Vec<_> = group.head.iter().take(6).map(|word| word.text).collect();
        let range = group.head.first().map_or(0, |first| first.start)..last.end();
        match (&words[..], last.text) {
            (_, ")" | "]") | (["const" | "static", _, ":", ..], "}") => return,
            (["fn", name, rest @ ..], "}") => {
                let output = if let ["-", ">", output] = rest { Some((*output).to_owned()) } else { None };
                self.by_name.entry((*name).to_owned()).or_default().push(FunctionId(self.functions.len()));
                let (home, is_hidden, name) = (group.home.clone(), group.is_hidden, group.head[1].start);
                self.functions.push(Definition { home, is_hidden, name, range, output });
            }
            _ => {}
        }
        (group.head, group.is_hidden) = (Vec::new(), false);
    }

    /// Every function of this name, wherever it stands.
    pub fn functions_named(&self, name: &str) -> &[FunctionId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The offset at which a line starts. Lines count from 1.
    pub fn offset(&self, line: usize) -> usize {
        self.lines.get(line.wrapping_sub(1)).copied().unwrap_or(usize::MAX)
    }

    /// The line that holds `offset`.
    pub fn line(&self, offset: usize) -> usize {
        self.lines.partition_point(|&start| start <= offset)
    }

    fn only(&self, name: &str, fits: impl Fn(&Definition) -> bool) -> Option<FunctionId> {
        let mut fitting = self.functions_named(name).iter().copied().filter(|&function| fits(&self[function]));
        fitting.next().filter(|_| fitting.next().is_none())
    }

    /// The path of the module of the function whose name stands on this line.
    pub fn module_of(&self, name: &str, line: usize) -> Option<&str> {
        let line = self.offset(line)..self.offset(line + 1);
        Some(&self[self.only(name, |function| line.contains(&function.name))?].home.as_ref()?.module)
    }

    /// The function that the path with these `names` leads to from `home`, if no import is on the way.
    pub fn find(&self, home: &Home, names: &[&str]) -> Option<FunctionId> {
        let (name, names) = names.split_last()?;
        let mut path = home.module.clone();
        for &name in names {
            match name {
                "self" => {}
                "crate" => path = name.to_owned(),
                "super" => path.truncate(path.rfind("::")?),
                "Self" => path = format!("{path}::{}", home.owner.as_ref()?),
                _ => path = format!("{path}::{name}"),
            }
        }
        let is_there = |Home { module, owner }: &Home| match owner {
            Some(owner) => path == format!("{module}::{owner}"),
            None => path == *module,
        };
        self.only(name, |function| !function.is_hidden && function.home.as_ref().is_some_and(is_there))
    }
}

impl<'a> Group<'a> {
    fn add(&mut self, lexeme: Lexeme<'a>) {
        // In `const fn` and `const unsafe fn`, the item is a function.
        let is_constant = matches!(self.head[..], [_, _, Lexeme { text: ":", .. }, ..]);
        match (self.head.first().map(|first| first.text), lexeme.text) {
            (Some("const"), "fn") if !is_constant => self.head = vec![lexeme],
            (None, "async") => self.is_hidden = true,
            (Some(_), _) | (None, "fn" | "mod" | "impl" | "const" | "static") => self.head.push(lexeme),
            (None, _) => {}
        }
    }

    /// The home of the items within the item at hand, if that is a module or an `impl` block.
    fn inner_home(&self) -> Option<Home> {
        let (module, (keyword, rest)) = (&self.home.as_ref()?.module, self.head.split_first()?);
        let name = match rest {
            [name] if !self.is_hidden => name.text.to_owned(),
            _ => nameless(keyword.start),
        };
        match keyword.text {
            "mod" => Some(Home { module: format!("{module}::{name}"), owner: None }),
            "impl" => Some(Home { module: module.clone(), owner: Some(name) }),
            _ => None,
        }
    }
}

/// For the item at `position`, a name that no path has.
fn nameless(position: usize) -> String {
    format!("?{position}")
}

/// Whether rustc lexes `text` alike in every edition, and with no warning. It would lex it for a macro in that
/// macro's edition, and report at the attribute.
pub(crate) fn lexes_alike(text: &str) -> bool {
    lexemes(text).all(|lexeme| {
        let own = lexeme.text;
        let is_prefix =
            own.ends_with(|c: char| c.is_alphanumeric() || c == '_') && text[lexeme.end()..].starts_with(['"', '\'']);
        let is_unusual_string =
            own.ends_with('"') && (own.starts_with(['c', 'r']) || own.starts_with("br") || own.contains('\n'));
        !is_prefix && !is_unusual_string && !own.ends_with('#')
    })
}
