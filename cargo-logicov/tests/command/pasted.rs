//! Code with just the attributes that `scan` proposes for it, which a test in `scan.rs` confirms.
//! That it compiles, and that its generated tests pass, shows that they work.

#[cfg_attr(test, derive(logicov::Input))]
enum State {
    Shut,
    Open,
}

type Current = State;

#[cfg_attr(test, derive(logicov::Input))]
struct Valve<T> {
    state: Current,
    limit: T,
}

#[cfg_attr(test, derive(Debug))]
enum Action {
    Vent,
    Wait,
}

#[cfg_attr(test, logicov::logic_cover)]
impl<T: PartialOrd> Valve<T> {
    #[cfg_attr(test, logicov::logic_cover(mcdc, types(T = i32)))]
    fn action(&self, pressure: T) -> Action {
        if matches!(self.state, State::Shut) && pressure > self.limit { Action::Vent } else { Action::Wait }
    }
}

#[cfg_attr(test, logicov::logic_cover(mcdc, types(N = 4, name = String)))]
fn fits<const N: usize>(name: impl AsRef<str>, is_forced: bool) -> bool {
    is_forced || name.as_ref().len() < N
}

#[cfg_attr(test, logicov::logic_cover(mcdc, types(I = std::vec::IntoIter<u8>), inputs(bytes = |items: Vec<u8>| items.into_iter())))]
fn is_long<I>(bytes: I, is_strict: bool) -> bool
where
    I: ExactSizeIterator<Item = u8>,
{
    is_strict && bytes.len() > 2
}

#[cfg_attr(test, logicov::logic_cover(mcdc, infeasible = "skip"))]
fn is_large(x: u8, is_known: bool) -> bool {
    x > 9 && is_known && x > 2
}

#[cfg_attr(test, derive(logicov::Input))]
struct Tank(u8);

#[cfg_attr(test, logicov::logic_cover)]
trait Gauge {
    fn level(&self) -> u8;

    #[cfg_attr(test, logicov::logic_cover(mcdc, types(Self = Tank)))]
    fn is_low(&self, is_draining: bool) -> bool {
        is_draining && self.level() < 10
    }
}

impl Gauge for Tank {
    fn level(&self) -> u8 {
        self.0
    }
}
