//! Dates and times of day, for [`SystemTime`] and the types of other crates.
//!
//! The simplest date is the first day of 2026, and a choice is a distance from that. Days and seconds carry over into the
//! larger units. So the search can set a month or an hour directly, and can also close any gap by moving one number.

#[cfg(test)]
mod tests;

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use logicov_core::suite::Hint;

use super::Source;
use super::notation::{Written, digits, notated, numbers, read_fraction};

const ORIGIN: i64 = 2026;
const YEARS: (i64, i64) = (1, 9999);

/// In nanoseconds.
pub(super) const SECOND: i64 = 1_000_000_000;
pub(super) const DAY: i64 = 86_400 * SECOND;

/// The days from the start of 1970 to that of a month.
fn days_before(year: i64, month: i64) -> i64 {
    // A year that starts in March has its leap day at its end.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719_468
}

/// The first and the last day that there is.
fn all_days() -> (i64, i64) {
    (days_before(YEARS.0, 1), days_before(YEARS.1 + 1, 1) - 1)
}

/// A date, as the days since the start of 1970.
pub(super) struct Day(pub i64);

impl Written for Day {
    const EXPECTED: &str = "a date, as in \"2026-01-31\"";

    fn build(source: &mut Source) -> Option<Self> {
        let (year, month) = (ORIGIN + source.within(YEARS.0 - ORIGIN..=YEARS.1 - ORIGIN)?, source.within(1..=12)?);
        let (first, last) = all_days();
        Some(Self((days_before(year, month) + source.within(first - last..=last - first)?).clamp(first, last)))
    }

    fn write(&self) -> String {
        let latest = (self.0 - all_days().0) / 365 + YEARS.0;
        let year = (YEARS.0..=latest).rfind(|&year| days_before(year, 1) <= self.0).unwrap_or(YEARS.0);
        let month = (1..=12).rfind(|&month| days_before(year, month) <= self.0).unwrap_or(1);
        format!("{year:04}-{month:02}-{:02}", self.0 - days_before(year, month) + 1)
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        let [year, month, day] = text.split('-').map(digits).collect::<Option<Vec<_>>>()?[..] else { return None };
        let length = || days_before(year + month / 12, month % 12 + 1) - days_before(year, month);
        ((YEARS.0..=YEARS.1).contains(&year) && (1..=12).contains(&month) && (1..=length()).contains(&day))
            .then(|| numbers([year - ORIGIN, month, day - 1]))
    }
}

/// The nanoseconds of a time of day that may be up to so many `seconds` beyond that day.
fn time(source: &mut Source, seconds: i64) -> Option<i128> {
    let minutes = 60 * source.within(0..24_i64)? + source.within(0..60_i64)?;
    let seconds = 60 * minutes + source.within(-seconds..=seconds)?;
    Some(i128::from(seconds) * i128::from(SECOND) + i128::from(source.within(1 - SECOND..SECOND)?))
}

/// A time of day, as the nanoseconds since midnight.
pub(super) struct Clock(pub i64);

impl Written for Clock {
    const EXPECTED: &str = "a time of day, as in \"23:59:30\"";

    fn build(source: &mut Source) -> Option<Self> {
        Some(Self(time(source, DAY / SECOND)?.clamp(0, (DAY - 1).into()) as i64))
    }

    fn write(&self) -> String {
        let (seconds, fraction) = (self.0 / SECOND, format!(".{:09}", self.0 % SECOND));
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        format!("{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        let (hour, rest) = text.split_once(':')?;
        let (minute, second) = rest.split_once(':').unwrap_or((rest, "0"));
        let (hour, minute, (second, nanos)) = (digits(hour)?, digits(minute)?, read_fraction(second)?);
        (hour < 24 && minute < 60 && second < 60).then(|| numbers([hour, minute, second, nanos]))
    }
}

/// A date and a time, as the nanoseconds since the start of 1970. It is in UTC, or else in no zone.
pub(super) struct Moment<const IS_UTC: bool>(pub i128);

impl<const IS_UTC: bool> Moment<IS_UTC> {
    pub fn split(&self) -> (Day, Clock) {
        (Day(self.0.div_euclid(DAY.into()) as i64), Clock(self.0.rem_euclid(DAY.into()) as i64))
    }
}

impl<const IS_UTC: bool> Written for Moment<IS_UTC> {
    const EXPECTED: &str =
        if IS_UTC { "a time in UTC, as in \"2026-01-31T23:59:30Z\"" } else { "a time, as in \"2026-01-31T23:59:30\"" };

    fn build(source: &mut Source) -> Option<Self> {
        let ((first, last), start) = (all_days(), |day: i64| i128::from(day) * i128::from(DAY));
        let nanos = start(Day::build(source)?.0) + time(source, (last - first + 1) * (DAY / SECOND))?;
        Some(Self(nanos.clamp(start(first), start(last + 1) - 1)))
    }

    fn write(&self) -> String {
        let (day, clock) = self.split();
        format!("{}T{}{}", day.write(), clock.write(), if IS_UTC { "Z" } else { "" })
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        let text = text.strip_suffix('Z').filter(|_| IS_UTC).unwrap_or(text);
        let (day, clock) = text.split_once(['T', ' ']).unwrap_or((text, "00:00"));
        Some([Day::read(day)?, Clock::read(clock)?].concat())
    }
}

notated! {
    SystemTime = |moment: Moment<true>| {
        let (nanos, second) = (moment.0.unsigned_abs(), SECOND as u128);
        let distance = Duration::new((nanos / second) as u64, (nanos % second) as u32);
        if moment.0 < 0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) }
    };
}
