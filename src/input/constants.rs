//! The literals of a piece of code, as values for the search to try.

use std::collections::HashSet;

use logicov_core::logic::Literal;

/// The most entries of one kind that are kept.
const CAPACITY: usize = 4096;
/// The longest text that is kept.
const MAX_TEXT: usize = 256;

/// Constants from one place.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    pub(super) integers: Vec<u128>,
    pub(super) floats: Vec<f64>,
    pub(super) texts: Vec<Vec<u32>>,
    /// The numbers as text, for code that parses them.
    pub(super) numerals: Vec<Vec<u32>>,
    /// All of them, in the order in which they came.
    pub(super) literals: Vec<Literal>,
    known: HashSet<Literal>,
}

impl Constants {
    pub fn add(&mut self, literal: Literal) {
        fn keep<T>(list: &mut Vec<T>, value: T) {
            if list.len() < CAPACITY {
                list.push(value);
            }
        }
        if matches!(&literal, Literal::Text(units) if units.len() > MAX_TEXT) || !self.known.insert(literal.clone()) {
            return;
        }
        self.literals.push(literal.clone());
        let numeral = match literal {
            Literal::Integer(value) => {
                keep(&mut self.integers, value);
                value.to_string()
            }
            Literal::Float(bits) => {
                keep(&mut self.floats, f64::from_bits(bits));
                format!("{:?}", f64::from_bits(bits))
            }
            Literal::Text(units) => return keep(&mut self.texts, units),
        };
        keep(&mut self.numerals, numeral.bytes().map(u32::from).collect::<Vec<_>>());
    }

    pub fn extend<'a>(&mut self, literals: impl IntoIterator<Item = &'a Literal>) {
        for literal in literals {
            self.add(literal.clone());
        }
    }

    /// Adds the literals in the `Debug` text of a value.
    pub fn scan(&mut self, text: &str) {
        for (_, literal) in logicov_core::text::literals(text) {
            self.add(literal);
        }
    }
}
