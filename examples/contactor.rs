//! A state machine. The oracle makes each change to its own copy, and the tests compare the two.

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(logicov::Input))]
enum Mode {
    Open,
    Precharging { ticks: u8 },
    Closed,
    Tripped,
}

#[derive(Debug)]
#[cfg_attr(test, derive(logicov::Input))]
struct Contactor {
    mode: Mode,
    trips: u16,
}

const PRECHARGE_TICKS: u8 = 3;

#[cfg_attr(test, logicov::logic_cover)]
impl Contactor {
    #[cfg_attr(test, logicov::logic_cover(mcdc, oracle = specified))]
    fn step(&mut self, wanted: bool, celsius: i16, millivolts: u16) {
        if self.mode == Mode::Tripped {
            return;
        }
        if celsius > 60 || millivolts < 2800 {
            self.mode = Mode::Tripped;
            self.trips = self.trips.saturating_add(1);
            return;
        }
        self.mode = match self.mode {
            _ if !wanted => Mode::Open,
            Mode::Open => Mode::Precharging { ticks: 0 },
            Mode::Precharging { ticks } if ticks < PRECHARGE_TICKS => Mode::Precharging { ticks: ticks + 1 },
            _ => Mode::Closed,
        };
    }
}

/// The transition table of the specification.
#[cfg(test)]
fn specified(contactor: &mut Contactor, wanted: bool, celsius: i16, millivolts: u16) {
    let is_safe = (..=60).contains(&celsius) && (2800..).contains(&millivolts);
    let (mode, trips) = match (contactor.mode, is_safe, wanted) {
        (Mode::Tripped, _, _) => (Mode::Tripped, 0),
        (_, false, _) => (Mode::Tripped, 1),
        (_, true, false) => (Mode::Open, 0),
        (Mode::Open, true, true) => (Mode::Precharging { ticks: 0 }, 0),
        (Mode::Precharging { ticks: ticks @ 0..=2 }, true, true) => (Mode::Precharging { ticks: ticks + 1 }, 0),
        (Mode::Precharging { .. } | Mode::Closed, true, true) => (Mode::Closed, 0),
    };
    *contactor = Contactor { mode, trips: contactor.trips.saturating_add(trips) };
}

fn main() {
    let mut contactor = Contactor { mode: Mode::Open, trips: 0 };
    for celsius in [20, 20, 20, 20, 20, 75] {
        contactor.step(true, celsius, 3700);
        println!("{contactor:?}");
    }
}
