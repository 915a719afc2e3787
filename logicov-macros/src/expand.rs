//! One function: each of its attributes goes through the pipeline, and becomes code or errors.

use logicov_analysis::attribute::{Annotation, unless_any};
use logicov_analysis::lower::Purpose;
use logicov_analysis::pipeline::{self, Listing};
use logicov_analysis::source;
use logicov_analysis::tokens::edition;
use logicov_core::suite::{Attribute, closure_head};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Error, Expr};

use crate::emit::{self, Unit};
use logicov_analysis::attribute::args::{Args, StatePath};
use logicov_analysis::attribute::target::Target;

/// The tests of a function, or the errors. Each exists only where its function and attribute do.
pub fn function(target: &Target, annotations: Vec<Annotation>) -> TokenStream {
    let parsed = annotations
        .iter()
        .map(|annotation| Args::parse(annotation.arguments.clone(), annotation.span))
        .collect::<Vec<_>>();
    let (mut units, mut errors) = (Vec::new(), TokenStream::new());
    let mut questions = Vec::new();
    let attributes = source::numbered(&annotations.iter().map(|annotation| annotation.span).collect::<Vec<_>>());
    for ((annotation, args), attribute) in annotations.into_iter().zip(&parsed).zip(attributes) {
        let built = args.clone().and_then(|mut args| {
            args.inherit(parsed.iter().flatten());
            let first = parsed.iter().flatten().find_map(|other| other.name.as_ref());
            if let Some((name, first)) = args.name.as_ref().zip(first).filter(|(name, first)| name != first) {
                let message = format!("the tests of this function are already named `{first}`; give `name` only once");
                return Err(Error::new(name.span(), message));
            }
            let question = |args: &Args| {
                let Args { oracle, compare, effects, ignored, assume, inputs, types, .. } = args;
                let ignored = ignored.iter().map(|StatePath { parameter, fields }| quote!(#parameter #(.#fields)*));
                let (inputs, types) =
                    (inputs.iter().map(|entry| &entry.value), types.iter().map(|entry| &entry.value.0));
                quote!(#oracle; #compare; #effects; #(#ignored)*; #assume; #(#inputs)*; #(#types)*).to_string()
            };
            // One `agrees` is enough for attributes that would ask the same of it.
            if args.agrees {
                let question = question(&args);
                args.agrees = !questions.contains(&question);
                questions.push(question);
            }
            unit(target, args, attribute, &annotation)
        });
        match built {
            Ok(mut unit) => {
                for plan in &mut unit.suite.plans {
                    let earlier = units.iter().flat_map(|unit: &Unit| &unit.suite.plans);
                    plan.earlier = earlier.filter(|other| other.criterion.word() == plan.criterion.word()).count();
                }
                units.push(unit);
            }
            Err(error) => {
                let (outer, own) = (emit::configuration(target), annotation.condition.iter());
                let condition = quote!(#(#outer)* #(#[cfg(#own)])*);
                errors.extend(error.into_iter().map(edition::compile_errors).map(|error| quote!(#condition #error)));
            }
        }
    }
    let tests = emit::function(target, &units);
    quote!(#tests #errors)
}

fn unit(target: &Target, args: Args, attribute: Attribute, annotation: &Annotation) -> syn::Result<Unit> {
    target.check()?;
    let instance = target.instance(&args)?;
    let parameters = format!("the function's parameters, the receiver first: `{}`", closure_head(&instance.names()));
    let closures = [
        ("oracle", &args.oracle, instance.parameters.len(), parameters.as_str()),
        ("assume", &args.assume, instance.parameters.len(), &parameters),
        ("compare", &args.compare, 2, "references to the function's result and to the oracle's: `|got, want|`"),
        ("block_on", &args.block_on, 1, "the future to run: `|future|`"),
    ];
    let wrong = closures.map(|(word, callable, count, takes)| wrong_arity(word, callable.as_ref()?, count, takes));
    unless_any(wrong.into_iter().flatten().collect(), ())?;

    let suffix = if attribute.number == 1 { String::new() } else { format!("_{}", attribute.number) };
    let stem = format!("__{}{suffix}", args.module_name(target));
    let subject = Ident::new(&format!("{stem}_must_stand_outside_any_function_body"), Span::call_site());
    let purpose = Purpose { subject: quote!(#subject), ..Purpose::default() };
    let mut lowered = pipeline::lower(target, &args, &instance, purpose)?;
    let Listing { lists, guesses, refusals } = pipeline::list(&args, &mut lowered)?;
    let (plans, tests) = lists.into_iter().map(|list| (list.plan, (list.span, list.tests))).unzip();
    let suite = pipeline::suite(target, &args, &instance, &lowered, attribute, plans)?;
    let krate = args.krate.clone().unwrap_or_else(|| syn::parse_quote!(::logicov));
    Ok(Unit {
        stem,
        subject,
        krate,
        condition: annotation.condition.clone(),
        instance,
        probe: lowered.probe,
        compares_state: args.compares_state(),
        ignored: args.ignored,
        compare: args.compare,
        block_on: args.block_on,
        oracle: lowered.oracle.or(args.oracle),
        assume: lowered.assume,
        suite,
        tests,
        guesses,
        refusals,
    })
}

/// An error if `callable` is a closure that has not `count` parameters.
fn wrong_arity(word: &str, callable: &Expr, count: usize, takes: &str) -> Option<Error> {
    let Expr::Closure(syn::ExprClosure { inputs_begin, inputs, inputs_end, .. }) = callable else { return None };
    let message = format!("`{word}` takes {takes}");
    (inputs.len() != count).then(|| Error::new_spanned(quote!(#inputs_begin #inputs #inputs_end), message))
}
