//! What code depends on or changes beside its arguments. Trying every argument proves nothing about code that has such a
//! thing, and may do harm if it is the system. This cannot look into other crates, so a call into one allows no proof.

use logicov_core::text::lexemes;

use super::hiding::Site;
use super::names::ModuleId;
use super::reach::{Follow, Reach};
use super::{ItemKind, Names, Viewpoint, foreign, is_primitive};
use crate::tokens::forms::is_constant_name;

const FILES: &str = "files";
const ENVIRONMENT: &str = "the environment";
const NETWORK: &str = "the network";
const PROCESSES: &str = "other processes";
const INPUT: &str = "standard input";
const FOREIGN: &str = "what foreign code reaches";

/// What made-up arguments are not to be let loose on.
const SYSTEM: [&str; 6] = [FILES, ENVIRONMENT, NETWORK, PROCESSES, INPUT, FOREIGN];

/// The modules and types whose functions reach the world, and what they reach.
const MODULES: [(&str, &str); 7] = [
    ("env", ENVIRONMENT),
    ("fs File OpenOptions DirBuilder tempfile", FILES),
    ("TcpStream TcpListener UdpSocket UnixStream UnixListener UnixDatagram reqwest ureq", NETWORK),
    ("process", PROCESSES),
    ("libc nix rustix winapi windows_sys", FOREIGN),
    ("thread", "the state of its thread"),
    ("ptr", "the address of a value"),
];

/// The types of paths, and those of their methods that reach files.
const PATHS: [&str; 5] = ["Path", "PathBuf", "DirEntry", "Utf8Path", "Utf8PathBuf"];
const OF_PATHS: &str = "exists try_exists is_file is_dir metadata canonicalize read_dir read_link";

/// The names of other functions and methods that reach more than their arguments' values, and what they reach.
const CALLS: [(&str, &str); 10] = [
    ("now elapsed", "the time"),
    (OF_PATHS, FILES),
    ("remove_file remove_dir remove_dir_all create_dir create_dir_all set_permissions", FILES),
    ("var_os set_current_dir current_dir temp_dir", ENVIRONMENT),
    ("to_socket_addrs", NETWORK),
    ("stdin is_terminal", INPUT),
    ("random thread_rng rng", "random numbers"),
    (
        "is_poisoned try_lock try_read try_write try_borrow try_borrow_mut",
        "whether a lock or a cell is held or poisoned",
    ),
    ("ptr_eq addr_eq as_ptr addr", "the address of a value"),
    ("strong_count weak_count try_unwrap upgrade", "how many pointers share a value"),
];

/// The most functions that are read for a proof. If a body leads to more, nothing is known of the rest.
const MAX_FUNCTIONS: usize = 400;

/// What `code` reads beside its arguments, itself or through the functions and macros of the crate, seen from `home`.
pub(crate) fn outside(code: &str, home: Option<Viewpoint>) -> Option<String> {
    let names = home.map(|(names, _)| names);
    Reach::new(code, None, Follow::All, names).enumerate().find_map(|(count, reached)| match count {
        MAX_FUNCTIONS.. => Some("more functions than logicov reads".to_owned()),
        _ => {
            let foreign = || {
                let (names, module) = home?;
                foreign::call(&reached.words, Site { names, module: reached.module.or(Some(module)) })
            };
            Some(reached.locate(reads(&reached.words, names).next().map(|(_, what)| what).or_else(foreign)?))
        }
    })
}

/// What part of the system `code` visibly touches, itself or through its callees. It has to name the types of its
/// arguments, and `Self` in it is the type `owner`.
pub(super) fn touches(
    code: &str,
    owner: Option<&str>,
    module: Option<ModuleId>,
    names: Option<&Names>,
) -> Option<String> {
    let mut walk = Reach::new(code, owner, Follow::Live(module), names);
    let all: Vec<_> = walk.by_ref().collect();
    // Where no path is at hand, a name that the crate declares too means its own function.
    let has_path = PATHS.iter().any(|name| walk.live.has(name));
    let is_own = |word| names.is_some_and(|names| names.declares(ItemKind::Function, word));
    all.iter().find_map(|reached| {
        let is_meant = |word| has_path || !OF_PATHS.split(' ').any(|own| own == word) || !is_own(word);
        let mut found = reads(&reached.words, names);
        found
            .find(|(word, what)| SYSTEM.contains(&what.as_str()) && is_meant(word))
            .map(|(_, what)| reached.locate(what))
    })
}

/// Each word that reads something, with what that is.
fn reads<'a>(words: &[&'a str], names: Option<&Names>) -> impl Iterator<Item = (&'a str, String)> {
    (0..words.len()).filter_map(move |at| Some((words[at], read_at(&words[..at], &words[at..], names)?)))
}

fn listed(table: &[(&str, &str)], name: &str) -> Option<String> {
    table.iter().find(|(all, _)| all.split(' ').any(|own| own == name)).map(|(_, what)| (*what).to_owned())
}

/// What the first of `words` reads, if anything. It follows the words `before`.
fn read_at(before: &[&str], words: &[&str], names: Option<&Names>) -> Option<String> {
    let of_module = |module: &str| listed(&MODULES, module);
    let imported = |name| {
        let paths = names.filter(|_| !is_inert(name))?.imports_of(name);
        paths.flatten().find_map(|own| of_module(own))
    };
    let is_free = !matches!(before, [.., "."] | [.., ":", ":"]);
    match words {
        [ty, ":", ":", ..]
            if is_free && of_module(ty).is_some() && names.is_some_and(|names| is_own_type(ty, names)) =>
        {
            None
        }
        [module, ":", ":", name, ..] if of_module(module).is_some() && (is_inert(name) || is_constant_name(name)) => {
            None
        }
        [module, ":", ":", ..] if of_module(module).is_some() => of_module(module),
        [name, ":", ":", ..] if is_free && imported(name).is_some() => imported(name),
        [name, "!", ..] if name.ends_with("_feature_detected") => Some("what the processor can do".to_owned()),
        ["as", "*", ..] | ["&", "raw", ..] => of_module("ptr"),
        ["lock" | "read" | "write", "(", ")", rest @ ..] if !matches!(rest, [".", "unwrap" | "expect", ..]) => {
            Some("whether a lock is poisoned".to_owned())
        }
        [name, rest @ ..] if is_constant_name(name) => {
            let is_declared = |kind| names.is_some_and(|names| names.declares(kind, name));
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
            let is_foreign = || {
                let mut all = names
                    .into_iter()
                    .flat_map(|names| names.everywhere(ItemKind::Function, name).map(move |id| (names, id)));
                all.any(|(names, id)| names.text(id).ends_with(';') && names.block_of(id).is_none())
            };
            listed(&CALLS, name)
                .or_else(|| is_free.then(|| imported(name))?)
                .or_else(|| is_foreign().then(|| FOREIGN.to_owned()))
        }
        _ => None,
    }
}

/// Whether `name` stands for a type of the crate wherever it is used alone.
fn is_own_type(name: &str, names: &Names) -> bool {
    let is_inside = |path: &[String]| ["crate", "self", "super"].contains(&path[0].as_str());
    let is_brought = |path: &[String]| path.iter().any(|own| own == "fs" || own == "net") && !is_inside(path);
    (names.declares(ItemKind::Struct, name) || names.imports_of(name).next().is_some())
        && name.starts_with(char::is_uppercase)
        && names.imports_of(name).all(is_inside)
        && !names.imports_of("*").any(is_brought)
}

/// Whether `name` is one in those modules that reaches nothing. To end the process is an outcome like any other.
fn is_inert(name: &str) -> bool {
    ["abort", "consts", "exit", "ExitCode", "ExitStatus"].contains(&name) || name.starts_with("c_")
}

/// Whether the static with this text has a value that never changes.
fn is_fixed(text: &str) -> bool {
    let mut words = lexemes(text).skip(1).take_while(|own| own.text != "=").filter(|own| own.is_word());
    text.contains('=') && words.all(|own| is_primitive(own.text) || is_constant_name(own.text) || own.text == "static")
}
