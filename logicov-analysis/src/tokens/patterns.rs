//! Patterns as syntax: their alternatives, and which of their names are variables.

use std::collections::HashSet;

use syn::{Pat, PatIdent};

use super::Node;

/// Whether an identifier in a refutable pattern is a new variable. One with a capital is taken as a
/// constant, and so is one of the `lone` names that nothing reads.
pub(crate) fn is_binding(pattern: &PatIdent, lone: &HashSet<String>) -> bool {
    let plain = pattern.by_ref.is_none() && pattern.mutability.is_none() && pattern.subpat.is_none();
    let name = pattern.ident.to_string();
    !plain || name.starts_with('_') || !name.contains(char::is_uppercase) && !lone.contains(&name)
}

/// Whether `pattern`, which has no variables, tests nothing, if each path in it but `Some` is that of a struct.
pub(crate) fn is_irrefutable(pattern: &Pat) -> bool {
    match pattern {
        Pat::Wild(_) | Pat::Rest(_) => true,
        Pat::Paren(syn::PatParen { pat, .. }) | Pat::Reference(syn::PatReference { pat, .. }) => is_irrefutable(pat),
        Pat::Tuple(own) => own.elems.iter().all(is_irrefutable),
        Pat::TupleStruct(own) => !own.path.is_ident("Some") && own.elems.iter().all(is_irrefutable),
        Pat::Struct(own) => own.fields.iter().all(|field| is_irrefutable(&field.pat)),
        _ => false,
    }
}

/// The alternatives of `pattern`: those of its outermost `|`, or of its only inner one. Several
/// inner ones would multiply into combinations that correct code need not reach.
pub(crate) fn alternatives(pattern: &Pat) -> Vec<Pat> {
    /// Notes the size of each or-pattern, and replaces it by its case with the index in `choice`.
    fn choose(mut node: Node, choice: Option<usize>, sizes: &mut Vec<usize>) {
        if let Node::Pat(pattern) = &mut node
            && let Pat::Or(or) = pattern
        {
            sizes.push(or.cases.len());
            if let Some(choice) = choice {
                **pattern = or.cases[choice].clone();
            }
        } else {
            node.children(&mut |child| choose(child, choice, sizes));
        }
    }
    let with = |choice| {
        let (mut copy, mut sizes) = (pattern.clone(), Vec::new());
        choose(Node::Pat(&mut copy), choice, &mut sizes);
        (copy, sizes)
    };
    match pattern {
        Pat::Or(or) => or.cases.iter().flat_map(alternatives).collect(),
        Pat::Paren(inner) => alternatives(&inner.pat),
        _ => match with(None) {
            (_, sizes) if sizes.len() == 1 => {
                (0..sizes[0]).flat_map(|choice| alternatives(&with(Some(choice)).0)).collect()
            }
            (whole, _) => vec![whole],
        },
    }
}

/// `pattern` without its variables, so that matching it moves nothing and leaves nothing unused.
pub(crate) fn without_bindings(pattern: &Pat, lone: &HashSet<String>) -> Pat {
    fn strip(mut node: Node, lone: &HashSet<String>) {
        node.children(&mut |child| strip(child, lone));
        let Node::Pat(pattern) = node else { return };
        match pattern {
            Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => *pattern = (**inner).clone(),
            Pat::Ident(ident) if is_binding(ident, lone) => *pattern = syn::parse_quote!(_),
            Pat::Paren(inner) => inner.paren_token = Default::default(),
            Pat::Struct(inner) => {
                for field in &mut inner.fields {
                    field.colon_token.get_or_insert_default();
                }
            }
            // `[0 | 9..]` is a pattern, but `[9..]` is not.
            Pat::Slice(slice) => {
                let ranges = slice.elems.iter_mut().filter(|element| matches!(element, Pat::Range(_)));
                for range in ranges {
                    *range = syn::parse_quote!((#range));
                }
            }
            _ => {}
        }
    }
    let mut copy = pattern.clone();
    strip(Node::Pat(&mut copy), lone);
    copy
}

/// Each range in `pattern`, with the pattern that has `variable` in its place. Of an or-pattern around that range, only
/// its own case is left.
pub(crate) fn ranges(pattern: &Pat, variable: &syn::Ident) -> Vec<(syn::ExprRange, Pat)> {
    /// Replaces the range that comes after `skipped` others, and returns it.
    fn replace(mut node: Node, skipped: &mut usize, variable: &syn::Ident) -> Option<syn::ExprRange> {
        let mut found = None;
        match &mut node {
            Node::Pat(Pat::Range(_)) if *skipped > 0 => *skipped -= 1,
            Node::Pat(pattern) => match &mut **pattern {
                Pat::Range(range) => (found, **pattern) = (Some(range.clone()), syn::parse_quote!(#variable)),
                Pat::Or(or) => {
                    let mut cases = or.cases.iter_mut();
                    let (range, case) =
                        cases.find_map(|case| Some((replace(Node::Pat(case), skipped, variable)?, case.clone())))?;
                    (found, **pattern) = (Some(range), case);
                }
                _ => node.children(&mut |child| found = found.take().or_else(|| replace(child, skipped, variable))),
            },
            _ => {}
        }
        found
    }
    let nth = |mut skipped| {
        let mut copy = pattern.clone();
        Some((replace(Node::Pat(&mut copy), &mut skipped, variable)?, copy))
    };
    (0..).map_while(nth).collect()
}
