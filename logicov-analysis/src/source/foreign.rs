//! The calls that may lead into another crate than the standard ones, where nothing is known of what they read.

use logicov_core::standard::is_known_method;

use super::hiding::Site;
use super::items::{split_path, starts_path};
use super::{ItemKind, MethodCall, Names, is_primitive};
use crate::tokens::macros::{is_ensure, is_logging, is_standard, is_standard_in};

/// The macros that only build a value or an error, beside those that logicov understands.
const INERT_MACROS: &str =
    "column env file include_bytes include_str line module_path option_env pin try anyhow bail eyre";

/// The first such call among `words`, as something that they read. They stand at `site`.
pub(super) fn call(words: &[&str], site: Site) -> Option<String> {
    (0..words.len()).find_map(|at| match (&words[..at], &words[at..]) {
        ([.., before, "."], [name, rest @ ..]) if *before != "." && matches!(rest, ["(", ..] | [":", ":", ..]) => {
            method(name, rest, site)
        }
        ([.., "$"], _) => None,
        (before, rest) => starts_path(before, rest[0]).then(|| path(rest, site))?,
    })
}

/// No types are known here, so any crate that is in use may have a method that the crate itself does not declare. The
/// words `rest` follow its `name`.
fn method(name: &str, rest: &[&str], site: Site) -> Option<String> {
    let arguments = match rest {
        ["(", ")", ..] => 0..=0,
        ["(", ..] => 1..=usize::MAX,
        _ => 0..=usize::MAX,
    };
    let names = site.names;
    let call = MethodCall { name: name.to_owned(), arguments, may_lend: true };
    let is_unknown = !is_known_method(name) && !names.declares(ItemKind::Function, name);
    (is_unknown && names.roots().any(|root| is_crate(root, names))
        || is_known_method(name) && site.imports_method(&call))
    .then(|| format!("whatever `{name}` reads, which may be a method of another crate"))
}

/// The function or the macro that `words` start with.
fn path(words: &[&str], site: Site) -> Option<String> {
    let ((path, rest), names) = (split_path(words), site.names);
    let is_imported = |name| names.imports_of(name).any(|path| is_crate(&path[0], names));
    let (last, is_macro) = (*path.last()?, matches!(rest, ["!", "(" | "[" | "{", ..]));
    if !last.starts_with(char::is_lowercase) {
        return None;
    }
    let is_foreign = match (&path[..], rest) {
        ([name], _) if is_macro && is_standard(name) => !is_standard_in(name, site.crate_of_macro(name).as_deref()),
        _ if is_macro && (is_inert_macro(last) || is_standard_in(last, Some(path[0]))) => false,
        ([name], _) if is_macro => {
            let is_brought = names.imports_of(name).any(|path| path.len() > 1 && is_crate(&path[0], names));
            is_brought || names.macro_rules(name).next().is_none()
        }
        ([name], ["(", ..] | [":", ":", ..]) => {
            is_imported(name) || is_imported("*") && !names.declares(ItemKind::Function, name)
        }
        ([_], _) => false,
        _ => is_crate(path[0], names) || is_imported(path[0]),
    };
    is_foreign
        .then(|| format!("whatever `{}{}` of another crate reads", path.join("::"), if is_macro { "!" } else { "" }))
}

fn is_inert_macro(name: &str) -> bool {
    is_ensure(name, None) || is_logging(name, None) || INERT_MACROS.split(' ').any(|own| own == name)
}

/// Whether a path may start with `root`, other than as a name of the crate, without leading to code that is not known here.
pub(super) fn is_familiar(root: &str) -> bool {
    ["std", "core", "alloc", "crate", "self", "super", "clippy", "rustfmt", "logicov"].contains(&root)
}

/// Whether a path that starts with `root` leads into such a crate.
fn is_crate(root: &str, names: &Names) -> bool {
    root.starts_with(char::is_lowercase)
        && !is_primitive(root)
        && !is_familiar(root)
        && !names.declares(ItemKind::Module, root)
        && names.imports_of(root).all(|path| path[0] == root)
}
