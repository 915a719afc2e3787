//! How many rows the generated tests use, against the known minima; and the checker against a
//! published list of pairs.

mod generated;
mod group;
mod pairs;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use argh::FromArgs;
use logicov_benches::specification::Specification;
use logicov_benches::tsv;
use logicov_core::criteria::Criterion;

use crate::group::Group;

/// Counts the rows that logicov's tests use, and checks its definition of a pair.
#[derive(FromArgs)]
struct Arguments {
    /// the TCAS II specifications, with their minima
    #[argh(positional)]
    tcas: PathBuf,
    /// the avionics expressions
    #[argh(positional)]
    avionics: PathBuf,
    /// the valid pairs of some predicates
    #[argh(positional)]
    pairs: PathBuf,
    /// count the planned rows, and build no tests
    #[argh(switch)]
    plan_only: bool,
}

fn main() -> Result<()> {
    let arguments: Arguments = argh::from_env();
    let tcas: Vec<Specification> = tsv::read(&arguments.tcas)?;
    let group = |name, criterion, specifications| Group { name, criterion, specifications };
    let groups = [
        group("tcas", Criterion::Racc, tcas.clone()),
        group("tcas", Criterion::Cacc, tcas),
        group("avionics", Criterion::Racc, tsv::read(&arguments.avionics)?),
        group("once", Criterion::Racc, (0..=8).map(|power| Specification::read_once(1 << power)).collect()),
    ];
    let counts = if arguments.plan_only { None } else { Some(generated::count_rows(&groups)?) };
    for group in &groups {
        println!("{}, {}\n    id clauses  rows known", group.name, group.criterion.word());
        let (mut total, mut known_total, mut proved, mut time) = (0, 0, 0, Duration::ZERO);
        for specification in &group.specifications {
            let (planned, took) = specification.plan(group.criterion)?;
            let used = counts.as_ref().map(|counts| counts.get(&group.function(specification)).copied().unwrap_or(0));
            let (rows, known) = (used.unwrap_or(planned.rows), specification.minimum(group.criterion));
            let claim = match planned {
                _ if planned.rows != rows => format!("but {} were planned", planned.rows),
                _ if planned.minimum => "minimum".to_owned(),
                _ => "minimal".to_owned(),
            };
            println!("{:>6} {:>7} {rows:>5} {known:>5}  {claim}", specification.id, specification.clauses);
            (total, known_total, time) = (total + rows, known_total + known, time + took);
            proved += usize::from(claim == "minimum");
        }
        let count = group.specifications.len();
        println!(
            "{:>14} {total:>5} {known_total:>5}  {proved} of {count} proved minimum, planned in {time:.0?}\n",
            "total"
        );
    }
    pairs::check(&arguments.pairs)
}
