use logicov::logic_cover;

#[logic_cover(racc, oracle = |x, _| x < 0)]
fn dead_decision(x: i32, on: bool) -> bool {
    if x < 0 { return true; }
    if x < -2 { return on && x == -7; }
    false
}

#[logic_cover(pc, oracle = |n| n % 2)]
fn dead_arm(n: u8) -> u8 { match n % 2 { 0 => 0, 1 => 1, _ => 2 } }

fn main() {}
