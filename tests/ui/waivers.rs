use logicov::logic_cover;

#[logic_cover(racc, waive(clause = "a"), waive(reason = "why"), waive(test = "a_true", reason = " "), oracle = |a| a)]
fn malformed(a: bool) -> bool { a }

#[logic_cover(racc, waive(clause = "hi != 0", reason = "gone"), waive(test = "lo_lt_hi_tru", reason = "typo"), oracle = |lo, hi| lo < hi)]
fn stale(lo: u8, hi: u8) -> bool { lo < hi }

fn main() {}
