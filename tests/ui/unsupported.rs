use logicov::logic_cover;

#[logic_cover(racc, oracle = |_| ())]
fn no_result(a: bool) { if a {} }

#[logic_cover(racc, oracle = |a| a)]
fn opaque(a: bool) -> impl Copy { !a }

#[logic_cover(racc, oracle = |a| a)]
fn configured(a: bool, #[cfg(windows)] b: bool) -> bool { a }

#[logic_cover(racc, oracle = || true)]
fn nothing_to_cover() -> bool { true }

fn main() {}
