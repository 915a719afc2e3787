//! A report as an lcov tracefile, with `MCDC` records.

use std::collections::{BTreeMap, BTreeSet};

use logicov_core::record::Outcome;

use super::lines::{self, File, Share};
use crate::coverage::{Condition, Coverage, Function, Report};
use crate::words::on_one_line;

pub fn tracefile(report: &Report) -> String {
    lines::files(report).iter().flat_map(records).map(|record| record + "\n").collect()
}

fn records(file: &File) -> Vec<String> {
    let mut records = vec!["TN:".to_owned(), format!("SF:{}", on_one_line(&file.name))];
    records.extend(functions(file));
    let [lines, branches] = lines::shares(file.lines.values());
    for (number, line) in &file.lines {
        let taken = |is_met: bool| {
            if is_met {
                "1"
            } else if line.is_hit() {
                "0"
            } else {
                "-"
            }
        };
        let each = line.branches.iter().enumerate();
        records.extend(each.map(|(index, &is_met)| format!("BRDA:{number},0,{index},{}", taken(is_met))));
    }
    records.extend(totals("BR", branches));
    records.extend(mcdc(file));
    records.extend(file.lines.iter().map(|(number, line)| format!("DA:{number},{}", u8::from(line.is_hit()))));
    records.extend(totals("L", lines));
    records.push("end_of_record".to_owned());
    records
}

/// lcov takes a function to last until the next one starts. So one that starts within another is part of that.
fn functions(file: &File) -> Vec<String> {
    let (mut all, mut end) = (Vec::from_iter(file.functions.iter().map(|(function, _)| *function)), 0);
    all.sort_by_key(|function| function.line);
    all.retain(|function| {
        let is_outermost = function.line > end;
        end = end.max(function.last_line).max(function.line);
        is_outermost
    });
    let (mut records, mut names, mut hits) = (Vec::new(), BTreeSet::new(), Vec::new());
    for (index, function) in all.iter().enumerate() {
        // lcov refuses two functions of one name.
        let mut name = on_one_line(&format!("{}::{}", function.module, function.name));
        if !names.insert(name.clone()) {
            name = format!("{name}#{}", index + 1);
        }
        let next = all.get(index + 1).map_or(usize::MAX, |next| next.line);
        let is_hit = file.lines.range(function.line..next).any(|(_, line)| line.is_hit());
        records.extend([format!("FN:{},{name}", function.line), format!("FNDA:{},{name}", u8::from(is_hit))]);
        hits.push(is_hit);
    }
    records.extend(totals("FN", hits.into_iter().collect()));
    records
}

fn totals(kind: &str, share: Share) -> [String; 2] {
    [format!("{kind}F:{}", share.all), format!("{kind}H:{}", share.covered)]
}

/// lcov tells the groups of a line apart only by their size, so all conditions of a line make one group. Those that are
/// infeasible or waived are left out, since only the latest readers know the mark for them.
fn mcdc(file: &File) -> Vec<String> {
    let mut groups: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for (condition, senses) in file.functions.iter().flat_map(|(function, _)| senses(function)) {
        groups.entry(condition.line).or_default().push((on_one_line(&condition.text), senses));
    }
    groups.retain(|line, _| file.lines.contains_key(line));
    let mut records = Vec::new();
    for (line, group) in &groups {
        for (index, (text, senses)) in group.iter().enumerate() {
            for (sense, is_taken) in ['t', 'f'].into_iter().zip(senses) {
                records.push(format!("MCDC:{line},{},{sense},{},{index},{text}", group.len(), u8::from(*is_taken)));
            }
        }
    }
    if !groups.is_empty() {
        records.extend(totals("MC", groups.values().flatten().flat_map(|(_, senses)| *senses).collect()));
    }
    records
}

/// Whether each condition is shown to decide while it is true, and while it is false: by `mcdc`, or else by another
/// criterion that asks for such pairs.
fn senses(function: &Function) -> Vec<(&Condition, [bool; 2])> {
    let has_pairs = |coverage: &&Coverage| coverage.requirements.iter().any(|own| own.shows_independence);
    let coverage = function.criteria.iter().filter(has_pairs).min_by_key(|coverage| coverage.criterion != "mcdc");
    let pairs = coverage.iter().flat_map(|coverage| &coverage.requirements).filter(|own| own.shows_independence);
    let pairs: BTreeMap<_, _> = pairs.filter_map(|pair| Some((pair.condition.as_ref()?, pair))).collect();
    let senses = |condition: &Condition| match pairs.get(&condition.id) {
        Some(pair) => pair.outcome.counts().then(|| [0, 1].map(|side| pair.tests[side].outcome == Outcome::Met)),
        // A pair for a clause shows nothing of its later occurrences.
        None => pairs.get(condition.same_as.as_ref()?).filter(|pair| pair.outcome.counts()).map(|_| [false; 2]),
    };
    let conditions = function.decisions.iter().flat_map(|decision| &decision.conditions);
    conditions.filter_map(|condition| Some((condition, senses(condition)?))).collect()
}
