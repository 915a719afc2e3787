//! The verdicts of `measure` on random decisions and random tests, against the definition of MC/DC by brute force.

use logicov_core::logic::Random;

use crate::json::{each, requirements};
use crate::package::Package;

const PARAMETERS: usize = 4;

/// A decision. Its conditions are numbered from left to right, and each tests one parameter.
enum Tree {
    Condition { number: usize, parameter: usize },
    Not(Box<Tree>),
    Joined(&'static str, Box<Tree>, Box<Tree>),
}

/// The value of each condition that is evaluated.
type Row = Vec<Option<bool>>;

impl Tree {
    fn new(random: &mut Random, size: usize, count: &mut usize) -> Self {
        let tree = if size == 1 {
            *count += 1;
            Self::Condition { number: *count - 1, parameter: random.below(PARAMETERS) }
        } else {
            let (left, operator) =
                (1 + random.below(size - 1), ["&&", "||", "&&", "||", "&", "|", "^"][random.below(7)]);
            Self::Joined(operator, Self::new(random, left, count).into(), Self::new(random, size - left, count).into())
        };
        if random.one_in(4) { Self::Not(tree.into()) } else { tree }
    }

    fn source(&self) -> String {
        match self {
            Self::Condition { parameter, .. } => format!("p{parameter}"),
            Self::Not(inner) => format!("!{}", inner.source()),
            Self::Joined(operator, left, right) => format!("({} {operator} {})", left.source(), right.source()),
        }
    }

    /// Its value, with `read` for that of each condition that Rust evaluates.
    fn run(&self, read: &mut dyn FnMut(usize, usize) -> bool) -> bool {
        match self {
            Self::Condition { number, parameter } => read(*number, *parameter),
            Self::Not(inner) => !inner.run(read),
            Self::Joined(operator, left, right) => match *operator {
                "&&" => left.run(read) && right.run(read),
                "||" => left.run(read) || right.run(read),
                "&" => left.run(read) & right.run(read),
                "|" => left.run(read) | right.run(read),
                _ => left.run(read) ^ right.run(read),
            },
        }
    }

    /// The row and the outcome for the arguments in the bits of `input`.
    fn row(&self, count: usize, input: usize) -> (Row, bool) {
        let mut row = vec![None; count];
        let outcome = self.run(&mut |number, parameter| *row[number].insert(input >> parameter & 1 == 1));
        (row, outcome)
    }

    /// Whether some values for the skipped conditions let `major` alone flip the decision, in each of the two `rows`.
    fn is_shown(&self, major: usize, rows: [&(Row, bool); 2]) -> bool {
        let determines = |(row, _): &(Row, bool)| {
            (0..1 << row.len()).any(|skipped: usize| {
                let with = |value| {
                    self.run(&mut |own, _| {
                        if own == major { value } else { row[own].unwrap_or(skipped >> own & 1 == 1) }
                    })
                };
                with(true) != with(false)
            })
        };
        let [a, b] = rows;
        (a.0[major], b.0[major]) == (Some(true), Some(false)) && a.1 != b.1 && determines(a) && determines(b)
    }
}

#[test]
fn each_verdict_is_that_of_the_definition() {
    let (random, mut library, mut expected) = (&mut Random::new(1), String::new(), Vec::new());
    for index in 0..150 {
        let (size, count) = (2 + random.below(5), &mut 0);
        let tree = Tree::new(random, size, count);
        let inputs: Vec<_> = (0..random.below(9)).map(|_| random.below(1 << PARAMETERS)).collect();
        let call = |input: &usize| {
            format!("f{index}({});", [0, 1, 2, 3].map(|bit| (input >> bit & 1 == 1).to_string()).join(", "))
        };
        let body = match index % 3 {
            0 => tree.source(),
            1 => format!("let kept = {}; kept", tree.source()),
            _ => format!(
                "let mut seen = false; while {} {{ seen = true; break }} std::hint::black_box(seen); true",
                tree.source()
            ),
        };
        let constness = if index % 2 == 0 { "const" } else { "" };
        library +=
            &format!("pub {constness} fn f{index}(p0: bool, p1: bool, p2: bool, p3: bool) -> bool {{ {body} }}\n");
        library += &format!("#[test] fn t{index}() {{ {} }}\n", inputs.iter().map(call).collect::<String>());
        let has_pair = |major, inputs: &[usize]| {
            let rows: Vec<_> = inputs.iter().map(|&input| tree.row(size, input)).collect();
            rows.iter().any(|a| rows.iter().any(|b| tree.is_shown(major, [a, b])))
        };
        let all = Vec::from_iter(0..1 << PARAMETERS);
        let verdict = |major| match (has_pair(major, &inputs), has_pair(major, &all)) {
            (true, _) => "met",
            (_, true) => "missing",
            _ => "infeasible",
        };
        expected.push((format!("f{index}"), body, (0..size).map(verdict).collect::<Vec<_>>()));
    }
    let package = Package::plain("verdicts", &library, "");
    package.run("measure --lib --json report.json", 0);
    let report = package.json("report.json");
    for (name, body, verdicts) in &expected {
        assert_eq!(each(requirements(&report, name), "outcome"), *verdicts, "{name}: {body}");
    }
    for word in ["met", "missing", "infeasible"] {
        assert!(expected.iter().flat_map(|(.., all)| all).filter(|own| **own == word).count() > 50, "{word}");
    }
}
