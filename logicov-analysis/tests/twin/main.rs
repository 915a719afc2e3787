//! The planner and the checker, against definitions that are applied by brute force.

mod callees;
mod fewest;
mod methods;
mod minimum;
mod order;
mod predicate;
mod presumed;
mod quality;
mod reasons;
mod runs;
mod space;
mod verdicts;

use logicov_analysis::lower::{Function, Lowered, lower};
use logicov_analysis::solve::plan;
use logicov_analysis::source::Origin;
use logicov_analysis::tokens::types::Substitution;
use logicov_core::criteria::{About, Criterion, Requirement};
use logicov_core::logic::{Formula, Goal, Random, Row};
use logicov_core::suite::{Entry, Hint, Plan, Policy};
use predicate::{Arguments, Predicate};

/// What an attribute would ask of lowering.
#[derive(Default)]
struct Options {
    traces: bool,
    mutates: bool,
    assume: Option<syn::Expr>,
    oracle: Option<syn::Expr>,
    types: Substitution,
    owner: Option<syn::ItemImpl>,
    origin: Option<Origin>,
}

fn lowered(source: &str) -> Lowered {
    lowered_with(source, &Options::default())
}

fn lowered_with(source: &str, options: &Options) -> Lowered {
    let item: syn::ItemFn = syn::parse_str(source).unwrap();
    lowered_parts(&item.sig, &item.block, options)
}

fn lowered_parts(signature: &syn::Signature, body: &syn::Block, options: &Options) -> Lowered {
    let parameters: Vec<_> =
        signature.inputs.iter().map(|argument| logicov_analysis::tokens::parameter(argument).1).collect();
    let inputs = vec![None; parameters.len()];
    let function = Function {
        signature,
        owner: options.owner.as_ref(),
        body,
        parameters: &parameters,
        types: &options.types,
        output: &syn::parse_quote!(bool),
        assume: options.assume.as_ref(),
        oracle: options.oracle.as_ref(),
        origin: options.origin.as_ref(),
        mutates: options.mutates,
        traces: options.traces,
        bounds: true,
        inputs: &inputs,
        force: Some(true),
        wants_skipped: false,
        has_compare: false,
        compares_state: false,
        purpose: Default::default(),
    };
    lower(&function).unwrap()
}

fn planned(lowered: &mut Lowered, criterion: Criterion) -> Plan {
    let requirements = criterion.requirements(&lowered.model).unwrap();
    let waived = vec![false; requirements.len()];
    plan(&lowered.model, &mut lowered.facts, criterion, Policy::Skip, &requirements, &waived).plan
}

/// The occurrence that `requirement` is about.
fn major(requirement: &Requirement) -> usize {
    if let About::Condition(_, occurrence) = requirement.about { occurrence } else { 0 }
}

fn arguments(hints: &[Hint]) -> Arguments {
    let [a, b, c, x] = [0, 1, 2, 3].map(|index| if let Hint::Scalar(bits) = hints[index] { bits } else { panic!() });
    Arguments { a: a == 1, b: b == 1, c: c == 1, x: x as i8 }
}

#[test]
fn a_requirement_is_infeasible_exactly_if_no_arguments_meet_it() {
    let mut random = Random::new(7);
    let (mut feasible, mut infeasible) = (0, 0);
    for _ in 0..120 {
        let predicate = Predicate::random(&mut random);
        let mut lowered = lowered(&format!("fn f(a: bool, b: bool, c: bool, x: i8) -> bool {{ {predicate} }}"));
        let conditions = lowered.model.decisions[0].conditions.iter().map(|condition| condition.text.as_str());
        assert!(conditions.eq(predicate.texts()), "{predicate}");
        let everything = predicate.distinct_arguments();
        for criterion in Criterion::ALL.into_iter().filter(|criterion| Predicate::knows(criterion.word())) {
            let plan = planned(&mut lowered, criterion);
            let requirements = criterion.requirements(&lowered.model).unwrap();
            let tests: usize = requirements.iter().map(|requirement| requirement.tests.len()).sum();
            assert_eq!(tests, predicate.tests(criterion.word()), "{criterion:?} {predicate}");
            for (requirement, entry) in requirements.iter().zip(&plan.entries) {
                let (major, name) = (major(requirement), requirement.tests[0].name());
                let meets = |rows: &[Arguments]| predicate.meets(criterion.word(), major, &name, rows);
                let possible = match requirement.tests.len() {
                    1 => everything.iter().any(|&only| meets(&[only])),
                    _ => everything.iter().any(|&first| everything.iter().any(|&second| meets(&[first, second]))),
                };
                let context = format!("{criterion:?} {name} of {predicate}: {entry:?}");
                match entry {
                    Entry::Open { seeds, .. } => {
                        assert!(
                            meets(
                                &seeds.iter().map(|&seed| arguments(&plan.seeds[seed].arguments)).collect::<Vec<_>>()
                            ),
                            "{context}"
                        );
                        feasible += 1;
                    }
                    Entry::Infeasible(why) => {
                        assert!(
                            !possible && !why.starts_with("no input gives") && !why.contains("while ,"),
                            "{context}"
                        );
                        infeasible += 1;
                    }
                    _ => panic!("{context}"),
                }
            }
        }
    }
    assert!(feasible > 1000 && infeasible > 300, "{feasible} {infeasible}");
}

#[test]
fn missing_values_may_stand_for_whatever_makes_a_clause_determine() {
    let mut random = Random::new(8);
    for _ in 0..400 {
        let predicate = Predicate::random(&mut random);
        let model = lowered(&format!("fn f(a: bool, b: bool, c: bool, x: i8) -> bool {{ {predicate} }}")).model;
        let (formula, width): (&Formula, _) = (&model.decisions[0].by_clause, model.decisions[0].clauses.len());
        let values: Vec<Option<bool>> = (0..width).map(|_| [None, Some(true), Some(false)][random.below(3)]).collect();
        let row = Row::new(formula, values.clone());
        for major in 0..width {
            let determines = (0..1 << width).any(|fill: usize| {
                let with = |value| {
                    (0..width)
                        .map(|v| if v == major { value } else { values[v].unwrap_or(fill >> v & 1 == 1) })
                        .collect::<Vec<_>>()
                };
                formula.evaluate(&with(true)) != formula.evaluate(&with(false))
            });
            assert_eq!(row.determining[major], determines, "{predicate} {values:?} {major}");
        }
    }
}

#[test]
fn clauses_that_occur_once_need_one_row_more_than_there_are_of_them() {
    fn tree(random: &mut Random, names: &[String]) -> String {
        if let [name] = names {
            return format!("{}{name}", if random.one_in(3) { "!" } else { "" });
        }
        let (left, right) = names.split_at(1 + random.below(names.len() - 1));
        format!("({} {} {})", tree(random, left), ["&&", "||", "&&", "||", "^"][random.below(5)], tree(random, right))
    }
    let mut random = Random::new(9);
    for count in [1, 2, 3, 5, 8, 13, 40, 256] {
        let names: Vec<String> = (0..count).map(|index| format!("v{index}")).collect();
        let mut lowered =
            lowered(&format!("fn f({}: bool) -> bool {{ {} }}", names.join(": bool, "), tree(&mut random, &names)));
        let plan = planned(&mut lowered, Criterion::Racc);
        assert_eq!(plan.seeds.len(), count + 1);
        let formula = &lowered.model.decisions[0].by_clause;
        for (requirement, entry) in Criterion::Racc.requirements(&lowered.model).unwrap().iter().zip(&plan.entries) {
            let (Goal::Rows(goal), Entry::Open { seeds, .. }) = (&requirement.rungs[0].goal, entry) else {
                panic!("{entry:?}")
            };
            let [first, second] = [0, 1].map(|side| {
                plan.seeds[seeds[side]].arguments.iter().map(|hint| *hint == Hint::Scalar(1)).collect::<Vec<_>>()
            });
            let changed: Vec<usize> = (0..count).filter(|&v| first[v] != second[v]).collect();
            assert_eq!(changed, [goal.major.unwrap()]);
            assert_ne!(formula.evaluate(&first), formula.evaluate(&second));
        }
    }
}
