//! Matching the tokens of a call against the rules of its macro.
//!
//! rustc refuses a call that it would have to backtrack on. So for a call that compiles, it is enough to repeat each
//! repetition for as long as it matches.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use syn::buffer::Cursor;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Pat, Token};

use super::{COMPOUND, Rules, Tree, is_word, repetition, texts};

/// An expression in a call.
pub(crate) struct Argument {
    /// The metavariable that takes it, if any does.
    pub name: String,
    /// Its tokens as they were given.
    pub tokens: TokenStream,
    pub expr: Expr,
}

enum Piece {
    /// What a fragment other than an `expr` takes, or a separator.
    Tokens(TokenStream),
    /// A token that the rule itself spells out.
    Fixed(TokenStream),
    Group(Group, Vec<Self>),
    Argument(Box<Argument>),
}

/// A call, taken apart by the rule that it matches.
pub(crate) struct Invocation {
    pub rule: usize,
    pieces: Vec<Piece>,
}

impl Invocation {
    /// What the `expr` fragments take, in the order of the source.
    pub fn arguments(&self) -> Vec<&Argument> {
        fn within(pieces: &[Piece]) -> Vec<&Argument> {
            let each = pieces.iter().flat_map(|piece| match piece {
                Piece::Tokens(_) | Piece::Fixed(_) => Vec::new(),
                Piece::Group(_, inside) => within(inside),
                Piece::Argument(argument) => vec![&**argument],
            });
            each.collect()
        }
        within(&self.pieces)
    }

    /// What the other fragments take. A `;` stands for all else, which keeps them apart.
    pub fn other_fragments(&self) -> TokenStream {
        fn within(pieces: &[Piece]) -> TokenStream {
            let each = pieces.iter().map(|piece| match piece {
                Piece::Tokens(tokens) => tokens.clone(),
                Piece::Group(group, inside) => TokenTree::from(Group::new(group.delimiter(), within(inside))).into(),
                Piece::Fixed(_) | Piece::Argument(_) => quote::quote!(;),
            });
            each.collect()
        }
        within(&self.pieces)
    }

    /// The tokens of the call, with `replacements` in place of its [arguments](Self::arguments).
    pub fn filled(&self, replacements: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        fn fill(pieces: &[Piece], replacements: &mut dyn Iterator<Item = TokenStream>) -> TokenStream {
            let each = pieces.iter().map(|piece| match piece {
                Piece::Tokens(tokens) | Piece::Fixed(tokens) => tokens.clone(),
                Piece::Argument(_) => replacements.next().unwrap_or_default(),
                Piece::Group(group, inside) => {
                    let mut rebuilt = Group::new(group.delimiter(), fill(inside, replacements));
                    rebuilt.set_span(group.span());
                    TokenTree::from(rebuilt).into()
                }
            });
            each.collect()
        }
        fill(&self.pieces, &mut replacements.into_iter())
    }
}

impl Rules {
    /// The call with these `tokens`, if a rule matches it.
    pub fn invocation(&self, tokens: &TokenStream) -> Option<Invocation> {
        let mut rules = self.0.iter().enumerate();
        rules.find_map(|(rule, own)| Some(Invocation { rule, pieces: whole(&own.matcher, tokens.clone())? }))
    }
}

/// The expressions in `tokens`, if those are a list of them.
pub(crate) fn arguments(tokens: &TokenStream) -> Option<Vec<Argument>> {
    let list = |input: ParseStream| {
        let mut all = Vec::new();
        while !input.is_empty() {
            all.push(argument("", input).ok_or_else(|| input.error("no expression"))?);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(all)
    };
    list.parse2(tokens.clone()).ok()
}

fn whole(matcher: &[Tree], tokens: TokenStream) -> Option<Vec<Piece>> {
    (|input: ParseStream| sequence(matcher, input).ok_or_else(|| input.error("no match"))).parse2(tokens).ok()
}

/// Takes what `matcher` matches from the start of `input`.
fn sequence(matcher: &[Tree], input: ParseStream) -> Option<Vec<Piece>> {
    let (words, mut pieces, mut at) = (texts(matcher), Vec::new(), 0);
    while let Some(tree) = matcher.get(at) {
        let start = input.cursor();
        at += match words[at..] {
            ["$", "(", ref rest @ ..] => {
                let (separator, operator, length) = repetition(rest)?;
                pieces.extend(repeated(&matcher[at + 1].inside, separator, operator, input)?);
                2 + length
            }
            ["$", name, ":", "expr" | "expr_2021", ..] => {
                pieces.push(Piece::Argument(Box::new(argument(name, input)?)));
                4
            }
            ["$", _, ":", kind, ..] => {
                fragment(kind, input)?;
                pieces.push(Piece::Tokens(between(start, input.cursor())?));
                4
            }
            _ => {
                token(input).filter(|text| *text == tree.text)?;
                pieces.push(match start.token_tree()? {
                    (TokenTree::Group(group), _) => Piece::Group(group.clone(), whole(&tree.inside, group.stream())?),
                    _ => Piece::Fixed(between(start, input.cursor())?),
                });
                1
            }
        };
    }
    Some(pieces)
}

fn repeated(matcher: &[Tree], separator: Option<&str>, operator: &str, input: ParseStream) -> Option<Vec<Piece>> {
    let (mut pieces, mut count) = (Vec::new(), 0);
    while operator != "?" || count == 0 {
        let ahead = input.fork();
        if count > 0 && separator.is_some() && token(&ahead).as_deref() != separator {
            break;
        }
        let separated = between(input.cursor(), ahead.cursor())?;
        let Some(more) = sequence(matcher, &ahead).filter(|_| ahead.cursor() != input.cursor()) else { break };
        pieces.push(Piece::Tokens(separated));
        pieces.extend(more);
        input.advance_to(&ahead);
        count += 1;
    }
    (count > 0 || operator != "+").then_some(pieces)
}

fn argument(name: &str, input: ParseStream) -> Option<Argument> {
    let start = input.cursor();
    let expr = input.parse().ok().filter(|expr| !matches!(expr, Expr::Let(_)))?;
    Some(Argument { name: name.to_owned(), tokens: between(start, input.cursor())?, expr })
}

/// Takes a fragment of any `kind` other than `expr`.
fn fragment(kind: &str, input: ParseStream) -> Option<()> {
    match kind {
        "tt" => token(input).map(drop),
        "ident" => token(input).filter(|text| text != "_" && is_word(text)).map(drop),
        "lifetime" => input.parse::<syn::Lifetime>().ok().map(drop),
        "literal" => input.parse::<syn::Lit>().ok().map(drop),
        "ty" => input.parse::<syn::Type>().ok().map(drop),
        "path" => input.parse::<syn::Path>().ok().map(drop),
        "pat" => Pat::parse_multi_with_leading_vert(input).ok().map(drop),
        "pat_param" => Pat::parse_single(input).ok().map(drop),
        "block" => input.parse::<syn::Block>().ok().map(drop),
        "item" => input.parse::<syn::Item>().ok().map(drop),
        "meta" => input.parse::<syn::Meta>().ok().map(drop),
        "vis" => input.parse::<syn::Visibility>().ok().map(drop),
        // syn wants the semicolon that this fragment leaves out.
        "stmt" => {
            token(input)?;
            while token(&input.fork()).is_some_and(|next| ![";", ",", "=>"].contains(&next.as_str())) {
                token(input)?;
            }
            Some(())
        }
        _ => None,
    }
}

/// Takes one token, and returns its text as a [`Tree`] has it.
fn token(input: ParseStream) -> Option<String> {
    let taken = input.step(|cursor| {
        let (mut last, mut rest) = cursor.token_tree().ok_or_else(|| cursor.error("no token"))?;
        let mut text = match &last {
            TokenTree::Group(group) => match group.delimiter() {
                Delimiter::Parenthesis => "(".to_owned(),
                Delimiter::Bracket => "[".to_owned(),
                Delimiter::Brace => "{".to_owned(),
                Delimiter::None => String::new(),
            },
            other => other.to_string(),
        };
        while matches!(&last, TokenTree::Punct(sign) if sign.spacing() == Spacing::Joint)
            && let Some((next, after)) = rest.token_tree()
            && (text == "'"
                || matches!(next, TokenTree::Punct(_)) && COMPOUND.contains(&format!("{text}{next}").as_str()))
        {
            text += &next.to_string();
            (last, rest) = (next, after);
        }
        Ok((text, rest))
    });
    taken.ok()
}

/// The tokens from `start` to `end`, unless that lies within a fragment of another macro.
fn between<'a>(mut start: Cursor<'a>, end: Cursor<'a>) -> Option<TokenStream> {
    let mut tokens = TokenStream::new();
    while start != end {
        let (token, rest) = start.token_tree()?;
        tokens.extend([token]);
        start = rest;
    }
    Some(tokens)
}
