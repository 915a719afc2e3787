//! Random predicates, and the criteria as the documentation defines them. It shares no logic with
//! the library.

use std::fmt;

use logicov_core::logic::Random;

#[derive(Clone, Copy, Debug)]
pub struct Arguments {
    pub a: bool,
    pub b: bool,
    pub c: bool,
    pub x: i8,
}

type Clause = (&'static str, fn(Arguments) -> bool);

/// No two are the same test or complements, but those on `x` exclude and imply each other.
const CLAUSES: [Clause; 8] = [
    ("a", |v| v.a),
    ("b", |v| v.b),
    ("c", |v| v.c),
    ("x < -3", |v| v.x < -3),
    ("x > 40", |v| v.x > 40),
    ("x == 6", |v| v.x == 6),
    ("x % 3 == 0", |v| v.x % 3 == 0),
    ("x & 4 != 0", |v| v.x & 4 != 0),
];

enum Node {
    /// The index of an occurrence.
    Leaf(usize),
    Not(Box<Node>),
    Join(&'static str, Box<Node>, Box<Node>),
}

pub struct Predicate {
    root: Node,
    /// The clause of each occurrence.
    occurrences: Vec<usize>,
}

impl Node {
    fn random(random: &mut Random, size: usize, occurrences: &mut Vec<usize>) -> Self {
        let node = if size == 1 {
            occurrences.push(random.below(CLAUSES.len()));
            Self::Leaf(occurrences.len() - 1)
        } else {
            let left = 1 + random.below(size - 1);
            let operator = ["&&", "&&", "&&", "||", "||", "||", "&", "|", "^", "==", "!="][random.below(11)];
            Self::Join(
                operator,
                Self::random(random, left, occurrences).into(),
                Self::random(random, size - left, occurrences).into(),
            )
        };
        if random.one_in(5) { Self::Not(node.into()) } else { node }
    }

    fn value(&self, leaf: &mut dyn FnMut(usize) -> bool) -> bool {
        match self {
            Self::Leaf(index) => leaf(*index),
            Self::Not(inner) => !inner.value(leaf),
            Self::Join("&&", left, right) => left.value(leaf) && right.value(leaf),
            Self::Join("||", left, right) => left.value(leaf) || right.value(leaf),
            Self::Join("&", left, right) => left.value(leaf) & right.value(leaf),
            Self::Join("|", left, right) => left.value(leaf) | right.value(leaf),
            Self::Join(operator, left, right) => (left.value(leaf) == right.value(leaf)) == (*operator == "=="),
        }
    }

    fn text(&self, occurrences: &[usize]) -> String {
        match self {
            Self::Leaf(index) => format!("({})", CLAUSES[occurrences[*index]].0),
            Self::Not(inner) => format!("(!{})", inner.text(occurrences)),
            Self::Join(operator, left, right) => {
                format!("({} {operator} {})", left.text(occurrences), right.text(occurrences))
            }
        }
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.root.text(&self.occurrences))
    }
}

impl Predicate {
    pub fn random(random: &mut Random) -> Self {
        let (size, mut occurrences) = (1 + random.below(6), Vec::new());
        Self { root: Node::random(random, size, &mut occurrences), occurrences }
    }

    /// Whether [`meets`](Self::meets) has a definition of this criterion.
    pub fn knows(criterion: &str) -> bool {
        ["pc", "cc", "cdc", "coc", "gacc", "cacc", "racc", "mcdc", "gicc", "ricc"].contains(&criterion)
    }

    /// The clauses, in the order of their first occurrence.
    fn clauses(&self) -> Vec<usize> {
        let firsts =
            self.occurrences.iter().enumerate().filter(|&(index, clause)| !self.occurrences[..index].contains(clause));
        firsts.map(|(_, &clause)| clause).collect()
    }

    /// The text of each occurrence.
    pub fn texts(&self) -> impl Iterator<Item = &'static str> {
        self.occurrences.iter().map(|&clause| CLAUSES[clause].0)
    }

    /// How many tests a criterion has.
    pub fn tests(&self, criterion: &str) -> usize {
        match (criterion, self.clauses().len()) {
            ("pc", _) => 2,
            ("cdc", clauses) => 2 + 2 * clauses,
            ("coc", clauses) => 1 << clauses,
            ("gicc" | "ricc", clauses) => 4 * clauses,
            ("mcdc", _) => 2 * self.occurrences.len(),
            (_, clauses) => 2 * clauses,
        }
    }

    fn row(&self, arguments: Arguments) -> Vec<bool> {
        self.clauses().into_iter().map(|clause| CLAUSES[clause].1(arguments)).collect()
    }

    /// One set of arguments for each row that any give.
    pub fn distinct_arguments(&self) -> Vec<Arguments> {
        let mut all: Vec<_> =
            (0..2048).map(|n| Arguments { a: n & 1 == 1, b: n & 2 == 2, c: n & 4 == 4, x: (n >> 3) as i8 }).collect();
        all.sort_by_cached_key(|&arguments| self.row(arguments));
        all.dedup_by_key(|arguments| self.row(*arguments));
        all
    }

    /// The result, with every occurrence of a clause set to a value.
    pub fn outcome(&self, arguments: Arguments, set: Option<(usize, bool)>) -> bool {
        self.root.value(&mut |index| match set {
            Some((clause, value)) if clause == self.occurrences[index] => value,
            _ => CLAUSES[self.occurrences[index]].1(arguments),
        })
    }

    /// The value of each occurrence.
    pub fn conditions(&self, arguments: Arguments) -> Vec<Option<bool>> {
        self.occurrences.iter().map(|&clause| Some(CLAUSES[clause].1(arguments))).collect()
    }

    /// The value of each occurrence that is evaluated.
    fn evaluated(&self, arguments: Arguments) -> Vec<Option<bool>> {
        let mut seen = vec![None; self.occurrences.len()];
        self.root.value(&mut |index| *seen[index].insert(CLAUSES[self.occurrences[index]].1(arguments)));
        seen
    }

    /// Whether `rows` meet the requirement about the occurrence `major` whose first test is `name`.
    pub fn meets(&self, criterion: &str, major: usize, name: &str, rows: &[Arguments]) -> bool {
        let clause = self.occurrences[major];
        let value = |row: Arguments| CLAUSES[clause].1(row);
        let outcome = |row: Arguments| self.outcome(row, None);
        let determines =
            |row: Arguments| self.outcome(row, Some((clause, true))) != self.outcome(row, Some((clause, false)));
        let differences = |first, second| self.row(first).iter().zip(self.row(second)).filter(|(a, b)| *a != b).count();
        let wanted = name.ends_with("_true");
        match (criterion, rows) {
            ("pc" | "cdc", &[row]) if name.starts_with("result_") => outcome(row) == wanted,
            ("cc" | "cdc", &[row]) => value(row) == wanted,
            ("coc", &[row]) => name["result_".len()..].chars().map(|letter| letter == 't').eq(self.row(row)),
            ("gacc", &[row]) => value(row) == wanted && determines(row),
            ("gicc", &[row]) => {
                value(row) == name.contains("_true_while") && outcome(row) == wanted && !determines(row)
            }
            ("ricc", &[first, second]) => {
                let rests = |row| outcome(row) == wanted && !determines(row);
                value(first) && !value(second) && rests(first) && rests(second) && differences(first, second) == 1
            }
            ("cacc" | "racc", &[first, second]) => {
                let linked =
                    outcome(first) != outcome(second) && (criterion == "cacc" || differences(first, second) == 1);
                value(first) && !value(second) && determines(first) && determines(second) && linked
            }
            ("mcdc", &[first, second]) => {
                let decides = |row: Arguments, wanted: bool| {
                    let seen = self.evaluated(row);
                    let flips = |fill: usize| {
                        self.root
                            .value(&mut |i| if i == major { !wanted } else { seen[i].unwrap_or(fill >> i & 1 == 1) })
                            != outcome(row)
                    };
                    seen[major] == Some(wanted) && (0..1 << seen.len()).any(flips)
                };
                decides(first, true) && decides(second, false) && outcome(first) != outcome(second)
            }
            _ => false,
        }
    }
}
