//! The dates, times and offsets of chrono.

use chrono::{DateTime, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc, Weekday};

use super::zones::{Offset, Zoned, named, span};
use crate::input::calendar::{Clock, Day, Moment, SECOND};
use crate::input::notation::notated;
use crate::input::{Input, Source};

fn date(day: &Day) -> Option<NaiveDate> {
    Some(DateTime::from_timestamp(day.0 * 86_400, 0)?.date_naive())
}

fn time(clock: &Clock) -> Option<NaiveTime> {
    NaiveTime::from_num_seconds_from_midnight_opt((clock.0 / SECOND) as u32, (clock.0 % SECOND) as u32)
}

fn both((day, clock): (Day, Clock)) -> Option<NaiveDateTime> {
    Some(date(&day)?.and_time(time(&clock)?))
}

fn east(offset: &Offset) -> Option<FixedOffset> {
    FixedOffset::east_opt(60 * offset.0)
}

notated! {
    NaiveDate = |day: Day| date(&day);
    NaiveTime = |clock: Clock| time(&clock);
    NaiveDateTime = |moment: Moment<false>| both(moment.split());
    DateTime<Utc> = |moment: Moment<true>| Some(both(moment.split())?.and_utc());
    FixedOffset = |offset: Offset| east(&offset);
    DateTime<FixedOffset> = |zoned: Zoned| both(zoned.0.split())?.and_local_timezone(east(&zoned.1)?).single();
}

impl Input for TimeDelta {
    fn draw(source: &mut Source) -> Option<Self> {
        let (seconds, nanos) = span(source)?;
        Self::try_seconds(seconds)?.checked_add(&Self::nanoseconds(nanos))
    }
}

named!(Weekday: Mon Tue Wed Thu Fri Sat Sun);
named!(Month: January February March April May June July August September October November December);
