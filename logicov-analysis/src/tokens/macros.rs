//! The standard macros: recognising them, and parsing their arguments.

use proc_macro2::TokenStream;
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

/// The name of a macro that may be the standard one.
pub(crate) fn name(call: &Macro) -> String {
    let segments = &call.path.segments;
    let standard = segments.len() == 1 || ["std", "core", "alloc"].iter().any(|root| segments[0].ident == root);
    let name = segments.last().map(|last| last.ident.to_string());
    name.filter(|name| standard && !name.starts_with("r#")).unwrap_or_default()
}

/// Spells as `r#assert!` each call of a macro that `body` defines under a standard name. That is the
/// same macro to rustc, but has no [`name`].
pub(crate) fn mark_own(body: &mut Block) {
    fn mark(node: Node, defined: &mut Vec<Ident>) {
        match node {
            Node::Item(syn::Item::Macro(item)) => defined.extend(item.ident.clone()),
            Node::Macro(call) => {
                if let Some(own) = call.path.get_ident().filter(|own| defined.contains(own) && !may_declare(call)) {
                    call.path = Ident::new_raw(&own.to_string(), own.span()).into();
                }
            }
            mut other => {
                let outer = defined.len();
                other.children(&mut |child| mark(child, defined));
                defined.truncate(outer);
            }
        }
    }
    mark(Node::Block(body), &mut Vec::new());
}

pub(crate) fn is_panic(call: &Macro) -> bool {
    matches!(name(call).as_str(), "panic" | "unreachable" | "todo" | "unimplemented")
}

/// Whether `call` is of a macro that only computes, prints or asserts.
pub(crate) fn is_plain(call: &Macro) -> bool {
    let name = name(call);
    PLAIN.contains(&name.as_str()) || name.contains("assert")
}

/// Whether `call`, as a statement, may declare variables.
pub(crate) fn may_declare(call: &Macro) -> bool {
    !(is_plain(call) || is_panic(call) || matches!(name(call).as_str(), "matches" | "cfg"))
}

/// The arguments of `matches!`.
pub(crate) struct Matches {
    pub scrutinee: Expr,
    pub pattern: Pat,
    pub guard: Option<Expr>,
}

impl Matches {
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
