//! A state machine with one `&mut self` method: what a step does, worked out without logicov, and its source.

use std::ops::RangeInclusive;

use crate::logic::Logic;

/// A field of the machine, or an argument of its method. Every value is held as a number.
#[derive(Clone, Copy, PartialEq)]
pub enum Variable {
    Mode,
    Armed,
    Latched,
    Retries,
    Ticks,
    Level,
    Limit,
    Event,
    Reading,
}

use Variable::{Armed, Event, Latched, Level, Limit, Mode, Reading, Retries, Ticks};

/// The fields, and then the arguments.
pub const VARIABLES: [Variable; 9] = [Mode, Armed, Latched, Retries, Ticks, Level, Limit, Event, Reading];
pub const FIELDS: usize = 7;

/// The value of each of [`VARIABLES`].
pub type Values = [i64; VARIABLES.len()];

/// The types of a scratch module.
pub const TYPES: &str = "\
#[derive(Clone, Copy, Debug, PartialEq, logicov::Input)]
pub enum Mode { Idle, Starting, Running, Fault }
#[derive(Clone, Copy, Debug, PartialEq, logicov::Input)]
pub enum Event { Start, Stop, Tick, Reset }
#[derive(Clone, Debug, PartialEq, logicov::Input)]
pub struct Machine { mode: Mode, armed: bool, latched: bool, retries: u8, ticks: u16, level: i32, limit: i32 }
";

impl Variable {
    pub fn range(self) -> RangeInclusive<i64> {
        match self {
            Mode | Event => 0..=3,
            Armed | Latched => 0..=1,
            Retries => 0..=u8::MAX.into(),
            Ticks => 0..=u16::MAX.into(),
            Level | Limit | Reading => i32::MIN.into()..=i32::MAX.into(),
        }
    }

    pub fn is_number(self) -> bool {
        *self.range().end() > 3
    }

    fn text(self, owner: &str) -> String {
        let name =
            ["mode", "armed", "latched", "retries", "ticks", "level", "limit", "event", "reading"][self as usize];
        if (self as usize) < FIELDS { format!("{owner}.{name}") } else { name.to_owned() }
    }

    fn literal(self, value: i64) -> String {
        match self {
            Mode => format!("Mode::{}", ["Idle", "Starting", "Running", "Fault"][value as usize]),
            Event => format!("Event::{}", ["Start", "Stop", "Tick", "Reset"][value as usize]),
            Armed | Latched => (value == 1).to_string(),
            _ => value.to_string(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Constant(i64),
    Of(Variable),
}

impl Operand {
    pub fn value(self, values: &Values) -> i64 {
        match self {
            Self::Constant(value) => value,
            Self::Of(variable) => values[variable as usize],
        }
    }

    /// Its source, where it meets `other`.
    fn text(self, other: Variable, owner: &str) -> String {
        match self {
            Self::Constant(value) => other.literal(value),
            Self::Of(variable) => variable.text(owner),
        }
    }
}

/// The equalities come first.
pub const OPERATORS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

#[derive(Clone, Copy)]
pub struct Clause {
    pub left: Variable,
    /// An index into [`OPERATORS`].
    pub operator: usize,
    pub right: Operand,
}

impl Clause {
    fn holds(&self, values: &Values) -> bool {
        let (a, b) = (values[self.left as usize], self.right.value(values));
        [a == b, a != b, a < b, a <= b, a > b, a >= b][self.operator]
    }

    fn text(&self, owner: &str) -> String {
        let left = self.left.text(owner);
        match self.left {
            Armed | Latched if self.holds(&[1; VARIABLES.len()]) => left,
            Armed | Latched => format!("!{left}"),
            _ => format!("{left} {} {}", OPERATORS[self.operator], self.right.text(self.left, owner)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Set(Variable, Operand),
    Add {
        field: Variable,
        amount: i64,
        wraps: bool,
    },
    /// The field becomes the greater of itself and the operand, or the lesser.
    Bound {
        field: Variable,
        operand: Operand,
        is_max: bool,
    },
}

impl Change {
    pub fn field(self) -> Variable {
        let (Self::Set(field, _) | Self::Add { field, .. } | Self::Bound { field, .. }) = self;
        field
    }

    fn value(self, values: &Values) -> i64 {
        let (old, most) = (values[self.field() as usize], *self.field().range().end());
        match self {
            Self::Set(_, operand) => operand.value(values),
            Self::Add { amount, wraps: true, .. } => (old + amount).rem_euclid(most + 1),
            Self::Add { amount, .. } => (old + amount).clamp(0, most),
            Self::Bound { operand, is_max: true, .. } => old.max(operand.value(values)),
            Self::Bound { operand, .. } => old.min(operand.value(values)),
        }
    }

    fn text(self, owner: &str) -> String {
        let place = self.field().text(owner);
        let value = match self {
            Self::Set(field, operand) => operand.text(field, owner),
            Self::Add { amount, wraps, .. } => {
                let (manner, verb) =
                    (if wraps { "wrapping" } else { "saturating" }, if amount < 0 { "sub" } else { "add" });
                format!("{place}.{manner}_{verb}({})", amount.abs())
            }
            Self::Bound { field, operand, is_max } => {
                format!("{place}.{}({})", if is_max { "max" } else { "min" }, operand.text(field, owner))
            }
        };
        format!("{place} = {value};")
    }
}

#[derive(Clone)]
pub struct Transition {
    pub guard: Logic<Clause>,
    pub changes: Vec<Change>,
    /// Whether it is an `else if` of the one before. If not, it sees what that has changed.
    pub is_else: bool,
}

#[derive(Clone)]
pub struct Machine(pub Vec<Transition>);

impl Machine {
    pub fn step(&self, mut values: Values) -> Values {
        let mut is_taken = false;
        for Transition { guard, changes, is_else } in &self.0 {
            is_taken &= is_else;
            if !is_taken && guard.holds(&|clause| clause.holds(&values)) {
                is_taken = true;
                changes.iter().for_each(|change| values[change.field() as usize] = change.value(&values));
            }
        }
        values
    }

    /// The statements of a step of the machine `owner`.
    pub fn text(&self, owner: &str) -> String {
        let transition = |Transition { guard, changes, is_else }: &Transition| {
            let changes: Vec<_> = changes.iter().map(|change| change.text(owner)).collect();
            let guard = guard.text(&|clause| clause.text(owner));
            format!("    {}if {guard} {{ {} }}\n", if *is_else { "else " } else { "" }, changes.join(" "))
        };
        self.0.iter().map(transition).collect()
    }
}
