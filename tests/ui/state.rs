use logicov::logic_cover;

#[logic_cover(racc, effects = false, oracle = |_, _| ())]
fn all_left_out(n: &mut u8, a: bool) { if a { *n = 1 } }

#[logic_cover(racc, compare = |got, want| got == want)]
fn nothing_to_compare_with(a: bool) -> bool { !a }

#[logic_cover(racc, oracle = |a| !a, compare = |got| *got)]
fn one_side(a: bool) -> bool { !a }

#[logic_cover(racc, oracle = |_, a| a, ignore(cont, a.0))]
fn misnamed(count: &mut u8, a: bool) -> bool { *count = 1; a }

#[logic_cover(racc, oracle = |_, a| a, ignore(list[0]))]
fn element(list: &mut [u8], a: bool) -> bool { list.fill(0); a }

fn main() {}
