//! Rust's integer types and operations, on the bits of a `u128`.

/// An input is small if its numbers and lengths are below this. A function has to answer on such an input.
pub const SMALL: u16 = 4096;

/// An integer type, `bool` or `char`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sort {
    /// The width.
    pub bits: u32,
    /// Whether the top bit is a sign.
    pub signed: bool,
}

impl Sort {
    /// `bool`.
    pub const BOOL: Self = Self::unsigned(1);
    /// `usize`, taken to have 64 bits because a macro cannot see its target.
    pub const USIZE: Self = Self::unsigned(64);

    /// The unsigned type of this width.
    pub const fn unsigned(bits: u32) -> Self {
        Self { bits, signed: false }
    }

    /// The low bits of `value` that fit.
    pub const fn truncate(self, value: u128) -> u128 {
        value & (u128::MAX >> (128 - self.bits))
    }

    /// The bits of a value of this type, extended to 128 as a cast would.
    pub const fn extend(self, value: u128) -> u128 {
        let spare = 128 - self.bits;
        if self.signed { ((value << spare) as i128 >> spare) as u128 } else { value }
    }

    /// The bits of the least value.
    pub const fn min(self) -> u128 {
        if self.signed { 1 << (self.bits - 1) } else { 0 }
    }

    /// The bits of the greatest value.
    pub const fn max(self) -> u128 {
        self.truncate(self.min().wrapping_sub(1))
    }
}

/// An operation on two values of one sort. Arithmetic wraps, and a division by zero gives zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the operator of that name")]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Less,
    Equal,
    AddOverflows,
    SubOverflows,
    MulOverflows,
}

impl Op {
    /// The result for the bits of two values of `sort`.
    pub fn apply(self, sort: Sort, a: u128, b: u128) -> u128 {
        let (wide_a, wide_b) = (sort.extend(a), sort.extend(b));
        let overflows = |signed: fn(i128, i128) -> Option<i128>, unsigned: fn(u128, u128) -> Option<u128>| {
            let exact =
                if sort.signed { signed(wide_a as i128, wide_b as i128).map(|v| v as u128) } else { unsigned(a, b) };
            u128::from(exact.is_none_or(|exact| sort.extend(sort.truncate(exact)) != exact))
        };
        let amount = (b as u32) & (sort.bits - 1);
        sort.truncate(match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Equal => u128::from(a == b),
            Self::Less => u128::from(a ^ sort.min() < b ^ sort.min()),
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div | Self::Rem if b == 0 => 0,
            Self::Div if sort.signed => (wide_a as i128).wrapping_div(wide_b as i128) as u128,
            Self::Rem if sort.signed => (wide_a as i128).wrapping_rem(wide_b as i128) as u128,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::Shl => a << amount,
            Self::Shr if sort.signed => (wide_a as i128 >> amount) as u128,
            Self::Shr => a >> amount,
            Self::AddOverflows => overflows(i128::checked_add, u128::checked_add),
            Self::SubOverflows => overflows(i128::checked_sub, u128::checked_sub),
            Self::MulOverflows => overflows(i128::checked_mul, u128::checked_mul),
        })
    }
}
