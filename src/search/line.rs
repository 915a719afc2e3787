//! Driving the two sides of a comparison together by changing one number: the secant method, and
//! bisection once the boundary is bracketed.

use crate::input::{Choice, Tape};

const MAX_STEPS: usize = 80;
/// The longest list that a leap may ask for.
const MAX_LENGTH: u128 = 1 << 17;

/// Tries values for the choice at `index` that bring the gap, which is `gap` on `tape`, to zero, and
/// then their neighbours. `measure` runs a tape and returns its gap. Says whether the choice matters.
pub(super) fn close_gap(tape: &Tape, index: usize, gap: f64, measure: &mut dyn FnMut(Tape) -> Option<f64>) -> bool {
    let mut measure = |choice: Choice| {
        (!choice.kind.is_list() || choice.value <= MAX_LENGTH)
            .then(|| measure(tape.with(index, choice)))?
            .filter(|gap| gap.is_finite())
    };
    let start = tape.0[index];
    if !start.number().is_finite() {
        return measure(start.simplest()).is_some();
    }
    // A step must be large enough to show through a division, a shift or rounding.
    let scale = if start.kind.is_float() { (start.number().abs() / 1024.0).max(1.0) } else { 1.0 };
    let strides: &[f64] =
        if start.kind.is_scalar() { &[1.0, -1.0, 256.0, -256.0, 65536.0, 4294967296.0] } else { &[1.0, -1.0] };
    let mut nudges = strides.iter().map(|stride| start.plus(stride * scale)).filter(|&choice| choice != start);
    let Some(second) = nudges.find_map(|choice| Some((choice, measure(choice).filter(|&moved| moved != gap)?))) else {
        return false;
    };

    let (mut old, mut new) = ((start, gap), second);
    let mut best = if new.1.abs() < gap.abs() { new } else { old };
    let mut misses = 0;
    for step in 0..MAX_STEPS {
        let bracketed = old.1.signum() != new.1.signum();
        let secant = new.0.plus(-new.1 * new.0.above(old.0) / (new.1 - old.1));
        let stalls = secant == new.0 || secant == old.0;
        let next = if bracketed && (step % 2 == 1 || stalls) {
            old.0.halfway(new.0)
        } else {
            Some(secant).filter(|_| !stalls)
        };
        let Some(mut next) = next.filter(|_| best.1 != 0.0 && misses < 3) else { break };
        // Where the leap overflows or leaves the decision, a shorter one may not.
        let mut measured = measure(next);
        for _ in 0..6 {
            let Some(nearer) = next.halfway(new.0).filter(|_| measured.is_none()) else { break };
            (next, measured) = (nearer, measure(nearer));
        }
        let Some(moved) = measured else { break };
        let keeps_old = bracketed && moved.signum() == new.1.signum();
        if moved == new.1 && !bracketed {
            break;
        }
        (old, new) = (if keeps_old { old } else { new }, (next, moved));
        misses += usize::from(!bracketed && moved.abs() >= best.1.abs());
        if moved.abs() <= best.1.abs() {
            best = new;
        }
    }
    for up in [true, false] {
        if best.0.kind.is_float() {
            measure(best.0.plus(if up { 1.0 } else { -1.0 }));
        }
        measure(best.0.neighbour(up));
    }
    true
}

/// The indices of the choices that [`close_gap`] can work on.
pub(super) fn numbers(tape: &Tape) -> Vec<usize> {
    (0..tape.0.len()).filter(|&index| tape.0[index].kind.is_scalar() || tape.0[index].kind.is_list()).collect()
}
