//! Which types of the standard library and of other crates have the traits that the tests need.

/// Defines `INPUTS`, and a test that compiles only if a reference to each type in it has `Input`.
macro_rules! inputs {
    ($($($module:ident)::+ { $($name:ident $(<$($argument:ty),+>)?),+ })+) => {
        /// Each module, with the names of its types.
        const INPUTS: &[(&[&str], &[&str])] = &[$((&[$(stringify!($module)),+], &[$(stringify!($name)),+])),+];

        #[test]
        fn each_listed_type_has_input() {
            type Letters = std::str::Chars<'static>;
            type Items = std::slice::Iter<'static, u8>;
            fn has_input<T: logicov::Input>() {}
            $({
                use std::$($module)::+ as module;
                $(has_input::<&module::$name $(<$($argument),+>)?>();)+
            })+
        }
    };
}

inputs! {
    borrow { Cow<str> }
    boxed { Box<u8> }
    cell { Cell<u8>, RefCell<u8> }
    cmp { Ordering, Reverse<u8> }
    collections { BTreeMap<u8, u8>, BTreeSet<u8>, BinaryHeap<u8>, HashMap<u8, u8>, HashSet<u8>, LinkedList<u8>, VecDeque<u8> }
    collections::hash_map { RandomState }
    ffi { CStr, CString, OsStr, OsString }
    fmt { Error }
    hash { BuildHasherDefault<u8>, RandomState }
    iter { Chain<Letters, Letters>, Empty<u8>, Enumerate<Letters>, Fuse<Letters>, Once<u8>, Peekable<Letters> }
    iter { Cloned<Items>, Copied<Items>, Rev<Letters>, Skip<Letters>, Take<Letters>, Zip<Letters, Letters> }
    mem { MaybeUninit<u8> }
    net { IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6 }
    num { NonZero<u8>, Saturating<u8>, Wrapping<u8> }
    num { NonZeroI8, NonZeroI16, NonZeroI32, NonZeroI64, NonZeroI128, NonZeroIsize }
    num { NonZeroU8, NonZeroU16, NonZeroU32, NonZeroU64, NonZeroU128, NonZeroUsize }
    ops { Bound<u8>, Range<u8>, RangeFrom<u8>, RangeInclusive<u8>, RangeTo<u8>, RangeToInclusive<u8> }
    option { Option<u8> }
    path { Path, PathBuf }
    pin { Pin<&u8> }
    primitive { bool, char, f32, f64, i8, i16, i32, i64, i128, isize, str, u8, u16, u32, u64, u128, usize }
    rc { Rc<u8> }
    result { Result<u8, u8> }
    slice { Iter<u8> }
    str { Bytes, CharIndices, Chars, Lines, SplitWhitespace }
    string { String }
    sync { Arc<u8>, Mutex<u8>, RwLock<u8> }
    sync::atomic { AtomicBool, AtomicI32, AtomicI64, AtomicU8, AtomicU32, AtomicU64, AtomicUsize }
    time { Duration, SystemTime }
    vec { IntoIter<u8>, Vec<u8> }
}

/// Whether the type at `path` inside the standard library has `Input`. `cmp::Ordering` does, and
/// `sync::atomic::Ordering` does not.
pub fn has_input(path: &[String]) -> bool {
    let Some((name, modules)) = path.split_last() else { return false };
    // After `use std::str`, that name stands for the primitive too.
    if modules.is_empty() {
        return may_have_input(name);
    }
    // A type may have a longer path too, as `collections::hash_map::HashMap` does.
    let is_inside = |module: &[&str]| modules.get(..module.len()).is_some_and(|start| start == module);
    INPUTS.iter().any(|(module, names)| is_inside(module) && names.contains(&name.as_str()))
}

/// Whether any standard type of this name has `Input`.
pub fn may_have_input(name: &str) -> bool {
    INPUTS.iter().any(|(_, names)| names.contains(&name))
}

/// Whether `ty`, as it is written, is an object of a standard trait that brings `Debug`.
pub fn is_object_with_debug(ty: &str) -> bool {
    let Some(bounds) = ty.strip_prefix("dyn ") else { return false };
    bounds.split(" + ").any(|bound| matches!(bound.rsplit("::").next(), Some("Any" | "Debug" | "Error")))
}

/// The features of logicov that give `Input` to the types of the crate that each is named after.
pub const FEATURES: [&str; 11] = [
    "arrayvec",
    "bytes",
    "chrono",
    "heapless",
    "indexmap",
    "rust_decimal",
    "serde_json",
    "smallvec",
    "time",
    "url",
    "uuid",
];

#[test]
fn the_features_are_those_of_the_manifest() {
    let manifest = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml")).unwrap();
    let manifest: toml_edit::DocumentMut = manifest.parse().unwrap();
    let offered = manifest["features"].as_table().unwrap().iter().map(|(name, _)| name);
    assert_eq!(offered.filter(|name| *name != "arbitrary").collect::<Vec<_>>(), FEATURES);
}
