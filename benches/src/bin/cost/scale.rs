//! Whether the cost of running tests follows their work: each measure is a function beside a smaller twin.

use std::process::Command;

use anyhow::Result;
use logicov_benches::scratch::Scratch;

use crate::usage::{self, Usage};
use crate::{print, suites};

/// A function whose result borrows from an argument of so many bytes.
fn borrowing(bytes: usize) -> String {
    format!(
        "#[logicov::logic_cover(racc, inputs(data = |byte: u8| vec![byte; {bytes}]),
             oracle = |data, on| if data[0] > 9 && on {{ &data[1..] }} else {{ &data[..0] }})]
         pub fn tail(data: &[u8], on: bool) -> &[u8] {{ if on && data[0] >= 10 {{ &data[1..] }} else {{ &[] }} }}"
    )
}

/// A function over a struct that has a `field`, which it does not read.
fn unread(field: &str) -> String {
    format!(
        "#[derive(Debug, logicov::Input)]
         pub struct Rom {{ {field} locked: bool, level: u32 }}
         #[logicov::logic_cover(racc, oracle = |rom, write| if write {{ !rom.locked && rom.level > 7 }} else {{ true }})]
         pub fn allows(rom: &Rom, write: bool) -> bool {{ !write || !rom.locked && rom.level >= 8 }}"
    )
}

/// A function with one comparison for each of so many fields, in conjunctions of three.
fn wide(clauses: usize) -> String {
    let fields: String = (0..clauses).map(|field| format!("f{field}: u32, ")).collect();
    let tests: Vec<_> = (0..clauses).map(|field| format!("form.f{field} > {}", 10 + field)).collect();
    let body = tests.chunks(3).map(|three| three.join(" && ")).collect::<Vec<_>>().join(" || ");
    format!(
        "#[derive(Debug, logicov::Input)]
         pub struct Form {{ {fields} }}
         #[logicov::logic_cover(racc, oracle = |form| {body})]
         pub fn accepts(form: &Form) -> bool {{ {body} }}"
    )
}

/// What running the tests of each of two items takes.
fn running(items: [String; 2], rounds: usize) -> Result<[Usage; 2]> {
    let build = |(side, item)| {
        Scratch::new(&format!("scale-{side}"), &["logicov"], &suites::source(std::iter::once(item)))?.build()
    };
    let programs = items.into_iter().enumerate().map(build).collect::<Result<Vec<_>>>()?;
    usage::compare(rounds, |side| usage::of(&mut Command::new(&programs[side])))
}

pub fn measure(rounds: usize) -> Result<()> {
    let usages = running([borrowing(1 << 20), borrowing(1 << 10)], rounds)?;
    print("a result that borrows from 1 MiB, against 1 KiB: memory", usages.map(|usage| usage.memory), "MiB");
    for array in ["[u8; 4096]", "[[(u16, bool); 64]; 64]", "[u8; 262144]"] {
        let usages = running([unread(&format!("data: {array},")), unread("")], rounds)?;
        print(&format!("an unread `{array}`, against none"), usages.map(|usage| usage.time * 1e3), "ms");
    }
    let usages = running([wide(120), wide(12)], rounds)?;
    print("120 clauses on fields against 12: time", usages.map(|usage| usage.time), "s");
    print("120 clauses on fields against 12: memory", usages.map(|usage| usage.memory), "MiB");
    Ok(())
}
