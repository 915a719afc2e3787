//! Examples of the texts that well-known types parse. Their parsers are in other crates, where no literal can be read.

use logicov_core::logic::Literal;

const IPV4: [&str; 3] = ["1.2.3.4", "127.0.0.1", "255.255.255.255"];
const IPV6: [&str; 3] = ["::1", "2001:db8::7", "::ffff:1.2.3.4"];

/// The names of some types, and texts that each of them accepts.
const FORMATS: [(&str, &[&str]); 13] = [
    ("Ipv4Addr IpAddr", &IPV4),
    ("Ipv6Addr IpAddr", &IPV6),
    ("SocketAddr SocketAddrV4", &["1.2.3.4:80"]),
    ("SocketAddr SocketAddrV6", &["[::1]:80"]),
    ("IpNet Ipv4Net Ipv6Net", &["10.0.0.0/8", "fd00::/32"]),
    ("bool", &["true", "false"]),
    ("f32 f64 Decimal", &["1.5", "-2e3", "inf", "NaN"]),
    ("Url Uri", &["https://example.org/a?b=c#d"]),
    ("Uuid", &["123e4567-e89b-42d3-a456-426614174000"]),
    ("Version VersionReq", &["1.2.3", "1.0.0-rc.1"]),
    ("NaiveDate", &["2024-02-29"]),
    ("NaiveTime", &["12:30:45"]),
    ("DateTime NaiveDateTime", &["2024-02-29T12:30:45Z", "2024-02-29T12:30:45"]),
];

/// Examples for each such type that code with these `words` names, if it parses anything.
pub(super) fn examples(words: &[&str]) -> Vec<Literal> {
    let parses = words.iter().any(|word| word.starts_with("parse") || *word == "from_str");
    let named = FORMATS.iter().filter(|(names, _)| parses && names.split(' ').any(|name| words.contains(&name)));
    named.flat_map(|(_, texts)| *texts).map(|text| Literal::Text(text.chars().map(u32::from).collect())).collect()
}
