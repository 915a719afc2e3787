//! Random state machines that look like controllers, with faults in their guards and in their changes of state.

mod fault;
mod machine;

use logicov_benches::rules::Dice;

use self::fault::KINDS;
use self::machine::Variable::{Armed, Event, Latched, Level, Limit, Mode, Reading, Retries, Ticks};
use self::machine::{Change, Clause, Machine, Operand, TYPES, Transition, VARIABLES, Values, Variable};
use crate::logic::Logic;
use crate::scratch::{Group, OPTIONS, Seeded};

/// The inputs that are tried for a witness.
const TRIES: usize = 100_000;

pub fn seed(dice: &mut Dice, each: usize) -> Vec<Group> {
    let draw = |(kind, name): (fault::Kind, &'static str), number| {
        let (correct, copies) = loop {
            let correct = machine(dice);
            let copies = kind.copies(&correct, dice);
            if !copies.is_empty() {
                break (correct, copies);
            }
        };
        let faulty = dice.pick(&copies);
        let values = witness(&correct, &faulty)?.map(|value| value.to_string());
        let (body, oracle) = (faulty.text("self"), correct.text("m"));
        let item = |options: &str, body: &str| {
            format!(
                "{TYPES}#[logicov::logic_cover]\nimpl Machine {{\n#[logicov::logic_cover({OPTIONS}{options})]\n\
                 pub fn step(&mut self, event: Event, reading: i32) {{\n{body}}}\n}}"
            )
        };
        Some(Seeded {
            module: format!("machine_{number}"),
            kind: name,
            item: item(&format!(", oracle = |m, event, reading| {{\n{oracle}}}"), &body),
            versions: [item("", &correct.text("self")), item("", &body)],
            agree: format!(
                "fn agree((mode, armed, latched, retries, ticks, level, limit, event, reading): \
                    (usize, u8, u8, u8, u16, i32, i32, usize, i32)) -> bool {{\n\
                 let mode = [Mode::Idle, Mode::Starting, Mode::Running, Mode::Fault][mode % 4];\n\
                 let event = [Event::Start, Event::Stop, Event::Tick, Event::Reset][event % 4];\n\
                 let mut m = Machine {{ mode, armed: armed % 2 == 1, latched: latched % 2 == 1, retries, ticks, level, limit }};\n\
                 let mut own = m.clone();\nown.step(event, reading);\n{oracle}own == m\n}}"
            ),
            witness: format!("({})", values.join(", ")),
        })
    };
    vec![Group::of("state machines", &KINDS, each, draw)]
}

/// Values from which a step of the two ends differently. Each variable is at a limit, or beside something that a
/// clause compares it with. Where this finds nothing, the two may still differ.
fn witness(one: &Machine, other: &Machine) -> Option<Values> {
    let clauses: Vec<_> = one.0.iter().chain(&other.0).flat_map(|transition| transition.guard.clauses()).collect();
    let (mut dice, mut values) = (Dice::new(0), Values::default());
    (0..TRIES).find_map(|_| {
        let (variable, value) = if dice.one_in(2) {
            let clause = dice.pick(&clauses);
            (clause.left, clause.right.value(&values) + dice.within(-2..=2))
        } else {
            let (variable, small) = (dice.pick(&VARIABLES), dice.within(0..=3));
            let choices = [small, *variable.range().start(), *variable.range().end(), dice.within(variable.range())];
            (variable, dice.pick(&choices))
        };
        values[variable as usize] = value.clamp(*variable.range().start(), *variable.range().end());
        (one.step(values) != other.step(values)).then_some(values)
    })
}

/// Three to five transitions, each of which has an effect on some step.
fn machine(dice: &mut Dice) -> Machine {
    let count = 3 + dice.below(3);
    loop {
        let machine = Machine((0..count).map(|index| transition(dice, index > 0)).collect());
        let matters = |index: usize| {
            let mut idle = machine.clone();
            idle.0[index].changes.clear();
            witness(&machine, &idle).is_some()
        };
        if (0..count).all(matters) {
            return machine;
        }
    }
}

/// A guard of two to four clauses, and one to three changes, each about another variable.
fn transition(dice: &mut Dice, may_be_else: bool) -> Transition {
    let (clauses, changes) = (2 + dice.below(3), 1 + dice.below(3));
    let tested = [Mode, Mode, Mode, Event, Event, Event, Armed, Latched, Retries, Ticks, Level, Reading, Reading];
    let clauses: Vec<_> = distinct(dice, &tested, clauses).into_iter().map(|left| clause(dice, left)).collect();
    let changed = distinct(dice, &[Mode, Mode, Mode, Armed, Latched, Retries, Ticks, Level, Limit], changes);
    Transition {
        guard: Logic::over(dice, &clauses),
        changes: changed.into_iter().map(|field| change(dice, field)).collect(),
        is_else: may_be_else && !dice.one_in(3),
    }
}

fn distinct(dice: &mut Dice, variables: &[Variable], count: usize) -> Vec<Variable> {
    let mut chosen = Vec::new();
    while chosen.len() < count {
        chosen.extend(Some(dice.pick(variables)).filter(|variable| !chosen.contains(variable)));
    }
    chosen
}

fn constant(dice: &mut Dice, variable: Variable) -> Operand {
    Operand::Constant(match variable {
        Retries => dice.within(1..=10),
        Ticks => dice.pick(&[10, 50, 250, 1000, 3600, 60_000]),
        Level | Limit | Reading => dice.pick(&[-40, 0, 55, 100, 2800, 4200, 48_000, 1_000_000]),
        _ => dice.within(variable.range()),
    })
}

fn clause(dice: &mut Dice, left: Variable) -> Clause {
    let operator = if left.is_number() { dice.pick(&[0, 2, 3, 4, 5, 5]) } else { usize::from(dice.one_in(4)) };
    let right =
        if matches!(left, Level | Reading) && dice.one_in(3) { Operand::Of(Limit) } else { constant(dice, left) };
    Clause { left, operator, right }
}

fn change(dice: &mut Dice, field: Variable) -> Change {
    match (field, dice.below(3)) {
        (Retries | Ticks, 0) => Change::Set(field, Operand::Constant(0)),
        (Retries | Ticks, _) => Change::Add { field, amount: dice.pick(&[1, 1, 2, -1]), wraps: false },
        (Level | Limit, 0) => {
            Change::Set(field, Operand::Of(dice.pick(&[Reading, if field == Level { Limit } else { Level }])))
        }
        (Level | Limit, 1) => Change::Bound { field, operand: Operand::Of(Reading), is_max: dice.one_in(2) },
        _ => Change::Set(field, constant(dice, field)),
    }
}
