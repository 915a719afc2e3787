//! The cheap methods of the standard types: those that end soon and change nothing.
//!
//! The macro knows the name of a method, and the running test knows the type of its receiver. Each looks up its own half
//! as a set of [`Receivers`], and the method is a standard one where the two sets meet.

/// A set of standard types. Each family of types has one bit for each [`Contents`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Receivers(pub u64);

/// What a type holds. Each kind is also all of the kinds before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Values of any type.
    Any,
    /// Nothing whose `Drop` is the user's, so a method may consume it.
    Inert,
    /// Only standard types, so a method may compare, hash or clone them.
    Standard,
}

/// The standard pointers whose `Deref` runs no other code.
pub const POINTERS: [&str; 10] =
    ["Box", "Rc", "Arc", "Cow", "Ref", "RefMut", "MutexGuard", "RwLockReadGuard", "RwLockWriteGuard", "ManuallyDrop"];

const SIGNED: &str = "i8 i16 i32 i64 i128 isize";
const UNSIGNED: &str = "u8 u16 u32 u64 u128 usize";
const INTEGER: &str = "abs_diff min max clone count_ones count_zeros leading_zeros trailing_zeros rem_euclid \
    checked_add checked_sub checked_mul checked_div checked_rem checked_neg checked_pow checked_shl checked_shr \
    wrapping_add wrapping_sub wrapping_mul wrapping_neg wrapping_pow wrapping_shl wrapping_shr \
    saturating_add saturating_sub saturating_mul saturating_pow";
const ASCII: &str = "is_ascii is_ascii_digit is_ascii_hexdigit is_ascii_lowercase is_ascii_uppercase is_ascii_alphabetic \
    is_ascii_alphanumeric is_ascii_graphic is_ascii_punctuation is_ascii_whitespace is_ascii_control \
    to_ascii_lowercase to_ascii_uppercase eq_ignore_ascii_case";

/// Per family: the names of its types, with `[` for slices and arrays; and its methods for each kind of [`Contents`].
/// `[]` stands for indexing. A method is listed only where every type of the family has it.
const FAMILIES: [(&str, [&str; 3]); 21] = [
    (SIGNED, [INTEGER, "", ""]),
    (SIGNED, ["abs wrapping_abs checked_abs saturating_abs unsigned_abs signum is_positive is_negative", "", ""]),
    (UNSIGNED, [INTEGER, "", ""]),
    (UNSIGNED, ["is_power_of_two is_multiple_of", "", ""]),
    ("u8 char", [ASCII, "", ""]),
    ("char", ["is_alphabetic is_alphanumeric is_numeric is_whitespace is_lowercase is_uppercase is_control", "", ""]),
    ("f32 f64", ["abs min max signum floor ceil round trunc sqrt rem_euclid", "", ""]),
    ("f32 f64", ["is_nan is_finite is_infinite is_normal is_sign_positive is_sign_negative", "", ""]),
    ("str String", ["[] len is_empty get as_bytes trim trim_start trim_end starts_with ends_with contains", "", ""]),
    ("str String", ["is_char_boundary is_ascii to_ascii_lowercase to_ascii_uppercase eq_ignore_ascii_case", "", ""]),
    ("String", ["as_str", "", ""]),
    ("[ Vec", ["[] len is_empty get first last", "", "contains starts_with ends_with"]),
    ("Vec", ["as_slice", "", ""]),
    ("VecDeque", ["[] len is_empty get front back", "", "contains"]),
    ("HashSet BTreeSet", ["len is_empty", "", "contains"]),
    ("HashMap BTreeMap", ["len is_empty", "", "[] get contains_key"]),
    ("Option", ["is_some is_none as_ref copied", "unwrap expect unwrap_or", "as_deref"]),
    ("Result", ["is_ok is_err", "unwrap_or", ""]),
    ("Range RangeInclusive RangeFrom RangeTo RangeToInclusive", ["", "", "contains"]),
    ("Duration", ["as_secs as_millis as_micros as_nanos is_zero min max saturating_add saturating_sub", "", ""]),
    ("Cell", ["get", "", ""]),
];

/// Other common methods of numbers, text, lists, `Option`, `Result`, iterators and the standard traits.
const OTHERS: &str = "clamp pow isqrt ilog ilog2 ilog10 div_ceil div_euclid next_multiple_of next_power_of_two midpoint \
    leading_ones trailing_ones rotate_left rotate_right reverse_bits swap_bytes to_be to_le to_be_bytes to_le_bytes \
    overflowing_add overflowing_sub overflowing_mul checked_add_signed saturating_add_signed wrapping_add_signed \
    cast_signed cast_unsigned powi powf to_bits is_digit to_digit len_utf8 to_lowercase to_uppercase then then_some \
    and and_then or or_else xor map map_or map_or_else map_err ok ok_or ok_or_else err is_some_and is_none_or is_ok_and \
    is_err_and unwrap_or_else unwrap_or_default unwrap_err as_mut take replace insert cloned flatten transpose \
    iter iter_mut into_iter chars bytes next all any count sum product fold try_fold filter filter_map flat_map find find_map \
    position rposition rev zip chain enumerate skip skip_while take_while step_by nth collect for_each min_by_key max_by_key \
    windows chunks split_at split_first split_last binary_search get_mut push push_str pop clear swap sort reverse fill \
    parse strip_prefix strip_suffix split split_once to_vec to_owned to_string into try_into start end set borrow borrow_mut \
    eq ne lt le gt ge cmp partial_cmp is_eq is_ne is_lt is_le is_gt is_ge then_with not neg lock read write load store";

/// Whether a standard type is known to have a method of this name.
pub fn is_known_method(name: &str) -> bool {
    !Receivers::with_method(name).is_empty() || has(OTHERS, name)
}

/// Whether a standard type of this `name` has cheap methods.
pub fn has_cheap_methods(name: &str) -> bool {
    FAMILIES.iter().any(|(types, _)| has(types, name))
}

/// Whether each standard type with this `method` declares it itself, for `&self`. Only arrays have it from slices.
pub fn is_declared_by_each(method: &str) -> bool {
    has("len is_empty is_some is_none is_ok is_err contains_key", method)
}

fn has(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

impl Receivers {
    fn all(is_member: impl Fn(&str, &str, usize) -> bool) -> Self {
        let each = FAMILIES.iter().flat_map(|(types, methods)| (0..3).map(move |kind| (types, methods[kind], kind)));
        Self(
            each.enumerate()
                .map(|(bit, (types, methods, kind))| u64::from(is_member(types, methods, kind)) << bit)
                .sum(),
        )
    }

    /// The types on which `method` is a cheap one.
    pub fn with_method(method: &str) -> Self {
        Self::all(|_, methods, _| has(methods, method))
    }

    /// The standard type that has this `name`, without its path and its arguments, and these `contents`.
    pub fn of_type(name: &str, contents: Contents) -> Self {
        Self::all(|types, _, kind| kind <= contents as usize && has(types, name))
    }

    /// Whether there is no such type.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether a type is in both sets.
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::{Contents, Receivers};

    #[test]
    fn a_method_is_cheap_only_on_the_types_that_have_it() {
        for (name, contents, method, expected) in [
            ("Vec", Contents::Any, "len", true),
            ("u32", Contents::Standard, "len", false),
            ("i8", Contents::Standard, "abs", true),
            ("u8", Contents::Standard, "abs", false),
            ("Vec", Contents::Inert, "contains", false),
            ("Vec", Contents::Standard, "contains", true),
            ("Option", Contents::Any, "unwrap", false),
            ("Option", Contents::Standard, "unwrap", true),
            ("Cell", Contents::Any, "get", true),
            ("Vec", Contents::Standard, "push", false),
        ] {
            let is_cheap = Receivers::with_method(method).meets(Receivers::of_type(name, contents));
            assert_eq!(is_cheap, expected, "{name}::{method}");
        }
    }
}
