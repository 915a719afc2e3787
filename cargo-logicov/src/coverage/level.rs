//! The one definition of the coverage level.

#[cfg(test)]
mod tests;

use std::fmt;

use logicov_core::record::Outcome;
use serde::Serialize;

use super::Requirement;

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
    pub not_seen: usize,
    pub not_forced: usize,
    pub missing: usize,
    pub infeasible: usize,
    pub waived: usize,
}

impl<'a> FromIterator<&'a Requirement> for Level {
    fn from_iter<T: IntoIterator<Item = &'a Requirement>>(requirements: T) -> Self {
        requirements.into_iter().map(|requirement| requirement.outcome).collect()
    }
}

impl FromIterator<Outcome> for Level {
    fn from_iter<T: IntoIterator<Item = Outcome>>(outcomes: T) -> Self {
        Self::default().changed(outcomes, |count| *count += 1)
    }
}

impl Level {
    /// The level that is left when some of its `outcomes` are taken out.
    pub fn without(self, outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        self.changed(outcomes, |count| *count -= 1)
    }

    fn changed(mut self, outcomes: impl IntoIterator<Item = Outcome>, change: fn(&mut usize)) -> Self {
        for outcome in outcomes {
            change(match outcome {
                Outcome::Met => &mut self.met,
                Outcome::Waived => &mut self.waived,
                Outcome::Infeasible => &mut self.infeasible,
                Outcome::Relaxed => &mut self.relaxed,
                Outcome::Missing => &mut self.missing,
                Outcome::NotSeen => &mut self.not_seen,
                Outcome::NotForced => &mut self.not_forced,
                Outcome::NotFound => &mut self.not_found,
                Outcome::Failed => &mut self.failed,
            });
            if outcome.counts() {
                change(&mut self.counted);
            }
        }
        self.percent = (self.met * 1000).checked_div(self.counted).map(|tenths| tenths as f64 / 10.0);
        self
    }

    /// How many requirements count and are not met.
    pub fn gaps(&self) -> usize {
        self.counted - self.met
    }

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
            (self.not_seen, Outcome::NotSeen),
            (self.not_forced, Outcome::NotForced),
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
