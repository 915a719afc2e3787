//! The attribute and the function that it stands on, as the macro and the command both read them.

mod annotation;
pub mod args;
pub(crate) mod blocks;
pub mod checks;
mod concrete;
pub mod output;
pub mod stand_in;
pub mod target;
pub mod waive;

pub use annotation::{Annotation, annotations_of, extract};

/// All of `errors` as one, or `value` if there are none.
pub fn unless_any<T>(errors: Vec<syn::Error>, value: T) -> syn::Result<T> {
    let combined = errors.into_iter().reduce(|mut all, error| {
        all.combine(error);
        all
    });
    combined.map_or(Ok(value), Err)
}
