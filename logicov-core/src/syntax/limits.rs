//! The limits on a function's size, checked on its tokens before anything recurses over them.

use proc_macro2::{Spacing, Span, TokenStream, TokenTree};

/// The most clauses in one function.
pub const MAX_CLAUSES: usize = 1024;
/// The deepest nesting of brackets and blocks in a function's body.
pub const MAX_NESTING: usize = 128;

pub(super) fn too_many_clauses(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        "this function has more than 1,024 clauses, which is logicov's limit; split it into smaller functions",
    )
}

/// Refuses an item whose bodies, which stand `level` groups deep, are too large to walk.
pub fn check_size(item: TokenStream, level: usize) -> syn::Result<()> {
    let mut stack = vec![item.into_iter()];
    let (mut connectives, mut joined) = (0, None);
    while let Some(tokens) = stack.last_mut() {
        let previous = joined.take();
        match tokens.next() {
            None => drop(stack.pop()),
            Some(TokenTree::Group(group)) if stack.len() > MAX_NESTING + level => {
                let message = "nesting is more than 128 deep here, which is logicov's limit; move the inner part into a `let` or a function";
                return Err(syn::Error::new(group.span_open(), message));
            }
            Some(TokenTree::Group(group)) => {
                if stack.len() <= level {
                    connectives = 0;
                }
                stack.push(group.stream().into_iter());
            }
            Some(TokenTree::Punct(punct)) if previous == Some(punct.as_char()) => {
                // Not every `&&` or `||` is a connective. Lowering counts exactly.
                connectives += 1;
                if connectives > 2 * MAX_CLAUSES {
                    return Err(too_many_clauses(punct.span()));
                }
            }
            Some(TokenTree::Punct(punct))
                if matches!(punct.as_char(), '&' | '|') && punct.spacing() == Spacing::Joint =>
            {
                joined = Some(punct.as_char());
            }
            Some(_) => {}
        }
    }
    Ok(())
}
