use super::{Day, Written, all_days};

#[test]
fn each_day_has_the_date_that_counting_gives() {
    let mut number = all_days().0;
    for year in 1..=9999 {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        for (month, length) in (1..).zip([31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            let date = |day: i64| format!("{year:04}-{month:02}-{day:02}");
            assert_eq!([Day(number).write(), Day(number + length - 1).write()], [date(1), date(length)]);
            assert!(Day::read(&date(length)).is_some() && Day::read(&date(length + 1)).is_none());
            number += length;
        }
    }
    assert_eq!((number - 1, Day(0).write().as_str()), (all_days().1, "1970-01-01"));
}
