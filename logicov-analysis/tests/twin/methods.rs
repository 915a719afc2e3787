//! A method on fields, constants and an enum, against the same predicate as a free function.

use std::path::Path;

use logicov_analysis::source::Origin;
use logicov_core::criteria::Criterion;
use logicov_core::logic::Random;
use logicov_core::suite::{Entry, Hint};

use crate::predicate::{Arguments, Predicate};
use crate::{Options, arguments, lowered, lowered_parts, planned};

const ROOT: &str = "mod limits;
use limits::LOW;
#[derive(Input)] struct Level(i8);
#[derive(Input)] struct Inner { b: bool, x: Level }
#[derive(PartialEq, Input)] enum Mode { Off, Low, High }
#[derive(Input)] struct Unit { a: bool, inner: Inner, mode: Mode }
impl Unit { const HIGH: i8 = limits::STEP * 10; }
";
const LIMITS: &str = "pub const STEP: i8 = 1 << 2; pub const LOW: i8 = 1 - STEP;";

/// Each part of a predicate's text, and how a method says the same.
const WORDING: [(&str, &str); 7] = [
    ("(x ", "(self.inner.x.0 "),
    ("(a)", "(self.a)"),
    ("(b)", "(self.inner.b)"),
    ("(c)", "(self.mode != Mode::Off)"),
    ("-3", "LOW"),
    ("40", "Self::HIGH"),
    ("& 4", "& limits::STEP"),
];

/// The arguments that a seed for a `Unit` stands for. A part that it leaves open is the simplest.
fn fields(unit: &Hint) -> Arguments {
    let at = |path: &[usize]| {
        let step = |hint: &'_ Hint, index: &usize| match hint {
            Hint::Node(_, parts) => parts.get(*index).cloned().unwrap_or(Hint::Any),
            _ => Hint::Any,
        };
        match path.iter().fold(unit.clone(), |hint, index| step(&hint, index)) {
            Hint::Scalar(bits) => bits,
            Hint::Node(variant, _) => variant as u128,
            Hint::Any => 0,
        }
    };
    arguments(&[at(&[0]), at(&[1, 0]), at(&[2]).min(1), at(&[1, 1, 0])].map(Hint::Scalar))
}

#[test]
fn a_method_has_the_verdicts_of_a_free_function() {
    let mut random = Random::new(17);
    let predicates: Vec<_> = (0..60).map(|_| Predicate::random(&mut random)).collect();
    let method = |(number, predicate): (usize, &Predicate)| {
        let body = WORDING.iter().fold(predicate.to_string(), |text, (from, to)| text.replace(from, to));
        format!("impl Unit {{ fn f{number}(&self) -> bool {{ {body} }} }}\n")
    };
    let text = ROOT.to_owned() + &predicates.iter().enumerate().map(method).collect::<String>();
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("twin-methods/src/lib.rs");
    std::fs::create_dir_all(root.parent().unwrap()).unwrap();
    std::fs::write(&root, &text).unwrap();
    std::fs::write(root.with_file_name("limits.rs"), LIMITS).unwrap();

    let (items, mut refuted) = (syn::parse_file(&text).unwrap().items, 0);
    for (item, predicate) in items[items.len() - predicates.len()..].iter().zip(&predicates) {
        let syn::Item::Impl(block) = item else { panic!() };
        let syn::ImplItem::Fn(own) = &block.items[0] else { panic!() };
        let types = vec![("Self".to_owned(), (*block.self_ty).clone())];
        let options =
            Options { types, owner: Some(block.clone()), origin: Some(Origin::new(&root)), ..Options::default() };
        let mut method = lowered_parts(&own.sig, &own.block, &options);
        let mut free = lowered(&format!("fn f(a: bool, b: bool, c: bool, x: i8) -> bool {{ {predicate} }}"));
        for criterion in Criterion::ALL.into_iter().filter(|criterion| Predicate::knows(criterion.word())) {
            let (own, other) = (planned(&mut method, criterion), planned(&mut free, criterion));
            let verdicts = |entries: &[Entry]| entries.iter().map(std::mem::discriminant).collect::<Vec<_>>();
            assert_eq!(verdicts(&own.entries), verdicts(&other.entries), "{criterion:?} {predicate}");
            refuted += own.entries.iter().filter(|entry| matches!(entry, Entry::Infeasible(_))).count();
            for (requirement, entry) in criterion.requirements(&free.model).unwrap().iter().zip(&own.entries) {
                let Entry::Open { seeds, .. } = entry else { continue };
                let rows: Vec<_> = seeds.iter().map(|&seed| fields(&own.seeds[seed].arguments[0])).collect();
                let (major, name) = (crate::major(requirement), requirement.tests[0].name());
                assert!(predicate.meets(criterion.word(), major, &name, &rows), "{criterion:?} {name} {predicate}");
            }
        }
    }
    assert!(refuted > 100, "{refuted}");
}
