use logicov::logic_cover;

#[logic_cover(racc, oracle = |a, _| a)]
fn absorb(a: bool, b: bool) -> bool { a || (a && b) }

fn main() {}
