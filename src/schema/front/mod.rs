//! The front ends: each turns one kind of YAML into a [`crate::schema::syntax::Module`].

mod context;
pub(crate) mod kaitai;
pub(crate) mod native;
pub(crate) mod torch;

pub(crate) use context::Context;
