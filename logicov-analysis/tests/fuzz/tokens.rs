//! Damage to tokens, which keeps brackets paired and nothing else.

use logicov_core::logic::Random;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

const ODD: &str = r#"self Self _ r#fn mut ref let if else return break as dyn async unsafe é true () [] {} 0 -1 1e999 0u7
    255u8 340282366920938463463374607431768211455 999999999999999999999999999999999999999999 '\0' b'a' "" b"" c"a" "{}"
    ! ? & && | || ^ = == < > << - * / % . .. ..= , ; : :: => @ 'a #[cfg(a)] u128 i8 bool char"#;

/// `tokens` with one or two changes. New tokens are odd ones, or from `donor`.
pub fn damage(mut tokens: TokenStream, donor: &TokenStream, random: &mut Random) -> TokenStream {
    for _ in 0..=random.below(2) {
        let new = match random.below(3) {
            0 => random.pick(&ODD.split_whitespace().collect::<Vec<_>>()).unwrap().parse().unwrap(),
            _ => random.pick(&trees(donor)).cloned().into_iter().collect(),
        };
        let (mut position, kind) = (random.below(trees(&tokens).len()) + 1, random.below(6));
        tokens = change(tokens, &mut position, &|old| match kind {
            0 => TokenStream::new(),
            1 => [old.into(), TokenStream::clone(&new)].into_iter().collect(),
            2 => TokenTree::from(Group::new(Delimiter::Parenthesis, old.into())).into(),
            _ => new.clone(),
        });
    }
    tokens
}

/// Every token and group, at any depth.
fn trees(tokens: &TokenStream) -> Vec<TokenTree> {
    let inside =
        |tree: &TokenTree| if let TokenTree::Group(group) = tree { trees(&group.stream()) } else { Vec::new() };
    tokens.clone().into_iter().flat_map(|tree| [vec![tree.clone()], inside(&tree)].concat()).collect()
}

/// Replaces the tree at `position` among the [`trees`], counted from 1.
fn change(tokens: TokenStream, position: &mut usize, new: &dyn Fn(TokenTree) -> TokenStream) -> TokenStream {
    let own = |tree| {
        *position = position.wrapping_sub(1);
        match tree {
            _ if *position == 0 => new(tree),
            TokenTree::Group(group) => {
                TokenTree::from(Group::new(group.delimiter(), change(group.stream(), position, new))).into()
            }
            other => other.into(),
        }
    };
    tokens.into_iter().map(own).collect()
}
