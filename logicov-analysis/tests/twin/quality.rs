//! The heuristics for tables that are too large to exhaust: how few rows they find, and in how many steps.

use logicov_analysis::solve::rows::{Space, forest_bound};
use logicov_core::criteria::Criterion::{self, Cacc, Gicc, Mcdc, Racc, Ricc};
use logicov_core::logic::{Formula, Goal, Model, Random};

use crate::lowered;
use crate::space::goals;

/// A rule as controllers have them: one of several cases holds, and some modes exclude each other.
/// Its clauses repeat, and many determine it in few rows.
fn rule(random: &mut Random, clauses: usize) -> Model {
    let names: Vec<char> = ('a'..).take(clauses).collect();
    let case = |first: usize| {
        let literal = |at: usize| {
            let name = if at < 2 { names[(first + at) % clauses] } else { names[random.below(clauses)] };
            format!("{}{name}", ["", "", "!"][random.below(3)])
        };
        (0..3).map(literal).collect::<Vec<_>>().join(" && ")
    };
    let mut body = format!("({})", (0..clauses).step_by(2).map(case).collect::<Vec<_>>().join(" || "));
    for _ in 0..clauses / 2 {
        let first = random.below(clauses);
        body += &format!(" && !({} && {})", names[first], names[(first + 1 + random.below(clauses - 1)) % clauses]);
    }
    let parameters: String = names.iter().map(|name| format!("{name}: bool, ")).collect();
    lowered(&format!("fn rule({parameters}) -> bool {{ {body} }}")).model
}

/// The rows that a search with `fuel` steps proposes, the bound that it proves, and the steps that it takes.
fn searched(model: &Model, criterion: Criterion, fuel: usize) -> [usize; 3] {
    let Goal::Rows(first) = &criterion.requirements(model).unwrap()[0].rungs[0].goal else { panic!() };
    let (space, all, mut left) = (Space::new(&model.decisions[0], first.view), goals(model, criterion), fuel);
    let is_feasible = |goal: &&_| !space.propose(&[goal], 0, &mut 0).rows.is_empty();
    let goals: Vec<_> = all.iter().filter(is_feasible).collect();
    let proposal = space.propose(&goals, forest_bound(&goals), &mut left);
    [proposal.rows.len(), proposal.bound, fuel - left]
}

/// Two sets of rows of seven clauses, one bit for each row. Any row of one makes a pair with any of the other.
type Way = [u128; 2];

/// For each of seven clauses that can determine `formula`, every way to show that it does.
fn ways(formula: &Formula, criterion: Criterion) -> Vec<Vec<Way>> {
    let outcome = |row: usize| formula.evaluate(&Vec::from_iter((0..7).map(|clause| row >> clause & 1 == 1)));
    let of_clause = |major: usize| {
        let active = (0..128).filter(|row| row >> major & 1 == 1 && outcome(*row) != outcome(row ^ 1 << major));
        if criterion == Racc {
            return active.map(|row| [1 << row, 1 << (row ^ 1 << major)]).collect();
        }
        let mut ways = vec![[0; 2]; 2];
        for row in active {
            let way = &mut ways[usize::from(outcome(row))];
            *way = [way[0] | 1 << row, way[1] | 1 << (row ^ 1 << major)];
        }
        ways.into_iter().filter(|way| way[0] != 0).collect()
    };
    let mut all: Vec<Vec<Way>> = (0..7).map(of_clause).filter(|ways: &Vec<Way>| !ways.is_empty()).collect();
    all.sort_by_key(|ways| ways.iter().map(|way| way[0].count_ones()).sum::<u32>());
    all
}

/// Whether one row from each of `slots`, and `spare` more, can serve the `needs` and a way of each of `goals`.
fn fits(slots: &[u128], spare: usize, needs: &[u128], goals: &[Vec<Way>]) -> bool {
    let [need, needs @ ..] = needs else {
        return goals.first().is_none_or(|ways| ways.iter().any(|way| fits(slots, spare, way, &goals[1..])));
    };
    let shares = |index: usize| {
        let mut slots = slots.to_vec();
        slots[index] &= need;
        fits(&slots, spare, needs, goals)
    };
    (0..slots.len()).filter(|&index| slots[index] & need != 0).any(shares)
        || spare > 0 && fits(&[slots, &[*need]].concat(), spare - 1, needs, goals)
}

#[test]
fn nearly_all_rules_of_seven_clauses_get_the_fewest_rows() {
    let (mut random, mut spare) = (Random::new(20), [0, 0]);
    for _ in 0..200 {
        let model = rule(&mut random, 7);
        let decision = &model.decisions[0];
        for (criterion, spare) in [Racc, Cacc].into_iter().zip(&mut spare) {
            let (ways, [rows, bound, _]) = (ways(&decision.by_clause, criterion), searched(&model, criterion, 60_000));
            // Restricted pairs for n clauses take n + 1 rows at least.
            let floor = if criterion == Racc && !ways.is_empty() { ways.len() + 1 } else { 0 };
            let least = (floor..rows).rev().take_while(|&size| fits(&[], size, &[], &ways)).last().unwrap_or(rows);
            assert!(fits(&[], rows, &[], &ways) && bound <= least, "{criterion:?} {}", decision.text);
            *spare += rows - least;
        }
    }
    assert!(spare[0] <= 1 && spare[1] == 0, "{spare:?}");
}

#[test]
fn rules_of_twelve_clauses_get_few_rows_in_few_steps() {
    let mut random = Random::new(21);
    let models: Vec<_> = (0..20).map(|_| rule(&mut random, 12)).collect();
    // In all: the most rows, the fewest proofs and the most steps. Each leaves some room for other random choices.
    for (criterion, rows, proofs, steps) in [
        (Racc, 259, 18, 110_000),
        (Cacc, 163, 20, 105_000),
        (Mcdc, 454, 16, 320_000),
        (Gicc, 117, 18, 140_000),
        (Ricc, 521, 0, 600_000),
    ] {
        let mut totals = [0; 3];
        for [rows, bound, steps] in models.iter().map(|model| searched(model, criterion, 30_000)) {
            totals = [totals[0] + rows, totals[1] + usize::from(rows == bound), totals[2] + steps];
        }
        assert!(totals[0] <= rows && totals[1] >= proofs && totals[2] <= steps, "{criterion:?}: {totals:?}");
    }
}

#[test]
fn rules_of_five_clauses_are_exhausted_in_few_steps() {
    let mut random = Random::new(22);
    let results: Vec<_> = (0..20).map(|_| searched(&rule(&mut random, 5), Ricc, 1_000_000)).collect();
    let steps: usize = results.iter().map(|[.., steps]| steps).sum();
    assert!(results.iter().all(|[rows, bound, _]| rows == bound) && steps <= 4_000_000, "{steps} {results:?}");
}
