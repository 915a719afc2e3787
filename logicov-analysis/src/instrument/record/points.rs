//! The edits that mark arms and exits.

use logicov_core::criteria::About;

use super::sites::{Extent, Scrutinee, Site};
use super::{Layer, RECORDER, Sight, Writer, declaration};

impl Writer<'_> {
    /// Marks the `wanted` points, which are in order.
    pub(super) fn points(&mut self, wanted: &[usize]) {
        let is_wanted = |point: &usize| wanted.binary_search(point).is_ok();
        for site in self.sites {
            match site {
                Site::Match { extent, scrutinee } if !self.is_quoted(extent) => {
                    self.arms(extent, scrutinee, &is_wanted)
                }
                Site::Exit { point, extent, may_leave: false } if is_wanted(point) => {
                    let hit = self.call("hit", *point, 1);
                    self.wrap(extent, Layer::Exit, format!("{{ {hit});"), "}");
                }
                Site::Exit { point, extent, may_leave: true } if is_wanted(point) => {
                    let after = self.call("after", *point, 1);
                    self.wrap(extent, Layer::Exit, format!("{after},"), ")");
                }
                Site::Question { point, operand } if is_wanted(point) => {
                    let cell = self.cells(*point, 1);
                    self.wrap(operand, Layer::Exit, format!("{RECORDER}::question({cell},"), ")");
                }
                Site::End { point, offset } if is_wanted(point) => {
                    let hit = self.call("hit", *point, 1);
                    self.wrap(&(*offset..*offset), Layer::Exit, format!("; {hit});"), "");
                }
                _ => {}
            }
        }
    }

    /// Adds cells for so many points from `first` on, and returns the expression for the position of the first.
    fn cells(&mut self, first: usize, count: usize) -> String {
        let cells: Vec<_> = (first..first + count).map(|point| self.out.table.cell(Sight::Point(point))).collect();
        self.position(cells[0], (first..first + count).map(About::Point))
    }

    /// The start of a call of the marker with this `name`, on new cells.
    fn call(&mut self, name: &str, first: usize, count: usize) -> String {
        format!("{}({}", self.marker(name), self.cells(first, count))
    }

    /// Marks the arms of the `match` at `extent`. A look beforehand tells by which of several alternatives one is entered.
    fn arms(&mut self, extent: &Extent, scrutinee: &Scrutinee, is_wanted: &dyn Fn(&usize) -> bool) {
        let (state, mut patterns) = (format!("__logicov_arms_{}", extent.start), Vec::new());
        for site in self.sites {
            let Site::Arm { within, first, alternatives, guard, body } = site else { continue };
            if within != extent || !is_wanted(first) {
                continue;
            } else if alternatives.len() == 1 {
                let hit = self.call("hit", *first, 1);
                self.wrap(body, Layer::Arm, format!("{{ {hit});"), "}");
                continue;
            }
            let (bits, entered) = (
                format!("{}, {}", patterns.len(), alternatives.len()),
                self.call("entered", *first, alternatives.len()),
            );
            self.wrap(body, Layer::Arm, format!("{{ {entered}, {bits}, &{state});"), "}");
            // Where the guard fails, Rust goes on to the next alternative that matches.
            if let Some(guard) = guard {
                self.wrap(guard, Layer::Arm, "(", format!(") || {RECORDER}::pass_over({bits}, &mut {state})"));
            }
            patterns.extend(alternatives);
        }
        if !patterns.is_empty() {
            let start = declaration(&state, patterns.len());
            let look = self.look(scrutinee, patterns.into_iter().enumerate(), &state);
            self.wrap(extent, Layer::Host, format!("{{ {start} {look}"), "}");
        }
    }
}
