//! A `Decimal` is the sum of a whole number, hundredths and billionths. So the simple ones are sums of money, and the
//! `1999` of `Decimal::new(1999, 2)` is worth trying as it stands.

use logicov_core::suite::Hint;
use rust_decimal::Decimal;

use crate::input::Source;
use crate::input::notation::{Written, notated, numbers, read_fraction};

/// The greatest whole number that is chosen.
const LARGEST: i64 = 10_i64.pow(18);
/// The billionths in a hundredth.
const HUNDREDTH: i64 = 10_000_000;

impl Written for Decimal {
    const EXPECTED: &str = "a number with at most 18 digits before the point and 9 after it";

    fn build(source: &mut Source) -> Option<Self> {
        let hundredths = 100 * i128::from(source.within(-LARGEST..=LARGEST)?) + i128::from(source.draw::<i32>()?);
        let billionths = hundredths * i128::from(HUNDREDTH) + i128::from(source.within(1 - HUNDREDTH..HUNDREDTH)?);
        Some(Self::try_from_i128_with_scale(billionths, 9).ok()?.normalize())
    }

    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (whole, billionths) = read_fraction(unsigned)?;
        let hundredths =
            i32::try_from(i128::from((whole - LARGEST).max(0)) * 100 + i128::from(billionths / HUNDREDTH)).ok()?;
        Some(numbers([whole.min(LARGEST), hundredths.into(), billionths % HUNDREDTH].map(|part| sign * part)))
    }
}

notated! { Decimal = |value: Decimal| Some(value); }
