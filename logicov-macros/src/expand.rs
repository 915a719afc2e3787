//! The pipeline for one function: arguments, lowering, planning, code.

use logicov_core::criteria::Criterion;
use logicov_core::suite::{Place, Suite};
use logicov_core::syntax::attribute::Annotation;
use logicov_core::syntax::{self, Function};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Expr};

use crate::args::Args;
use crate::emit::{self, Unit};
use crate::plan;
use crate::target::{Instance, Target};

/// The tests of `target`, or the errors. Each exists only where its function and attribute do.
pub fn function(target: &Target, annotations: Vec<Annotation>) -> TokenStream {
    let parsed: Vec<_> =
        annotations.iter().map(|annotation| Args::parse(annotation.arguments.clone(), annotation.span)).collect();
    let (mut units, mut errors) = (Vec::new(), TokenStream::new());
    let mut questions = std::collections::BTreeSet::new();
    for (index, (annotation, args)) in annotations.into_iter().zip(&parsed).enumerate() {
        let built = args.clone().and_then(|mut args| {
            // Stacked attributes need not repeat what describes the function rather than the tests.
            for other in parsed.iter().flatten() {
                args.oracle = args.oracle.or(other.oracle.clone());
                args.krate = args.krate.or(other.krate.clone());
                if args.types.is_empty() {
                    args.types.clone_from(&other.types);
                }
            }
            let question = |args: &Args| {
                let Args { oracle, assume, inputs, types, .. } = args;
                let (inputs, types) =
                    (inputs.iter().map(|entry| &entry.value), types.iter().map(|entry| &entry.value.0));
                quote!(#oracle; #assume; #(#inputs)*; #(#types)*).to_string()
            };
            // One `agrees` is enough for attributes that would ask the same of it.
            if args.agrees && !questions.insert(question(&args)) {
                args.agrees = false;
            }
            unit(target, args, index, &annotation)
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
                errors.extend(
                    error.into_iter().map(crate::edition::compile_errors).map(|error| quote!(#condition #error)),
                );
            }
        }
    }
    let tests = emit::function(target, &units);
    quote!(#tests #errors)
}

fn unit(target: &Target, args: Args, index: usize, annotation: &Annotation) -> syn::Result<Unit> {
    target.check()?;
    let instance = target.instance(&args)?;
    let closures = [("oracle", &args.oracle), ("assume", &args.assume)];
    crate::unless_any(
        closures.into_iter().filter_map(|(word, callable)| wrong_arity(word, callable.as_ref()?, &instance)).collect(),
        (),
    )?;

    let mutants = args.criteria.iter().find(|(criterion, _)| *criterion == Criterion::Mutants);
    if let Some(&(_, span)) = mutants.filter(|_| syntax::is_unsafe(target.signature, target.body)) {
        return Err(Error::new(
            span,
            "`mutants` cannot be used on a function with `unsafe` code, where a mutant may have undefined behaviour; move that code into a function of its own",
        ));
    }
    let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
    let stem = format!("__{}{suffix}", target.module_name());
    let subject = Ident::new(&format!("{stem}_must_stand_outside_any_function_body"), Span::call_site());
    let inputs: Vec<_> = instance.parameters.iter().map(|parameter| parameter.source.as_ref()).collect();
    let parameters: Vec<_> = instance.parameters.iter().map(|parameter| parameter.ty.clone()).collect();
    let mut lowered = syntax::lower(&Function {
        signature: target.signature,
        body: target.body,
        parameters: &parameters,
        types: &instance.types,
        assume: args.assume.as_ref(),
        oracle: args.oracle.as_ref().filter(|_| args.agrees),
        mutates: mutants.is_some(),
        output: &instance.output,
        traces: args.criteria.iter().any(|(criterion, _)| criterion.follows_flow()),
        inputs: &inputs,
        force: args.force,
        subject: quote!(#subject),
    })?;
    lowered.model.partitions = crate::blocks::partitions(&args, &instance)?;
    let planned = plan::plan(&args, &mut lowered)?;
    let Some(oracle) = lowered.oracle.or(args.oracle.clone()) else {
        let message = format!(
            "the tests need an oracle, which says what the result should be\n\nhelp: add `oracle = {} ..`, written differently from the body",
            closure_head(&instance)
        );
        return Err(Error::new(annotation.span, message));
    };
    let (plans, tests) = planned.into_iter().map(|planned| (planned.plan, (planned.span, planned.tests))).unzip();
    let (places, end) = (lowered.sources.places(), target.body.brace_token.span.close().end());
    let suite = Suite {
        function: target.display_name(),
        module: target.module_name(),
        line: target.signature.ident.span().start().line,
        extent: Place { start: syntax::place(&target.signature.to_token_stream()).start, end: (end.line, end.column) },
        places,
        table: None,
        parameters: instance.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
        model: lowered.model,
        assumes: args.assume.is_some(),
        tries: args.tries,
        plans,
    };
    let krate = args.krate.unwrap_or_else(|| syn::parse_quote!(::logicov));
    Ok(Unit {
        stem,
        subject,
        krate,
        condition: annotation.condition.clone(),
        instance,
        probe: lowered.probe,
        oracle,
        assume: lowered.assume,
        suite,
        tests,
    })
}

/// `|a, b|` for the function's parameters.
fn closure_head(instance: &Instance) -> String {
    let names: Vec<&str> = instance
        .parameters
        .iter()
        .map(|parameter| if parameter.name == "self" { "this" } else { &parameter.name })
        .collect();
    format!("|{}|", names.join(", "))
}

fn wrong_arity(word: &str, callable: &Expr, instance: &Instance) -> Option<Error> {
    let Expr::Closure(syn::ExprClosure { inputs_begin, inputs, inputs_end, .. }) = callable else { return None };
    let message = format!("`{word}` takes the function's parameters, the receiver first: `{}`", closure_head(instance));
    (inputs.len() != instance.parameters.len())
        .then(|| Error::new_spanned(quote!(#inputs_begin #inputs #inputs_end), message))
}
