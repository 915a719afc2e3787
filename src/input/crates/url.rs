//! A `Url` is `https://example.com/` with some of its parts replaced, so that a word of the code can go into any of them.
//! Or it is parsed whole, as one in the code or in a row is.

use logicov_core::suite::Hint;
use url::Url;

use super::words::{Word, text};
use crate::input::Source;
use crate::input::notation::{Written, notated};

fn assembled(source: &mut Source) -> Option<String> {
    let mut or = |usual: &str| source.draw().map(|own: String| if own.is_empty() { usual.to_owned() } else { own });
    let (scheme, host, path) = (or("https")?, or("example.com")?, or("/")?);
    let port = source.draw::<Option<u16>>()?.map(|port| format!(":{port}")).unwrap_or_default();
    let mut between = |before: &str, after: &str| {
        Some(source.draw::<Option<String>>()?.map(|own| format!("{before}{own}{after}")).unwrap_or_default())
    };
    let (query, fragment, user) = (between("?", "")?, between("#", "")?, between("", "@")?);
    Some(format!("{scheme}://{user}{host}{port}/{}{query}{fragment}", path.strip_prefix('/').unwrap_or(&path)))
}

impl Written for Url {
    const EXPECTED: &str = "a URL, as in \"https://example.com/\"";

    fn build(source: &mut Source) -> Option<Self> {
        source.variant(2, |source, index| {
            if index == 0 { assembled(source) } else { source.draw().map(|Word(own)| own) }?.parse().ok()
        })
    }

    fn write(&self) -> String {
        self.to_string()
    }

    fn read(url: &str) -> Option<Vec<Hint>> {
        Self::parse(url).ok().map(|_| vec![Hint::Node(1, vec![text(url)])])
    }
}

notated! { Url = |value: Url| Some(value); }
