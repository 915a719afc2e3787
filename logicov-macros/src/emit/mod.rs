//! The generated code. It holds data and calls, and all of it is under `cfg(test)`.
//!
//! For each attribute there is a `static` beside the function, so that the probe and the user's
//! closures resolve names as the function does. The tests are in a module, and only name that.
//!
//! An `#[allow]` would be an error under `#![forbid]`, so the code only repeats the user's own. It
//! stays free of lints because its own tokens have the macro's span.

mod arguments;
mod driver;
mod guesses;
mod probe;
mod results;
mod stand_in;

use std::sync::OnceLock;

use logicov_analysis::attribute::args::StatePath;
use logicov_core::manifest;
use logicov_core::record::Outcome;
use logicov_core::suite::Suite;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, Block, Expr, Path};

use logicov_analysis::attribute::target::{Instance, Target};
use logicov_analysis::pipeline::{Ignored, ListedTest, Refusal};
use logicov_analysis::source::{Origin, crate_root};
use logicov_analysis::symbolic::Guess;
use logicov_analysis::tokens::edition;

use crate::hygiene::{imports, located};

/// All that is generated for one attribute.
pub struct Unit {
    /// What the names of its items start with.
    pub stem: String,
    /// The name of its `static`.
    pub subject: Ident,
    pub krate: Path,
    /// The predicate of the `cfg_attr` around the attribute.
    pub condition: Option<TokenStream>,
    pub instance: Instance,
    pub probe: Block,
    pub oracle: Option<Expr>,
    pub compare: Option<Expr>,
    pub block_on: Option<Expr>,
    /// Whether what a call leaves in its arguments is compared, except for what is `ignored`.
    pub compares_state: bool,
    pub ignored: Vec<StatePath>,
    pub assume: Option<Expr>,
    pub suite: Suite,
    /// Per plan, the word that asks for it and its tests.
    pub tests: Vec<(Span, Vec<ListedTest>)>,
    /// What its verdicts rest on, and the compiler has to confirm.
    pub guesses: Vec<Guess>,
    /// The errors that hold if it does.
    pub refusals: Vec<Refusal>,
}

/// The `#[cfg]` attributes of the function, which an attribute on its `impl` sees unevaluated.
pub fn configuration<'a>(target: &Target<'a>) -> Vec<&'a Attribute> {
    target.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).collect()
}

pub fn function(target: &Target, units: &[Unit]) -> TokenStream {
    if units.is_empty() {
        return TokenStream::new();
    }
    let outer = configuration(target);
    let name = &target.signature.ident;
    if Origin::around(name.span()).is_some_and(|origin| origin.is_in_code(name)) {
        return misplaced(name, units, &outer);
    }
    let (mut items, mut modules) = (TokenStream::new(), TokenStream::new());
    for unit in units {
        let (own, subject) = (unit.condition.iter(), &unit.subject);
        let condition = quote!(#(#[cfg(#own)])*);
        items.extend(beside(target, unit).into_iter().map(|item| quote!(#[cfg(test)] #(#outer)* #condition #item)));
        if !unit.refusals.is_empty() {
            // An error that waits for the compiler shows in the same builds as one that does not.
            let (imports, confirms) = (imports(&unit.krate), driver::confirms(target, unit));
            items.extend(quote!(#[cfg(not(test))] #(#outer)* #condition const _: () = { #imports _ = #confirms; };));
        }
        modules.extend(placement(unit, &condition));
        let (stand_in, host) = stand_in(unit).unzip();
        if let (Some(stand_in), Some(None)) = (&stand_in, host) {
            let name = Ident::new(
                &format!("ignored_as_proved{}", &unit.stem[2 + unit.suite.module.len()..]),
                Span::call_site(),
            );
            modules.extend(quote!(#condition #[::core::prelude::v1::test] fn #name() { #stand_in }));
        }
        for (index, (plan, (span, tests))) in unit.suite.plans.iter().zip(&unit.tests).enumerate() {
            let after = |position| stand_in.as_ref().filter(|_| host == Some(Some((index, position))));
            let tests = tests.iter().enumerate().map(|(position, own)| test(unit, index, own, *span, after(position)));
            modules.extend(match plan.module().map(|name| Ident::new(&name, located(*span))) {
                Some(name) => quote!(#condition mod #name { use super::#subject; #(#tests)* }),
                None => quote!(#(#condition #tests)*),
            });
        }
    }
    if units.iter().any(|unit| !unit.suite.nearby.examples.is_empty()) {
        // Cargo builds the tests again when a file changes that they include.
        let files = Origin::around(name.span()).map(|origin| origin.take_example_files()).unwrap_or_default();
        let paths = files.iter().filter_map(|path| path.to_str());
        modules.extend(quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#paths);)*));
    }
    let module = Ident::new(&units[0].suite.module, located(target.signature.ident.span()));
    quote!(#items #[cfg(test)] #(#outer)* mod #module { #modules })
}

/// The error for a function in a body, whose tests would never run. rustc does not warn of that.
fn misplaced(name: &Ident, units: &[Unit], outer: &[&Attribute]) -> TokenStream {
    let message = format!(
        "`{name}` must stand outside any function body, since tests inside one never run\n\n\
         help: move it, or the module or `impl` around it, out of that body"
    );
    let error = edition::compile_errors(syn::Error::new(name.span(), message));
    let conditions = units.iter().map(|unit| unit.condition.clone().unwrap_or(quote!(test)));
    quote!(#[cfg(all(test, any(#(#conditions),*)))] #(#outer)* #error)
}

/// The import of the `static` into the module of the tests.
///
/// Directly inside a function body it fails, which catches what the file does not [show](misplaced). Since a macro cannot
/// word that error, the name in it has to say why.
fn placement(unit: &Unit, condition: &TokenStream) -> TokenStream {
    let subject = &unit.subject;
    quote!(#condition use super::#subject;)
}

/// The call that does the work of the tests which are ignored on a guess, should that be wrong; and the plan and the position
/// of the last test that always runs, if there is one.
fn stand_in(unit: &Unit) -> Option<(TokenStream, Option<(usize, usize)>)> {
    let plans = unit.tests.iter().enumerate();
    let mut all = plans
        .flat_map(|(plan, (_, tests))| tests.iter().enumerate().map(move |(position, test)| (plan, position, test)));
    let is_guessed =
        |own: &Ignored| own.builds.is_none() && matches!(own.outcome, Outcome::Infeasible | Outcome::NotForced);
    let ignored =
        all.clone().filter(|(.., test)| !unit.guesses.is_empty() && test.ignored.as_ref().is_some_and(is_guessed));
    let ids: Vec<_> =
        ignored.map(|(plan, _, ListedTest { requirement, side, .. })| quote!((#plan, #requirement, #side))).collect();
    let (subject, host) = (&unit.subject, all.rfind(|(.., test)| test.ignored.is_none()));
    (!ids.is_empty())
        .then(|| (quote!(#subject.stand_in(&[#(#ids),*])), host.map(|(plan, position, _)| (plan, position))))
}

/// One test, which ends with the call `after` if it has one.
fn test(unit: &Unit, plan: usize, test: &ListedTest, span: Span, after: Option<&TokenStream>) -> TokenStream {
    let span = located(span);
    let [plan, requirement, side] = [plan, test.requirement, test.side].map(Literal::usize_unsuffixed);
    let (name, subject) = (Ident::new(&test.name, span), &unit.subject);
    let Some(ignored) = &test.ignored else {
        let after = after.into_iter();
        return quote_spanned!(span=> #[::core::prelude::v1::test] fn #name() { #subject.check(#plan, #requirement, #side) #(; #after)* });
    };
    let (reason, why) = (&ignored.reason, excuse(test, ignored));
    let ignore = match &ignored.builds {
        Some(builds) => quote!(#[cfg_attr(#builds, ignore = #reason)]),
        None if ignored.outcome == Outcome::Waived => quote!(#[ignore = #reason]),
        None => {
            let reason = format!("{}: {reason}", ignored.outcome.word());
            quote!(#[ignore = #reason])
        }
    };
    quote_spanned!(span=> #[::core::prelude::v1::test] #ignore fn #name() { #subject.ignored(#plan, #why) })
}

/// The runtime's form of `ignored`.
fn excuse(test: &ListedTest, Ignored { reason, outcome, builds }: &Ignored) -> TokenStream {
    let [requirement, side] = [test.requirement, test.side].map(Literal::usize_unsuffixed);
    let applies = builds.as_ref().map_or(quote!(true), |builds| quote!(::core::cfg!(#builds)));
    let is_waived = *outcome == Outcome::Waived;
    quote!((#requirement, #side, #applies, #is_waived, #reason))
}

fn subject(target: &Target, unit: &Unit, driver: &TokenStream, confirms: Option<TokenStream>) -> TokenStream {
    let confirms = confirms.map_or(quote!(__logicov::None), |function| quote!(__logicov::Some(#function)));
    let (suite, name) = (unit.suite.encode(), target.signature.ident.span());
    let remapped = name.file();
    let file = name.local_file().map_or_else(|| remapped.clone(), |path| path.display().to_string());
    let kind = kind();
    quote!(__logicov::Subject {
        suite: #suite,
        site: __logicov::Site {
            file: #file,
            remapped: #remapped,
            module: __logicov::module_path!(),
            package: [__logicov::option_env!("CARGO_PKG_NAME"), __logicov::option_env!("CARGO_PKG_VERSION")],
            built_in: __logicov::option_env!("CARGO_MANIFEST_DIR"),
            kind: #kind,
            binary: __logicov::option_env!("CARGO_BIN_NAME"),
            test_folder: __logicov::option_env!("CARGO_TARGET_TMPDIR"),
            has_debug_assertions: __logicov::cfg!(debug_assertions),
        },
        driver: #driver,
        confirms: #confirms,
        cache: __logicov::Slot::EMPTY,
    })
}

/// `example` or `bench` if the crate is one, and else nothing.
fn kind() -> &'static str {
    static KIND: OnceLock<Option<&str>> = OnceLock::new();
    let find = || manifest::example_or_bench(std::env::var_os("CARGO_MANIFEST_DIR")?.as_ref(), &crate_root()?);
    KIND.get_or_init(find).unwrap_or_default()
}

/// The items beside the function.
fn beside(target: &Target, unit: &Unit) -> Vec<TokenStream> {
    let Unit { subject, krate, .. } = unit;
    let (imports, probe) = (imports(krate), probe::Probe::new(target, unit));
    let (inner, driver) = (&probe.inner, driver::driver(target, unit, &probe.path));
    let value =
        self::subject(target, unit, &driver, (!unit.guesses.is_empty()).then(|| driver::confirms(target, unit)));
    let subject = quote! {
        static #subject: #krate::__private::Subject = {
            #imports
            #inner
            #value
        };
    };
    [Some(subject), probe.outer].into_iter().flatten().collect()
}
