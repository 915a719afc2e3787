//! Terms as gates, bit by bit.
//!
//! An operation too large to be worth encoding gets unconstrained bits. That loses proofs and makes
//! witnesses doubtful, but never makes a proof wrong.

use std::collections::HashMap;

use batsat::Lit;
use logicov_core::logic::{Op, Sort};

use super::gates::Gates;
use crate::solve::term::{Node, Term, Terms};

/// The most partial products in one multiplication: 64 by 64 bits.
const MAX_PRODUCTS: usize = 4096;
/// The number of SAT variables beyond which no further arithmetic is encoded.
const MAX_SIZE: usize = 60_000;

/// Least significant bit first.
type Word = Vec<Lit>;

/// One copy of the terms in a SAT problem. A pair of rows needs two.
#[derive(Default)]
pub struct Encoding {
    words: Vec<Option<Word>>,
    divisions: HashMap<(Word, Word), (Word, Word)>,
}

impl Encoding {
    /// The literal of a boolean term. With `structure_only`, each comparison is an unknown.
    pub fn literal(&mut self, gates: &mut Gates, terms: &Terms, root: Term, structure_only: bool) -> Lit {
        self.words.resize(terms.entries.len(), None);
        if let Some(word) = &self.words[root.0] {
            return word[0];
        }
        for term in terms.cone(root, |term| self.words[term.0].is_some()) {
            let entry = &terms.entries[term.0];
            let numeric = |operand| terms.sort(operand) != Sort::BOOL;
            self.words[term.0] = Some(match entry.node {
                _ if structure_only && numeric(term) => Word::new(),
                Node::Binary(_, operand, _) if structure_only && numeric(operand) => vec![gates.fresh()],
                node => self.encode(gates, terms, node, entry.sort),
            });
        }
        self.word(root)[0]
    }

    /// The value of every term in the solver's last model.
    pub fn values(&self, gates: &Gates, terms: &Terms) -> Vec<u128> {
        let read = |word: &Word| word.iter().rev().fold(0, |value, &bit| value << 1 | u128::from(gates.value(bit)));
        let mut values = self.words.iter().map(|word| word.as_ref().map_or(0, read)).collect::<Vec<_>>();
        terms.evaluate(&mut values);
        values
    }

    fn word(&self, term: Term) -> Word {
        self.words[term.0].clone().unwrap_or_default()
    }

    fn encode(&mut self, gates: &mut Gates, terms: &Terms, node: Node, sort: Sort) -> Word {
        let width = sort.bits as usize;
        match node {
            Node::Const(value) => constant(gates, value, width),
            Node::Variable => unconstrained(gates, width, width),
            Node::Not(a) => invert(&self.word(a)),
            Node::Cast(a) => {
                let mut word = self.word(a);
                let fill = if terms.sort(a).signed { word[word.len() - 1] } else { gates.bit(false) };
                word.resize(width, fill);
                word
            }
            Node::Choose(condition, a, b) => choose(gates, self.word(condition)[0], &self.word(a), &self.word(b)),
            Node::Binary(Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::MulOverflows, ..)
                if gates.size() > MAX_SIZE =>
            {
                unconstrained(gates, width, width)
            }
            Node::Binary(op, a, b) => self.binary(gates, terms, op, a, b),
        }
    }

    fn binary(&mut self, gates: &mut Gates, terms: &Terms, op: Op, left: Term, right: Term) -> Word {
        let (a, b, sort, no) = (self.word(left), self.word(right), terms.sort(left), gates.bit(false));
        let top = a.len() - 1;
        let sign = |word: &Word| if sort.signed { word[top] } else { no };
        let mut bitwise = |gate: fn(&mut Gates, Lit, Lit) -> Lit| {
            a.iter().zip(&b).map(|(&a, &b)| gate(gates, a, b)).collect::<Vec<_>>()
        };
        match op {
            Op::And => bitwise(Gates::and),
            Op::Or => bitwise(Gates::or),
            Op::Xor => bitwise(Gates::xor),
            Op::Equal => vec![equal(gates, &a, &b)],
            Op::Less => {
                let (below, signs_differ) = (less(gates, &a, &b), gates.xor(sign(&a), sign(&b)));
                vec![gates.xor(below, signs_differ)]
            }
            Op::Add | Op::Sub | Op::AddOverflows | Op::SubOverflows => {
                let subtracts = matches!(op, Op::Sub | Op::SubOverflows);
                let b = if subtracts { invert(&b) } else { b };
                let (sum, carry) = add(gates, &a, &b, gates.bit(subtracts));
                if matches!(op, Op::Add | Op::Sub) {
                    return sum;
                } else if !sort.signed {
                    return vec![carry ^ subtracts];
                }
                let (left_flips, right_flips) = (gates.xor(a[top], sum[top]), gates.xor(b[top], sum[top]));
                vec![gates.and(left_flips, right_flips)]
            }
            Op::Shl | Op::Shr => (0..sort.bits.ilog2() as usize).fold(a.clone(), |word, stage| {
                let moved = |i: usize| match op {
                    Op::Shl => i.checked_sub(1 << stage).map_or(no, |from| word[from]),
                    _ => word.get(i + (1 << stage)).copied().unwrap_or(sign(&a)),
                };
                choose(gates, b[stage], &(0..=top).map(moved).collect::<Word>(), &word)
            }),
            // These three work on magnitudes, so that a product and its overflow share their gates.
            Op::Mul | Op::MulOverflows | Op::Div | Op::Rem => {
                let negative = gates.xor(sign(&a), sign(&b));
                let (x, y) = (negate_if(gates, sign(&a), &a), negate_if(gates, sign(&b), &b));
                if op == Op::Div {
                    let (quotient, _) = self.divide(gates, &x, &y);
                    return negate_if(gates, negative, &quotient);
                } else if op == Op::Rem {
                    let x = match terms.as_number(right).and_then(|_| common_modulus(terms, left)) {
                        Some(modulus) => self.divide(gates, &x, &constant(gates, modulus, top + 1)).1,
                        None => x,
                    };
                    let (_, remainder) = self.divide(gates, &x, &y);
                    return negate_if(gates, sign(&a), &remainder);
                }
                let (product, overflows) = multiply(gates, &x, &y);
                let product = negate_if(gates, negative, &product);
                if op == Op::Mul {
                    return product;
                }
                let (wrong_sign, zero) =
                    (gates.xor(sign(&product), negative), equal(gates, &product, &vec![no; top + 1]));
                let wraps = gates.and(wrong_sign, !zero);
                vec![gates.or(overflows, wraps)]
            }
        }
    }

    /// Quotient and remainder of unsigned words, as the solution of `q * d + r == x` with `r < d`.
    fn divide(&mut self, gates: &mut Gates, x: &Word, d: &Word) -> (Word, Word) {
        let (width, no) = (x.len(), gates.bit(false));
        let ones = (0..width).filter(|&i| d[i] != no).collect::<Vec<_>>();
        if let [shift] = ones[..]
            && d[shift] == !no
        {
            let padded =
                |bits: &[Lit]| bits.iter().copied().chain(std::iter::repeat(no)).take(width).collect::<Vec<_>>();
            return (padded(&x[shift..]), padded(&x[..shift]));
        }
        let known_top = ones.iter().rev().find(|&&i| d[i] == !no).map_or(0, |&i| i);
        let quotient_bits = x.iter().rposition(|&bit| bit != no).map_or(0, |i| (i + 1).saturating_sub(known_top));
        let solve = || {
            let quotient = unconstrained(gates, quotient_bits, width);
            let remainder = unconstrained(gates, ones.last().map_or(0, |&i| i + 1), width);
            let (product, overflows) = multiply(gates, &quotient, d);
            let (sum, carry) = add(gates, &product, &remainder, no);
            let by_zero = equal(gates, d, &vec![no; width]);
            for holds in [!overflows, !carry, equal(gates, &sum, x), less(gates, &remainder, d)] {
                gates.require(&[by_zero, holds]);
            }
            (quotient, remainder)
        };
        self.divisions.entry((x.clone(), d.clone())).or_insert_with(solve).clone()
    }
}

/// The least common multiple of the constants that `dividend` is reduced by, if it is small.
///
/// Taking every such remainder from this one relates them within a few bits. Apart, the solver
/// cannot even refute `y % 400 == 0 && y % 100 != 0`.
fn common_modulus(terms: &Terms, dividend: Term) -> Option<u128> {
    let sort = terms.sort(dividend);
    let mut divisors = terms.entries.iter().filter_map(|entry| match entry.node {
        Node::Binary(Op::Rem, a, b) if a == dividend => terms.as_number(b).filter(|&d| d != 0 && d <= sort.max()),
        _ => None,
    });
    divisors
        .try_fold(1, |multiple: u128, divisor| {
            let (mut gcd, mut rest) = (multiple, divisor);
            while rest != 0 {
                (gcd, rest) = (rest, gcd % rest);
            }
            (multiple / gcd).checked_mul(divisor).filter(|&m| m <= sort.max().min(1 << 32))
        })
        .filter(|&modulus| modulus > 1)
}

fn constant(gates: &Gates, value: u128, width: usize) -> Word {
    (0..width).map(|i| gates.bit(value >> i & 1 == 1)).collect()
}

fn unconstrained(gates: &mut Gates, free: usize, width: usize) -> Word {
    (0..width).map(|i| if i < free { gates.fresh() } else { gates.bit(false) }).collect()
}

fn invert(word: &[Lit]) -> Word {
    word.iter().map(|&bit| !bit).collect()
}

fn choose(gates: &mut Gates, condition: Lit, a: &[Lit], b: &[Lit]) -> Word {
    a.iter().zip(b).map(|(&a, &b)| gates.choose(condition, a, b)).collect()
}

fn equal(gates: &mut Gates, a: &[Lit], b: &[Lit]) -> Lit {
    a.iter().zip(b).rev().fold(gates.bit(true), |same, (&a, &b)| {
        let differ = gates.xor(a, b);
        gates.and(same, !differ)
    })
}

fn less(gates: &mut Gates, a: &[Lit], b: &[Lit]) -> Lit {
    a.iter().zip(b).fold(gates.bit(false), |below, (&a, &b)| {
        let (wins, loses) = (gates.and(!a, b), gates.and(a, !b));
        let kept = gates.and(below, !loses);
        gates.or(wins, kept)
    })
}

/// The sum and the carry out.
fn add(gates: &mut Gates, a: &[Lit], b: &[Lit], mut carry: Lit) -> (Word, Lit) {
    let mut sum = Word::with_capacity(a.len());
    for (&a, &b) in a.iter().zip(b) {
        let half = gates.xor(a, b);
        sum.push(gates.xor(half, carry));
        let (generated, propagated) = (gates.and(a, b), gates.and(half, carry));
        carry = gates.or(generated, propagated);
    }
    (sum, carry)
}

fn negate_if(gates: &mut Gates, negate: Lit, word: &[Lit]) -> Word {
    let mut any_below = gates.bit(false);
    let flip = |&bit: &Lit| {
        let flips = gates.and(negate, any_below);
        any_below = gates.or(any_below, bit);
        gates.xor(bit, flips)
    };
    word.iter().map(flip).collect()
}

/// The low half of the unsigned product, and whether the high half is not zero.
fn multiply(gates: &mut Gates, a: &[Lit], b: &[Lit]) -> (Word, Lit) {
    let (width, no) = (a.len(), gates.bit(false));
    let live = |word: &[Lit]| word.iter().filter(|&&bit| bit != no).count();
    if live(a) * live(b) > MAX_PRODUCTS {
        return (unconstrained(gates, width, width), gates.fresh());
    }
    let (mut product, mut overflows, mut shifted_out) = (vec![no; width], no, no);
    for (shift, &factor) in b.iter().enumerate() {
        if shift > 0 {
            shifted_out = gates.or(shifted_out, a[width - shift]);
        }
        if factor != no {
            let row: Word = a[..width - shift].iter().map(|&bit| gates.and(bit, factor)).collect();
            let (sum, carry) = add(gates, &product[shift..], &row, no);
            product[shift..].copy_from_slice(&sum);
            let lost = gates.and(shifted_out, factor);
            let lost = gates.or(lost, carry);
            overflows = gates.or(overflows, lost);
        }
    }
    (product, overflows)
}

#[cfg(test)]
mod tests;
