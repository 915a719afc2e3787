//! A row, and which of its variables determine the decision.
//!
//! Variable `c` determines `p` where `p[c := true] != p[c := false]`. A missing variable may stand
//! for either value, so the question is whether *some* completion of the row makes that hold. The
//! formula is evaluated on *sets of pairs*: what a subformula can be with `c` true and with `c`
//! false. That is exact while each missing variable occurs once; the others are tried both ways.

use super::{Algebra, Connective, Formula};

/// The values of a decision's variables in one evaluation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The value of each variable, or `None` where it is missing.
    pub values: Vec<Option<bool>>,
    /// The value of the decision.
    pub outcome: bool,
    /// Whether each variable can determine the decision.
    pub determining: Vec<bool>,
}

impl Row {
    /// The row of `formula` with these values.
    pub fn new(formula: &Formula, values: Vec<Option<bool>>) -> Self {
        let occurrences = formula.occurrences(values.len());
        let entangled = values.iter().zip(&occurrences).any(|(v, &n)| v.is_none() && n > 1);
        let pairs = values.iter().map(|&value| Pairs::steady(value)).collect::<Vec<_>>();
        let mut determining = vec![false; values.len()];
        mark_open_paths(formula, &pairs, &mut determining);
        for (variable, determines) in determining.iter_mut().enumerate() {
            if occurrences[variable] > 1 || entangled && *determines {
                *determines = completes(formula, &values, variable, true, None);
            }
        }
        let outcome = formula.run(&mut |variable| values[variable] == Some(true));
        Self { values, outcome, determining }
    }

    /// The row of `formula` in which nothing is missing.
    pub fn full(formula: &Formula, values: &[bool]) -> Self {
        Self::new(formula, values.iter().copied().map(Some).collect())
    }
}

/// Whether the missing values can be filled in so that `major` determines `formula`, or so that it
/// does not and `formula` is `outcome`.
pub(super) fn completes(
    formula: &Formula,
    values: &[Option<bool>],
    major: usize,
    determines: bool,
    outcome: Option<bool>,
) -> bool {
    /// The branches tried before the answer is no. Saying no claims no coverage.
    const BRANCHES: u32 = 4096;

    fn branch(formula: &Formula, pairs: &mut [Pairs], open: &[usize], wanted: u8, fuel: &mut u32) -> bool {
        if *fuel == 0 || formula.fold(&mut PairSets, pairs).0 & wanted == 0 {
            return false;
        }
        *fuel -= 1;
        let Some((&variable, rest)) = open.split_first() else { return true };
        let found = [true, false].into_iter().any(|value| {
            pairs[variable] = Pairs::steady(Some(value));
            branch(formula, pairs, rest, wanted, fuel)
        });
        pairs[variable] = Pairs::steady(None);
        found
    }

    let occurrences = formula.occurrences(values.len());
    let open =
        (0..values.len()).filter(|&v| v != major && values[v].is_none() && occurrences[v] > 1).collect::<Vec<_>>();
    let mut pairs = values.iter().map(|&value| Pairs::steady(value)).collect::<Vec<_>>();
    pairs[major] = Pairs(Pairs::FOLLOWS);
    let wanted = if determines { Pairs::FOLLOWS | Pairs::OPPOSES } else { Pairs::steady(outcome).0 };
    branch(formula, &mut pairs, &open, wanted, &mut { BRANCHES })
}

/// Marks each variable with an occurrence that no sibling on its way to the root has to mask.
fn mark_open_paths(formula: &Formula, pairs: &[Pairs], open: &mut [bool]) {
    match formula {
        Formula::Const(_) => {}
        Formula::Var(variable) => open[*variable] = true,
        Formula::Not(inner) => mark_open_paths(inner, pairs, open),
        Formula::Gate { connective, operands, .. } => {
            let mask = connective.dominant().map(|value| Pairs::steady(Some(value)).0);
            let mut masking = operands.iter().filter(|o| Some(o.fold(&mut PairSets, pairs).0) == mask);
            match (masking.next(), masking.next()) {
                (None, _) => {
                    for o in operands {
                        mark_open_paths(o, pairs, open);
                    }
                }
                (Some(only), None) => mark_open_paths(only, pairs, open),
                (Some(_), Some(_)) => {}
            }
        }
    }
}

/// A set of pairs `(value with the major true, value with it false)`: bit `2 * first + second`.
#[derive(Clone, Copy)]
struct Pairs(u8);

impl Pairs {
    const FALSE: u8 = 1 << 0b00;
    const OPPOSES: u8 = 1 << 0b01;
    const FOLLOWS: u8 = 1 << 0b10;
    const TRUE: u8 = 1 << 0b11;

    /// A value that the major does not change.
    fn steady(value: Option<bool>) -> Self {
        Self(match value {
            Some(true) => Self::TRUE,
            Some(false) => Self::FALSE,
            None => Self::TRUE | Self::FALSE,
        })
    }
}

/// For `And`, `Or` and `Xor`, the result for every two sets.
static JOINS: [[u8; 256]; 3] = {
    let mut tables = [[0; 256]; 3];
    let mut index = 0;
    while index < 256 * 16 {
        let (sets, left, right) = (index / 16, index / 4 % 4, index % 4);
        if (sets / 16) >> left & 1 == 1 && (sets % 16) >> right & 1 == 1 {
            tables[0][sets] |= 1 << (left & right);
            tables[1][sets] |= 1 << (left | right);
            tables[2][sets] |= 1 << (left ^ right);
        }
        index += 1;
    }
    tables
};

struct PairSets;

impl Algebra for PairSets {
    type Bit = Pairs;

    fn constant(&mut self, value: bool) -> Pairs {
        Pairs::steady(Some(value))
    }

    fn join(&mut self, connective: Connective, left: Pairs, right: Pairs) -> Pairs {
        Pairs(JOINS[connective as usize][(left.0 * 16 + right.0) as usize])
    }

    fn negate(&mut self, bit: Pairs) -> Pairs {
        self.join(Connective::Xor, bit, Pairs(Pairs::TRUE))
    }
}
