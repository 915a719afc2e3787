//! The operands of other crates' types. Each is counted in the smallest step that its `Input` can take.

use super::Readers;

macro_rules! crates {
    ($($feature:literal { $($ty:ty => |$value:ident| $operand:expr;)* })*) => {
        $($(
            #[cfg(feature = $feature)]
            impl super::Readable for $ty {
                fn operand(&self) -> super::Operand {
                    let $value = self;
                    $operand
                }
            }
        )*)*

        /// What adds the readers of each type, and of an `Option` of it.
        pub(super) const REGISTRARS: &[fn(&mut Readers)] = &[$($(
            #[cfg(feature = $feature)]
            |readers| {
                super::register::<$ty>(readers);
                super::register::<Option<$ty>>(readers);
            },
        )*)*];
    };
}

crates! {
    "bytes" {
        bytes::Bytes => |value| super::bytes(value);
        bytes::BytesMut => |value| super::bytes(value);
    }
    "chrono" {
        chrono::NaiveDate => |value| super::signed(chrono::Datelike::num_days_from_ce(value).into());
        chrono::NaiveTime => |value| nanos(chrono::Timelike::num_seconds_from_midnight(value).into(), chrono::Timelike::nanosecond(value));
        chrono::NaiveDateTime => |value| value.and_utc().operand();
        chrono::DateTime<chrono::Utc> => |value| nanos(value.timestamp(), value.timestamp_subsec_nanos());
        chrono::DateTime<chrono::FixedOffset> => |value| value.to_utc().operand();
        chrono::TimeDelta => |value| super::signed(i128::from(value.num_seconds()) * SECOND + i128::from(value.subsec_nanos()));
    }
    "rust_decimal" {
        rust_decimal::Decimal => |value| billionths(value.normalize());
    }
    "serde_json" {
        serde_json::Value => |value| value.as_str().operand();
    }
    "time" {
        time::Date => |value| super::signed(value.to_julian_day().into());
        time::Time => |value| (*value - Self::MIDNIGHT).operand();
        time::PrimitiveDateTime => |value| value.assume_utc().operand();
        time::UtcDateTime => |value| super::signed(value.unix_timestamp_nanos());
        time::OffsetDateTime => |value| super::signed(value.unix_timestamp_nanos());
        time::Duration => |value| super::signed(value.whole_nanoseconds());
    }
    "url" {
        url::Url => |value| value.as_str().operand();
    }
    "uuid" {
        uuid::Uuid => |value| super::bytes(value.as_bytes());
    }
}

#[cfg(feature = "chrono")]
const SECOND: i128 = 1_000_000_000;

/// chrono has a leap second among the `nanos`, where it would be taken for the next second.
#[cfg(feature = "chrono")]
fn nanos(seconds: i64, nanos: u32) -> super::Operand {
    let (seconds, nanos) = (i128::from(seconds), i128::from(nanos));
    if nanos < SECOND { super::signed(seconds * SECOND + nanos) } else { super::Operand::Unknown }
}

/// A finer value is not read, since rounding could put it on a boundary that it is only near.
#[cfg(feature = "rust_decimal")]
fn billionths(value: rust_decimal::Decimal) -> super::Operand {
    let lacking = 9_u32.checked_sub(value.scale());
    lacking.map(|digits| super::signed(value.mantissa() * 10_i128.pow(digits))).unwrap_or_default()
}
