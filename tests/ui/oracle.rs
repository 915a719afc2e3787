use logicov::logic_cover;

#[logic_cover(racc, oracle = |age| age >= 18, assume = || true)]
fn too_few(age: u8, id: bool) -> bool { age > 17 && id }

fn main() {}
