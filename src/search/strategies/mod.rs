//! The ways to come up with inputs. Each reads a survey's corpus and needs, and changes them only by having it run an
//! input. [`planned`] and [`combination`] need no survey, since the plan says which inputs to try.

pub mod aim;
pub mod climb;
pub mod combination;
pub mod enumerate;
pub mod explore;
mod guided;
mod mutate;
pub mod near_miss;
pub mod planned;
mod pull;
pub mod pursue;
pub mod splice;
mod straddle;
pub mod sweep;
pub mod widen;
