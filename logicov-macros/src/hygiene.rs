//! The spans and names by which generated code keeps clear of the user's.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::Path;

/// A local variable that the user's code cannot name.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The macro's own span, shown at `span`.
pub fn located(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The imports that generated code relies on.
pub fn imports(krate: &Path) -> TokenStream {
    // With the user's span, an import that this code does not need would be a warning.
    let krate: TokenStream = quote!(#krate)
        .into_iter()
        .map(|mut token| {
            if token.to_string() != "$crate" {
                token.set_span(located(token.span()));
            }
            token
        })
        .collect();
    quote!(use #krate::__private::{self as __logicov, methods::*};)
}
