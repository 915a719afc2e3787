//! Tests of a piece of text: their values, worked out without logicov, and their source.

/// The part of the text that a clause looks at.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    /// What stands before the first such character, or all of it.
    Before(char),
    /// What follows the first such character, or nothing.
    After(char),
    /// What follows the last such character, or nothing.
    AfterLast(char),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trim {
    None,
    Both,
    Start,
    End,
    Ascii,
}

/// Where a word must stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Whole,
    Start,
    End,
    Anywhere,
}

/// A class of characters: the name of its method, and the method.
pub type Class = (&'static str, fn(char) -> bool);

macro_rules! classes {
    ($($name:ident)*) => { [$((stringify!($name), |c| c.$name())),*] };
}

/// Each is easily mistaken for those beside it.
pub const CLASSES: [&[Class]; 4] = [
    &classes!(is_numeric is_ascii_digit is_ascii_hexdigit),
    &classes!(is_alphabetic is_ascii_alphabetic is_ascii_alphanumeric is_alphanumeric),
    &classes!(is_lowercase is_ascii_lowercase is_ascii_alphabetic is_ascii_uppercase is_uppercase),
    &classes!(is_whitespace is_ascii_whitespace),
];

/// An integer type.
#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub is_signed: bool,
    pub bits: u32,
}

impl Integer {
    pub fn limits(self) -> [i128; 2] {
        if self.is_signed { [-1 << (self.bits - 1), (1 << (self.bits - 1)) - 1] } else { [0, (1 << self.bits) - 1] }
    }

    fn parse(self, text: &str) -> Option<i128> {
        let [least, most] = self.limits();
        text.parse().ok().filter(|value| (least..=most).contains(value) && (self.is_signed || !text.starts_with('-')))
    }
}

#[derive(Clone, Copy)]
pub enum Test {
    Word {
        word: &'static str,
        place: Place,
        ignores_case: bool,
    },
    Length {
        limit: usize,
        is_most: bool,
        in_chars: bool,
    },
    /// Each character, or some character, is of the class with these indices in [`CLASSES`].
    Class {
        family: usize,
        member: usize,
        is_all: bool,
    },
    /// It parses, and is no greater than `most`. Without `allows_sign`, it must be digits alone.
    Number {
        integer: Integer,
        most: Option<i128>,
        allows_sign: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Clause {
    pub part: Part,
    pub trim: Trim,
    pub test: Test,
    pub is_negated: bool,
}

impl Clause {
    pub fn holds(&self, text: &str) -> bool {
        let text = match self.part {
            Part::Whole => text,
            Part::Before(sign) => &text[..text.find(sign).unwrap_or(text.len())],
            Part::After(sign) => text.find(sign).map_or("", |at| &text[at + 1..]),
            Part::AfterLast(sign) => text.rfind(sign).map_or("", |at| &text[at + 1..]),
        };
        let text = match self.trim {
            Trim::None => text,
            Trim::Both => text.trim(),
            Trim::Start => text.trim_start(),
            Trim::End => text.trim_end(),
            Trim::Ascii => text.trim_ascii(),
        };
        self.test.holds(text) != self.is_negated
    }

    /// Its source, for the text `s`.
    pub fn text(&self) -> String {
        let part = match self.part {
            Part::Whole => "s".to_owned(),
            Part::Before(sign) => format!("s.split({sign:?}).next().unwrap_or_default()"),
            Part::After(sign) => format!("s.split_once({sign:?}).unwrap_or_default().1"),
            Part::AfterLast(sign) => format!("s.rsplit_once({sign:?}).unwrap_or_default().1"),
        };
        let trim = ["", ".trim()", ".trim_start()", ".trim_end()", ".trim_ascii()"][self.trim as usize];
        let test = self.test.text(&format!("{part}{trim}"));
        if self.is_negated { format!("!({test})") } else { test }
    }
}

impl Test {
    fn holds(self, text: &str) -> bool {
        match self {
            Self::Word { word, place, ignores_case } => {
                let text = if ignores_case { &text.to_ascii_lowercase() } else { text };
                [text == word, text.starts_with(word), text.ends_with(word), text.contains(word)][place as usize]
            }
            Self::Length { limit, is_most, in_chars } => {
                let length = if in_chars { text.chars().count() } else { text.len() };
                if is_most { length <= limit } else { length >= limit }
            }
            Self::Class { family, member, is_all: true } => text.chars().all(CLASSES[family][member].1),
            Self::Class { family, member, is_all: false } => text.chars().any(CLASSES[family][member].1),
            Self::Number { integer, most, allows_sign } => {
                integer.parse(text).is_some_and(|value| most.is_none_or(|most| value <= most))
                    && (allows_sign || !text.starts_with(['+', '-']))
            }
        }
    }

    fn text(self, s: &str) -> String {
        match self {
            Self::Word { word, place: Place::Whole, ignores_case: false } => format!("{s} == {word:?}"),
            Self::Word { word, place: Place::Whole, .. } => format!("{s}.eq_ignore_ascii_case({word:?})"),
            Self::Word { word, place, ignores_case } => {
                let method = ["eq", "starts_with", "ends_with", "contains"][place as usize];
                format!("{s}{}.{method}({word:?})", if ignores_case { ".to_ascii_lowercase()" } else { "" })
            }
            Self::Length { limit, is_most, in_chars } => {
                let length = if in_chars { "chars().count()" } else { "len()" };
                format!("{s}.{length} {} {limit}", if is_most { "<=" } else { ">=" })
            }
            Self::Class { family, member, is_all } => {
                format!("{s}.chars().{}(|c| c.{}())", if is_all { "all" } else { "any" }, CLASSES[family][member].0)
            }
            Self::Number { integer: Integer { is_signed, bits }, most, allows_sign } => {
                let parsed = format!("{s}.parse::<{}{bits}>()", if is_signed { 'i' } else { 'u' });
                let test =
                    most.map_or(format!("{parsed}.is_ok()"), |most| format!("{parsed}.is_ok_and(|n| n <= {most})"));
                if allows_sign { test } else { format!("({s}.bytes().all(|b| b.is_ascii_digit()) && {test})") }
            }
        }
    }
}
