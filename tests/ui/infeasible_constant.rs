use logicov::logic_cover;

#[logic_cover(racc, oracle = |_, on| on)]
fn always(n: u8, on: bool) -> bool { n <= u8::MAX && on }

#[logic_cover(pc, oracle = |_| false)]
fn never(x: i32) -> bool { x > 9 && x < 2 }

#[logic_cover(cc, oracle = |x| x >= 9)]
fn settled_earlier(x: i32) -> bool { if x < 9 { return false; } x > 2 }

#[logic_cover(cc, assume = |x| x > 9, oracle = |_| true)]
fn settled_by_the_precondition(x: i32) -> bool { x > 2 }

#[logic_cover(cc, oracle = |_| true)]
fn settled_by_overflow(x: u8) -> bool { x + 200 > 100 }

fn main() {}
