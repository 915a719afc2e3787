//! Which tests a waiver names.

use logicov_core::criteria::{About, Criterion, Requirement};
use logicov_core::logic::Model;
use syn::{Error, LitStr};

use super::args::{Waiver, suggestion};
use crate::lower::SourceMap;
use crate::tokens::render;

/// `text` as logicov would print it, without a `!` or parentheses around the whole.
pub fn normalized(text: &str) -> String {
    let Ok(mut expr) = syn::parse_str::<syn::Expr>(text) else { return text.parse().map_or(text.to_owned(), render) };
    while let syn::Expr::Paren(syn::ExprParen { expr: inner, .. })
    | syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Not(_), expr: inner, .. }) = expr
    {
        expr = *inner;
    }
    render(quote::quote!(#expr))
}

/// Whether the [`normalized`] `text` names what a requirement is `about`: any occurrence of its clause, by its own text or
/// by one of the `aliases` of a decision's condition.
pub fn is_clause<'a>(text: &str, about: About, model: &Model, aliases: impl Fn(usize, usize) -> &'a [String]) -> bool {
    let About::Condition(index, own) = about else { return about.source(model).0 == text };
    let conditions = &model.decisions[index].conditions;
    let mut same = conditions.iter().enumerate().filter(|(_, other)| other.clause == conditions[own].clause);
    same.any(|(position, other)| other.text == text || aliases(index, position).iter().any(|alias| alias == text))
}

/// Whether `given` is the `name` of a test of `criterion`, alone or at the end of its path.
pub fn is_test(given: &str, criterion: Criterion, name: &str) -> bool {
    given == name || format!("::{given}").ends_with(&format!("::{}::{name}", criterion.word()))
}

/// The waivers of one attribute, and whether each has named anything yet.
pub struct Waivers<'a> {
    all: Vec<(&'a Waiver, Option<String>, bool)>,
    /// The names of the tests so far.
    names: Vec<String>,
}

impl<'a> Waivers<'a> {
    /// The waivers, before any has named a test.
    pub fn new(waivers: &'a [Waiver]) -> Self {
        let entry =
            |waiver: &'a Waiver| (waiver, waiver.clause.as_ref().map(|clause| normalized(&clause.value())), false);
        Self { all: waivers.iter().map(entry).collect(), names: Vec::new() }
    }

    /// For each test of `requirement`, the reason why it is waived, if it is.
    pub fn reasons(
        &mut self,
        model: &Model,
        sources: &SourceMap,
        criterion: Criterion,
        requirement: &Requirement,
    ) -> Vec<Option<&'a LitStr>> {
        let aliases = |decision, condition| sources.aliases(decision, condition);
        let is_about = |text: &String| is_clause(text, requirement.about, model, aliases);
        let mut reasons = vec![None; requirement.tests.len()];
        for (test, reason) in
            requirement.tests.iter().zip(&mut reasons).filter(|_| !self.all.is_empty()).collect::<Vec<_>>()
        {
            let name = test.name();
            for (waiver, clause, used) in &mut self.all {
                if clause.as_ref().is_some_and(is_about)
                    || waiver.test.as_ref().is_some_and(|given| is_test(&given.value(), criterion, &name))
                {
                    (*reason, *used) = (Some(&waiver.reason), true);
                }
            }
            self.names.push(name);
        }
        reasons
    }

    /// An error for each waiver that has named nothing.
    pub fn stale(self, model: &Model) -> Vec<Error> {
        let conditions = model.covered_decisions().flat_map(|(_, decision)| &decision.conditions);
        let clauses = conditions.map(|condition| condition.text.as_str()).collect::<Vec<_>>();
        let names = self.names.iter().map(String::as_str).collect::<Vec<_>>();
        let error = |waiver: &Waiver| {
            let (given, kind, known) = match (&waiver.clause, &waiver.test) {
                (Some(clause), _) => (clause, "no test is about a clause", &clauses),
                (None, test) => (test.as_ref()?, "there is no test", &names),
            };
            let hint = match names.first() {
                Some(name) if known.contains(&&*normalized(&given.value())) => {
                    format!(
                        "these criteria have no test for a single clause; name a test instead, as in `test = {name:?}`"
                    )
                }
                _ if known.is_empty() => "remove it".to_owned(),
                _ => suggestion(&given.value(), known).unwrap_or_else(|| {
                    format!("remove it, or name one of `{}`", known[..known.len().min(12)].join("`, `"))
                }),
            };
            Some(Error::new_spanned(
                given,
                format!("this waiver names nothing: {kind} `{}`\n\nhelp: {hint}", given.value()),
            ))
        };
        self.all.iter().filter(|(.., used)| !used).filter_map(|(waiver, ..)| error(waiver)).collect()
    }
}
