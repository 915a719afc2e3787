// One function for each kind of choice. Each folder beside this file has its tables in one format, and is never rewritten.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::ops::{Bound, Range};
use std::path::Path;
use std::time::Duration;

#[logic_cover(racc)]
pub fn numbers(a: i8, b: u128, c: f32, d: f64, e: char) -> bool {
    a < -5 && b > u128::MAX - 3 && c >= 0.1 && d.is_nan() && e > 'é'
}

#[logic_cover(mcdc)]
pub fn lists(text: &str, bytes: &[u8], pair: (bool, [i16; 2]), maybe: Option<u8>) -> Option<String> {
    (text.starts_with("'\"") && bytes.len() > 1 && pair.0 && pair.1[1] < 0 && maybe == Some(3)).then(|| text.to_owned())
}

#[logic_cover(mcdc)]
pub fn collections(map: &BTreeMap<u8, bool>, set: HashSet<u8>, path: &Path, cow: Cow<str>) -> bool {
    map.contains_key(&2) && set.len() > 2 && path.starts_with("a") && cow.len() == 1
}

#[logic_cover(mcdc)]
pub fn wrappers(a: Result<u8, ()>, b: Ordering, c: Duration, d: Range<u8>, e: NonZero<u8>, f: Bound<u8>) -> bool {
    a.is_err() && b.is_gt() && c > Duration::from_millis(1500) && d.len() > 2 && e.get() > 4 && f == Bound::Excluded(1)
}

#[logic_cover(mcdc)]
pub fn addresses(ip: IpAddr, socket: SocketAddr) -> bool {
    ip.is_ipv6() && socket.port() > 1023 || socket.is_ipv6()
}

#[derive(logicov::Input)]
pub enum Mode { Off, Timed(u8), Manual { locked: bool } }

#[derive(Debug, logicov::Input)]
pub struct Valve { open: bool, #[input(from = 1..=500)] pressure: u32 }

#[logic_cover]
impl Valve {
    #[logic_cover(racc, inputs(limit = [0, 100..], step = |n: u8| u32::from(n) * 2))]
    #[logic_cover(branches)]
    pub fn vents(&self, mode: Mode, limit: u32, step: u32) -> bool {
        match mode {
            Mode::Off => false,
            Mode::Timed(minutes) => minutes > 9,
            Mode::Manual { locked } => !locked && !self.open && self.pressure > limit && step > 6,
        }
    }
}
