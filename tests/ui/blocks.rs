use logicov::logic_cover;

#[logic_cover(pwc, inputs(m = 0..3), oracle = |n, m, x| x || n > m)]
fn no_lists(n: u32, m: u32, x: bool) -> bool { n > m || x }

#[logic_cover(mbcc, inputs(n = [1, 2]), base(n = [1, 7], m = [1]), oracle = |n| n > 1)]
fn wrong_bases(n: u32) -> bool { n > 1 }

#[logic_cover(racc, base(n = [1]), oracle = |n| n > 1)]
fn needless_base(n: u32) -> bool { n > 1 }

#[logic_cover(twc, agrees = 1, oracle = |n| n > 1)]
fn no_strength(n: u32) -> bool { n > 1 }

fn main() {}
