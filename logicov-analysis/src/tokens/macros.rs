//! The standard macros: recognising them, and parsing their arguments.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Ident, Macro, Pat, Token};

use super::Node;

/// Standard macros that neither leave the function nor declare variables.
const PLAIN: [&str; 12] = [
    "format",
    "vec",
    "print",
    "println",
    "eprint",
    "eprintln",
    "write",
    "writeln",
    "dbg",
    "concat",
    "stringify",
    "format_args",
];

const PANICS: [&str; 4] = ["panic", "unreachable", "todo", "unimplemented"];

/// The name of a macro that may be the standard one.
pub(crate) fn name(call: &Macro) -> String {
    let segments = &call.path.segments;
    let standard = segments.len() == 1 || ["std", "core", "alloc"].iter().any(|root| segments[0].ident == root);
    let name = segments.last().map(|last| last.ident.to_string());
    name.filter(|name| standard && !name.starts_with("r#")).unwrap_or_default()
}

/// Whether the standard library has a macro of this name that logicov understands.
pub(crate) fn is_standard(name: &str) -> bool {
    let is_assertion = ["assert", "assert_eq", "assert_ne"].contains(&name.trim_start_matches("debug_"));
    is_assertion || PLAIN.contains(&name) || PANICS.contains(&name) || ["matches", "cfg"].contains(&name)
}

/// Whether a macro of this `name` from the crate `root`, or else from the prelude, does what the standard one does.
pub(crate) fn is_standard_in(name: &str, root: Option<&str>) -> bool {
    const CRATES: &str = "std core alloc anstream defmt matches pretty_assertions similar_asserts";
    is_standard(name) && root.is_none_or(|root| CRATES.split(' ').any(|own| own == root))
}

/// Whether a macro of another crate, which is `root` if that is known, is taken for the `ensure!` of an error library.
pub(crate) fn is_ensure(name: &str, root: Option<&str>) -> bool {
    name == "ensure" && root.is_none_or(|root| ["anyhow", "eyre", "color_eyre", "snafu"].contains(&root))
}

/// Whether such a macro is taken for one that logs, and so formats its arguments or leaves them unevaluated.
pub(crate) fn is_logging(name: &str, root: Option<&str>) -> bool {
    ["trace", "debug", "info", "warn", "error"].contains(&name)
        && root.is_none_or(|root| ["log", "tracing", "defmt"].contains(&root))
}

/// Spells as `r#assert!` each call in `body` of a macro that has a standard name, and that the body defines or that
/// `is_other`. That is the same macro to rustc, but has no [`name`].
pub(crate) fn mark_others(body: &mut Block, is_other: &dyn Fn(&Ident) -> bool) {
    fn mark(node: Node, defined: &mut Vec<Ident>, is_other: &dyn Fn(&Ident) -> bool) {
        match node {
            Node::Item(syn::Item::Macro(item)) => defined.extend(item.ident.clone()),
            Node::Macro(call) => {
                let marked = |name: &Ident| {
                    let text = name.to_string();
                    (is_standard(&text) && (defined.contains(name) || is_other(name)))
                        .then(|| Ident::new_raw(&text, name.span()))
                };
                if let Some(own) = call.path.get_ident().and_then(marked) {
                    call.path = own.into();
                }
                if let Some(tokens) = with_marks(call.tokens.clone(), &marked) {
                    call.tokens = tokens;
                }
            }
            mut other => {
                let outer = defined.len();
                other.children(&mut |child| mark(child, defined, is_other));
                defined.truncate(outer);
            }
        }
    }
    mark(Node::Block(body), &mut Vec::new(), is_other);
}

/// `text` as the user has written it, without the marks of [`mark_others`].
pub(crate) fn unmarked(text: &str) -> String {
    let is_marked = |rest: &str| rest.split_once('!').is_some_and(|(name, _)| is_standard(name));
    let mut parts = text.split("r#");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, rest| all + if is_marked(rest) { "" } else { "r#" } + rest)
}

/// `tokens` with the name of each macro that they call as it is `marked`, or `None` if none is.
fn with_marks(tokens: TokenStream, marked: &dyn Fn(&Ident) -> Option<Ident>) -> Option<TokenStream> {
    let (mut tokens, mut changed) = (tokens.into_iter().collect::<Vec<_>>(), false);
    for at in 0..tokens.len() {
        let other = match (&tokens[..at], &tokens[at..]) {
            ([.., TokenTree::Punct(first), TokenTree::Punct(_)], [TokenTree::Ident(_), ..])
                if first.as_char() == ':' =>
            {
                None
            }
            (_, [TokenTree::Ident(name), TokenTree::Punct(bang), TokenTree::Group(_), ..]) if bang.as_char() == '!' => {
                marked(name).map(TokenTree::from)
            }
            (_, [TokenTree::Group(group), ..]) => with_marks(group.stream(), marked).map(|inside| {
                let mut rebuilt = Group::new(group.delimiter(), inside);
                rebuilt.set_span(group.span());
                rebuilt.into()
            }),
            _ => None,
        };
        if let Some(other) = other {
            (tokens[at], changed) = (other, true);
        }
    }
    changed.then(|| tokens.into_iter().collect())
}

pub(crate) fn is_panic(call: &Macro) -> bool {
    PANICS.contains(&name(call).as_str())
}

/// Whether `call` is of a macro that only computes, prints or asserts.
pub(crate) fn is_plain(call: &Macro) -> bool {
    let name = name(call);
    PLAIN.contains(&name.as_str()) || is_standard(&name) && name.contains("assert")
}

/// Whether `call`, as a statement, may declare variables.
pub(crate) fn may_declare(call: &Macro) -> bool {
    !is_standard(&name(call))
}

/// The arguments of `matches!`.
pub struct Matches {
    /// The value that is tested.
    pub scrutinee: Expr,
    /// What it is held against.
    pub pattern: Pat,
    /// What follows `if`.
    pub guard: Option<Expr>,
}

impl Matches {
    /// Reads `call`, if it is one of `matches!`.
    pub fn parse(call: &Macro) -> Option<Self> {
        let arguments = |input: ParseStream| {
            let scrutinee = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard = if input.parse::<Option<Token![if]>>()?.is_some() { Some(input.parse()?) } else { None };
            input.parse::<Option<Token![,]>>()?;
            Ok(Self { scrutinee, pattern, guard })
        };
        (name(call) == "matches").then(|| arguments.parse2(call.tokens.clone()).ok())?
    }
}

/// The arguments of `assert!` or one of its relatives.
pub(crate) struct Assertion {
    /// What is asserted. For `assert_eq!(a, b)`, that is `(a) == (b)`.
    pub condition: Expr,
    /// How many arguments make up the condition.
    pub operands: usize,
    /// The arguments after those, from the comma on.
    pub message: TokenStream,
}

impl Assertion {
    pub fn parse(call: &Macro) -> Option<Self> {
        let operator = match name(call).trim_start_matches("debug_") {
            "assert" => None,
            "assert_eq" => Some(quote!(==)),
            "assert_ne" => Some(quote!(!=)),
            _ => return None,
        };
        let arguments = |input: ParseStream| {
            let mut condition: Expr = input.parse()?;
            if let Some(operator) = &operator {
                input.parse::<Token![,]>()?;
                let right: Expr = input.parse()?;
                condition = syn::parse2(quote!((#condition) #operator (#right)))?;
            }
            Ok(Self { condition, operands: 1 + usize::from(operator.is_some()), message: input.parse()? })
        };
        arguments.parse2(call.tokens.clone()).ok()
    }
}
