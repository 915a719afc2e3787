//! The texts in a crate's own tests and doc examples. Their authors have written inputs that a parser accepts, which no
//! search would come upon.
//!
//! The crate is cut into passages once. A function then costs only a look at the passages that lead to it.

#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use logicov_core::logic::Literal;
use logicov_core::text::{self, lexemes};

use super::tree::Member;
use super::{ItemKind, SourceFile};
use crate::tokens::forms::is_constant_name;

/// The lengths that an example may have.
const LENGTHS: Range<usize> = 2..257;
/// The most examples of one function, and the most characters or bytes in them all.
const MAX_EXAMPLES: (usize, usize) = (128, 4096);
/// The most examples that are taken from one passage.
const MAX_OF_PASSAGE: usize = 32;
/// The most callers of a function that are followed, and the most passages that one name leads to.
const MAX_CALLERS: usize = 32;
const MAX_MENTIONS: usize = 256;
/// The most files of the `tests` folder that are read.
const MAX_FILES: usize = 64;

/// How much nearer a passage is for naming the function, for standing in its file, and for naming its type or a caller.
const NAMES_IT: usize = 4;
const SHARES_FILE: usize = 3;
const NAMES_RELATIVE: usize = 2;

/// A function, an item of a test module, or a doc example.
struct Passage {
    /// The index of its file. Those of the `tests` folder follow the crate's own.
    file: usize,
    /// The name that it defines, if any.
    name: Option<String>,
    /// The constants that it names.
    constants: Vec<String>,
    /// Its texts, if it is a test or an example.
    texts: Vec<Literal>,
}

/// The passages of one crate.
#[derive(Default)]
pub(super) struct Examples {
    passages: Vec<Passage>,
    /// The passages that mention each name.
    mentions: HashMap<String, Vec<usize>>,
    /// The passages that have texts, by their file.
    with_texts: BTreeMap<usize, Vec<usize>>,
    /// The files of the `tests` folder that were read.
    pub files: Cell<Vec<PathBuf>>,
}

impl Examples {
    /// Reads the crate with these `members`, whose root is the file at `root`.
    pub fn new(members: &[Member], root: &Path) -> Self {
        let mut all = Self::default();
        for (index, Member { file, is_for_tests, .. }) in members.iter().enumerate() {
            let mut own = Vec::from_iter(is_for_tests.then_some(0..file.text.len()));
            for item in &file.declarations().items.all {
                if own.last().is_some_and(|last| last.contains(&item.keyword)) {
                    continue;
                } else if item.is_for_tests {
                    own.push(item.keyword..item.text.end);
                } else if item.kind == ItemKind::Function {
                    all.add(index, &file.text[item.keyword..item.text.end], false);
                }
            }
            own.iter().flat_map(|range| items(&file.text[range.clone()])).for_each(|item| all.add(index, item, true));
            doc_examples(&file.text).iter().for_each(|example| all.add(index, example, true));
        }
        for (index, path) in test_files(root).into_iter().enumerate() {
            let Some(file) = SourceFile::open(&path) else { continue };
            items(&file.text).into_iter().for_each(|item| all.add(members.len() + index, item, true));
            all.files.get_mut().push(path);
        }
        all
    }

    fn add(&mut self, file: usize, code: &str, has_examples: bool) {
        let words: Vec<_> = lexemes(code).filter(|own| own.is_word()).map(|own| own.text).collect();
        let name = words.windows(2).find(|pair| ["fn", "const", "static"].contains(&pair[0])).map(|pair| pair[1]);
        let (index, mut constants) = (self.passages.len(), Vec::new());
        for &word in words.iter().filter(|word| Some(**word) != name) {
            let known = self.mentions.entry(word.to_owned()).or_default();
            if known.last() != Some(&index) {
                known.push(index);
                constants.extend(is_constant_name(word).then(|| word.to_owned()));
            }
        }
        let literals = if has_examples { text::literals(code) } else { Vec::new() };
        let texts: Vec<_> = literals.into_iter().map(|(_, own)| own).filter(is_example).collect();
        if !texts.is_empty() {
            self.with_texts.entry(file).or_default().push(index);
        }
        self.passages.push(Passage { file, name: name.map(str::to_owned), constants, texts });
    }

    /// The examples for the function with this `name` and `owner` in the `file` with this index, the nearest first.
    pub fn nearest(&self, name: &str, owner: Option<&str>, file: usize) -> Vec<Literal> {
        let mut ranked: Vec<_> = self.nearness(name, owner, file).into_iter().collect();
        ranked.sort_by_key(|(_, nearness)| std::cmp::Reverse(*nearness));
        let all = ranked.into_iter().map(|(index, _)| index).chain(self.with_texts.values().flatten().copied());
        let texts = all.flat_map(|index| self.with_constants(&self.passages[index])).flat_map(|passage| {
            // A long table of cases starts with the valid ones and ends with the odd ones, so all parts get a share.
            passage.texts.iter().step_by(passage.texts.len().div_ceil(MAX_OF_PASSAGE).max(1))
        });
        let (mut known, mut size) = (HashSet::new(), 0);
        let fits = |text: &&Literal| {
            size += if let Literal::Text(units) = text { units.len() } else { 0 };
            size <= MAX_EXAMPLES.1
        };
        texts.filter(|text| known.insert(*text)).take(MAX_EXAMPLES.0).take_while(fits).cloned().collect()
    }

    /// How near each passage is that has anything to do with the function.
    fn nearness(&self, name: &str, owner: Option<&str>, file: usize) -> BTreeMap<usize, usize> {
        let mentions = |name: &str| self.mentions.get(name).into_iter().flatten().copied().take(MAX_MENTIONS);
        let (mut nearness, mut callers) = (BTreeMap::new(), vec![name]);
        for next in 0..MAX_CALLERS {
            for index in callers.get(next).map(|caller| mentions(caller)).into_iter().flatten() {
                nearness.entry(index).or_insert(if next == 0 { NAMES_IT } else { NAMES_RELATIVE });
                let caller = self.passages[index].name.as_deref();
                callers.extend(caller.filter(|own| callers.len() < MAX_CALLERS && !callers.contains(own)));
            }
        }
        let of_type = owner.into_iter().flat_map(mentions).map(|index| (index, NAMES_RELATIVE));
        let of_file = self.with_texts.get(&file).into_iter().flatten().map(|&index| (index, SHARES_FILE));
        for (index, more) in of_type.chain(of_file.take(MAX_MENTIONS)) {
            *nearness.entry(index).or_default() += more;
        }
        nearness
    }

    /// The constants of its file that `passage` names, and then that itself.
    fn with_constants<'a>(&'a self, passage: &'a Passage) -> impl Iterator<Item = &'a Passage> {
        let others = self.with_texts.get(&passage.file).filter(|_| !passage.constants.is_empty());
        let is_named = |other: &&Passage| other.name.as_ref().is_some_and(|name| passage.constants.contains(name));
        others.into_iter().flatten().map(|&index| &self.passages[index]).filter(is_named).chain([passage])
    }
}

/// Whether `literal` may be an input. A format string is the message of an assertion.
fn is_example(literal: &Literal) -> bool {
    let is_placeholder = |part: &[u32]| part.iter().copied().eq("{:?}".chars().map(u32::from));
    matches!(literal, Literal::Text(units) if LENGTHS.contains(&units.len()) && !units.windows(4).any(is_placeholder))
}

/// The text of each item and macro call of `code`, and of those in its modules.
fn items(code: &str) -> Vec<&str> {
    let (mut all, mut start, mut depth, mut before) = (Vec::new(), 0, 0_usize, ["", ""]);
    for lexeme in lexemes(code) {
        let opens_module = depth == 0 && before[0] == "mod" && lexeme.text == "{";
        match lexeme.text {
            "{" | "(" | "[" if !opens_module => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && ["{", "}", ";"].contains(&lexeme.text) {
            all.push(&code[std::mem::replace(&mut start, lexeme.end())..lexeme.end()]);
        }
        before = [before[1], lexeme.text];
    }
    all
}

/// The code in each fenced block of the doc comments in `text`.
fn doc_examples(text: &str) -> Vec<String> {
    let (mut all, mut open) = (Vec::new(), None::<String>);
    for line in text.lines().map(str::trim_start) {
        match line.strip_prefix("///").or(line.strip_prefix("//!")) {
            Some(line) if line.trim_start().starts_with("```") => match open.take() {
                Some(code) => all.push(code),
                None => open = Some(String::new()),
            },
            Some(line) => open.iter_mut().for_each(|code| code.extend([line.strip_prefix(' ').unwrap_or(line), "\n"])),
            None => open = None,
        }
    }
    all
}

/// The Rust files in the `tests` folder of the package whose library or program has this `root`.
fn test_files(root: &Path) -> Vec<PathBuf> {
    let root = root.canonicalize().unwrap_or_default();
    let is_test = root.parent().is_some_and(|folder| folder.ends_with("tests"));
    let package = root.ancestors().skip(1).take(2).find(|folder| !is_test && folder.join("Cargo.toml").is_file());
    let entries = |folder: &Path| {
        let mut all: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        all.sort();
        all
    };
    let top = package.map(|package| entries(&package.join("tests"))).unwrap_or_default();
    let all = top.iter().cloned().chain(top.iter().flat_map(|folder| entries(folder)));
    all.filter(|path| path.extension().is_some_and(|end| end == "rs")).take(MAX_FILES).collect()
}
