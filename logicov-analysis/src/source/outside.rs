//! What code depends on beside its arguments. Trying every argument proves nothing about code that has such a thing.
//!
//! A call is followed to each function of its name in the crate, so this may find too much. It cannot look into other
//! crates.

use std::collections::{HashSet, VecDeque};

use logicov_core::text::lexemes;

use super::{ItemKind, Names, is_primitive};
use crate::tokens::forms::is_constant_name;

/// The standard modules whose functions read the world, and what they read.
const MODULES: [(&str, &str); 7] = [
    ("env", "the environment"),
    ("fs", "files"),
    ("File", "files"),
    ("TcpStream", "the network"),
    ("UdpSocket", "the network"),
    ("thread", "the state of its thread"),
    ("ptr", "the address of a value"),
];

/// The names of other functions and methods that read more than their arguments' values, and what they read.
const CALLS: [(&str, &str); 7] = [
    ("now elapsed", "the time"),
    ("exists is_file is_dir metadata canonicalize", "files"),
    ("stdin is_terminal", "standard input"),
    ("random thread_rng rng", "random numbers"),
    (
        "is_poisoned try_lock try_read try_write try_borrow try_borrow_mut",
        "whether a lock or a cell is held or poisoned",
    ),
    ("ptr_eq addr_eq as_ptr addr", "the address of a value"),
    ("strong_count weak_count try_unwrap upgrade", "how many pointers share a value"),
];

/// The most functions that are read. If a body leads to more, nothing is known of the rest.
const MAX_FUNCTIONS: usize = 400;

/// What `code` reads beside its arguments, itself or through the functions and macros of the crate that has these `names`.
/// Its calls of each name that `is_dead` are left out.
pub(crate) fn outside(code: &str, names: Option<&Names>, is_dead: &mut dyn FnMut(&str) -> bool) -> Option<String> {
    let (mut waiting, mut seen) = (VecDeque::from([(code, None)]), HashSet::new());
    for _ in 0..MAX_FUNCTIONS {
        let (text, callee) = waiting.pop_front()?;
        let words: Vec<_> = lexemes(text).map(|lexeme| lexeme.text).collect();
        for at in 0..words.len() {
            if callee.is_none() && is_dead(last_of_path(&words[at..])) {
                continue;
            } else if let Some(what) = read_at(&words[..at], &words[at..], names) {
                return Some(callee.map_or(what.clone(), |callee| format!("{what}, in `{callee}`")));
            }
            // A function may be called, or be handed to another.
            if let Some(names) = names.filter(|_| words[..at].last() != Some(&"fn") && seen.insert(words[at])) {
                let functions = names.everywhere(ItemKind::Function, words[at]).map(|id| names.text(id));
                waiting.extend(functions.chain(names.macro_rules(words[at])).map(|text| (text, Some(words[at]))));
            }
        }
    }
    Some("more functions than logicov reads".to_owned())
}

/// The last name of the path that `words` start with.
fn last_of_path<'a>(mut words: &[&'a str]) -> &'a str {
    while let [_, ":", ":", rest @ ..] = words {
        words = rest;
    }
    words.first().copied().unwrap_or_default()
}

/// What the first of `words` reads, if anything. It follows the words `before`.
fn read_at(before: &[&str], words: &[&str], names: Option<&Names>) -> Option<String> {
    let of_module = |module: &str| MODULES.iter().find(|(own, _)| *own == module).map(|(_, what)| (*what).to_owned());
    match words {
        [module, ":", ":", ..] if of_module(module).is_some() => of_module(module),
        ["process", ":", ":", "id" | "Command", ..] => Some("other processes".to_owned()),
        ["as", "*", ..] | ["&", "raw", ..] => of_module("ptr"),
        ["lock" | "read" | "write", "(", ")", rest @ ..] if !matches!(rest, [".", "unwrap" | "expect", ..]) => {
            Some("whether a lock is poisoned".to_owned())
        }
        [name, rest @ ..] if is_constant_name(name) => {
            let is_declared = |kind| names.is_some_and(|names| names.everywhere(kind, name).next().is_some());
            let may_change = match names.filter(|_| is_declared(ItemKind::Static)) {
                Some(names) => names.everywhere(ItemKind::Static, name).any(|id| !is_fixed(names.head(id))),
                None => {
                    !is_declared(ItemKind::Constant)
                        && matches!(rest, [".", "load" | "lock" | "read" | "with" | "get", ..])
                }
            };
            may_change.then(|| format!("the static `{name}`"))
        }
        [name, "(", ..] if before.last() != Some(&"fn") => {
            let known = CALLS
                .iter()
                .find(|(all, _)| all.split(' ').any(|own| own == *name))
                .map(|(_, what)| (*what).to_owned());
            let is_free = !matches!(before.last(), Some(&"." | &":"));
            let imported = || names?.imports_of(name).find_map(|path| path.iter().find_map(|own| of_module(own)));
            let is_foreign = || {
                let mut all = names
                    .into_iter()
                    .flat_map(|names| names.everywhere(ItemKind::Function, name).map(move |id| (names, id)));
                all.any(|(names, id)| names.text(id).ends_with(';') && names.block_of(id).is_none())
            };
            known
                .or_else(|| is_free.then(imported)?)
                .or_else(|| is_foreign().then(|| format!("what the foreign function `{name}` reads")))
        }
        _ => None,
    }
}

/// Whether the static with this text has a value that never changes.
fn is_fixed(text: &str) -> bool {
    let mut words = lexemes(text).skip(1).take_while(|own| own.text != "=").filter(|own| own.is_word());
    text.contains('=') && words.all(|own| is_primitive(own.text) || is_constant_name(own.text) || own.text == "static")
}
