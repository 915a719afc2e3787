use logicov::logic_cover;

#[logic_cover(coc, oracle = |_| true)]
fn too_many_tests(v: [bool; 13]) -> bool {
    v[0] && v[1] && v[2] && v[3] && v[4] && v[5] && v[6] && v[7] && v[8] && v[9] && v[10] && v[11] && v[12]
}

#[logic_cover(racc, oracle = |a| a)]
fn too_many_clauses(a: bool) -> bool {
    let b = a && a && a && a && a && a;
    let c = b && b && b && b && b && b;
    let d = c && c && c && c && c && c;
    d && d && d && d && d && d
}

#[logic_cover(racc, oracle = |a| a)]
#[allow(unused_parens)]
fn too_deep(a: bool) -> bool {
    (((((((((((((((((((((((((((((((((((((((((((
    (((((((((((((((((((((((((((((((((((((((((((
    (((((((((((((((((((((((((((((((((((((((((((
    a
    )))))))))))))))))))))))))))))))))))))))))))
    )))))))))))))))))))))))))))))))))))))))))))
    )))))))))))))))))))))))))))))))))))))))))))
}

fn main() {}
