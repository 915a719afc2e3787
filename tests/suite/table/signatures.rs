//! Tables of functions whose arguments or results are more than plain values.

use super::Package;

/// Approves `source`, whose table then `has` these texts. With the first text of `slip` replaced by the second, it fails.
fn catches(name: &str, source: &str, has: &[&str], slip: [&str; 2]) {
    let package = Package::approved(name, source);
    assert!(has.iter().all(|text| package.table().contains(text)), "{has:?}\n{}", package.table());
    package.edit(&source.replace(slip[0], slip[1])).fails(&["approved"]);
}

#[test]
fn a_table_holds_the_items_of_an_iterator() {
    let kept = "#[logic_cover(mcdc)] pub fn f(v: &[u8], all: bool) -> impl Iterator<Item = u8> + '_ {
        v.iter().copied().filter(move |x| all || *x > 9) }";
    catches("items", kept, &["[10]"], ["> 9", ">= 9"]);
    let endless = "#[logic_cover(mcdc)] pub async fn f(on: bool) -> impl Iterator<Item = u32> {
        (if on { 1.. } else { 0.. }).map(|n: u32| n % 500) }";
    catches("endless", endless, &["31, 992 more with hash", ", ..]"], ["500", "501"]);
}

#[test]
fn a_name_is_that_of_the_table() {
    let package = Package::approved("named", "#[logic_cover(mcdc, name = f)] pub fn g(n: u8) -> bool { n > 3 }");
    assert!(package.table().contains("function = \"g\""));
}
