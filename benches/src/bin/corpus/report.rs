//! The printed results.

use crate::Listed;
use crate::ending::{AttemptEnd, Tally};
use crate::measure::Attempt;
use crate::plan::Aid;

/// The most names of missed tests on one line.
const MAX_NAMES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Covered(Aid),
    /// Some requirements are proved infeasible, and the rest are met.
    Infeasible(Aid),
    /// Some are waived, and the rest are met or proved infeasible.
    Waived,
    NotCovered,
    Refused,
    Broken,
}

const CLASSES: [(Class, &str); 10] = [
    (Class::Covered(Aid::None), "covered unaided"),
    (Class::Infeasible(Aid::None), "infeasible, unaided"),
    (Class::Covered(Aid::Constructors), "covered with a constructor"),
    (Class::Infeasible(Aid::Constructors), "infeasible, with a constructor"),
    (Class::Covered(Aid::Hints), "covered with inputs"),
    (Class::Infeasible(Aid::Hints), "infeasible, with inputs"),
    (Class::Waived, "waived in part"),
    (Class::NotCovered, "not covered"),
    (Class::Refused, "refused"),
    (Class::Broken, "does not compile"),
];

fn classify(attempts: &[Attempt]) -> Class {
    let Attempt { aid, end, .. } = attempts.last().expect("every function is attempted");
    match end {
        AttemptEnd::Refused(_) => Class::Refused,
        AttemptEnd::Broken(_) => Class::Broken,
        AttemptEnd::Ran(tally) if !tally.missed.is_empty() => Class::NotCovered,
        AttemptEnd::Ran(tally) if !tally.waived.is_empty() => Class::Waived,
        AttemptEnd::Ran(tally) if !tally.infeasible.is_empty() => Class::Infeasible(*aid),
        AttemptEnd::Ran(_) => Class::Covered(*aid),
    }
}

/// One line for the function, and one for each attempt unless the first met every requirement.
pub fn function(row: &Listed, attempts: &[Attempt], verbose: bool) {
    let class = classify(attempts);
    let label = CLASSES.iter().find(|(other, _)| *other == class).map_or("", |(_, label)| label);
    println!("  {label:31}{}  ({}:{})", row.function, row.file.display(), row.line);
    for Attempt { aid, end, time } in attempts.iter().filter(|_| verbose || class != Class::Covered(Aid::None)) {
        let aid = match aid {
            Aid::None => "unaided",
            Aid::Constructors => "with a constructor",
            Aid::Hints => "with hints",
        };
        let (summary, details) = match end {
            AttemptEnd::Refused(problem) => (format!("refused: {}", problem.headline), vec![&problem.details]),
            AttemptEnd::Broken(problem) => (format!("error: {}", problem.headline), vec![&problem.details]),
            AttemptEnd::Ran(tally) => {
                let failures = tally.missed.iter().map(|miss| &miss.details);
                (summary(tally), tally.infeasible.iter().chain(failures).collect())
            }
        };
        println!("      {aid}: {summary}{}", if verbose { format!(" [{time:.1?}]") } else { String::new() });
        let waived = if let AttemptEnd::Ran(tally) = end { &tally.waived[..] } else { &[] };
        let shown = waived.iter().chain(details.into_iter().filter(|_| verbose));
        shown.flat_map(|text| text.lines()).for_each(|line| println!("          {line}"));
    }
}

fn summary(Tally { tests, infeasible, waived, missed }: &Tally) -> String {
    let mut text = format!("{} of {tests} tests met", tests - infeasible.len() - waived.len() - missed.len());
    for (count, label) in [(infeasible.len(), "infeasible"), (waived.len(), "waived"), (missed.len(), "missed: ")] {
        if count > 0 {
            text += &format!(", {count} {label}");
        }
    }
    let names = missed.iter().take(MAX_NAMES).map(|miss| miss.headline.as_str());
    text + &names.chain((missed.len() > MAX_NAMES).then_some("..")).collect::<Vec<_>>().join(", ")
}

pub fn totals(criterion: &str, results: &[Vec<Attempt>]) {
    let classes: Vec<Class> = results.iter().map(|attempts| classify(attempts)).collect();
    let line = |label: &str, wanted: &[(Class, &str)]| {
        let count = classes.iter().filter(|&class| wanted.iter().any(|(other, _)| other == class)).count();
        println!("  {label:44}{count:4}  {:5.1}%", 100.0 * count as f64 / classes.len() as f64);
    };
    println!("\n{} functions under {criterion}", classes.len());
    CLASSES.iter().for_each(|entry| line(entry.1, &[*entry]));
    println!("\nCovered or proved infeasible");
    line("unaided", &CLASSES[..2]);
    line("with constructors for underivable types", &CLASSES[..4]);
    line("with every hint but waivers", &CLASSES[..6]);
    line("with waivers too", &CLASSES[..7]);
}
