//! Growing the dictionary as a survey goes on: from small values and the function's literals, to its named constants,
//! to large values, to the literals of the whole file and the examples of the crate.

use std::collections::HashSet;
use std::rc::Rc;

use crate::search::Survey;

/// The latest inputs of the corpus that are run again, to read the named constants that they get to.
const READERS: usize = 8;

#[derive(Default)]
pub struct Widener {
    has_constants: bool,
    has_nearby: bool,
}

impl Widener {
    /// Adds to the dictionary of `survey` what its budget allows by now.
    pub fn widen(&mut self, survey: &mut Survey) {
        let spent = survey.runner.calls();
        let bold = survey.budget.allows_large_values(spent);
        if !std::mem::replace(&mut self.has_constants, true) || bold && !survey.dictionary.bold {
            let latest: Vec<_> = survey.corpus().samples().iter().rev().take(READERS).cloned().collect();
            let (dictionary, mut read) = (Rc::make_mut(&mut survey.dictionary), HashSet::new());
            for text in latest.iter().flat_map(|sample| survey.runner.constants(&sample.tape)) {
                if read.insert(text.clone()) {
                    dictionary.own.scan(&text);
                }
            }
            dictionary.bold = bold;
        }
        if survey.budget.allows_nearby_constants(spent) && !std::mem::replace(&mut self.has_nearby, true) {
            let nearby = &survey.runner.function.suite.nearby;
            let dictionary = Rc::make_mut(&mut survey.dictionary);
            dictionary.nearby.extend(nearby.around.iter().chain(&nearby.called));
            dictionary.examples.extend(&nearby.examples);
        }
    }
}
