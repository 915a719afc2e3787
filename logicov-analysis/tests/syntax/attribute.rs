//! The arguments of the attribute, and the function that they are about.

use logicov_analysis::attribute::target::{Target, blanket};
use logicov_analysis::attribute::waive::Waivers;
use logicov_analysis::attribute::{annotations_of, extract};
use logicov_analysis::pipeline;
use logicov_core::criteria::Criterion;
use logicov_core::suite::{Entry, Policy};

use crate::{args, lower, messages, table, text, try_lower, with_target};

/// The first line of each message.
fn headlines<T>(result: syn::Result<T>) -> String {
    let headline = |error: syn::Error| error.to_string().lines().next().unwrap().to_owned();
    result.err().into_iter().flatten().map(headline).collect::<Vec<_>>().join(" / ")
}

#[test]
fn every_option_is_read() {
    let all = args(
        "racc, twc = 1, oracle = (spec), assume = |x| x > 0, inputs(x = [1], self = 1..2), inputs(y = g), base(x = 1), \
         types(T = u8, N = 4), infeasible = \"relax\", waive(test = \"p\", reason = \"q\"), agrees = false, tries = 1, \
         force = false, crate = own::logicov",
    );
    let all = all.unwrap();
    assert!(all.criteria.iter().map(|(criterion, _)| *criterion).eq([Criterion::Racc, Criterion::Twc(1)]));
    assert_eq!([text(&all.oracle), text(&all.assume), text(&all.krate)], ["spec", "|x| x > 0", "own::logicov"]);
    let named = all.inputs.iter().chain(&all.bases).map(|entry| format!("{} {}", entry.name, text(&entry.value)));
    assert!(named.eq(["x [1]", "self 1..2", "y g", "x 1"]));
    assert!(all.types.iter().map(|entry| text(&entry.value.0)).eq(["u8", "4"]));
    assert_eq!((all.policy, all.waivers.len(), all.tries), (Some(Policy::Relax), 1, Some(1)));
    assert_eq!((all.agrees, all.force), (false, Some(false)));

    let bare = args("pc").unwrap();
    assert_eq!((bare.policy, bare.tries, bare.agrees, bare.force), (None, None, true, None));
    for (word, policy) in [("error", Policy::Error), ("skip", Policy::Skip)] {
        assert_eq!(args(&format!("pc, infeasible = {word:?}")).unwrap().policy, Some(policy));
    }
}

#[test]
fn a_faulty_argument_is_told_what_to_write() {
    table(
        |arguments| headlines(args(arguments)),
        &[
            ("pc, 1", "expected a criterion, such as `mcdc`, or an option, such as `oracle = ..`"),
            ("pc, pc, racc = 1", "`pc` is given twice / `racc` takes no value"),
            ("RACC", "unknown criterion `RACC`; did you mean `racc`?"),
            ("pc, orakle = g", "unknown option `orakle`; did you mean `oracle`?"),
            ("pc, oracle = \"g\"", "expected a closure or a path, as in `oracle = |a, b| a && b`"),
            ("pc, inputs = 1", "expected something like `inputs(parameter = [1, 2, 3])`"),
            ("pc, inputs(x = 1), inputs(r#x = 2)", "`r#x` is given twice"),
            ("pc, types(T = 'a)", "expected a type or a constant"),
            ("twc = 0", "expected something like `twc = 3`"),
            ("pc, tries = 0", "expected something like `tries = 500_000`"),
            ("pc, trace = 22", "expected something like `trace = \"SRS-022\"`"),
            ("pc, trace = \" \"", "expected something like `trace = \"SRS-022\"`"),
            ("pc, infeasible = \"skipp\"", "`infeasible` is \"error\", \"skip\" or \"relax\"; did you mean `skip`?"),
            ("pc, waive(reason = \"q\")", "a waiver names either one clause or one test"),
            ("pc, waive(test = \"p\", clause = \"p\", reason = \"q\")", "a waiver names either one clause or one test"),
            ("pc, waive(test = \"p\", reason = \" \")", "a waiver needs a reason"),
        ],
    );
    for (arguments, start) in [
        ("force = false", "name a criterion, as in `#[logic_cover(mcdc, ..)]`; the criteria are `pc`, `cc`, "),
        ("zzz", "unknown criterion `zzz`; the criteria are `pc`, `cc`, "),
        ("pc, zzz = 1", "unknown option `zzz`; the options are `oracle`, `compare`, `effects`, `ignore`, `inputs`, "),
    ] {
        assert!(messages(args(arguments)).starts_with(start), "{arguments}");
    }
}

#[test]
fn a_stacked_attribute_inherits_what_describes_the_function() {
    let other = args("cc, oracle = g, crate = own, types(T = u8), assume = h").unwrap();
    for (arguments, expected) in
        [("pc", ["g", "own", "u8", ""]), ("pc, oracle = k, crate = mine, types(T = i8)", ["k", "mine", "i8", ""])]
    {
        let mut own = args(arguments).unwrap();
        own.inherit([&other]);
        assert_eq!([text(&own.oracle), text(&own.krate), text(&own.types[0].value.0), text(&own.assume)], expected);
    }
}

#[test]
fn the_attribute_is_found_plain_and_inside_cfg_attr() {
    let taken_apart = |source: &str| {
        let mut found = Vec::new();
        let rest = extract(syn::parse_str(source).unwrap(), None, &mut found);
        let found = found.iter().map(|own| format!("{} if {}; ", text(&own.arguments), text(&own.condition)));
        format!("{}left {}", found.collect::<String>(), text(&rest))
    };
    table(
        taken_apart,
        &[
            ("logicov::logic_cover(pc)", "pc if ; left "),
            ("inline", "left inline"),
            ("cfg_attr(test, inline)", "left cfg_attr(test, inline)"),
            ("other(test, logic_cover(pc))", "left other(test, logic_cover(pc))"),
            ("cfg_attr(test, logic_cover(pc), inline)", "pc if all(test); left cfg_attr(test, inline)"),
            ("cfg_attr(p, cfg_attr(q, logic_cover(pc)))", "pc if all(all(p), q); left "),
        ],
    );
    let item: syn::ItemFn = syn::parse_quote!(
        #[logic_cover(pc)]
        #[inline]
        #[cfg_attr(test, logic_cover(cc))]
        fn f() {}
    );
    assert!(annotations_of(&item.attrs).iter().map(|own| text(&own.arguments)).eq(["pc", "cc"]));
}

#[test]
fn a_function_is_named_by_its_type_and_trait() {
    let names = |source: &str| with_target("pc", source, |target, _| [target.display_name(), target.module_name()]);
    table(
        names,
        &[
            ("fn r#match() {}", ["match", "logicov_match"]),
            ("impl Valve { fn f() {} }", ["Valve::f", "logicov_valve_f"]),
            ("impl crate::Grid<'a, u8, 4> { fn f() {} }", ["crate::Grid<'a, u8, 4>::f", "logicov_grid_u8_n4_f"]),
            (
                "impl Test<u8> for &[Point] { fn f() {} }",
                ["<&[Point] as Test<u8>>::f", "logicov_ref_slice_point_test_u8_f"],
            ),
            ("impl Test for (A, B) { fn f() {} }", ["<(A, B) as Test>::f", "logicov_a_b_test_f"]),
        ],
    );
}

#[test]
fn what_cannot_be_tested_is_refused() {
    let refusal = |source: &str| {
        let headline = headlines(with_target("pc", source, |target, _| target.check()));
        headline.split(';').next().unwrap().to_owned()
    };
    table(
        refusal,
        &[
            ("fn f(#[allow(unused)] x: u8) -> bool {}", ""),
            ("async fn f() -> bool {}", ""),
            ("fn f() -> io::Result<(u8, impl Iterator<Item = impl Display>)> {}", ""),
            ("unsafe extern \"C\" fn f(x: u8, ...) -> bool {}", "variadic functions are not supported"),
            ("fn f(#[cfg(unix)] x: u8) -> bool {}", "a parameter under `#[cfg]` is not supported"),
            ("fn f() {}", ""),
            ("fn f() -> () {}", ""),
            ("fn f() -> ! {}", "this function never returns, so nothing can be compared"),
            (
                "fn f() -> Option<impl Copy> {}",
                "results of an `impl Trait` type cannot be compared, other than `Iterator<Item = ..>`, `Future<Output = ..>` and `Display`",
            ),
        ],
    );
}

#[test]
fn a_signature_is_rewritten_to_stand_outside_its_function() {
    let signature = |source: &str| {
        let instance = with_target("pc", source, |target, args| target.instance(args)).unwrap();
        let parameters = instance.parameters.iter().map(|own| {
            let source = own.source.iter().map(|source| format!(" from {}", text(source))).collect::<String>();
            format!("{}: {}{source}, ", own.name, text(&own.ty))
        });
        let all = format!(
            "{} {}-> {}",
            text(&instance.aliases),
            parameters.collect::<String>(),
            text(&instance.output.compared)
        );
        all.replace(" < ", "<").replace(" >", ">").trim().to_owned()
    };
    table(
        signature,
        &[
            ("fn f(mut r#x: u8, (p, q): (u8, u8)) -> u8 {}", "x: u8, (p, q): (u8, u8), -> u8"),
            (
                "fn f<'a>(p: &u8, q: &'_ &u8, z: &'a u8) -> &u8 {}",
                "p: &u8, q: &&'static u8, z: &'static u8, -> &'static u8",
            ),
            ("fn f<'a>(p: Own<'a, '_, 'b>) -> u8 {}", "p: Own<'static, 'static, 'b>, -> u8"),
            ("fn f(p: fn(&u8), q: &dyn Fn(&u8)) -> u8 {}", "p: fn(&u8), q: &dyn Fn(&u8), -> u8"),
            ("impl Own { fn f(&mut self) -> u8 {} }", "self: &mut Self, -> u8"),
            ("impl Own { fn f(self: Box<Self>) -> u8 {} }", "self: Box<Self>, -> u8"),
            (
                "pc, types(T = &str, N = 4) :: fn f<T, const N: usize>() -> T {}",
                "type T = &'static str; const N: usize = 4; -> T",
            ),
            (
                "pc, types(p = u8), inputs(q = [1]) :: fn f(p: &impl Copy, q: u8) -> u8 {}",
                "p: &u8, q: u8 from [1], -> u8",
            ),
            ("pc, types(p = A) :: fn f(p: &dyn Own) -> u8 {}", "p: &dyn Own from |__value: A| __value, -> u8"),
            (
                "pc, types(p = A) :: fn f(p: rc::Rc<dyn Own>) -> u8 {}",
                "p: rc::Rc<dyn Own> from |__value: rc::Rc<A>| __value, -> u8",
            ),
        ],
    );
}

#[test]
fn writers_and_functions_need_no_types() {
    let standing_in = |source: &str| {
        let has = |target: &Target, name| target.has_stand_in(&syn::parse_str(name).unwrap());
        with_target("pc", source, |target, _| {
            ["T", "p"].into_iter().filter(|name| has(target, name)).collect::<String>()
        })
    };
    table(
        standing_in,
        &[
            ("fn f<T: io::Write + ?Sized>(p: &mut T) {}", "T"),
            ("fn f<T>(p: Option<&T>) where for<'a> T: Fn(&'a u8) + Copy {}", "T"),
            ("impl<T: Write> Own<T> { fn f(&self, p: &mut dyn fmt::Write) {} }", "Tp"),
            ("fn f<T>(p: Box<impl FnOnce() -> T>) {}", "p"),
            ("fn f(p: &dyn Fn()) {}", "p"),
            ("fn f<T: Write + Seek>(p: impl other::Write) {}", ""),
            ("impl<T: Fn()> Own<T> { fn f(&self, p: Vec<impl Fn()>) {} }", ""),
            ("fn f<T: Fn() -> !>(p: &dyn Own) {}", ""),
        ],
    );
}

#[test]
fn an_associated_type_is_found_through_an_alias_with_the_bounds_of_its_owner() {
    let aliased = |source: &str| {
        let instance = with_target("pc, types(T = A, U = B)", source, |target, args| target.instance(args)).unwrap();
        let all = format!("{} {}", text(&instance.aliases), text(&instance.output.compared));
        let all = all.replace("__LogicovAssociated", "N").replace("__LogicovOwner", "O");
        all.replace(" < ", "<").replace(" >", ">").replace("type T = A; type U = B; ", "")
    };
    table(
        aliased,
        &[
            (
                "fn f<T: Copy + One<u8, Item = u8>, U: Two>() -> T::Item {}",
                "type N0<O> where O: Copy, O: One<u8>, = O::Item; N0<T>",
            ),
            (
                "fn f<T, U>() -> T::Item where U: Two, T: One, for<'a> T: Three<'a> {}",
                "type N0<O> where O: One, = O::Item; N0<T>",
            ),
            (
                "impl<T, U> One<Self> for Own { fn f() -> Self::Item {} }",
                "type N0<O> where O: One<Own>, = O::Item; N0<Self>",
            ),
            ("fn f<T: One<T::Part>, U>() -> T::Item {}", "type N0<O> where O: One<O::Part>, = O::Item; N0<T>"),
            (
                "impl<T, U> One<T> for Own { fn f() -> (Self::Item, Self) {} }",
                "type N0<O> where O: One<T>, = O::Item; (N0<Self>, Self)",
            ),
            ("impl<T: One, U> Two for Own { fn f() -> (U::Item, T::Item::Part) {} }", "(U::Item, T::Item::Part)"),
        ],
    );
}

#[test]
fn a_default_method_is_tested_through_a_type_that_is_named_self() {
    let item: syn::ItemTrait = syn::parse_quote!(
        trait Own<T = u8> {
            fn f(&self) -> bool {
                true
            }
        }
    );
    let (owner, syn::TraitItem::Fn(method)) = (blanket(&item), &item.items[0]) else { panic!() };
    let body = method.default.as_ref().unwrap();
    let target = Target { attributes: &[], signature: &method.sig, body, owner: Some(&owner), file: None };
    assert_eq!([target.display_name(), target.module_name()], ["Own::f", "logicov_own_t_f"]);
    let refusal = |types: &str| headlines(target.instance(&args(&format!("pc, types({types})")).unwrap()));
    table(
        refusal,
        &[
            ("T = u8, Self = Valve", ""),
            ("T = u8", "a trait's default method is tested through a type that implements the trait"),
            ("Self = Valve", "the tests need a concrete type here"),
        ],
    );
}

#[test]
fn a_missing_type_and_a_name_of_nothing_are_errors() {
    table(
        |source| messages(try_lower("pc", source)),
        &[
            (
                "fn f<T, const N: usize>(p: impl Copy) -> u8 {}",
                "the tests need a concrete type here\n\nhelp: add `types(T = .., N = 4, p = ..)` to the attribute, with types that meet the bounds",
            ),
            (
                "pc, types(p = A) :: fn f(p: &u8) -> u8 {}",
                "the function has no generic parameter or `impl Trait` parameter named `p`; it has none",
            ),
            (
                "pc, types(p = A) :: fn f(p: Box<u8>) -> u8 {}",
                "the function has no generic parameter or `impl Trait` parameter named `p`; it has none",
            ),
            (
                "pc, inputs(z = [1]) :: fn f(p: u8, q: u8) -> u8 {}",
                "the function has no parameter named `z`; it has `p`, `q`",
            ),
            (
                "pc, inputs(limitt = [1]) :: fn f(limit: u8) -> u8 {}",
                "the function has no parameter named `limitt`; did you mean `limit`?",
            ),
        ],
    );
}

#[test]
fn blocks_are_the_entries_of_a_list_or_the_values_of_a_bool() {
    let source = "fn f(x: u8, y: u8, a: &bool, b: bool) -> bool { true }";
    let lists = "inputs(x = [..1, (1), 2..], y = [1, 2], b = [false])";
    let partitions = lower(&format!("mbcc, {lists}, base(x = [2.., 1], y = 2)"), source).model.partitions;
    let shown =
        partitions.iter().map(|own| format!("{} {} {:?} {}", own.name, own.blocks.join(","), own.bases, own.is_bool));
    assert_eq!(
        shown.collect::<Vec<_>>(),
        ["x ..1,1,2.. [2, 1] false", "y 1,2 [1] false", "a true,false [0] true", "b false [0] false"]
    );
    assert_eq!(lower(&format!("pc, {lists}"), source).model.partitions, []);

    let unlisted = "`pwc` combines the blocks of every parameter, and they have to be written out to count the tests";
    table(
        |arguments| headlines(try_lower(arguments, "fn f(x: u8, a: bool) -> bool { a }")),
        &[
            ("pwc", unlisted),
            ("pwc, inputs(x = [])", unlisted),
            ("pwc, inputs(x = [1], a = g)", unlisted),
            ("bcc, inputs(x = [1, 2]), base(x = 3)", "this is not one of the blocks of `x`, which are `1`, `2`"),
            ("bcc, inputs(x = [1]), base(z = 3)", "the function has no parameter named `z`; it has `x`, `a`"),
            (
                "pc, base(x = 3)",
                "`base` names the base choices of `bcc` and `mbcc`, and neither is asked for; add one of them, or remove `base`",
            ),
        ],
    );
}

#[test]
fn a_waiver_names_the_tests_of_a_clause_or_one_test() {
    let waived = |source: &str| {
        let (waiver, body) = source.split_once(" in ").unwrap();
        let (args, mut lowered) = (args(&format!("cc, waive({waiver}, reason = \"q\")")).unwrap(), lower("cc", body));
        let mut waivers = Waivers::new(&args.waivers);
        let planned = pipeline::plan(&mut lowered, Criterion::Cc, None, &mut waivers).unwrap();
        let tests = planned.requirements.iter().flat_map(|requirement| &requirement.tests);
        let named = tests.zip(planned.reasons.concat()).filter_map(|(test, reason)| reason.map(|_| test.name()));
        let stale = waivers.stale(&lowered.model).into_iter().map(|error| error.to_string());
        named.chain(stale).collect::<Vec<_>>().join(" ")
    };
    table(
        waived,
        &[
            ("clause = \"!( x>1 )\" in a && x > 1", "x_gt_1_true x_gt_1_false"),
            ("clause = \"x <= 1\" in a && x > 1 || x <= 1", "x_gt_1_true x_gt_1_false"),
            ("clause = \"p\" in let p = g(); a && p", "g_true g_false"),
            ("clause = \"g()\" in let p = g(); a && p", "g_true g_false"),
            ("clause = \"7\" in match x { 7 => true, _ => false }", "arm_7_taken"),
            ("test = \"a_true\" in a && b", "a_true"),
            ("test = \"logicov_f::cc::a_true\" in a && b", "a_true"),
            (
                "clause = \"z\" in a && b",
                "this waiver names nothing: no test is about a clause `z`\n\nhelp: remove it, or name one of `a`, `b`",
            ),
            (
                "test = \"a_ture\" in a && b",
                "this waiver names nothing: there is no test `a_ture`\n\nhelp: did you mean `a_true`?",
            ),
        ],
    );
}

#[test]
fn a_plan_has_the_policy_and_the_facts_of_its_criterion() {
    let mut lowered = lower("pc, mutants", "x > 1");
    let mut plan = |criterion, policy| {
        pipeline::plan(&mut lowered, criterion, policy, &mut Waivers::new(&[])).unwrap().solution.plan
    };
    let plans = [plan(Criterion::Pc, None), plan(Criterion::Mutants, None), plan(Criterion::Pc, Some(Policy::Relax))];
    assert!(plans.iter().map(|plan| plan.policy).eq([Policy::Error, Policy::Skip, Policy::Relax]));
    assert!(plans[1].entries.iter().all(|entry| matches!(entry, Entry::Open { seeds, .. } if seeds.len() == 1)));
}
