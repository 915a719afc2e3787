use logicov::{Input, logic_cover};

const TRIP: u16 = 4200;
const WARN: u16 = TRIP - 100;

#[derive(Clone, Copy, PartialEq, Input)]
enum Mode { Idle, Run, Fault }

#[derive(Input)]
struct Cell { millivolts: u16, celsius: u8, mode: Mode }

#[logic_cover]
impl Cell {
    const HOT: u32 = 300;

    #[logic_cover(racc, oracle = |cell| cell.millivolts > 4200)]
    fn is_tripped(&self) -> bool { self.millivolts > TRIP && self.millivolts > WARN }

    #[logic_cover(pc, oracle = |_| true)]
    fn is_cool(&self) -> bool { u32::from(self.celsius) < Self::HOT }

    #[logic_cover(mcdc, oracle = |cell| cell.mode == Mode::Run)]
    fn is_running(&self) -> bool { self.mode == Mode::Run && self.mode != Mode::Fault }
}

#[logic_cover(mcdc, oracle = |x, _| x > 5)]
fn dead(x: u8, b: bool) -> bool { if x > 5 { return true; } x > 9 && b }

fn main() {}
