//! What the evaluator has only read in the crate's files, or taken from the spelling of a type.
//!
//! A name may mean something else than the text shows, so each such *guess* is kept. The compiler confirms them before a
//! verdict rests on them.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use logicov_core::logic::Sort;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Member;

/// Something that has a type, and that code beside the function can name.
#[derive(Clone)]
pub enum Subject {
    /// The parameter with this index.
    Parameter(usize),
    /// A constant, a static or a variant.
    Path(TokenStream),
    /// A field of another.
    Field(Rc<Subject>, Member),
    /// What an `Option` holds, or an element of a list or an array.
    Content(Rc<Subject>),
}

impl Display for Subject {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Parameter(index) => write!(formatter, "#{index}"),
            Self::Path(path) => write!(formatter, "{path}"),
            Self::Field(base, member) => write!(formatter, "{base}.{}", member.to_token_stream()),
            Self::Content(base) => write!(formatter, "{base}[]"),
        }
    }
}

/// What is taken to hold of a subject. A reference to a type counts as that type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// It is an integer, `bool` or `char` of this size.
    Scalar(Sort),
    /// It is an `f32` or an `f64`.
    Float,
    /// It is a `str` or a `String`.
    Text,
    /// It is a slice or a `Vec`.
    List,
    /// It is an array of this length.
    Array(usize),
    /// It is a tuple of this length.
    Tuple(usize),
    /// It is an `Option`.
    Optional,
    /// It is the enum that has this [mark](crate::source::enum_mark).
    Enum(u64),
    /// It is a constant with this value, as a `u128`.
    Equals(u128),
    /// It is a constant that is true in just the builds in which this `cfg` predicate holds.
    Follows(String),
}

impl Claim {
    /// The type by which the runtime and the recorder know it, unless it is about a value.
    pub fn kind(&self) -> Option<TokenStream> {
        Some(match self {
            Self::Scalar(Sort { bits, signed }) => quote!(Scalar<#bits, #signed>),
            Self::Float => quote!(Float),
            Self::Text => quote!(Text),
            Self::List => quote!(List),
            Self::Optional => quote!(Optional),
            Self::Array(length) => quote!(Array<#length>),
            Self::Tuple(length) => quote!(Tuple<#length>),
            Self::Enum(mark) => quote!(Enum<#mark>),
            Self::Equals(_) | Self::Follows(_) => return None,
        })
    }
}

/// One thing that is taken to hold.
#[derive(Clone)]
pub struct Guess {
    /// What it is about.
    pub subject: Rc<Subject>,
    /// What is taken to hold of that.
    pub claim: Claim,
}

/// The guesses so far, each once.
#[derive(Default)]
pub struct Guesses {
    /// In the order in which they were made.
    pub all: Vec<Guess>,
    seen: std::collections::HashSet<(String, Claim)>,
}

impl Guesses {
    pub(crate) fn merge(&mut self, other: Self) {
        other.all.into_iter().for_each(|guess| self.add(&guess.subject, guess.claim));
    }

    /// Notes that `usize` and `isize` are taken to have 64 bits.
    pub(crate) fn add_word_size(&mut self) {
        self.add(&Rc::new(Subject::Path(quote!(usize::BITS))), Claim::Equals(Sort::USIZE.bits.into()));
    }

    pub(super) fn add(&mut self, subject: &Rc<Subject>, claim: Claim) {
        if self.seen.insert((subject.to_string(), claim.clone())) {
            self.all.push(Guess { subject: Rc::clone(subject), claim });
        }
    }
}
