//! A `fmt::Formatter` with options of the search's choosing. Only `write!` can make one, so each set has its own.

use std::cell::Cell;
use std::fmt::{self, Alignment, Debug, Display, Formatter};

use super::{OfText, Writer};
use crate::input::{Form, Input, Source};

/// The greatest width, and the greatest precision.
const MAX_WIDTH: u8 = 64;

/// What a formatter is made of.
pub struct Formatting {
    writer: Writer<OfText>,
    alternate: bool,
    sign_plus: bool,
    zero_pad: bool,
    align: Option<Alignment>,
    width: Option<usize>,
    precision: Option<usize>,
}

/// An option that `draw` gives the value of.
fn optional<T>(source: &mut Source, draw: fn(&mut Source) -> Option<T>) -> Option<Option<T>> {
    source.variant(2, |source, index| {
        source.label(Form::StandardEnum, &[("None", &[]), ("Some", &[])]);
        if index == 0 { Some(None) } else { draw(source).map(Some) }
    })
}

impl Input for Formatting {
    #[inline]
    fn draw(source: &mut Source) -> Option<Self> {
        source.label(
            Form::Parts,
            &[("", &["fails_after", "alternate", "sign_plus", "zero_pad", "align", "width", "precision"])],
        );
        let number = |source: &mut Source| source.within(0..=MAX_WIDTH).map(usize::from);
        Some(Self {
            writer: Writer::drawn(source)?,
            alternate: source.draw()?,
            sign_plus: source.draw()?,
            zero_pad: source.draw()?,
            align: source.variant(4, |source, index| {
                source.label(Form::StandardEnum, &[("None", &[]), ("Left", &[]), ("Center", &[]), ("Right", &[])]);
                Some([None, Some(Alignment::Left), Some(Alignment::Center), Some(Alignment::Right)][index])
            })?,
            width: optional(source, number)?,
            precision: optional(source, number)?,
        })
    }
}

/// Writes `$value` with the format that the options choose. Each choice adds a part to it, and maybe an argument.
macro_rules! write_with {
    ($out:ident $value:ident [$($part:literal)*] [$($name:ident)*]) => {
        fmt::write($out, format_args!(concat!("{0:", $($part,)* "}"), $value $(, $name = $name)*))
    };
    ($out:ident $value:ident [$($part:literal)*] $names:tt if $flag:expr => $own:literal; $($rest:tt)*) => {
        if $flag {
            write_with!($out $value [$($part)* $own] $names $($rest)*)
        } else {
            write_with!($out $value [$($part)*] $names $($rest)*)
        }
    };
    ($out:ident $value:ident [$($part:literal)*] [$($name:ident)*] let $number:ident = $option:expr => $own:literal; $($rest:tt)*) => {
        match $option {
            Some($number) => write_with!($out $value [$($part)* $own] [$($name)* $number] $($rest)*),
            None => write_with!($out $value [$($part)*] [$($name)*] $($rest)*),
        }
    };
}

/// A value whose `Display` calls a closure, once.
struct Caller<F>(Cell<Option<F>>);

impl<F: FnOnce(&mut Formatter)> Display for Caller<F> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        self.0.take().into_iter().for_each(|call| call(formatter));
        Ok(())
    }
}

impl Formatting {
    /// Calls `call` with the formatter.
    pub fn lend(&self, call: impl FnOnce(&mut Formatter)) {
        _ = self.write(&mut self.writer.clone(), &Caller(Cell::new(Some(call))));
    }

    #[inline]
    fn write(&self, out: &mut dyn fmt::Write, value: &dyn Display) -> fmt::Result {
        macro_rules! aligned {
            ($align:literal) => {
                write_with! {
                    out value [$align] []
                    if self.sign_plus => "+";
                    if self.alternate => "#";
                    if self.zero_pad => "0";
                    let width = self.width => "width$";
                    let precision = self.precision => ".precision$";
                }
            };
        }
        match self.align {
            None => aligned!(""),
            Some(Alignment::Left) => aligned!("<"),
            Some(Alignment::Center) => aligned!("^"),
            Some(Alignment::Right) => aligned!(">"),
        }
    }
}

/// As the format string that gives it: `"{:>#8}"`.
impl Debug for Formatting {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let mut options = String::from(match self.align {
            None => "",
            Some(Alignment::Left) => "<",
            Some(Alignment::Center) => "^",
            Some(Alignment::Right) => ">",
        });
        let flags = [(self.sign_plus, '+'), (self.alternate, '#'), (self.zero_pad, '0')];
        options.extend(flags.into_iter().filter_map(|(is_set, sign)| is_set.then_some(sign)));
        options.extend(self.width.map(|width| width.to_string()));
        options.extend(self.precision.map(|precision| format!(".{precision}")));
        write!(formatter, "\"{{{}{options}}}\"", if options.is_empty() { "" } else { ":" })?;
        self.writer.fails_after.map_or(Ok(()), |most| write!(formatter, ", which fails after {most} bytes"))
    }
}

#[cfg(test)]
mod tests {
    use logicov_core::logic::Random;

    use super::Formatting;
    use crate::input::{Bounds, Source, Tape};

    #[test]
    fn a_formatter_has_the_options_that_were_drawn() {
        for seed in 0..500 {
            let chance = Some((Random::new(seed), std::rc::Rc::default()));
            let own: Formatting = Source::new(Tape(Vec::new()), chance, Bounds::default()).draw().unwrap();
            let mut seen = None;
            own.lend(|f| {
                seen =
                    Some((f.alternate(), f.sign_plus(), f.sign_aware_zero_pad(), f.align(), f.width(), f.precision()))
            });
            assert_eq!(seen, Some((own.alternate, own.sign_plus, own.zero_pad, own.align, own.width, own.precision)));
        }
    }
}
