//! Showing that two predicates over text differ, without logicov.
//!
//! A walk adds, removes and replaces pieces of a text. It knows the clauses, so it has the pieces that matter to each.
//! What it finds is certain; where it finds nothing, the two may still differ.

use logicov_benches::rules::Dice;

use super::Predicate;
use super::clause::{Clause, Part, Test};

const STEPS: usize = 60_000;
const MAX_PIECES: usize = 6;
const CHARACTERS: &str = "   \t\u{b}\u{3000}+-07bxQñÑ५";

pub fn find(one: &Predicate, other: &Predicate) -> Option<String> {
    let mut known: Vec<_> = CHARACTERS.chars().map(String::from).collect();
    known.extend([one.clauses(), other.clauses()].concat().into_iter().flat_map(pieces));
    let (mut dice, mut parts) = (Dice::new(0), Vec::new());
    for _ in 0..STEPS {
        if parts.len() == MAX_PIECES || !parts.is_empty() && dice.one_in(2) {
            parts.remove(dice.below(parts.len()));
        }
        if dice.one_in(2) {
            parts.insert(dice.below(parts.len() + 1), dice.pick(&known));
        }
        let text = parts.concat();
        if one.holds(&|clause| clause.holds(&text)) != other.holds(&|clause| clause.holds(&text)) {
            return Some(text);
        }
    }
    None
}

fn pieces(clause: &Clause) -> Vec<String> {
    let mut pieces = match clause.test {
        Test::Word { word, .. } => vec![word.to_owned(), word.to_owned(), word.to_uppercase()],
        Test::Length { limit, .. } => ["b", "7", "Q"].map(|unit| unit.repeat(limit.saturating_sub(2))).into(),
        Test::Class { .. } => Vec::new(),
        Test::Number { integer, most, .. } => integer.limits().into_iter().chain(most).map(|n| n.to_string()).collect(),
    };
    if let Part::Before(sign) | Part::After(sign) | Part::AfterLast(sign) = clause.part {
        pieces.extend([sign.to_string(), sign.to_string()]);
    }
    pieces
}
