//! How large a number may be handed to code whose steps cannot be counted.
//!
//! The probe's own loops have fuel, but a function that it calls has none, and a budget in seconds
//! would make the inputs depend on the machine. So the source of the file is read for callees that
//! count or recurse. If there are any, the search keeps numbers small.

use logicov_core::lists::CollectVec;

/// The greatest magnitude for a callee that loops, and for one that recurses.
const FOR_LOOPS: f64 = 4096.0;
const FOR_RECURSION: f64 = 20.0;
/// The most functions that are followed.
const MAX_FUNCTIONS: usize = 64;

/// The ceiling that `callees`, and what they call in `source`, make advisable.
pub(crate) fn ceiling(source: &str, callees: &[String]) -> Option<f64> {
    let mut walk = Walk { source, seen: Vec::new(), callers: Vec::new(), counts: false, recurses: false };
    callees.iter().for_each(|name| walk.visit(name, true));
    if walk.recurses { Some(FOR_RECURSION) } else { walk.counts.then_some(FOR_LOOPS) }
}

struct Walk<'a> {
    source: &'a str,
    seen: Vec<&'a str>,
    /// The functions being walked, each with whether it was called on no other value than `self`.
    callers: Vec<(&'a str, bool)>,
    counts: bool,
    recurses: bool,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, name: &'a str, is_own: bool) {
        // A call on another value leads to another type's method of that name, more likely than not.
        let cycle = self.callers.iter().rposition(|(caller, _)| *caller == name).map(|at| &self.callers[at + 1..]);
        self.recurses |= is_own && cycle.is_some_and(|cycle| cycle.iter().all(|(_, is_own)| *is_own));
        if self.seen.contains(&name) || self.seen.len() == MAX_FUNCTIONS {
            return;
        }
        self.seen.push(name);
        self.callers.push((name, is_own));
        for body in bodies(self.source, name) {
            self.counts |= body.lines().any(counts);
            calls(body).for_each(|(called, is_own)| self.visit(called, is_own));
        }
        self.callers.pop();
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The body of each function called `name`.
fn bodies<'a>(source: &'a str, name: &str) -> Vec<&'a str> {
    let body = |(start, head): (usize, &str)| {
        let rest = source[start + head.len()..].strip_prefix(['(', '<'])?;
        let rest = &rest[rest.find('{')?..];
        let mut depth = 0;
        let end = rest.find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        })?;
        Some(&rest[..end])
    };
    source.match_indices(&format!("fn {name}")).filter_map(body).collect_vec()
}

/// Each name in front of a `(`, and whether it is called on no other value than `self`.
fn calls(body: &str) -> impl Iterator<Item = (&str, bool)> {
    body.match_indices('(').filter_map(|(end, _)| {
        let before = body[..end].trim_end_matches(is_word);
        let is_own = before.ends_with("self.") || before.ends_with("Self::") || !before.ends_with(['.', ':']);
        (before.len() < end).then(|| (&body[before.len()..end], is_own))
    })
}

/// Whether a line starts a loop that a number may bound.
fn counts(line: &str) -> bool {
    let iterates_range = line.split("..").skip(1).any(|rest| {
        let after = rest.split_once(").").filter(|(bound, _)| !bound.contains([']', '}']));
        after.is_some_and(|(_, method)| !method.starts_with("contains"))
    });
    iterates_range
        || line.contains("for ") && line.contains("..")
        || ["while ", "loop {", "repeat(", "with_capacity(", "vec!["].iter().any(|word| line.contains(word))
}

#[cfg(test)]
mod tests {
    use super::{FOR_LOOPS, FOR_RECURSION, ceiling};

    #[test]
    fn only_callees_that_count_or_recurse_have_a_ceiling() {
        let source = "
            fn plain(n: u8) -> bool { (1..9).contains(&n) && v[1..].plain() }
            fn prime(n: u64) -> bool { (2..n).all(|d| n % d != 0) }
            fn outer<T>(n: u64) -> bool { if n > 1 { prime(n) } else { false } }
            fn fib(n: u32) -> u32 { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }
            fn odd(n: u32) -> bool { n > 0 && even(n - 1) }
            fn even(n: u32) -> bool { n == 0 || odd(n - 1) }";
        let found = ["plain", "prime", "outer", "fib", "odd", "absent"].map(|name| ceiling(source, &[name.to_owned()]));
        assert_eq!(found, [None, Some(FOR_LOOPS), Some(FOR_LOOPS), Some(FOR_RECURSION), Some(FOR_RECURSION), None]);
    }
}
