//! [`Input`](super::Input) for the types of other crates, each behind the feature of its name.
//!
//! One that is ordered also belongs among the probe's operands, or the search cannot steer by it.

#[cfg(any(feature = "arrayvec", feature = "heapless"))]
mod bounded;
#[cfg(test)]
mod tests;
#[cfg(any(feature = "serde_json", feature = "url"))]
mod words;
#[cfg(any(feature = "chrono", feature = "time"))]
mod zones;

#[cfg(feature = "arrayvec")]
mod arrayvec;
#[cfg(feature = "bytes")]
mod bytes;
#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "heapless")]
mod heapless;
#[cfg(feature = "indexmap")]
mod indexmap;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
#[cfg(feature = "serde_json")]
mod serde_json;
#[cfg(feature = "smallvec")]
mod smallvec;
#[cfg(feature = "time")]
mod time;
#[cfg(feature = "url")]
mod url;
#[cfg(feature = "uuid")]
mod uuid;

/// The crates that have a feature, and whether it is on.
const FEATURES: [(&str, bool); 11] = [
    ("arrayvec", cfg!(feature = "arrayvec")),
    ("bytes", cfg!(feature = "bytes")),
    ("chrono", cfg!(feature = "chrono")),
    ("heapless", cfg!(feature = "heapless")),
    ("indexmap", cfg!(feature = "indexmap")),
    ("rust_decimal", cfg!(feature = "rust_decimal")),
    ("serde_json", cfg!(feature = "serde_json")),
    ("smallvec", cfg!(feature = "smallvec")),
    ("time", cfg!(feature = "time")),
    ("url", cfg!(feature = "url")),
    ("uuid", cfg!(feature = "uuid")),
];

/// The feature that is off and would give `Input` to a part of the type with this name.
pub(crate) fn missing_feature(ty: &str) -> Option<&str> {
    let mut crates = ty.split(['<', ' ', '(', '[', '&']).filter_map(|path| Some(path.split_once("::")?.0));
    crates.find(|name| FEATURES.contains(&(name, false)))
}
