//! Reading the attribute and lowering, as tables of sources and what each must give.
//!
//! Nothing here compiles a probe. The root package's `tests/cases` do that.

mod assertions;
mod attribute;
mod decisions;
mod flow;
mod knowledge;
mod macros;
mod mutants;
mod probe;
mod tokens;
// Without debug assertions, rustc's side of the comparison does not panic on overflow.
#[cfg(debug_assertions)]
mod values;

use logicov_analysis::pipeline;
use std::fmt::Debug;

use logicov_analysis::attribute::args::Args;
use logicov_analysis::attribute::target::Target;
use logicov_analysis::lower::{Lowered, Purpose};
use logicov_analysis::solve::{Facts, Shape, Term, plan};
use logicov_analysis::tokens::render;
use logicov_core::criteria::Criterion;
use logicov_core::logic::{Model, Op};
use logicov_core::suite::{Entry, Policy};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

/// What a source that is only a body can use. `Thing`, and every name not declared, is unknown code.
const PARAMETERS: &str = "x: u8, y: u8, a: bool, b: bool, c: bool, i: i8, n: usize, r: f64, s: &str, v: &[u8], \
    o: Option<u8>, t: Thing";

/// Asserts that each source gives what stands beside it, and reports all that do not.
#[track_caller]
fn table<A: Debug + PartialEq<E>, E: Debug>(read: impl Fn(&str) -> A, cases: &[(&str, E)]) {
    let fault = |(source, expected): &(&str, E)| {
        let found = read(source);
        (found != *expected).then(|| format!("\n{source}\n     found {found:?}\n  expected {expected:?}"))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

fn tokens(source: &str) -> TokenStream {
    source.parse().unwrap()
}

fn text(syntax: &impl ToTokens) -> String {
    render(syntax.to_token_stream())
}

fn args(arguments: &str) -> syn::Result<Args> {
    Args::parse(tokens(arguments), Span::call_site())
}

/// Every message of the error, one to a line, or nothing.
fn messages<T>(result: syn::Result<T>) -> String {
    result.err().into_iter().flatten().map(|error| error.to_string()).collect::<Vec<_>>().join("\n")
}

/// Reads a source: a function, an `impl` block with one, or the body of a predicate over [`PARAMETERS`]. In front
/// may stand the arguments of its attribute and ` :: `, in place of `usual`.
fn with_target<T>(usual: &str, source: &str, read: impl FnOnce(&Target, &Args) -> T) -> T {
    let (arguments, source) = source.split_once(" :: ").unwrap_or((usual, source));
    let args = args(arguments).unwrap();
    let item =
        syn::parse_str(source).or_else(|_| syn::parse_str(&format!("fn f({PARAMETERS}) -> bool {{ {source} }}")));
    match &item.unwrap_or_else(|error| panic!("{source}: {error}")) {
        syn::Item::Fn(own) => {
            read(&Target { attributes: &[], signature: &own.sig, body: &own.block, owner: None, file: None }, &args)
        }
        syn::Item::Impl(owner) => {
            let syn::ImplItem::Fn(own) = &owner.items[0] else { panic!("{source}") };
            read(
                &Target { attributes: &[], signature: &own.sig, body: &own.block, owner: Some(owner), file: None },
                &args,
            )
        }
        _ => panic!("{source}"),
    }
}

fn try_lower(usual: &str, source: &str) -> syn::Result<Lowered> {
    with_target(usual, source, |target, args| {
        pipeline::lower(target, args, &target.instance(args)?, Purpose::default())
    })
}

fn lower(usual: &str, source: &str) -> Lowered {
    try_lower(usual, source).unwrap_or_else(|error| panic!("{source}: {error}"))
}

/// Whether the solver finds that `condition` can hold. It is asked as a difference from the oracle is.
fn is_possible(facts: &mut Facts, condition: Term) -> bool {
    let (model, own) = (Model::default(), (facts.disagrees, facts.admitted));
    (facts.disagrees, facts.admitted) = (condition, Term::TRUE);
    let requirements = Criterion::Agrees.requirements(&model).unwrap();
    let solution = plan(&model, facts, Criterion::Agrees, Policy::Skip, &requirements, &[false]);
    (facts.disagrees, facts.admitted) = own;
    matches!(solution.plan.entries[0], Entry::Open { .. })
}

/// What the solver proves of `condition` where `given` holds: `T`rue, `F`alse, `?` for neither, or `-` if `given`
/// never holds.
fn truth(facts: &mut Facts, given: Term, condition: Term) -> char {
    let cases = [facts.terms.and(given, condition), facts.terms.and_not(given, condition)];
    match cases.map(|case| is_possible(facts, case)) {
        [true, false] => 'T',
        [false, true] => 'F',
        [true, true] => '?',
        [false, false] => '-',
    }
}

fn equals(facts: &mut Facts, term: Term, value: i128) -> Term {
    let value = facts.terms.number(facts.terms.sort(term), value as u128);
    facts.terms.binary(Op::Equal, term, value)
}

/// The condition that the first parameters have these values.
fn at(facts: &mut Facts, arguments: &[i128]) -> Term {
    arguments.iter().enumerate().fold(Term::TRUE, |all, (index, &value)| {
        let Shape::Scalar(parameter) = facts.parameters[index] else { panic!("parameter {index} is no scalar") };
        let own = equals(facts, parameter, value);
        facts.terms.and(all, own)
    })
}

/// The [`truth`] of `condition` for `x` from 0 to 3.
fn by_x(facts: &mut Facts, condition: Term) -> String {
    let one = |x| {
        let given = at(facts, &[x]);
        truth(facts, given, condition)
    };
    (0..4).map(one).collect()
}
