use logicov::logic_cover;

#[logic_cover(racc, oracle = |x, a, b, c| match x { ..5 => a, 5 => b, _ => c })]
fn band(x: u8, a: bool, b: bool, c: bool) -> bool { (x < 5 && a) || (x == 5 && b) || (x > 5 && c) }

#[logic_cover(cacc, oracle = |x| x == 0)]
fn in_step(x: u8) -> bool { (x % 2 == 0) == (x & 1 == 0) }

fn main() {}
