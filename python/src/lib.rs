//! `schema_decode._native`: the part of the Python module that holds documents. The functions that users call are in
//! `../schema_decode`.

#![forbid(unsafe_code)]

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter: build with `--profile wheel`, and not `--release`");

mod edit;
mod error;
mod file;
mod plain;
mod read;
mod schema;
mod value;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        edit::{assign, begin_batch, carry_out, check_current, dumps, encode, end_batch},
        file::{load, panic},
        plain::plain,
        read::{diff, locate, png, query, render, table},
        schema::Schema,
        value::{Array, Struct, Value},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `decode` program, and gives its exit status.
    #[pyfunction]
    fn run(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| schema_decode::cli::run(words))
    }
}
