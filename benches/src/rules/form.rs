//! A predicate as the source of a function or a method.

use super::predicate::Predicate;

#[derive(Clone, Copy)]
pub enum Form {
    Function,
    Method,
    /// A function whose oracle is another function of the file.
    Named,
    /// A method whose oracle passes its result through a call, so that the solver can prove nothing of it.
    Unprovable,
}

impl Form {
    /// The forms that a user would write.
    pub const USUAL: [Self; 3] = [Self::Function, Self::Method, Self::Named];

    pub fn title(self) -> &'static str {
        match self {
            Self::Function => "free functions",
            Self::Method => "methods",
            Self::Named => "named oracles",
            Self::Unprovable => "with no proof",
        }
    }

    pub fn module(self, number: usize) -> String {
        match self {
            Self::Function => format!("function_{number}"),
            Self::Named => format!("named_{number}"),
            Self::Method | Self::Unprovable => format!("method_{number}"),
        }
    }

    /// `body` under the name `rule`, with no attribute.
    pub fn plain(self, body: &Predicate) -> String {
        self.item(body, ["", "", ""])
    }

    /// The same, annotated with these `options` and this `oracle`.
    pub fn annotated(self, body: &Predicate, options: &str, oracle: &Predicate) -> String {
        let (names, typed) = oracle.parameters();
        let beside = match self {
            Self::Named => format!("fn specified({typed}) -> bool {{ {} }}\n", oracle.expression("")),
            _ => String::new(),
        };
        let oracle = match self {
            Self::Function => format!("|{names}| {}", oracle.expression("")),
            Self::Named => "specified".to_owned(),
            Self::Method => format!("|r| {}", oracle.expression("r.")),
            Self::Unprovable => format!("|r| std::convert::identity({})", oracle.expression("r.")),
        };
        beside + &self.with_options(body, &format!("{options}, oracle = {oracle}"))
    }

    /// `body` under the name `rule`, annotated with these `options` alone.
    pub fn with_options(self, body: &Predicate, options: &str) -> String {
        let attribute = format!("#[logicov::logic_cover({options})]\n");
        self.item(body, ["#[derive(logicov::Input)]\n", "#[logicov::logic_cover]\n", &attribute])
    }

    fn item(self, body: &Predicate, [on_type, on_impl, on_function]: [&str; 3]) -> String {
        let (_, typed) = body.parameters();
        match self {
            Self::Function | Self::Named => {
                format!("{on_function}pub fn rule({typed}) -> bool {{ {} }}", body.body(""))
            }
            Self::Method | Self::Unprovable => format!(
                "{on_type}#[derive(Debug)]\npub struct Record {{ {typed} }}\n\
                 {on_impl}impl Record {{\n{on_function}pub fn rule(&self) -> bool {{ {} }}\n}}",
                body.body("self.")
            ),
        }
    }

    /// An expression that says whether `rule` gives the result of `oracle`, on variables with the parameters' names.
    pub fn agreement(self, oracle: &Predicate) -> String {
        let ((names, _), expected) = (oracle.parameters(), oracle.expression(""));
        match self {
            Self::Function | Self::Named => format!("rule({names}) == ({expected})"),
            Self::Method | Self::Unprovable => format!("(Record {{ {names} }}).rule() == ({expected})"),
        }
    }
}
