//! The edits that record the rows of decisions.

use std::collections::BTreeSet;

use logicov_core::criteria::About;
use logicov_core::logic::{Decision, StepKind};

use super::sites::{Extent, Host, Site, Test};
use super::{Edit, Layer, RECORDER, Sight, Writer, declaration};
use crate::instrument::Coercion;

const QUOTED: &str =
    "a macro uses the text of this argument, which measuring would change; move the decision into a `let`";
const TOO_WIDE: &str = "it has more than 16,384 rows, which is logicov's limit; split it into functions";

/// How an evaluation ends.
enum Ending {
    /// The outcome tells the row. This is the position of the cell for false, which that for true follows.
    Outcome(String),
    /// The bits in the circuit's state do. This is the position of the tree.
    Tree(String),
    /// It is a boolean `let`, and no decision of its own.
    Open,
}

fn state(circuit: usize) -> String {
    format!("__logicov_row_{circuit}")
}

impl<'a> Writer<'a> {
    pub(super) fn circuits(&mut self) {
        let (mut endings, mut kept) = (Vec::new(), BTreeSet::new());
        for (index, decision) in self.model.covered_decisions() {
            let mut used: BTreeSet<_> = self.steps(decision.circuit).into_iter().map(|(circuit, _)| circuit).collect();
            used.extend(self.folded(decision.circuit));
            if used.iter().chain([&decision.circuit]).any(|&circuit| self.is_quoted(&self.extent(circuit))) {
                self.out.unrecorded.push((index, QUOTED));
                continue;
            }
            let Some(ending) = self.ending(index, decision) else {
                self.out.unrecorded.push((index, TOO_WIDE));
                continue;
            };
            endings.push((decision.circuit, ending));
            kept.extend(used.into_iter().filter(|&circuit| circuit != decision.circuit));
        }
        let open: Vec<_> = kept.iter().filter(|own| endings.iter().all(|(circuit, _)| circuit != *own)).collect();
        endings.extend(open.into_iter().map(|&circuit| (circuit, Ending::Open)));
        for (circuit, ending) in endings {
            self.circuit(circuit, &ending, kept.contains(&circuit));
        }
    }

    /// The circuit and the step of each bit in the state of `circuit`.
    fn steps(&self, circuit: usize) -> Vec<(usize, usize)> {
        let own = |(index, step): (usize, &logicov_core::logic::Step)| match step.kind {
            StepKind::Folded(inner) => self.steps(inner),
            _ => vec![(circuit, index)],
        };
        self.model.circuits[circuit].steps.iter().enumerate().flat_map(own).collect()
    }

    /// The circuits of all the `let`s that are folded into `circuit`.
    fn folded(&self, circuit: usize) -> Vec<usize> {
        let inner = |step: &logicov_core::logic::Step| match step.kind {
            StepKind::Folded(inner) => [self.folded(inner), vec![inner]].concat(),
            _ => Vec::new(),
        };
        self.model.circuits[circuit].steps.iter().flat_map(inner).collect()
    }

    /// The first bit of `step` in the state of its `circuit`. For the step after the last, that is the number of bits.
    fn bit(&self, circuit: usize, step: usize) -> usize {
        let before = self.model.circuits[circuit].steps[..step].iter();
        before.map(|own| if let StepKind::Folded(inner) = own.kind { self.steps(inner).len() } else { 1 }).sum()
    }

    fn extent(&self, wanted: usize) -> Extent {
        let own = |site: &Site| match site {
            Site::Circuit { circuit, extent } if *circuit == wanted => Some(extent.clone()),
            _ => None,
        };
        self.sites.iter().find_map(own).unwrap_or_default()
    }

    fn host(&self, circuit: usize) -> Option<&'a Host> {
        let extent = self.extent(circuit);
        let has_let =
            |site: &Site| matches!(site, Site::Pattern { circuit: own, test, .. } if *own == circuit && test.is_let);
        let own = |site: &'a Site| match site {
            Site::Host { condition_end, host } if *condition_end == extent.end => Some(host),
            _ => None,
        };
        // A decision in the last operand of an assertion may end where its comparison does.
        self.sites.iter().filter_map(own).find(|host| match host {
            Host::Comparison { start, .. } => *start == extent.start,
            _ => self.sites.iter().any(has_let),
        })
    }

    /// Adds the cells of `decision`, which has this index, unless they are too many.
    fn ending(&mut self, index: usize, decision: &Decision) -> Option<Ending> {
        let (formula, steps) = (&decision.by_condition, self.steps(decision.circuit));
        let about = [About::Decision(index)];
        if steps.len() == 1
            && formula.evaluate(&[true]) != formula.evaluate(&[false])
            && !matches!(self.host(decision.circuit), Some(Host::Guard { .. }))
        {
            let cells = [false, true].map(|outcome| {
                self.out.table.cell(Sight::Row(index, vec![Some(formula.evaluate(&[true]) == outcome)]))
            });
            return Some(Ending::Outcome(self.position(cells[0], about)));
        }
        // A step that only binds variables is no condition.
        let mut rest = steps.into_iter().enumerate();
        let bit =
            |own: &logicov_core::logic::Condition| Some(rest.find(|(_, step)| *step == (own.circuit, own.step))?.0);
        let bits: Vec<_> = decision.conditions.iter().map(bit).collect::<Option<_>>()?;
        let tree = self.out.table.tree(index, formula, &bits)?;
        Some(Ending::Tree(self.position(tree, about)))
    }

    /// Records `circuit`. If it `is_kept`, it is a boolean `let` whose state outlives it.
    fn circuit(&mut self, circuit: usize, ending: &Ending, is_kept: bool) {
        let (extent, host, name) = (self.extent(circuit), self.host(circuit), state(circuit));
        let has_state = is_kept || !matches!(ending, Ending::Outcome(_));
        let (bits, mut front) = (self.steps(circuit).len(), String::new());
        if has_state {
            // A guard has one more bit, which says that an evaluation has begun.
            front = declaration(&name, bits + 1) + &self.operands(circuit, host);
        }
        // The call that ends it, in two parts that go around its value.
        let (start, end) = match ending {
            Ending::Outcome(cells) => (format!("{}({cells},", self.marker("outcome")), ")".to_owned()),
            Ending::Tree(tree) => (format!("{}({tree},", self.marker("row")), format!(", &{name})")),
            Ending::Open => Default::default(),
        };
        let [on_false, on_true] = [false, true].map(|value| format!("{start} {value} {end};"));
        match host {
            None if is_kept => {
                let own = |site: &Site| match *site {
                    Site::Kept { circuit: own, start } if own == circuit => Some(start..start),
                    _ => None,
                };
                self.wrap(&self.sites.iter().find_map(own).unwrap_or_default(), Layer::Host, front, "");
                self.wrap(&extent, Layer::Circuit, start, end);
            }
            None if has_state => {
                self.wrap(&extent, Layer::Circuit, format!("({{ {front} {start}"), format!("{end} }})"))
            }
            None => {
                let is_reference = |site: &Site| matches!(site, Site::Operand { extent: own, coercion: Coercion::Reference, .. } if *own == extent);
                let (open, close) = if self.sites.iter().any(is_reference) { ("true & (", ")") } else { ("", "") };
                self.wrap(&extent, Layer::Circuit, format!("{start} {open}"), format!("{close}{end}"));
            }
            Some(Host::If { extent, then, otherwise }) => {
                let added = if otherwise.is_some() { String::new() } else { format!("else {{ {on_false} }}") };
                let (open, close) = if has_state { ("{", "}") } else { ("", "") };
                self.wrap(extent, Layer::Host, format!("{open} {front}"), format!("{added} {close}"));
                self.wrap(&(then.start..then.start), Layer::Frame, on_true, "");
                otherwise.iter().for_each(|own| self.wrap(own, Layer::Arm, format!("{{ {on_false}"), "}"));
            }
            Some(Host::While { keyword, body }) => {
                let (before, after) = (format!("loop {{ {front} if"), format!("else {{ {on_false} break }} }}"));
                let edit = Edit::new(keyword.start..body.end + 1, Layer::Host, before, after);
                self.out.edits.push(Edit { removed: keyword.len(), ..edit });
                self.wrap(&(body.start..body.start), Layer::Frame, on_true, "");
            }
            Some(Host::LetElse { statement, otherwise }) => {
                self.wrap(statement, Layer::Host, front, on_true);
                self.wrap(&(otherwise.start + 1..otherwise.start + 1), Layer::Frame, on_false, "");
            }
            Some(Host::Comparison { call, name_end, expects_equal, is_debug, .. }) => {
                let report = format!("|__equal: bool| {start} __equal == {expects_equal} {end}");
                let cfg = if *is_debug { "debug_assertions" } else { "all()" };
                self.wrap(call, Layer::Host, format!("{{ {front} {RECORDER}::compare!({cfg}, {report}, ["), ") }");
                self.wrap(&(*name_end..*name_end), Layer::Frame, "]", "");
            }
            Some(Host::Guard { within, guard, arm_end, has_comma }) => {
                let Ending::Tree(tree) = ending else { return };
                // A guard has no `else`, so one more arm ends an evaluation that has failed.
                let failed = format!("{}({tree}, {bits}, &mut {name})", self.marker("failed"));
                let begin = format!("!{failed} && {RECORDER}::set({bits}, &mut {name}) &&");
                let arm = format!("{} _ if {failed} => loop {{}},", if *has_comma { "" } else { "," });
                self.wrap(within, Layer::Host, format!("{{ {front}"), "}");
                self.wrap(guard, Layer::Circuit, begin, format!("&& {start} true {end}"));
                self.wrap(&(*arm_end..*arm_end), Layer::Frame, arm, "");
            }
        }
    }

    /// Makes each operand of `circuit` set its bit. Returns what has to run before its `host`.
    fn operands(&mut self, circuit: usize, host: Option<&Host>) -> String {
        let (name, mut front) = (state(circuit), String::new());
        for site in self.sites {
            match site {
                Site::Operand { circuit: own, step, extent, coercion } if *own == circuit => {
                    let (open, close) = match coercion {
                        Coercion::None => ("", ""),
                        Coercion::Reference => ("true & (", ")"),
                        Coercion::Negation => ("!!(", ")"),
                    };
                    let bit = self.bit(circuit, *step);
                    let (callee, source) = match self.model.circuits[circuit].steps[*step].kind {
                        StepKind::Folded(inner) => {
                            ("fold", format!(", &{}, {}", state(inner), self.steps(inner).len()))
                        }
                        _ => ("test", String::new()),
                    };
                    let after = format!("{close}{source}, {bit}, &mut {name})");
                    self.wrap(extent, Layer::Operand, format!("{RECORDER}::{callee}({open}"), after);
                }
                Site::Pattern { circuit: own, first, test } if *own == circuit => {
                    let is_alone = self.model.circuits[circuit].steps.len() == test.alternatives.len()
                        && test.extent.end == self.extent(circuit).end
                        && host.is_some_and(|host| !matches!(host, Host::Guard { .. } | Host::Comparison { .. }));
                    front += &self.pattern(test, self.bit(circuit, *first), &name, is_alone);
                }
                _ => {}
            }
        }
        front
    }

    /// Makes `test` set the bits from `first` on. If it `is_alone` in its condition, what has to run in front is returned.
    fn pattern(&mut self, test: &Test, first: usize, state: &str, is_alone: bool) -> String {
        let set = format!("{RECORDER}::set({first}, &mut {state})");
        if test.alternatives.len() > 1 || is_alone {
            let look = self.look(&test.scrutinee, (first..).zip(&test.alternatives), state);
            match test.is_let {
                _ if is_alone => return look,
                true => self.wrap(&test.extent, Layer::Operand, format!("{{ {look} true }} &&"), ""),
                false => self.wrap(&test.extent, Layer::Operand, format!("({{ {look}"), "})"),
            }
        } else if let Some(guard) = &test.guard {
            self.wrap(guard, Layer::Host, format!("{set} && ("), ")");
        } else if test.is_let {
            self.wrap(&test.extent, Layer::Operand, "", format!("&& {set}"));
        } else {
            self.wrap(&test.extent, Layer::Operand, format!("{RECORDER}::test("), format!(", {first}, &mut {state})"));
        }
        String::new()
    }
}
