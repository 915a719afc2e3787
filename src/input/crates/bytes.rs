//! The buffers of bytes.

use bytes::{Bytes, BytesMut};

use crate::input::collections::converted;
use crate::input::{Input, Source};

converted! {
    [] Bytes = Vec<u8> => Self::from;
    [] BytesMut = Vec<u8> => Self::from_iter;
}
