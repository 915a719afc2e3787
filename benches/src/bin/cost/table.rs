//! How the time of an approved table grows with its rows.

use std::process::Command;

use anyhow::Result;
use logicov_benches::cargo;
use logicov_benches::scratch::Scratch;

use crate::{print, usage};

const ROWS: [usize; 2] = [3000, 300];
const SOURCE: &str = "
#[derive(Debug)]
#[cfg_attr(test, derive(logicov::Input))]
pub enum Tier { Free, Pro, Team }

#[derive(Debug)]
#[cfg_attr(test, derive(logicov::Input))]
pub struct Account { pub balance: u32, pub tier: Tier, pub name: String }

#[cfg_attr(test, logicov::logic_cover(racc, boundary))]
pub fn withdraw(account: &mut Account, amount: u32) -> bool {
    let is_allowed = amount <= account.balance && (amount < 1000 || !matches!(account.tier, Tier::Free));
    if is_allowed { account.balance -= amount; }
    is_allowed
}
";

/// A table of rows that a person has typed, and that lack their outcomes.
fn typed(rows: usize) -> String {
    let row = |index: usize| {
        let (balance, amount, tier) = (index * 7919 % 5000, index * 4099 % 3001, ["Free", "Pro", "Team"][index % 3]);
        format!(
            "\n# Case {index}\n[[row]]\narguments = {{ account = {{ balance = {balance}, tier = '{tier}' }}, amount = {amount} }}\n"
        )
    };
    format!("format = 2\n{}", (0..rows).map(row).collect::<String>())
}

pub fn measure(rounds: usize) -> Result<()> {
    let scratch = Scratch::new("table", &["logicov"], SOURCE)?;
    let program = scratch.build()?;
    let folder = |side: usize| scratch.package.join(ROWS[side].to_string());
    let run = |side, approves| {
        usage::of(Command::new(&program).env("CARGO_MANIFEST_DIR", folder(side)).env("LOGICOV_APPROVE", approves))
    };
    let approving = usage::compare(rounds, |side| {
        cargo::write(&folder(side).join("logicov/table.withdraw.toml"), typed(ROWS[side]))?;
        run(side, "1")
    })?;
    let testing = usage::compare(rounds, |side| run(side, "0"))?;
    print("a table of 3,000 rows against 300: testing", testing.map(|usage| usage.time), "s");
    print("a table of 3,000 rows against 300: approving every row", approving.map(|usage| usage.time), "s");
    Ok(())
}
