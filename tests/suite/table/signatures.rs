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

#[test]
fn a_table_holds_what_is_written() {
    let display = "use std::fmt; #[derive(Debug, logicov::Input)] pub struct Offset { hours: u8, minutes: u8 }
        #[logic_cover] impl fmt::Display for Offset {
            #[logic_cover(mcdc, name = f)] fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                if self.hours == 0 && self.minutes == 0 { f.write_str(\"Z\") } else { write!(f, \"{}:{}\", self.hours, self.minutes) }
        } }";
    catches("display", display, &["f = { written = \"Z\" }"], ["\"Z", "\"z"]);
    let bytes = "#[logic_cover(mcdc)] pub fn f(n: u8, mut out: impl std::io::Write) -> std::io::Result<()> {
        if n > 3 { out.write_all(&[255, n])?; } Ok(()) }";
    catches("bytes", bytes, &["fails_after = { Some = 0 }", "xff"], ["255", "254"]);
}

#[test]
fn a_table_holds_made_up_functions() {
    let source = "#[logic_cover(mcdc)] pub fn f(x: u8, keep: impl Fn(u8) -> bool, emit: &dyn Fn(u8)) {
        if keep(x) && !keep(x / 2) { emit(x) } }";
    catches("functions", source, &["returns = ", "or = [", "calls = "], ["emit(x)", "emit(x / 2)"]);
}
