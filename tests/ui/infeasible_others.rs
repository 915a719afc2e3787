use logicov::logic_cover;

#[logic_cover(statements, oracle = |x| u8::from(x < 0))]
fn dead_block(x: i32) -> u8 { if x < 0 { 1 } else if x < -2 { 2 } else { 0 } }

#[logic_cover(gicc, infeasible = "error", oracle = |a| a)]
fn always_decides(a: bool) -> bool { a }

#[logic_cover(boundary, infeasible = "error", oracle = |n| n < 5)]
fn no_such_boundary(n: u8) -> bool { n * 2 <= 9 }

#[logic_cover(mutants, infeasible = "error", oracle = |y, x| y.max(x))]
fn equivalent(y: i32, x: i32) -> i32 { if y < x { x } else { y } }

#[logic_cover(basis_paths, paths, infeasible = "error", oracle = |a| 2 * u8::from(a))]
fn in_step(a: bool) -> u8 { (if a { 1 } else { 0 }) + if a { 1 } else { 0 } }

#[logic_cover(loops, infeasible = "error", oracle = |n| n)]
fn fixed(mut n: u8) -> u8 { for _ in 0..2 { n = !n; } n }

#[logic_cover(mutants, oracle = |n| n)]
unsafe fn dangerous(n: u8) -> u8 { n }

fn main() {}
