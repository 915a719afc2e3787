//! One function for the unit tests, with the model, the probe and the driver that the macro would give it:
//!
//! ```text
//! fn f(x: u32, b: bool) -> bool { x.wrapping_mul(3) > 12_000 && b }
//! ```
//!
//! It panics on [`PANICS`], does not end on [`ENDLESS`], and has an oracle that is wrong only at the boundary.

use std::sync::LazyLock;

use logicov_core::criteria::Criterion;
use logicov_core::logic::{
    Circuit, Clause, Condition, Connective, Construct, Decision, Force, Formula, Model, Relation, Role, Step, StepKind,
};
use logicov_core::suite::{Entry, Hint, Plan, Policy, Suite};

use crate::exec::{Call, Driver, Function, Task};
use crate::input::Tape;
use crate::probe::{self, Circuits};

pub const PANICS: u32 = 777_777;
pub const ENDLESS: u32 = 888_888;

pub static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let shape = Formula::Gate { connective: Connective::And, lazy: true, operands: [0, 1].map(Formula::Var).into() };
    let condition =
        |step, text: &str| Condition { circuit: 0, step, clause: step, negated: false, text: text.to_owned(), line: 1 };
    let decision = Decision {
        role: Role::Body,
        circuit: 0,
        text: "x.wrapping_mul(3) > 12_000 && b".to_owned(),
        construct: Construct::Result,
        line: 1,
        returned: true,
        by_condition: shape.clone(),
        by_clause: shape.clone(),
        conditions: vec![condition(0, "x.wrapping_mul(3) > 12_000"), condition(1, "b")],
        clauses: [0, 1].map(|first| Clause { first, constant: false, presumed: false }).into(),
    };
    let plain = Step::plain(StepKind::Test, Force::Freely);
    let comparison = Step { relation: Some(Relation::Greater), sides: [true; 3], constant: [false, true], ..plain };
    let circuit = Circuit { shape, steps: vec![comparison, plain] };
    Model { circuits: vec![circuit], decisions: vec![decision], ..Model::default() }
});

fn probe(x: u32, b: bool) -> bool {
    static CIRCUITS: LazyLock<Circuits> = LazyLock::new(|| Circuits::new(&MODEL));
    let circuit = CIRCUITS.enter(0);
    if circuit.runs(0) {
        circuit.test(circuit.side(0, x.wrapping_mul(3)) > circuit.side(1, 12_000));
    }
    if circuit.runs(1) {
        circuit.test(b);
    }
    let result = circuit.decide();
    match x {
        PANICS => panic!("unlucky"),
        ENDLESS => loop {
            probe::tick(0);
        },
        _ => result,
    }
}

/// The driver, with `x` drawn as an `X`. No `u8` makes the comparison true.
pub fn driver<X: crate::Input + std::fmt::Debug + Into<u32>>(call: &mut Call) {
    let (Some(x), Some(b)) = (call.scalar::<X>().map(X::into), call.scalar()) else { return };
    let result = match call.begin() {
        Task::Probe => probe(x, b),
        Task::Function => x.wrapping_mul(3) > 12_000 && b,
        Task::Oracle => x.wrapping_mul(3) >= 12_000 && b,
        Task::Show | Task::Assume => return,
    };
    call.returned_scalar(result);
}

/// The function with one plan, for `criterion`, which has no seeds. `edit` may change the suite.
pub fn function_with(criterion: Criterion, driver: Driver, edit: impl FnOnce(&mut Suite)) -> &'static Function {
    let entries = vec![Entry::Open { rung: 0, seeds: Vec::new() }; criterion.requirements(&MODEL).unwrap().len()];
    let mut suite = Suite {
        function: "f".to_owned(),
        module: "logicov_f".to_owned(),
        line: 1,
        extent: Default::default(),
        places: Vec::new(),
        last_lines: Default::default(),
        trace: Vec::new(),
        parameters: vec!["x".to_owned(), "b".to_owned()],
        model: MODEL.clone(),
        nearby: Default::default(),
        assumes: false,
        checks: Default::default(),
        table: None,
        tries: None,
        plans: vec![Plan { criterion, earlier: 0, policy: Policy::Error, entries, seeds: Vec::new() }],
    };
    edit(&mut suite);
    Function::load(suite, driver)
}

pub fn function(criterion: Criterion) -> &'static Function {
    function_with(criterion, driver::<u32>, |_| ())
}

pub fn tape(x: u32, b: bool) -> Tape {
    Tape::from_hints(&[Hint::Scalar(x.into()), Hint::Scalar(b.into())])
}

/// The arguments that a tape of a run stands for.
pub fn arguments(tape: &Tape) -> (u32, bool) {
    (tape.0[1].value as u32, tape.0[3].value == 1)
}
