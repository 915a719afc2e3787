use logicov::logic_cover;

#[logic_cover]
fn no_criterion(a: bool) -> bool { a }

#[logic_cover(racc, racc, pc = 3, oracle = "a", assume)]
fn words(a: bool) -> bool { a }

#[logic_cover(racc, tries = 0, force = 1, crate = 3, infeasible = "skipp")]
fn values(a: bool) -> bool { a }

#[logic_cover(racc, inputs = [true], inputs(a = [true], a = [false]), types(T = 'static))]
fn lists(a: bool) -> bool { a }

#[logic_cover(racc oracle)]
fn syntax(a: bool) -> bool { a }

fn main() {}
