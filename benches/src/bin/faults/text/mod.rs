//! Random predicates that look like validators of names, settings and headers, and the slips that such code has.

mod clause;
mod witness;

use logicov_benches::rules::Dice;

use self::clause::{CLASSES, Clause, Integer, Part, Place, Test, Trim};
use crate::logic::Logic;
use crate::scratch::{Group, OPTIONS, Seeded};

type Predicate = Logic<Clause>;

const WORDS: [&str; 12] = ["admin", "yes", "on", "http", "id", "v", ".rs", "key", "none", "0x", "gzip", "user_"];
const PLACES: [Place; 4] = [Place::Whole, Place::Start, Place::End, Place::Anywhere];

#[derive(Clone, Copy)]
enum Kind {
    Case,
    Spaces,
    Number,
    Class,
    Length,
    Position,
    Connective,
}

const KINDS: [(Kind, &str); 7] = [
    (Kind::Case, "letter case"),
    (Kind::Spaces, "trimming"),
    (Kind::Number, "number"),
    (Kind::Class, "character class"),
    (Kind::Length, "length"),
    (Kind::Position, "position"),
    (Kind::Connective, "logic"),
];

pub fn seed(dice: &mut Dice, each: usize) -> Vec<Group> {
    let draw = |(kind, name): (Kind, &'static str), number| {
        let (correct, copies) = loop {
            let correct = predicate(dice);
            let copies = kind.copies(&correct);
            if !copies.is_empty() && is_irredundant(&correct) {
                break (correct, copies);
            }
        };
        let faulty = dice.pick(&copies);
        let (witness, body, oracle) =
            (witness::find(&correct, &faulty)?, faulty.text(&Clause::text), correct.text(&Clause::text));
        let item = |options: &str, body: &str| {
            format!("#[logicov::logic_cover({OPTIONS}{options})]\npub fn rule(s: &str) -> bool {{ {body} }}")
        };
        Some(Seeded {
            module: format!("text_{number}"),
            kind: name,
            item: item(&format!(", oracle = |s| {oracle}"), &body),
            versions: [item("", &oracle), item("", &body)],
            agree: format!("fn agree(s: String) -> bool {{ let s = s.as_str(); rule(s) == ({oracle}) }}"),
            witness: format!("{witness:?}.to_owned()"),
        })
    };
    vec![Group::of("text predicates", &KINDS, each, draw)]
}

/// Whether no clause can be left out.
fn is_irredundant(predicate: &Predicate) -> bool {
    predicate.with_dropped_clause().iter().all(|copy| witness::find(predicate, copy).is_some())
}

/// Two to four clauses. In half of the predicates, they look at the two sides of a separator.
fn predicate(dice: &mut Dice) -> Predicate {
    let sign = dice.pick(&['=', ':', '/', '@', ',']);
    let parts: &[Part] =
        if dice.one_in(2) { &[Part::Whole] } else { &[Part::Whole, Part::Before(sign), Part::After(sign)] };
    let clauses: Vec<_> = (0..2 + dice.below(3))
        .map(|_| Clause {
            part: dice.pick(parts),
            trim: dice.pick(&[Trim::None, Trim::None, Trim::None, Trim::Both]),
            test: test(dice),
            is_negated: dice.one_in(6),
        })
        .collect();
    Logic::over(dice, &clauses)
}

fn test(dice: &mut Dice) -> Test {
    match dice.below(5) {
        0 | 1 => Test::Word { word: dice.pick(&WORDS), place: dice.pick(&PLACES), ignores_case: dice.one_in(3) },
        2 => Test::Length {
            limit: dice.pick(&[2, 3, 5, 8, 12, 16, 32, 63]),
            is_most: dice.one_in(2),
            in_chars: dice.one_in(2),
        },
        3 => {
            let family = dice.below(CLASSES.len());
            Test::Class { family, member: dice.below(CLASSES[family].len()), is_all: !dice.one_in(3) }
        }
        _ => Test::Number {
            integer: Integer { is_signed: dice.one_in(3), bits: dice.pick(&[8, 16, 32, 64]) },
            most: dice.one_in(3).then(|| dice.pick(&[12, 23, 59, 100])),
            allows_sign: !dice.one_in(4),
        },
    }
}

impl Kind {
    /// Every copy of `predicate` with one fault of this kind.
    fn copies(self, predicate: &Predicate) -> Vec<Predicate> {
        match self {
            Self::Connective => [predicate.with_dropped_clause(), predicate.with_swapped_connective()].concat(),
            _ => predicate.with_other_clause(&|clause| self.clauses(*clause)),
        }
    }

    fn clauses(self, clause: Clause) -> Vec<Clause> {
        let mut clauses: Vec<_> = self.tests(clause.test).into_iter().map(|test| Clause { test, ..clause }).collect();
        match (self, clause.trim, clause.part) {
            (Self::Spaces, Trim::Both, _) => {
                clauses.extend([Trim::None, Trim::Start, Trim::End, Trim::Ascii].map(|trim| Clause { trim, ..clause }));
            }
            (Self::Spaces, ..) => clauses.push(Clause { trim: Trim::Both, ..clause }),
            (Self::Position, _, Part::After(sign)) => clauses.push(Clause { part: Part::AfterLast(sign), ..clause }),
            _ => {}
        }
        clauses
    }

    fn tests(self, test: Test) -> Vec<Test> {
        match (self, test) {
            (Self::Case, Test::Word { word, place, ignores_case }) => {
                vec![Test::Word { word, place, ignores_case: !ignores_case }]
            }
            (Self::Position, Test::Word { word, place, ignores_case }) => {
                let others = PLACES.into_iter().filter(|&other| other != place);
                others.map(|place| Test::Word { word, place, ignores_case }).collect()
            }
            (Self::Length, Test::Length { limit, is_most, in_chars }) => {
                let others = [(limit - 1, in_chars), (limit + 1, in_chars), (limit, !in_chars)];
                others.map(|(limit, in_chars)| Test::Length { limit, is_most, in_chars }).into()
            }
            (Self::Class, Test::Class { family, member, is_all }) => {
                let beside = (0..CLASSES[family].len()).filter(|other| other.abs_diff(member) == 1);
                beside.map(|member| Test::Class { family, member, is_all }).collect()
            }
            (Self::Number, Test::Number { integer, most, allows_sign }) => {
                let widths = [integer.bits / 2, integer.bits * 2].into_iter().filter(|bits| (8..=64).contains(bits));
                let types = widths.map(|bits| Integer { bits, ..integer });
                let types = types.chain([Integer { is_signed: !integer.is_signed, ..integer }]);
                let limits = most.into_iter().flat_map(|most| [most - 1, most + 1]);
                (types.map(|integer| Test::Number { integer, most, allows_sign }))
                    .chain(limits.map(|most| Test::Number { integer, most: Some(most), allows_sign }))
                    .chain([Test::Number { integer, most, allows_sign: !allows_sign }])
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}
