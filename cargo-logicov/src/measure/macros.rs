//! Reading the code in a `macro_rules!`, or in the call of a macro among items, as ordinary Rust.
//!
//! A fragment such as `$limit` becomes a name, and a repetition its contents. Every token keeps its place, so the edits
//! go into the macro's own text, and count for all of its expansions.

use std::collections::HashMap;

use logicov_analysis::record::{Edit, Extent};
use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::Parser;

/// What the name of a fragment starts with. One with a capital is taken for a constant in a pattern, and not for a variable.
const PREFIXES: [&str; 3] = ["'logicov_fragment_", "logicov_fragment_", "Logicov_fragment_"];

/// `text` with each fragment as the macro writes it.
pub fn with_fragments(text: &str) -> String {
    PREFIXES.iter().fold(text.to_owned(), |text, prefix| text.replace(prefix, "$"))
}

/// A `$( .. )*`.
struct Repetition {
    whole: Extent,
    contents: Extent,
    separator: String,
}

/// The code of one rule, or of one call.
#[derive(Default)]
pub struct Written {
    pub tokens: TokenStream,
    repetitions: Vec<Repetition>,
}

impl Written {
    /// What each of `rules` expands to.
    pub fn of_rules(rules: TokenStream) -> Vec<(Span, Self)> {
        let groups =
            rules.into_iter().filter_map(|token| if let TokenTree::Group(own) = token { Some(own) } else { None });
        let groups: Vec<_> = groups.collect();
        let rule = |pair: &[Group]| {
            let (mut kinds, mut written) = (HashMap::new(), Self::default());
            note_kinds(pair[0].stream(), &mut kinds);
            written.tokens = written.flattened(pair[1].stream(), &kinds);
            (pair[1].span(), written)
        };
        groups.chunks_exact(2).map(rule).collect()
    }

    pub fn of_call(tokens: TokenStream) -> Self {
        Self { tokens, repetitions: Vec::new() }
    }

    fn flattened(&mut self, tokens: TokenStream, kinds: &HashMap<String, String>) -> TokenStream {
        let (mut tokens, mut flat) = (tokens.into_iter().peekable(), TokenStream::new());
        while let Some(token) = tokens.next() {
            let is_dollar = matches!(&token, TokenTree::Punct(own) if own.as_char() == '$');
            match (tokens.next_if(|_| is_dollar), &token) {
                (Some(TokenTree::Ident(name)), _) => {
                    let span = token.span().join(name.span()).unwrap_or(name.span());
                    flat.extend(fragment(&name.to_string(), kinds, span));
                }
                (Some(TokenTree::Group(contents)), _) => {
                    let (mut separator, mut end) = (Vec::new(), contents.span());
                    for next in tokens.by_ref() {
                        end = next.span();
                        if matches!(&next, TokenTree::Punct(own) if "*+?".contains(own.as_char())) {
                            break;
                        }
                        separator.push(next);
                    }
                    let separator: String = separator.iter().map(ToString::to_string).collect();
                    let extents: Vec<_> = contents.stream().into_iter().map(|own| own.span().byte_range()).collect();
                    flat.extend(self.flattened(contents.stream(), kinds));
                    if let Some((first, last)) = extents.first().zip(extents.last()) {
                        let whole = token.span().byte_range().start..end.byte_range().end;
                        self.repetitions.push(Repetition { whole, contents: first.start..last.end, separator });
                    }
                }
                (None, TokenTree::Group(group)) => {
                    let mut rebuilt = Group::new(group.delimiter(), self.flattened(group.stream(), kinds));
                    rebuilt.set_span(group.span());
                    flat.extend([TokenTree::from(rebuilt)]);
                }
                (next, _) => flat.extend([token].into_iter().chain(next)),
            }
        }
        flat
    }

    /// Whether the number of conditions of a decision within `extent` depends on the call.
    pub fn has_open_decision(&self, extent: &Extent) -> bool {
        let is_open = |own: &&Repetition| ["&&", "||"].contains(&own.separator.as_str());
        self.repetitions.iter().filter(is_open).any(|own| extent.contains(&own.contents.start))
    }

    /// Makes `edit` go around each repetition that it goes around a part of. It stays within one that is a list.
    pub fn widen(&self, edit: &mut Edit) {
        // Inner ones come first.
        for Repetition { whole, contents, separator } in &self.repetitions {
            let Extent { start, end } = edit.extent;
            let (starts_within, ends_within) = (contents.contains(&start), contents.start < end && end <= contents.end);
            if start < end && (starts_within != ends_within || edit.extent == *contents && separator.is_empty()) {
                edit.extent = start.min(whole.start)..end.max(whole.end);
            }
        }
    }
}

/// Adds the kind of each fragment in `matcher`, by its name.
fn note_kinds(matcher: TokenStream, kinds: &mut HashMap<String, String>) {
    let tokens: Vec<_> = matcher.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        match (token, &tokens[at + 1..]) {
            (TokenTree::Group(group), _) => note_kinds(group.stream(), kinds),
            (TokenTree::Punct(own), [TokenTree::Ident(name), _, TokenTree::Ident(kind), ..])
                if own.as_char() == '$' =>
            {
                kinds.insert(name.to_string(), kind.to_string());
            }
            _ => {}
        }
    }
}

/// What stands in for the fragment with this `name`.
fn fragment(name: &str, kinds: &HashMap<String, String>, span: Span) -> TokenStream {
    let named = |prefix: &str| Ident::new(&format!("{prefix}{}", name.trim_start_matches("r#")), span);
    let plain = named(PREFIXES[1]);
    match kinds.get(name).map_or("", String::as_str) {
        "vis" => TokenStream::new(),
        "lifetime" => {
            let mut tick = Punct::new('\'', Spacing::Joint);
            tick.set_span(span);
            quote!(#tick #plain)
        }
        "block" => quote_spanned!(span=> { #plain }),
        "item" | "stmt" => quote_spanned!(span=> #plain! {}),
        "pat" | "pat_param" | "literal" | "path" | "ty" => TokenTree::from(named(PREFIXES[2])).into(),
        _ => quote!(#plain),
    }
}

/// `tokens` as statements, which may be items.
pub fn statements(tokens: TokenStream) -> Option<Vec<syn::Stmt>> {
    syn::Block::parse_within.parse2(tokens).ok()
}

/// Moves each function and each `macro_rules!` that can be made out in `tokens` to `found`, and returns the rest.
pub fn take_items(tokens: TokenStream, found: &mut Vec<syn::Item>) -> TokenStream {
    let (tokens, mut rest, mut at) = (Vec::from_iter(tokens), TokenStream::new(), 0);
    let is_braces = |token: &TokenTree| matches!(token, TokenTree::Group(own) if own.delimiter() == Delimiter::Brace);
    while let Some(token) = tokens.get(at) {
        // An item starts after the one before it, and is read with its attributes.
        let is_start = at == 0 || is_braces(&tokens[at - 1]) || tokens[at - 1].to_string() == ";";
        let end = tokens[at..].iter().position(is_braces).filter(|_| is_start).map(|length| at + length + 1);
        let item = end.and_then(|end| syn::parse2(tokens[at..end].iter().cloned().collect()).ok().zip(Some(end)));
        if let Some((item @ (syn::Item::Fn(_) | syn::Item::Impl(_) | syn::Item::Mod(_) | syn::Item::Macro(_)), end)) =
            item
        {
            found.push(item);
            at = end;
            continue;
        }
        match (token, tokens.get(at + 1)) {
            (TokenTree::Group(own), _) => {
                rest.extend([TokenTree::from(Group::new(own.delimiter(), take_items(own.stream(), found)))])
            }
            // The `if #[cfg(..)]` of `cfg_if!` decides nothing at run time.
            (TokenTree::Ident(own), Some(TokenTree::Punct(next))) if own == "if" && next.as_char() == '#' => {}
            _ => rest.extend([token.clone()]),
        }
        at += 1;
    }
    rest
}
