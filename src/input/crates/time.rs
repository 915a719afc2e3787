//! The dates, times and offsets of the crate `time`.

use time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime, UtcOffset, Weekday};

use super::zones::{Offset, Zoned, named, span};
use crate::input::calendar::{Clock, Day, Moment};
use crate::input::notation::notated;
use crate::input::{Input, Source};

fn date(day: &Day) -> Option<Date> {
    OffsetDateTime::UNIX_EPOCH.date().checked_add(Duration::days(day.0))
}

fn time(clock: &Clock) -> Time {
    Time::MIDNIGHT + Duration::nanoseconds(clock.0)
}

fn both((day, clock): (Day, Clock)) -> Option<PrimitiveDateTime> {
    Some(date(&day)?.with_time(time(&clock)))
}

fn east(offset: &Offset) -> Option<UtcOffset> {
    UtcOffset::from_whole_seconds(60 * offset.0).ok()
}

notated! {
    Date = |day: Day| date(&day);
    Time = |clock: Clock| Some(time(&clock));
    PrimitiveDateTime = |moment: Moment<false>| both(moment.split());
    UtcDateTime = |moment: Moment<true>| Some(both(moment.split())?.as_utc());
    UtcOffset = |offset: Offset| east(&offset);
    OffsetDateTime = |zoned: Zoned| Some(both(zoned.0.split())?.assume_offset(east(&zoned.1)?));
}

impl Input for Duration {
    fn draw(source: &mut Source) -> Option<Self> {
        span(source).map(|(seconds, nanos)| Self::new(seconds, nanos as i32))
    }
}

named!(Weekday: Monday Tuesday Wednesday Thursday Friday Saturday Sunday);
named!(Month: January February March April May June July August September October November December);
