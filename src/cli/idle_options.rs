//! Warns of schema options that were given and can have no effect.

use std::path::Path;

use super::console::Console;
use super::schema_args::SchemaArgs;
use crate::ir::ShapeKind;
use crate::schema::Schema;

/// For a command that ends up reading by no schema, but for the options in `used`.
pub(super) fn without_schema(args: &SchemaArgs, used: &[&str], why: &str, console: Console) {
    let given = [
        ("--schema", args.schema.is_some()),
        ("--layout", args.layout.is_some()),
        ("--type", args.root_type.is_some()),
        ("--offset", args.offset.is_some()),
        ("--base", args.base.is_some()),
        ("--include", !args.include.is_empty()),
        ("--input", !args.inputs.is_empty()),
        ("--enum", !args.enums.is_empty()),
        ("--deep", args.deep),
        ("--as", !args.overlays.is_empty()),
    ];
    for (option, is_given) in given {
        console.warn_if_idle(is_given && !used.contains(&option), option, why);
    }
}

pub(super) fn with_schema(args: &SchemaArgs, schema: &Schema, console: Console) {
    let has_pointers = schema.program().shapes.iter().any(|shape| matches!(shape.kind, ShapeKind::Pointer(_)));
    let why = format!("`{}` has no pointers; `--offset` says where the root starts", schema.name());
    console.warn_if_idle(args.base.is_some_and(|base| base != 0) && !has_pointers, "--base", &why);
}

/// A folder that holds no import this time is no slip, but one that is not there is.
pub(super) fn missing_folders(include: &[impl AsRef<Path>], console: Console) {
    for folder in include.iter().map(AsRef::as_ref) {
        console.warn_if_idle(!folder.is_dir(), &format!("-I {}", folder.display()), "there is no such folder");
    }
}
