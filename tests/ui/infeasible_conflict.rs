use logicov::logic_cover;

#[logic_cover(racc, oracle = |x| x > 9)]
fn implied(x: i32) -> bool { x > 9 && x > 2 }

#[logic_cover(coc, oracle = |x| x == 1 || x == 2)]
fn exclusive(x: u8) -> bool { x == 1 || x == 2 }

#[logic_cover(coc, oracle = |n, d| n.checked_div(d).is_some_and(|q| q > 3))]
fn guarded(n: u8, d: u8) -> bool { d != 0 && n / d > 3 }

fn main() {}
