use std::iter::repeat_n;

use logicov_core::record::Outcome::*;

use super::*;

#[test]
fn only_infeasible_and_waived_requirements_are_left_out() {
    let level = Level::from_iter([Met, Relaxed, Failed, NotFound, Infeasible, Waived]);
    assert_eq!(level.to_string(), "25.0% (1 of 4 met, 1 failed, 1 not found, 1 relaxed; 1 infeasible, 1 waived)");
}

#[test]
fn nearly_all_is_not_all() {
    let level: Level = repeat_n(Met, 99_999).chain([Missing]).collect();
    assert_eq!(level.percentage(), "99.9%");
    assert!(level.reaches(99.999) && !level.reaches(100.0));
}

#[test]
fn nothing_to_count_is_no_level() {
    let level = Level::from_iter([Waived, Infeasible]);
    assert_eq!(level.percentage(), "n/a");
    assert!(level.reaches(0.0) && !level.reaches(0.1));
}
