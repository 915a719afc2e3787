//! The values worth trying for a choice: small ones, the code's own constants, and extremes.

use logicov_core::logic::Random;

use super::constants::Constants;
use super::{Choice, Kind};

/// The greatest length of a list, unless the code names a greater one.
const LONG_LIST: f64 = 300.0;

const COMMON_CHARS: &str = "aabzAZ0019  \t\n\r.,:;-_/\\'\"";
/// The edges of the UTF-8 lengths, and members of classes that text code treats apart.
const RARE_CHARS: &str = "\0\x0b\x7f\u{80}\u{a0}¿ßéİ\u{301}\u{323}\u{340}Σя٣\u{7ff}\u{800}\u{1161}\u{2003}\u{2028}—€Ⅷ\u{212b}中가ﬁ\u{d7ff}\u{e000}\u{feff}\u{ffff}\u{10000}😀\u{10ffff}";
const RARE_FLOATS: [f64; 12] = [
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
    f64::INFINITY,
    -0.0,
    f64::MAX,
    f32::MAX as f64,
    f64::MIN_POSITIVE,
    f32::MIN_POSITIVE as f64,
    f32::EPSILON as f64,
    1e-9,
];

/// What the search draws new values from.
#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    /// The constants of the function itself.
    pub own: Constants,
    /// The constants of its callees, and of the file around it.
    pub nearby: Constants,
    /// The texts in the tests and doc examples of the crate, the nearest first.
    pub examples: Constants,
    /// Whether large values may be tried. Small ones come first, so that slow callees stay quick.
    pub bold: bool,
}

impl Dictionary {
    fn constant<'a, T>(&'a self, random: &mut Random, list: impl Fn(&'a Constants) -> &'a Vec<T>) -> Option<&'a T> {
        let (own, nearby) = (list(&self.own), list(&self.nearby));
        let from_nearby = !nearby.is_empty() && (own.is_empty() || random.one_in(2));
        random.pick(if from_nearby { nearby } else { own })
    }

    /// A piece of text from the code.
    pub fn fragment(&self, random: &mut Random) -> Option<&[u32]> {
        let text = self.constant(random, |constants| &constants.texts).filter(|_| !random.one_in(6));
        text.or_else(|| self.constant(random, |constants| &constants.numerals)).map(Vec::as_slice)
    }

    /// A few pieces of text that follow each other in the code, as the fields of a header do.
    pub fn phrase(&self, random: &mut Random) -> Vec<u32> {
        let texts = if self.own.texts.is_empty() || random.one_in(4) { &self.nearby.texts } else { &self.own.texts };
        texts.iter().skip(random.below(texts.len())).take(2 + random.below(3)).flatten().copied().collect()
    }

    /// The examples, the nearest first.
    pub fn examples(&self) -> &[Vec<u32>] {
        &self.examples.texts
    }

    /// One of the examples, and more often a near one. Without any, it leaves `random` as it is.
    pub fn example(&self, random: &mut Random) -> Option<&[u32]> {
        let all = Some(self.examples()).filter(|all| !all.is_empty())?;
        let nearest = 1 + random.below(all.len());
        Some(&all[random.below(nearest)])
    }

    /// The pieces of text in the function and its oracle, and then their numbers as text.
    pub fn words(&self) -> (&[Vec<u32>], &[Vec<u32>]) {
        (&self.own.texts, &self.own.numerals)
    }

    /// The whole numbers in the function and its oracle.
    pub fn integers(&self) -> &[u128] {
        &self.own.integers
    }

    /// The floats in the function and its oracle.
    pub fn floats(&self) -> &[f64] {
        &self.own.floats
    }

    /// A constant of the code that is a number or a character, or one of its neighbours.
    pub fn landmark(&self, random: &mut Random, choice: Choice) -> Option<Choice> {
        let textual = choice.kind == Kind::Char || choice.max == 255;
        let unit = |random: &mut Random| {
            self.fragment(random).and_then(|text| random.pick(text)).map(|&unit| u128::from(unit))
        };
        let integer = |random: &mut Random| self.constant(random, |constants| &constants.integers).copied();
        let float = self
            .constant(random, |constants| &constants.floats)
            .filter(|_| choice.kind.is_float() && !random.one_in(3));
        let negative = matches!(choice.kind, Kind::Signed | Kind::Float { .. }) && random.one_in(3);
        let found = if let Some(&float) = float {
            choice.with_number(if negative { -float } else { float })
        } else {
            let bits =
                if textual != random.one_in(8) { unit(random).or_else(|| integer(random)) } else { integer(random) }?;
            choice.with_bits(if negative { bits.wrapping_neg() } else { bits })
        };
        Some(if random.one_in(if textual { 4 } else { 2 }) { found.neighbour(random.one_in(2)) } else { found })
    }

    /// `choice`, or a shorter length if it is a list that is longer than it need be.
    pub fn capped(&self, choice: Choice) -> Choice {
        if !choice.kind.is_list() || choice.number() <= LONG_LIST {
            return choice;
        }
        let named = self.own.integers.iter().filter(|&&named| named <= choice.max);
        let ceiling = named.fold(LONG_LIST, |most, &named| most.max(named as f64)) + 3.0;
        if choice.number() <= ceiling { choice } else { choice.with_number(choice.number() % ceiling) }
    }

    /// A value within the bounds of `choice`.
    pub fn pick(&self, random: &mut Random, choice: Choice) -> Choice {
        self.capped(self.any(random, choice))
    }

    fn any(&self, random: &mut Random, choice: Choice) -> Choice {
        let span = choice.max.wrapping_sub(choice.min);
        let uniform = |random: &mut Random| {
            choice.with(choice.min + span.checked_add(1).map_or(random.wide(), |count| random.wide() % count))
        };
        let char_of = |random: &mut Random, chars: &str| {
            choice.with_bits(chars.chars().nth(random.below(chars.chars().count())).map_or(0, u128::from))
        };
        let roll = random.below(if self.bold { 16 } else { 11 });
        let is_number = !matches!(choice.kind, Kind::Variant | Kind::Loose | Kind::Length | Kind::Text);
        if is_number
            && roll < 4
            && let Some(landmark) = self.landmark(random, choice)
        {
            return landmark;
        }
        match (choice.kind, roll) {
            (Kind::Variant | Kind::Loose, _) => uniform(random),
            (Kind::Length | Kind::Text, _) => choice.with(random.below(if roll < 14 { 5 } else { 17 }) as u128),
            (Kind::Char, 0..=6) => char_of(random, COMMON_CHARS),
            (Kind::Char, 7..=9) => choice.with(32 + random.below(95) as u128),
            (Kind::Char, 10..=12) => char_of(random, RARE_CHARS),
            (Kind::Char, _) => choice.with(random.below([0x250, 0x3400, 0x11_0000][roll - 13]) as u128),
            (Kind::Float { .. }, 0..=7) => choice.with_number(random.below(7) as f64 - 2.0),
            (Kind::Float { .. }, 8 | 9) => choice.with_number((random.below(81) as f64 - 40.0) / 4.0),
            (Kind::Float { .. }, 10..=13) => {
                let rare = choice.with_number(RARE_FLOATS[random.below(if self.bold { 12 } else { 3 })]);
                if random.below(3) == 2 { rare.negated() } else { rare }
            }
            (Kind::Float { .. }, 14) => choice.with_number((random.below(2_000_001) as f64 - 1e6) / 1e3),
            (Kind::Float { .. }, _) => choice.with_number(f64::from_bits(random.bits())),
            _ if choice.max == 255 && matches!(roll, 7 | 8) => char_of(random, COMMON_CHARS),
            _ if span < 256 && matches!(roll, 7..=10) => uniform(random),
            _ if roll <= 10 => {
                let size = random.below(if roll < 8 { 4 } else { 17 }) as f64;
                choice.simplest().plus(if choice.kind == Kind::Signed && random.one_in(3) { -size } else { size })
            }
            (_, 11) => choice.with(choice.max).plus(-(random.below(2) as f64)),
            (_, 12) => choice.with(choice.min).plus(random.below(2) as f64),
            (_, 13) => choice
                .with_bits(1 << random.below(span.max(2).ilog2() as usize + 1).min(126))
                .plus(random.below(3) as f64 - 1.0),
            (_, 14) => {
                choice.with_bits(random.wide() >> (127 - random.below(span.max(2).ilog2() as usize + 1).min(126)))
            }
            _ => uniform(random),
        }
    }
}
