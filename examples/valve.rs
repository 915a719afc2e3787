//! A method on a type with an invariant, which its constructor keeps for the tests too.

/// What a valve is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(logicov::Input))]
pub enum State {
    /// Closed.
    Shut,
    /// Open.
    Venting,
    /// Closed by hand, and to stay so below the burst pressure.
    Locked,
}

/// A relief valve. It opens at a pressure below the one at which its vessel bursts.
#[derive(Debug)]
#[cfg_attr(test, derive(logicov::Input), input(from = |state: State, opens: u32, bursts: u32| Self::new(state, opens, bursts)))]
pub struct Valve {
    state: State,
    opens: u32,
    bursts: u32,
}

#[cfg_attr(test, logicov::logic_cover)]
impl Valve {
    /// A valve, unless it would open too late.
    pub fn new(state: State, opens: u32, bursts: u32) -> Option<Self> {
        (opens < bursts).then_some(Self { state, opens, bursts })
    }

    /// Whether the valve has to be opened now.
    #[cfg_attr(test, logicov::logic_cover(mcdc, oracle = |valve, pressure| match valve.state {
        State::Shut => pressure > valve.opens,
        State::Locked => pressure >= valve.bursts,
        State::Venting => false,
    }))]
    pub fn must_vent(&self, pressure: u32) -> bool {
        self.state != State::Venting && (pressure >= self.bursts || self.state == State::Shut && pressure > self.opens)
    }
}

fn main() {
    println!("{:?}", Valve::new(State::Shut, 8, 12).map(|valve| valve.must_vent(9)));
}
