//! The limits on a function's size, checked on its tokens before anything recurses over them.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree, token_stream};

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

/// The most operators, method calls or `else`s in a row. Each nests the syntax tree one deeper.
const MAX_CHAIN: usize = 512;

/// A group of tokens that is being read.
struct Level {
    tokens: token_stream::IntoIter,
    /// The length of the chain so far.
    chain: usize,
    /// Whether the last token ends an operand.
    after_operand: bool,
    /// Whether it is a block.
    is_block: bool,
}

/// Refuses an item whose bodies, which stand `level` groups deep, are too large to walk.
pub fn check_size(item: TokenStream, level: usize) -> syn::Result<()> {
    let start =
        |tokens: TokenStream| Level { tokens: tokens.into_iter(), chain: 0, after_operand: false, is_block: false };
    let (mut stack, mut connectives) = (vec![start(item)], 0);
    while let Some(Level { tokens, chain, after_operand, is_block }) = stack.last_mut() {
        let Some(token) = tokens.next() else {
            stack.pop();
            continue;
        };
        let is_infix = std::mem::replace(after_operand, !matches!(token, TokenTree::Punct(_)));
        let after_block = std::mem::replace(
            is_block,
            matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace),
        );
        match &token {
            TokenTree::Punct(punct) if "&|^".contains(punct.as_char()) && is_infix => {
                (connectives, *chain) = (connectives + 1, 0)
            }
            TokenTree::Punct(punct) if ";,".contains(punct.as_char()) => *chain = 0,
            TokenTree::Punct(punct) if "+-*/%.?!".contains(punct.as_char()) => *chain += 1,
            TokenTree::Ident(word) if word == "else" || word == "as" => *chain += 1,
            // A statement can end without a semicolon, in a block that a word other than `else` follows.
            TokenTree::Ident(_) if after_block => *chain = 0,
            _ => {}
        }
        // Not every `&` or `|` is a connective. Lowering counts exactly.
        if connectives > 3 * MAX_CLAUSES {
            return Err(too_many_clauses(token.span()));
        } else if *chain > MAX_CHAIN {
            return Err(syn::Error::new(
                token.span(),
                "this expression chains more than 512 operators, which is logicov's limit; split it with a `let`",
            ));
        } else if let TokenTree::Group(group) = token {
            if stack.len() > MAX_NESTING + level {
                let message = "nesting is more than 128 deep here, which is logicov's limit; move the inner part into a `let` or a function";
                return Err(syn::Error::new(group.span_open(), message));
            } else if stack.len() <= level {
                connectives = 0;
            }
            stack.push(start(group.stream()));
        }
    }
    Ok(())
}
