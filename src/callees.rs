//! What the source of the file shows of the functions that are called.
//!
//! The probe's own loops have fuel, but a function that it calls has none, and a budget in seconds
//! would make the inputs depend on the machine. So if a callee counts or recurses, the search keeps
//! numbers small.

use logicov_core::logic::{LOOP_CEILING, RECURSION_CEILING};

/// The most functions that are followed.
const MAX_FUNCTIONS: usize = 64;

/// The functions of one file that some calls lead to.
pub(crate) struct Callees<'a> {
    source: &'a str,
    pub bodies: Vec<&'a str>,
    seen: Vec<&'a str>,
    /// The functions being walked, each with whether it was called on no other value than `self`.
    callers: Vec<(&'a str, bool)>,
    recurses: bool,
}

impl<'a> Callees<'a> {
    /// Those with these `names`, and what they call in `source`.
    pub fn new(source: &'a str, names: &'a [String]) -> Self {
        let mut callees = Self { source, bodies: Vec::new(), seen: Vec::new(), callers: Vec::new(), recurses: false };
        for name in names {
            callees.visit(name, true);
        }
        callees
    }

    /// The greatest magnitude that they should be handed, if there is one.
    pub fn ceiling(&self) -> Option<f64> {
        let loops = self.bodies.iter().any(|body| body.lines().any(counts));
        if self.recurses { Some(RECURSION_CEILING.into()) } else { loops.then_some(LOOP_CEILING.into()) }
    }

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
            self.bodies.push(body);
            for (called, is_own) in calls(body) {
                self.visit(called, is_own);
            }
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
    source.match_indices(&format!("fn {name}")).filter_map(body).collect()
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
    use super::{Callees, LOOP_CEILING, RECURSION_CEILING};

    #[test]
    fn only_callees_that_count_or_recurse_have_a_ceiling() {
        let source = "
            fn plain(n: u8) -> bool { (1..9).contains(&n) && v[1..].plain() }
            fn prime(n: u64) -> bool { (2..n).all(|d| n % d != 0) }
            fn outer<T>(n: u64) -> bool { if n > 1 { prime(n) } else { false } }
            fn fib(n: u32) -> u32 { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }
            fn odd(n: u32) -> bool { n > 0 && even(n - 1) }
            fn even(n: u32) -> bool { n == 0 || odd(n - 1) }";
        let found = ["plain", "prime", "outer", "fib", "odd", "absent"]
            .map(|name| Callees::new(source, &[name.to_owned()]).ceiling());
        let [loops, recurses] = [LOOP_CEILING, RECURSION_CEILING].map(|ceiling| Some(f64::from(ceiling)));
        assert_eq!(found, [None, loops, loops, recurses, recurses, None]);
    }
}
