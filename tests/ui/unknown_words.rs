use logicov::logic_cover;

#[logic_cover(rac, orcale = |a| a)]
fn misspelt(a: bool) -> bool { a }

#[logic_cover(everything, colour = 3, "racc")]
fn unheard_of(a: bool) -> bool { a }

fn main() {}
