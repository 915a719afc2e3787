//! Damaged attributes and functions, through all that the macro does before it emits code. Each may
//! be refused, but none may cause a panic or give a probe that does not parse.
//!
//! For a longer run, `FUZZ_SEEDS=from..to` replaces the seeds, and `FUZZ_SOURCE=folder` the functions
//! to start from, which are this package's own.

mod grammar;
mod tokens;

use logicov_analysis::lower::Purpose;
use logicov_analysis::pipeline;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use logicov_analysis::attribute::args::Args;
use logicov_analysis::attribute::target::Target;
use logicov_analysis::attribute::waive::Waivers;
use logicov_analysis::tokens::check_size;
use logicov_analysis::tokens::{edition, fragments};
use logicov_core::criteria::Criterion;
use logicov_core::logic::Random;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ItemFn};

/// Longer bodies take the solver longer, and have no more kinds of syntax.
const MAX_LENGTH: usize = 700;

/// Looks for a `let` outside a condition.
struct StrayLet(bool);

impl StrayLet {
    fn condition(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Let(test) => self.visit_expr_mut(&mut test.expr),
            Expr::Binary(syn::ExprBinary { left, op: syn::BinOp::And(_), right, .. }) => {
                [left, right].into_iter().for_each(|side| self.condition(side))
            }
            _ => self.visit_expr_mut(expr),
        }
    }
}

impl VisitMut for StrayLet {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Let(_) => self.0 = true,
            Expr::If(syn::ExprIf { cond, then_branch, else_branch, .. }) => {
                self.condition(cond);
                self.visit_block_mut(then_branch);
                else_branch.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
            }
            Expr::While(syn::ExprWhile { cond, body, .. }) => {
                self.condition(cond);
                self.visit_block_mut(body);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_pat_guard_mut(&mut self, guarded: &mut syn::PatGuard) {
        self.condition(&mut guarded.guard);
    }
}

/// An error is a refusal.
fn expand(arguments: &TokenStream, item: &TokenStream, records: bool) -> syn::Result<()> {
    check_size(item.clone(), 1).and(check_size(arguments.clone(), 0))?;
    let plain = fragments::with_plain_lets(item.clone());
    let mut function: ItemFn = edition::parse(plain.as_ref().unwrap_or(item), syn::parse2)?;
    fragments::parenthesize(logicov_analysis::tokens::Node::Block(&mut function.block));
    let mut stray = StrayLet(false);
    stray.visit_item_fn_mut(&mut function);
    if stray.0 {
        return Err(syn::Error::new(Span::call_site(), "only syn takes a `let` for an expression"));
    }
    let args = Args::parse(arguments.clone(), Span::call_site())?;
    let target = Target { attributes: &[], signature: &function.sig, body: &function.block, owner: None, file: None };
    target.check()?;
    let mut lowered =
        pipeline::lower(&target, &args, &target.instance(&args)?, Purpose { records, ..Purpose::default() })?;
    if let Err(error) = edition::parse(&lowered.probe.to_token_stream(), syn::parse2::<Block>) {
        panic!("the probe does not parse: {error}\n{}", lowered.probe.to_token_stream());
    }
    for closure in lowered.oracle.iter().chain(&lowered.assume).map(ToTokens::to_token_stream) {
        assert!(edition::parse(&closure, syn::parse2::<Expr>).is_ok(), "this does not parse: {closure}");
    }
    let mut waivers = Waivers::new(&args.waivers);
    for criterion in args.criteria.iter().map(|own| own.0).chain(args.oracle.as_ref().map(|_| Criterion::Agrees)) {
        _ = pipeline::plan(&mut lowered, criterion, args.policy, &mut waivers);
    }
    _ = waivers.stale(&lowered.model);
    Ok(())
}

/// Expands the attribute and the function that `case` makes for each seed.
fn fuzz(seeds: Range<u64>, case: impl Fn(&mut Random) -> (TokenStream, TokenStream)) {
    let given = std::env::var("FUZZ_SEEDS").ok();
    let given = given.as_ref().map(|text| text.split_once("..").unwrap());
    let seeds = given.map_or(seeds, |(from, to)| from.parse().unwrap()..to.parse().unwrap());
    let (mut planned, mut faults) = (0, 0);
    for seed in seeds.clone() {
        let random = &mut Random::new(seed);
        let ((arguments, item), records) = (case(random), random.one_in(4));
        match panic::catch_unwind(AssertUnwindSafe(|| expand(&arguments, &item, records))) {
            Ok(result) => planned += usize::from(result.is_ok()),
            Err(_) => {
                println!("seed {seed}: #[logic_cover({arguments})] {item}");
                faults += 1;
            }
        }
    }
    println!("{planned} of {seeds:?} were planned");
    assert_eq!(faults, 0);
    assert!(planned > seeds.count() / 20, "the damage is too heavy to reach the planner");
}

/// The functions and methods in the files below `path` that return something and are not generic.
#[derive(Default)]
struct Functions(Vec<ItemFn>);

impl Functions {
    fn all() -> Vec<ItemFn> {
        let mut functions = Self::default();
        functions.read(std::env::var("FUZZ_SOURCE").unwrap_or("src".to_owned()).as_ref());
        functions.0
    }

    fn read(&mut self, path: &Path) {
        if let Ok(entries) = path.read_dir() {
            let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
            paths.sort();
            paths.iter().for_each(|path| self.read(path));
        } else if let Ok(mut file) = syn::parse_file(&std::fs::read_to_string(path).unwrap_or_default()) {
            self.visit_file_mut(&mut file);
        }
    }

    fn add(&mut self, signature: &syn::Signature, body: &Block) {
        let is_plain =
            matches!(signature.output, syn::ReturnType::Type(..)) && signature.generics.type_params().count() == 0;
        if is_plain && body.to_token_stream().to_string().len() <= MAX_LENGTH {
            self.0.push(syn::parse_quote!(#signature #body));
        }
    }
}

impl VisitMut for Functions {
    fn visit_item_fn_mut(&mut self, function: &mut ItemFn) {
        self.add(&function.sig, &function.block);
        visit_mut::visit_item_fn_mut(self, function);
    }

    fn visit_impl_item_fn_mut(&mut self, method: &mut syn::ImplItemFn) {
        self.add(&method.sig, &method.block);
    }
}

/// Two criteria that need no `inputs`, and a policy.
fn criteria(random: &mut Random) -> TokenStream {
    let mut words: Vec<_> = Criterion::ALL.iter().filter(|own| !own.combines_blocks()).map(|own| own.word()).collect();
    let [first, second] = [(); 2].map(|()| words.swap_remove(random.below(words.len())));
    format!("{first}, {second}, infeasible = {:?}", random.pick(&["error", "skip", "relax"]).unwrap()).parse().unwrap()
}

#[test]
fn damaged_arguments() {
    let function = quote!(
        fn f<T, const N: usize>(a: u8, b: bool, c: [T; N]) -> bool {
            a > 3 && b || c.len() == 2
        }
    );
    let attributes = [
        quote!(racc, oracle = |a, b, _| a > 3 && b, assume = |a, _, c| a != 7 || c.is_empty(), tries = 10),
        quote!(twc = 2, mbcc, inputs(a = [..3, 3, 4..=9], c = [[1, 2], [3, 4]]), base(a = [3, ..3], b = true)),
        quote!(pwc, ecc, acoc, bcc, inputs(a = [0, u8::MAX, -1], b = [false], c = [X]), agrees = false, force = false),
        quote!(mcdc, waive(clause = "a > 3", reason = "r"), waive(test = "b_true", reason = "r"), crate = ::a::b),
        quote!(boundary, loops, oracle = spec::f, inputs(a = 1..=500, b = |x: u8| x > 2), infeasible = "relax"),
    ];
    let all: TokenStream = attributes.iter().cloned().collect();
    fuzz(0..1500, |random| {
        let attribute = random.pick(&attributes).unwrap();
        (tokens::damage(quote!(#attribute, types(T = u8, N = 2)), &all, random), function.clone())
    });
}

#[test]
fn damaged_tokens() {
    let functions = Functions::all();
    fuzz(0..1000, |random| {
        let [own, other] = [(); 2].map(|()| random.pick(&functions).unwrap().to_token_stream());
        (criteria(random), tokens::damage(own, &other, random))
    });
}

#[test]
fn grafted_syntax() {
    let functions = Functions::all();
    fuzz(0..150, |random| {
        let mut function = random.pick(&functions).unwrap().clone();
        if random.one_in(2) {
            function = syn::parse_quote!(
                fn f() -> bool {
                    if a > 1 {
                        return c;
                    }
                    let d = a;
                    d == 2 || c
                }
            );
        }
        grammar::graft(&mut function, random);
        (criteria(random), function.into_token_stream())
    });
}
