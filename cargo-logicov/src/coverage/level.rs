//! Outcomes, and the one definition of the coverage level.

use std::fmt;

use logicov_core::record;
use serde::Serialize;

/// What a requirement or one of its tests came to, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Met,
    Waived,
    Infeasible,
    Relaxed,
    Missing,
    NotFound,
    Failed,
}

impl Outcome {
    /// Whether a level takes it into account.
    pub fn counts(self) -> bool {
        !matches!(self, Self::Waived | Self::Infeasible)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Waived => "waived",
            Self::Infeasible => "infeasible",
            Self::Relaxed => "relaxed",
            Self::Missing => "missing",
            Self::NotFound => "not found",
            Self::Failed => "failed",
        }
    }
}

impl From<record::Outcome> for Outcome {
    fn from(outcome: record::Outcome) -> Self {
        match outcome {
            record::Outcome::Met => Self::Met,
            record::Outcome::Waived => Self::Waived,
            record::Outcome::Infeasible => Self::Infeasible,
            record::Outcome::Relaxed => Self::Relaxed,
            record::Outcome::Missing => Self::Missing,
            record::Outcome::NotFound => Self::NotFound,
            record::Outcome::Failed => Self::Failed,
        }
    }
}

/// The met requirements, out of those that are neither infeasible nor waived. A relaxed one is not met.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Level {
    /// Rounded down to a tenth, so that 100 means all. There is none if nothing counts.
    pub percent: Option<f64>,
    pub counted: usize,
    pub met: usize,
    pub failed: usize,
    pub relaxed: usize,
    pub not_found: usize,
    pub missing: usize,
    pub infeasible: usize,
    pub waived: usize,
}

impl FromIterator<Outcome> for Level {
    fn from_iter<T: IntoIterator<Item = Outcome>>(outcomes: T) -> Self {
        let mut level = Self::default();
        for outcome in outcomes {
            *match outcome {
                Outcome::Met => &mut level.met,
                Outcome::Waived => &mut level.waived,
                Outcome::Infeasible => &mut level.infeasible,
                Outcome::Relaxed => &mut level.relaxed,
                Outcome::Missing => &mut level.missing,
                Outcome::NotFound => &mut level.not_found,
                Outcome::Failed => &mut level.failed,
            } += 1;
            level.counted += usize::from(outcome.counts());
        }
        level.percent = (level.met * 1000).checked_div(level.counted).map(|tenths| tenths as f64 / 10.0);
        level
    }
}

impl Level {
    /// Compares the exact share. Where nothing counts, nothing has been shown, which reaches only 0.
    pub fn reaches(&self, percent: f64) -> bool {
        (self.met * 100) as f64 / self.counted.max(1) as f64 >= percent
    }

    pub fn percentage(&self) -> String {
        self.percent.map_or("n/a".to_owned(), |percent| format!("{percent:.1}%"))
    }

    /// The counts behind the percentage. Those that it leaves out are there even if they are 0.
    pub fn counts(&self) -> String {
        let unmet = [
            (self.failed, Outcome::Failed),
            (self.not_found, Outcome::NotFound),
            (self.missing, Outcome::Missing),
            (self.relaxed, Outcome::Relaxed),
        ];
        let unmet = unmet.iter().filter(|(count, _)| *count > 0);
        let unmet: String = unmet.map(|(count, outcome)| format!(", {count} {}", outcome.word())).collect();
        format!("{} of {} met{unmet}; {} infeasible, {} waived", self.met, self.counted, self.infeasible, self.waived)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.percentage(), self.counts())
    }
}

#[cfg(test)]
mod tests {
    use std::iter::repeat_n;

    use super::Outcome::*;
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
}
