//! The edits to a copy that record nothing, and keep its tests the user's own: no test is generated in it, and it shows
//! no test an instrumented text.

use std::path::Path;

use logicov_analysis::attribute::extract;
use logicov_analysis::record::{self, Edit, Layer};
use logicov_analysis::tokens::mentions;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

const INCLUDES: [&str; 2] = ["include_str", "include_bytes"];
/// The macros whose arguments are data, and not code.
const QUOTES: [&str; 5] = ["quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify"];

/// Whether a file with this `text` may need any.
pub fn may_apply(text: &str) -> bool {
    text.contains("logic_cover") || INCLUDES.iter().any(|name| text.contains(name))
}

/// Those for `tokens`, which are of the file at `path`. In a macro's rules there is none, since the caller's file counts.
pub fn of(tokens: TokenStream, path: Option<&Path>) -> Vec<Edit> {
    let (tokens, mut edits) = (Vec::from_iter(tokens), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let calls = |names: &[&str]| {
            matches!(&tokens[..at], [.., TokenTree::Ident(name), TokenTree::Punct(bang)]
                if bang.as_char() == '!' && names.iter().any(|own| name == own))
        };
        if calls(&INCLUDES) {
            edits.extend(path.and_then(|path| original(group, path)));
        } else if let Some(removal) = tokens[..at].last().and_then(|before| removal(before, group)) {
            edits.push(removal);
        } else if !calls(&QUOTES) {
            let is_rules = matches!(&tokens[..at], [.., TokenTree::Ident(word), _, _] if word == "macro_rules");
            edits.extend(of(group.stream(), path.filter(|_| !is_rules)));
        }
    }
    edits
}

/// The edit that takes `logic_cover` out of the attribute that these two are, if they are such a one.
fn removal(pound: &TokenTree, brackets: &Group) -> Option<Edit> {
    let is_attribute =
        matches!(pound, TokenTree::Punct(own) if own.as_char() == '#') && brackets.delimiter() == Delimiter::Bracket;
    is_attribute.then(|| mentions(brackets.stream(), &["logic_cover"]))??;
    let rest = extract(syn::parse2(brackets.stream()).ok()?, None, &mut Vec::new());
    let rest = rest.map(|rest| record::one_line(&quote!(#[#rest]))).unwrap_or_default();
    let extent = pound.span().byte_range().start..brackets.span().byte_range().end;
    Some(Edit { removed: extent.len(), ..Edit::new(extent, Layer::Frame, rest, "") })
}

/// The edit by which a call with these `arguments` includes a Rust file itself, and not its copy.
fn original(arguments: &Group, path: &Path) -> Option<Edit> {
    let literal: syn::LitStr = syn::parse2(arguments.stream().into_iter().take(1).collect()).ok()?;
    let file = path.with_file_name(literal.value());
    let file = file.to_str().filter(|_| file.extension().is_some_and(|end| end == "rs") && file.is_file())?;
    let extent = literal.span().byte_range();
    Some(Edit { removed: extent.len(), ..Edit::new(extent, Layer::Frame, format!("{file:?}"), "") })
}
