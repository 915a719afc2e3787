//! Reading a value of any type, as far as that type allows.
//!
//! Operands are recognised by their `TypeId`, not through a trait: a trait would have to be chosen
//! where the probe is written, which in a generic function is before the type is known.

mod crates;

use std::any::TypeId;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use logicov_core::logic::{Side, Sort};

/// The longest text that is read.
const MAX_TEXT: usize = 256;

/// One side of a comparison or of an arithmetic operation.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Operand {
    #[default]
    Unknown,
    /// The one value of a type that has no size.
    Only,
    Integer(Sort, u128),
    /// A character, or another value that is ordered as a number but has no overflow of its own.
    Ordinal(u128),
    /// A float, and whether it is an `f32`.
    Float(f64, bool),
    /// Characters or bytes.
    Text(Arc<[u32]>),
}

impl Operand {
    pub fn of<T>(value: &T) -> Self {
        if size_of::<T>() == 0 {
            return Self::Only;
        }
        // SAFETY: the pointer comes from a reference to a `T`, whose id this is.
        #[expect(unsafe_code)]
        unsafe {
            read(typeid::of::<T>(), std::ptr::from_ref(value).cast())
        }
    }

    /// As [`of`](Self::of), for a type that may be unsized. An empty slice is not its type's only value.
    pub fn at<T: ?Sized>(place: &T) -> Self {
        if size_of::<&T>() == size_of::<&()>() && size_of_val(place) == 0 { Self::Only } else { Self::of(&place) }
    }

    /// The value in two's complement, if it is a whole number.
    pub fn bits(&self) -> Option<u128> {
        match *self {
            Self::Integer(sort, bits) => Some(sort.extend(bits)),
            Self::Ordinal(bits) => Some(bits),
            _ => None,
        }
    }

    /// Where this is, if it is equal or next to `other`. A computed float cannot take every value,
    /// so for floats, next is within a few steps.
    pub fn side(&self, other: &Self) -> Option<Side> {
        let gap = self.gap(other)?;
        let step = match *other {
            Self::Float(value, true) => 4.0 * f64::from((value as f32).abs().next_up() - (value as f32).abs()),
            Self::Float(value, false) => 4.0 * (value.abs().next_up() - value.abs()),
            Self::Text(_) => 0.0,
            _ => 1.0,
        };
        let side = if gap < 0.0 { Side::Below } else { Side::Above };
        if gap == 0.0 { Some(Side::On) } else { (gap.abs() <= step).then_some(side) }
    }

    /// How far this is above `other`. For texts, the size says how unlike they are.
    pub fn gap(&self, other: &Self) -> Option<f64> {
        let signed = |ordering: Ordering, size: f64| if ordering.is_lt() { -size } else { size };
        Some(match (self, other) {
            (Self::Float(a, _), Self::Float(b, _)) if a == b => 0.0,
            (Self::Float(a, _), Self::Float(b, _)) => Some(a - b).filter(|gap| !gap.is_nan())?,
            (Self::Text(a), Self::Text(b)) => {
                let unlike = a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b).min(255) as usize).sum::<usize>();
                signed(a.cmp(b), (unlike + 256 * a.len().abs_diff(b.len())) as f64)
            }
            _ => {
                let bias = if matches!(self, Self::Integer(sort, _) if sort.signed) { 1 << 127 } else { 0 };
                let (a, b) = (self.bits()? ^ bias, other.bits()? ^ bias);
                signed(a.cmp(&b), a.abs_diff(b) as f64)
            }
        })
    }
}

trait Readable {
    fn operand(&self) -> Operand;
}

macro_rules! readable {
    ($($($ty:ty),* => |$value:ident| $operand:expr;)*) => {$($(
        impl Readable for $ty {
            fn operand(&self) -> Operand {
                let $value = self;
                $operand
            }
        }
    )*)*};
}

fn integer<T>(signed: bool, bits: u128) -> Operand {
    let sort = Sort { bits: 8 * size_of::<T>() as u32, signed };
    Operand::Integer(sort, sort.truncate(bits))
}

/// The operand of a value that is so many of its smallest steps away from a zero.
fn signed(steps: i128) -> Operand {
    Operand::Ordinal(steps.cast_unsigned() ^ 1 << 127)
}

fn bytes(bytes: &[u8]) -> Operand {
    Operand::Text(bytes.iter().take(MAX_TEXT).map(|&byte| u32::from(byte)).collect())
}

readable! {
    u8, u16, u32, u64, u128, usize => |value| integer::<Self>(false, *value as _);
    i8, i16, i32, i64, i128, isize => |value| integer::<Self>(true, *value as _);
    f32, f64 => |value| Operand::Float(*value as _, size_of::<Self>() == 4);
    char => |value| Operand::Ordinal((*value).into());
    Duration => |value| Operand::Ordinal(value.as_nanos());
    SystemTime => |value| signed(match value.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos().cast_signed(),
        Err(before) => -before.duration().as_nanos().cast_signed(),
    });
    Ipv4Addr, Ipv6Addr => |value| bytes(&value.octets());
    &str, String, Box<str>, Cow<'_, str> => |value| Operand::Text(value.chars().take(MAX_TEXT).map(u32::from).collect());
    &[u8], Vec<u8>, [u8; 2], [u8; 3], [u8; 4], [u8; 6], [u8; 8], [u8; 16], [u8; 32] => |value| bytes(&value[..]);
}

impl<T: Readable> Readable for Option<T> {
    fn operand(&self) -> Operand {
        self.as_ref().map(T::operand).unwrap_or_default()
    }
}

impl Readable for &u8 {
    fn operand(&self) -> Operand {
        u8::operand(self)
    }
}

/// How to read one type.
struct Reader {
    id: TypeId,
    /// The number of references in front of a readable type.
    references: usize,
    /// The cast to that type.
    cast: fn(*const ()) -> *const dyn Readable,
}

/// Which list of [`READERS`] a type is in. An id is a hash already, so one of its bytes will do.
fn bucket(id: TypeId) -> usize {
    struct Byte(u8);

    impl Hasher for Byte {
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes[0];
        }

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }

    let mut byte = Byte(0);
    id.hash(&mut byte);
    byte.0 as usize
}

type Readers = [Vec<Reader>; 256];

/// Adds the reader of a type, and of one and two references to it.
fn register<T: Readable + 'static>(readers: &mut Readers) {
    for (references, id) in [(0, TypeId::of::<T>()), (1, TypeId::of::<&T>()), (2, TypeId::of::<&&T>())] {
        readers[bucket(id)].push(Reader { id, references, cast: |pointer| pointer.cast::<T>() });
    }
}

/// The reader of each readable type, and of one and two references to it. Each operand of each run is looked up here,
/// and in an unoptimised `HashMap` that would be a quarter of a search.
static READERS: LazyLock<Readers> = LazyLock::new(|| {
    let mut readers = [const { Vec::new() }; 256];
    macro_rules! register {
        ($($ty:ty),*) => { $(register::<$ty>(&mut readers);)* };
    }
    register!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, char);
    register!(Duration, SystemTime, Ipv4Addr, Ipv6Addr, &str, String, Box<str>, Cow<str>, &[u8], Vec<u8>);
    register!([u8; 2], [u8; 3], [u8; 4], [u8; 6], [u8; 8], [u8; 16], [u8; 32]);
    register!(Option<u8>, Option<u16>, Option<u32>, Option<u64>, Option<usize>, Option<i32>, Option<i64>);
    register!(Option<&u8>, Option<char>, Option<&str>);
    crates::REGISTRARS.iter().for_each(|register| register(&mut readers));
    readers
});

/// # Safety
///
/// `pointer` must be valid for a shared borrow of a value whose type, lifetimes aside, has `id`.
#[expect(unsafe_code)]
unsafe fn read(id: TypeId, mut pointer: *const ()) -> Operand {
    let Some(&Reader { mut references, cast, .. }) = READERS[bucket(id)].iter().find(|reader| reader.id == id) else {
        return Operand::Unknown;
    };
    // SAFETY: the value is a readable type behind this many thin shared references. No borrow of it
    // outlives this call, so its lifetimes do not matter.
    unsafe {
        while references > 0 {
            (pointer, references) = (*pointer.cast::<*const ()>(), references - 1);
        }
        (*cast(pointer)).operand()
    }
}

/// Copies a place that is `Copy`. For any other, method resolution borrows it and copies that.
pub trait Peek: Copy {
    fn __logicov_peek(self) -> Self {
        self
    }
}

impl<T: Copy> Peek for T {}

/// A value to show. Method resolution on `&Shown` finds its `Debug`, if it has one.
pub struct Shown<'a, T>(pub &'a T);

pub trait HasDebug<'a> {
    fn __logicov_debug(&self) -> Option<&'a dyn Debug>;
}

impl<'a, T: Debug> HasDebug<'a> for Shown<'a, T> {
    fn __logicov_debug(&self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

pub trait DebugFallback<'a> {
    fn __logicov_debug(&self) -> Option<&'a dyn Debug> {
        None
    }
}

impl<'a, T> DebugFallback<'a> for &Shown<'a, T> {}
