//! `{"$ref": PATH}`: the value that a path names, in a tree or in a file.

use super::tree::Tree;
use crate::interp::ArrayId;
use crate::value::{Kind, Value};

/// A path that was too long to print starts with this.
const CUT_SHORT: char = '…';

#[derive(Debug, PartialEq)]
pub(crate) enum Step {
    Name(String),
    Index(usize),
}

/// The steps of a path as it is printed, such as `_root`, `items[1].next` or `_["odd name"]`.
pub(crate) fn steps(path: &str) -> Option<Vec<Step>> {
    let is_root = |rest: &&str| rest.is_empty() || rest.starts_with(['.', '[']);
    let path = path.trim();
    let mut rest = ["_root", "_"].iter().find_map(|root| path.strip_prefix(root).filter(is_root)).unwrap_or(path);
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if let Some(quoted) = rest.strip_prefix("[\"") {
            let (mut name, mut chars) = (String::new(), quoted.chars());
            while let Some(c) = chars.next().filter(|&c| c != '"') {
                name.push(if c == '\\' { chars.next()? } else { c });
            }
            rest = chars.as_str().strip_prefix(']')?;
            steps.push(Step::Name(name));
        } else if let Some((index, after)) = rest.strip_prefix('[').and_then(|inside| inside.split_once(']')) {
            steps.push(Step::Index(index.parse().ok()?));
            rest = after;
        } else {
            let word = rest.strip_prefix('.').unwrap_or(rest);
            let length = word.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(word.len());
            steps.push(Step::Name(word.get(..length).filter(|name| !name.is_empty())?.to_owned()));
            rest = &word[length..];
        }
    }
    (!path.is_empty()).then_some(steps)
}

impl Step {
    pub(super) fn in_tree<'t>(&self, tree: Tree<'t>) -> Option<Tree<'t>> {
        match self {
            Step::Name(name) => tree.get(name),
            Step::Index(index) => tree.part(*index),
        }
    }

    pub(super) fn in_value<'d>(&self, value: Value<'d>) -> Option<Value<'d>> {
        match (self, value.kind()) {
            (Step::Name(name), Kind::Struct | Kind::Map) => shown_field(value, name),
            (Step::Index(index), Kind::Array | Kind::Map) => value.item(*index as u64),
            _ => None,
        }
    }
}

/// A field or an entry by the name that the JSON form gives it. An `inline` field has none, so one inside it may
/// have its name.
pub(super) fn shown_field<'d>(holder: Value<'d>, name: &str) -> Option<Value<'d>> {
    let value = holder.get(name)?;
    let site = value.child.site;
    let is_inline = site.array == ArrayId::NONE
        && value.document.run(|machine| machine.field_at(&site)).is_some_and(|field| field.inline);
    let inner = (is_inline && matches!(value.kind(), Kind::Struct | Kind::Map)).then(|| value.get(name));
    Some(inner.flatten().unwrap_or(value))
}

/// Whether a value starts where the one at `path` in its document does. None if there is no such value.
pub(super) fn leads_to(value: Value, path: &str) -> Option<bool> {
    let named = steps(path)?.iter().try_fold(value.document.root(), |value, step| step.in_value(value))?;
    Some(starts_alike(value, named))
}

pub(super) fn starts_alike(one: Value, other: Value) -> bool {
    let [one, other] = [one, other].map(|value| value.found().unwrap_or(value));
    let is_null = matches!(one.kind(), Kind::Null | Kind::Error(_));
    !is_null
        && one.place().map(|place| (place.buffer, place.start))
            == other.place().map(|place| (place.buffer, place.start))
}

/// Whether it is a pointer whose slot says where its target lies.
pub(super) fn can_be_aimed(value: Value) -> bool {
    value.pointer().is_some() && !value.is_borrowed()
}

/// Whether a `$ref` only stands where the JSON form cuts a cycle short. That says nothing new, even after the items
/// around it have moved.
pub(super) fn is_cycle(value: Value, path: &str) -> bool {
    if path.starts_with(CUT_SHORT) || matches!(value.kind(), Kind::Ref(own) if own == path) {
        return true;
    }
    if !can_be_aimed(value) {
        let is_struct = matches!(value.kind(), Kind::Struct | Kind::Map | Kind::Array | Kind::Ref(_));
        return is_struct && leads_to(value, path).unwrap_or(true);
    }
    let own = value.path();
    let is_inside = own.strip_prefix(path).is_some_and(|rest| rest.starts_with(['.', '[']));
    (is_inside || path == "_root" || own.starts_with(CUT_SHORT)) && leads_to(value, path) == Some(true)
}

#[cfg(test)]
mod tests {
    use super::{Step::*, steps};

    #[test]
    fn reads_paths_as_they_are_printed() {
        assert_eq!(steps("_root"), Some(vec![]));
        assert_eq!(steps("_[2]._x"), Some(vec![Index(2), Name("_x".into())]));
        assert_eq!(steps(r#"a["b\"]"].c"#), Some(vec![Name("a".into()), Name("b\"]".into()), Name("c".into())]));
        assert_eq!([steps(""), steps("a..b"), steps("a[-1]"), steps("a[1")], [None, None, None, None]);
    }
}
