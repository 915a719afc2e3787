//! What a rule does with an expression: it may run it, quote it, have the compiler evaluate it, or pass it on.

use std::ops::BitOr;

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};

use super::{Resolved, Rules, Tree, is_word, repetition, texts};
use crate::tokens::macros::{is_ensure, is_standard_in};
use crate::tokens::print::KEYWORDS;
use crate::tokens::{mentions, render};

/// The most calls of other macros through which one expression is followed.
const MAX_FORWARDS: usize = 64;
/// What stands for the expression in such a call.
const MARKER: &str = "__logicov_argument";

/// All that is done with one expression. If nothing is, the macro drops it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// It is the condition of an `if` or a `while`.
    pub is_tested: bool,
    /// It runs in some other place, outside assertions.
    pub is_computed: bool,
    /// The rule itself makes a text of it with `stringify!`.
    pub is_quoted: bool,
    /// It stands where no probe may: in a constant, in a module, or in `unsafe` code, where a guard must not be overruled.
    pub is_static: bool,
    /// It goes where it cannot be followed.
    pub is_lost: bool,
}

impl Usage {
    pub fn runs(self) -> bool {
        self.is_tested || self.is_computed
    }

    fn without_running(self) -> Self {
        Self { is_tested: false, is_computed: false, ..self }
    }

    fn lost() -> Self {
        Self { is_lost: true, ..Self::default() }
    }

    /// The usage by a macro that has one of these `variants` in each build.
    pub fn of_any(variants: &[Self]) -> Self {
        let all = variants.iter().copied().fold(Self::default(), BitOr::bitor);
        all | Self { is_lost: variants.iter().any(|own| own.runs() != all.runs()), ..Self::default() }
    }
}

impl BitOr for Usage {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            is_tested: self.is_tested | other.is_tested,
            is_computed: self.is_computed | other.is_computed,
            is_quoted: self.is_quoted | other.is_quoted,
            is_static: self.is_static | other.is_static,
            is_lost: self.is_lost | other.is_lost,
        }
    }
}

impl Rules {
    /// What one `rule` does with its metavariable `name`. `resolve` gives the macros that it calls.
    pub fn usage(&self, rule: usize, name: &str, resolve: &dyn Fn(&[String]) -> Resolved) -> Usage {
        Follower { resolve, entered: Vec::new(), forwards: 0 }.rule(self, rule, name)
    }
}

/// Follows one expression through the rules that it is handed to.
struct Follower<'a> {
    resolve: &'a dyn Fn(&[String]) -> Resolved,
    /// The metavariables that lead here. A recursion adds nothing to what its first round does.
    entered: Vec<(*const Rules, usize, String)>,
    forwards: usize,
}

impl Follower<'_> {
    fn rule(&mut self, rules: &Rules, rule: usize, name: &str) -> Usage {
        let key = (std::ptr::from_ref(rules), rule, name.to_owned());
        if self.entered.contains(&key) {
            return Usage::default();
        }
        self.entered.push(key);
        let usage = self.scan(&rules.0[rule].transcriber, name, false);
        self.entered.pop();
        usage
    }

    /// What `trees` do with `$name`. In an array, what follows the semicolon is a constant.
    fn scan(&mut self, trees: &[Tree], name: &str, is_array: bool) -> Usage {
        let (words, mut usage, mut at) = (texts(trees), Usage::default(), 0);
        let (mut is_closed, mut in_generics) = (false, false);
        while let Some(tree) = trees.get(at) {
            let (before, inside) = (&words[..at], texts(&tree.inside));
            let called = called(before).filter(|_| tree.is_group());
            let alone = |length: usize| {
                let is_tested = matches!(before, [.., "if" | "while"] | [.., "if" | "while", "!"])
                    && matches!(words.get(at + length), Some(&("{" | "&&" | "||")));
                (Usage { is_tested, is_computed: !is_tested, ..Usage::default() }, length)
            };
            let (mut own, length) = match (&words[at..], stringified(&trees[at..])) {
                (_, Some((quoted, length))) => (Usage { is_quoted: quoted == name, ..Usage::default() }, length),
                (["$", own, ..], _) if *own == name => alone(2),
                (["(", ..], _) if inside == ["$", name] && called.is_none() => alone(1),
                _ => (self.scan(&tree.inside, name, tree.text == "[" && called.is_none()), 1),
            };
            if let Some(path) = called.filter(|_| own.runs()) {
                own = own.without_running() | self.call(&path, tree, name);
            }
            if (is_closed || in_generics) && own.runs() {
                own = Usage { is_static: true, ..own.without_running() };
            }
            match (before.last().copied().unwrap_or_default(), words[at]) {
                ("*" | "$", _) => {}
                (_, "const" | "static" | "mod" | "enum" | "unsafe") => is_closed = true,
                (last, "<") => {
                    in_generics |=
                        last == "::" || last.starts_with(char::is_uppercase) && last.contains(char::is_lowercase)
                }
                (_, ">" | ">>") => in_generics = false,
                (_, ";") => (is_closed, in_generics) = (is_array, false),
                _ => {}
            }
            (usage, at) = (usage | own, at + length);
        }
        usage
    }

    /// What becomes of `$name`, which is code in the `arguments` of the macro with this `path`.
    fn call(&mut self, path: &[String], arguments: &Tree, name: &str) -> Usage {
        let (called, computed) = (path[path.len() - 1].as_str(), Usage { is_computed: true, ..Usage::default() });
        self.forwards += 1;
        match (self.resolve)(path) {
            _ if self.forwards > MAX_FORWARDS => Usage::lost(),
            Resolved::Own(variants) => {
                let tokens = sample(&arguments.inside, name);
                Usage::of_any(&variants.iter().map(|rules| self.forward(rules, &tokens)).collect::<Vec<_>>())
            }
            Resolved::Foreign(root) if is_standard_in(called, root.as_deref()) => match called {
                "dbg" | "stringify" | "concat" | "cfg" => Usage::lost(),
                _ if called.contains("assert") => Usage::default(),
                _ => computed,
            },
            // Without a message, it quotes its condition.
            Resolved::Foreign(root)
                if is_ensure(called, root.as_deref()) && texts(&arguments.inside).contains(&",") =>
            {
                computed
            }
            Resolved::Foreign(_) => Usage::lost(),
        }
    }

    /// What a call of `rules` with these `tokens` does with the [`MARKER`] in them.
    fn forward(&mut self, rules: &Rules, tokens: &TokenStream) -> Usage {
        let is_marked = |tokens: &TokenStream| mentions(tokens.clone(), &[MARKER]).is_some();
        let Some(invocation) = rules.invocation(tokens).filter(|own| !is_marked(&own.filled([]))) else {
            return Usage::lost();
        };
        let mut usage = Usage::default();
        for argument in invocation.arguments().into_iter().filter(|argument| is_marked(&argument.tokens)) {
            let own = self.rule(rules, invocation.rule, &argument.name);
            let is_whole = render(argument.tokens.clone()) == MARKER;
            usage = usage
                | Usage {
                    is_tested: own.is_tested && is_whole,
                    is_computed: own.is_computed || own.is_tested && !is_whole,
                    is_quoted: false,
                    is_lost: own.is_lost || own.is_quoted,
                    ..own
                };
        }
        usage
    }
}

/// If `trees` start with `stringify!($name)`: that name, and the number of trees.
pub(super) fn stringified(trees: &[Tree]) -> Option<(&str, usize)> {
    let words = texts(&trees[..trees.len().min(7)]);
    let start = usize::from(words.first() == Some(&"::"));
    let length = start + if matches!(words[start..], ["std" | "core", "::", ..]) { 2 } else { 0 };
    let ["stringify", "!", _, ..] = words[length..] else { return None };
    let [dollar, name] = &trees[length + 2].inside[..] else { return None };
    (dollar.text == "$").then_some((&name.text, length + 3))
}

/// The path of the macro whose arguments follow the words `before`, if any do.
fn called(before: &[&str]) -> Option<Vec<String>> {
    let mut rest = before.strip_suffix(&["!"])?;
    let mut path = Vec::new();
    while let [front @ .., name] = rest
        && is_word(name)
        && !KEYWORDS.contains(name)
    {
        path.insert(0, (*name).to_owned());
        let Some(front) = front.strip_suffix(&["::"]) else { break };
        rest = front;
    }
    (!path.is_empty()).then_some(path)
}

/// Tokens that `trees` may expand to, with each repetition taken once and the [`MARKER`] for `$name`.
fn sample(trees: &[Tree], name: &str) -> TokenStream {
    let (words, mut tokens, mut at) = (texts(trees), TokenStream::new(), 0);
    let word = |text: &str| TokenStream::from(TokenTree::from(Ident::new(text, Span::call_site())));
    let group = |delimiter, inside| TokenStream::from(TokenTree::from(Group::new(delimiter, inside)));
    let literal = || TokenStream::from(TokenTree::from(Literal::u8_unsuffixed(0)));
    while let Some(Tree { text, inside, .. }) = trees.get(at) {
        let (own, length) = match (&words[at..], stringified(&trees[at..])) {
            (_, Some((_, length))) => (group(Delimiter::None, word("text")), length),
            (["$", "(", rest @ ..], _) => {
                (sample(&trees[at + 1].inside, name), 2 + repetition(rest).map_or(0, |(.., length)| length))
            }
            (["$", own, ..], _) if *own == name => (group(Delimiter::None, word(MARKER)), 2),
            (["$", ..], _) => (word("other"), 2),
            (["(", ..], _) => (group(Delimiter::Parenthesis, sample(inside, name)), 1),
            (["[", ..], _) => (group(Delimiter::Bracket, sample(inside, name)), 1),
            (["{", ..], _) => (group(Delimiter::Brace, sample(inside, name)), 1),
            _ if is_word(text) => (word(if text.is_ascii() && !text.contains('#') { text } else { "other" }), 1),
            _ if text.chars().all(|sign| "!#%&*+,-./:;<=>?@^|~".contains(sign)) => {
                let spacing = |index| if index + 1 < text.len() { Spacing::Joint } else { Spacing::Alone };
                (
                    text.char_indices()
                        .map(|(index, sign)| TokenTree::from(Punct::new(sign, spacing(index))))
                        .collect(),
                    1,
                )
            }
            _ => (literal(), 1),
        };
        tokens.extend(own);
        at += length;
    }
    tokens
}
