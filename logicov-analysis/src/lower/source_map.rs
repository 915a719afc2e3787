//! Where the parts of a model stand in the user's source.

use logicov_core::criteria::About;
use logicov_core::suite::Place;
use proc_macro2::TokenStream;

use crate::tokens::place;

/// The user's tokens for each part of a model.
#[derive(Default)]
pub struct SourceMap {
    pub(super) decisions: Vec<(TokenStream, Vec<Source>)>,
    pub(super) points: Vec<TokenStream>,
    pub(super) mutants: Vec<TokenStream>,
    pub(super) function: TokenStream,
    /// The predicate of each of [`Facts::options`](crate::solve::Facts::options).
    pub options: Vec<TokenStream>,
}

/// Where a condition stands.
#[derive(Clone)]
pub(super) struct Source {
    pub(super) tokens: TokenStream,
    /// Other texts by which a user may name it.
    pub(super) aliases: Vec<String>,
}

impl SourceMap {
    /// The tokens of a piece of source.
    pub fn tokens(&self, about: About) -> &TokenStream {
        match about {
            About::Decision(decision) => &self.decisions[decision].0,
            About::Condition(decision, condition) => &self.decisions[decision].1[condition].tokens,
            About::Point(point) => &self.points[point],
            About::Mutant(mutant) => &self.mutants[mutant],
            About::Function(_) => &self.function,
        }
    }

    /// Per decision, where each condition stands.
    pub fn places(&self) -> Vec<Vec<Place>> {
        self.decisions.iter().map(|(_, own)| own.iter().map(|source| place(&source.tokens)).collect()).collect()
    }

    /// The texts other than its own by which a user may name a condition.
    pub fn aliases(&self, decision: usize, condition: usize) -> &[String] {
        &self.decisions[decision].1[condition].aliases
    }
}
