//! Reads `__attribute__`, `__declspec` and `_Alignas`.

use super::declare::Header;
use super::{Pair, Result, Rule, child, children};
use crate::author::import::ImportError;

/// gcc's attributes that change neither where a member lies nor what its bytes mean.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "unused", "used", "deprecated", "unavailable", "may_alias", "nonstring", "visibility", "designated_init", "gcc_struct",
    "transparent_union", "warn_if_not_aligned", "warn_unused_result", "counted_by", "section", "weak", "noreturn", "nonnull",
    "format", "const", "pure", "nothrow", "malloc", "alloc_size", "cdecl", "stdcall", "fastcall", "regparm", "ms_abi",
    "sysv_abi", "dllimport", "dllexport",
];

#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Attributes {
    pub(super) packed: bool,
    pub(super) align: Option<u64>,
}

fn is_harmless(name: &str) -> bool {
    HARMLESS.contains(&name.trim_matches('_'))
}

pub(super) fn is_known(name: &str) -> bool {
    is_harmless(name) || matches!(name.trim_matches('_'), "packed" | "aligned")
}

/// The names of the attributes anywhere in a declaration that are passed over, and may matter.
pub(super) fn unknown<'i>(declaration: &Pair<'i>) -> impl Iterator<Item = Pair<'i>> + use<'i> {
    let all = declaration.clone().into_inner().flatten();
    all.filter(|pair| pair.as_rule() == Rule::unknown_property && !is_harmless(pair.as_str()))
}

impl Header<'_> {
    /// Adds the attributes that stand directly in `pair`.
    pub(super) fn attributes(&self, pair: &Pair, mut attributes: Attributes) -> Result<Attributes> {
        if let Some(resized) = child(pair, Rule::resized) {
            return Err(ImportError::new(format!("the attribute `{}` is not supported", resized.as_str())));
        }
        attributes.packed |= child(pair, Rule::packed).is_some();
        for aligned in children(pair, Rule::aligned) {
            let align = match child(&aligned, Rule::type_name) {
                Some(name) => self.size_and_align(&name)?.1,
                None => self.count(&aligned)?.unwrap_or(16),
            };
            if align > 1 << 28 || align.count_ones() > 1 {
                return Err(ImportError::new(format!("an alignment cannot be {align}")));
            }
            attributes.align = attributes.align.max(Some(align).filter(|&align| align > 0));
        }
        Ok(attributes)
    }
}
