use logicov::logic_cover;

struct Door { shut: bool }

impl Door {
    #[logic_cover(racc, oracle = |door| !door.shut)]
    fn is_open(&self) -> bool { !self.shut }
}

#[logic_cover(racc)]
impl Door {
    #[logic_cover(racc, oracle = |door| door.shut)]
    fn is_shut(&self) -> bool { self.shut }
}

#[logic_cover]
impl Door {
    fn plain(&self) -> bool { self.shut }
}

#[logic_cover]
trait Opens {
    #[logic_cover(racc, oracle = |_, key| key)]
    fn opens(&self, key: bool) -> bool { key }
}

#[logic_cover]
trait Shuts {
    #[logic_cover(racc, oracle = |_, key| key)]
    fn shuts(&self, key: bool) -> bool;
}

#[logic_cover(racc)]
struct NoFunction;

fn main() {}
