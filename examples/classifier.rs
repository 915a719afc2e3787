//! Classifying bytes and text. Each oracle takes the slow, obvious way.

const MAX_LABEL: usize = 63;
#[cfg(test)]
const UNRESERVED: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";

/// Whether a byte may stand in a URL without percent-encoding.
#[cfg_attr(test, logicov::logic_cover(mcdc, oracle = |byte| UNRESERVED.contains(&byte)))]
pub fn is_unreserved(byte: u8) -> bool {
    let lower = byte | 0x20;
    lower.wrapping_sub(b'a') < 26 || byte.wrapping_sub(b'0') < 10 || matches!(byte, b'-' | b'.' | b'_' | b'~')
}

/// Whether `label` may stand between the dots of a host name.
#[cfg_attr(test, logicov::logic_cover(mcdc, oracle = |label| {
    let allowed = label.replace('-', "a").bytes().all(|byte| byte.is_ascii_alphanumeric());
    allowed && (1..64).contains(&label.len()) && label.trim_matches('-') == label
}))]
pub fn is_host_label(label: &str) -> bool {
    if label.is_empty() || label.len() > MAX_LABEL {
        return false;
    }
    let hyphen_at_an_end = label.starts_with('-') || label.ends_with('-');
    !hyphen_at_an_end && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

fn main() {
    println!("{} {}", is_unreserved(b'~'), is_host_label("crates-io"));
}
