use logicov::logic_cover;

#[logic_cover(racc, inputs(agee = [1]), types(T = u8), oracle = |age| age >= 18)]
fn unknown(age: u8) -> bool { age > 17 }

#[logic_cover(racc, oracle = |a, b| a < b)]
fn generic<T: PartialOrd, const N: usize>(a: T, b: impl Into<T>) -> bool { a < b.into() }

fn main() {}
