//! Grafting made-up expressions onto a function. They parse, but need not be well typed: the macro
//! runs before rustc looks at types, and an editor runs it on code that is half written.

use logicov_core::logic::Random;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ItemFn};

const PARAMETERS: &str = "fn f(a: u8, mut b: i16, c: bool, s: &mut [u8], o: Option<i8>, t: (bool, char), z: f64)";

const LEAVES: &str = r#"a, a, b, b, c, c, d, s, o, t, t.0, t.1, z, 0, 1, 7, 200, -1, 300u8, 1u128, -128i8, i16::MIN, u8::MAX,
    1.5, 'x', b'x', "s", b"s", true, false, None, LIMIT, Self::A, (), [], s.len(), cfg!(unix), cfg!(any()), panic!(), m!(a),
    return, break, continue, break 'l, continue 'l, .."#;

/// `$` stands for an expression, and `~` for a pattern.
const FORMS: &str = r#"$ && $, $ && $, $ || $, $ || $, !$, $ & $, $ | $, $ ^ $, $ == $, $ != $, $ < $, $ >= $, $ + $, $ - $,
    $ * $, $ / $, $ % $, $ << $, $ >> $, -$, *$, &$, &mut $, $ as u8, $ as i32, $ as bool, $ as char, $?, $[$], $.0, $.x, $..$,
    $..=$, $ = $, $ += $, $ <<= $, $ &= $, ($, $), [$, $], [$; 2], Some($), S { x: $, ..$ }, f($, $), u32::from($), $.len(),
    $.abs(), $.pow($), $.min($), $.clamp($, $), $.contains(&$), $.is_some(), $.unwrap(), $.unwrap_or($), $.is_empty(), $.get($),
    $.checked_add($), $.wrapping_sub($), $.saturating_mul($), $.abs_diff($), $.rem_euclid($), $.is_ascii_digit(), $.push($),
    $.iter().any(|~| $), || $, |d| -> bool { $ }, return $, break $, break 'l $, if $ { $ }, if $ { $ } else { $ },
    if $ { $ } else if $ { $ } else { $ }, if let ~ = $ { $ } else { $ }, if $ && let ~ = $ && $ { $ }, match $ {},
    match $ { ~ => $, ~ if $ => $, _ => $ }, match $ { #[cfg(a)] ~ => $, ~ if let ~ = $ => $ }, while $ { $; },
    while let ~ = $ { $; }, 'l: for ~ in $ { $; }, for d in 0..$ { $; }, 'l: loop { $; }, 'l: { $; $ }, unsafe { $ },
    async { $ }, const { $ }, { let ~ = $; $ }, { let d = $; $ }, { let mut d: bool = $; $; $ }, { let d; if (d = $) == $ { $ } },
    { let ~ = $ else { $ }; $ }, { #[cfg(a)] let d = $; #[cfg(b)] $; $ }, { fn g() {} m! { d } $ }, matches!($, ~),
    matches!($, ~ if $), assert!($, "m"), debug_assert_eq!($, $), vec![$; $], format!("{}", $)"#;

const PATTERNS: &str = r#"_, d, mut d, ref mut d, 0, -1, 300, true, 'a'..='z', 1..5, 5..1, ..=9, 3.., i16::MIN..0, 1.5, "s", b"s",
    None, LIMIT, S::A, [], (), Some(~), Some(~), &(~), d @ (~), (~ | ~), (~, ~), (.., ~), [~, ..], [~, d @ .., ~], S { x: ~, .. }, m!()"#;

/// Gives `function` parameters of the types that the solver knows, and replaces some of its expressions.
pub fn graft(function: &mut ItemFn, random: &mut Random) {
    function.sig.inputs.extend(syn::parse_str::<syn::Signature>(PARAMETERS).unwrap().inputs);
    let rarity = 1 + function.block.to_token_stream().to_string().len() / 12;
    Grafter { random, rarity }.visit_block_mut(&mut function.block);
}

struct Grafter<'a> {
    random: &'a mut Random,
    /// One in so many expressions is replaced.
    rarity: usize,
}

impl Grafter<'_> {
    /// One of the entries of `list`, which commas outside brackets part.
    fn pick(&mut self, list: &'static str) -> &'static str {
        let mut depth = 0;
        let parts = |c| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            c == ',' && depth == 0
        };
        self.random.pick(&list.split(parts).collect::<Vec<_>>()).unwrap()
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        let own = |c| match c {
            '$' if depth == 0 || self.random.one_in(3) => self.pick(LEAVES).to_owned(),
            '$' => {
                let (form, bracketed) = (self.pick(FORMS), self.random.one_in(2));
                self.fill(&if bracketed { format!("({form})") } else { form.to_owned() }, depth - 1)
            }
            '~' => {
                let (first, second) = (self.pick(PATTERNS), if self.random.one_in(6) { " | ~" } else { "" });
                self.fill(&format!("{first}{second}"), 0)
            }
            other => other.to_string(),
        };
        form.chars().map(own).collect()
    }
}

impl VisitMut for Grafter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let (is_chosen, depth) = (self.random.one_in(self.rarity), 1 + self.random.below(3));
        match is_chosen.then(|| syn::parse_str(&self.fill("$", depth))) {
            Some(Ok(new)) => *expr = new,
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
