//! One value, and the steps to those inside it.

use std::borrow::Cow;
use std::ops::Range;

use super::document::Handle;
use super::route::{Route, Step};
use super::{Bookmark, Document};
use crate::error::Error;
use crate::value::{self, Kind};

/// One value of a [`Document`]. A pointer stands for its target.
#[derive(Copy, Clone)]
pub struct Value<'d> {
    pub(super) document: &'d Document<'d>,
    pub(super) handle: Handle,
}

impl<'d> Value<'d> {
    /// What it is, with its content unless it holds other values.
    pub fn kind(&self) -> Kind<'d> {
        if self.handle.child.node.val.is_scalar() { self.last_read().kind() } else { self.with(|value| value.kind()) }
    }

    /// How many items an array or a map has; 0 for any other value.
    pub fn len(&self) -> u64 {
        self.with(|value| value.len())
    }

    /// Whether [`Value::len`] is 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An item of an array or a map.
    pub fn item(&self, index: u64) -> Option<Value<'d>> {
        self.with(|value| Some(self.then(Step::Item(index), value.item(index)?)))
    }

    /// The items of an array or a map. Each is read when it is reached, so skipping costs nothing.
    pub fn items(&self) -> Items<'d> {
        Items { array: *self, indexes: 0..self.len() }
    }

    /// A struct's field or a map's entry, hidden ones too. None where it is absent.
    pub fn get(&self, name: &str) -> Option<Value<'d>> {
        self.with(|value| {
            let part = value.get(name)?;
            let field = || Step::Field(self.document.routes.borrow_mut().intern(name));
            Some(self.then(part.index_in(&value).map_or_else(field, Step::Item), part))
        })
    }

    /// A struct's fields or a map's entries, as the JSON form shows them.
    pub fn entries(&self) -> Vec<(String, Value<'d>)> {
        self.with(|value| {
            let entries = (0..).zip(value.entries());
            entries.map(|(index, (name, entry))| (name, self.then(Step::Entry(index), entry))).collect()
        })
    }

    /// Like [`Document::query`], with this value as `_`. A name is first looked for among its fields, and then the root's.
    pub fn query(&self, expression: &str) -> Result<Value<'d>, Error> {
        if self.handle.route.is_root() {
            return self.document.query(expression);
        }
        self.with(|value| {
            let (answer, text) = (value.query(expression)?, self.document.routes.borrow_mut().intern(expression));
            Ok(self.then(Step::Query(text), answer))
        })
    }

    /// A struct or an array that a query has picked, as it stands in the file. Its [`Bookmark`] leads there after an
    /// edit, whatever the query would pick then. Any other value is given back as it is.
    #[must_use]
    pub fn anchored(&self) -> Value<'d> {
        self.with(|value| {
            let Some((steps, found)) = value.at_home() else { return *self };
            let mut routes = self.document.routes.borrow_mut();
            let route = steps.into_iter().fold(Route::ROOT, |route, step| routes.extended(route, Step::Part(step)));
            self.document.value(route, found.child)
        })
    }

    /// Its bytes in the data, or in what [`Value::within`] names. A computed value has none.
    pub fn range(&self) -> Option<Range<u64>> {
        self.last_read().range()
    }

    /// The input or the unpacked block that it lies in, unless that is the file being decoded.
    pub fn within(&self) -> Option<&'d str> {
        self.last_read().within()
    }

    /// The expression that leads to it from the root.
    pub fn path(&self) -> String {
        self.with(|value| value.path())
    }

    /// Its type as the schema writes it, such as `u16`, `Point[]` or `Point*`.
    pub fn type_name(&self) -> Cow<'d, str> {
        self.with(|value| value.type_name())
    }

    /// What finds it again, with no borrow of the document meanwhile.
    pub fn bookmark(&self) -> Bookmark {
        Bookmark { document: self.document.id, handle: self.handle }
    }

    pub(super) fn with<R>(&self, work: impl FnOnce(value::Value<'d>) -> R) -> R {
        self.document.with(&self.handle, work)
    }

    /// Good only for what needs no record in the arena.
    fn last_read(&self) -> value::Value<'d> {
        self.document.inner.value(self.handle.child)
    }

    fn then(&self, step: Step, part: value::Value) -> Value<'d> {
        self.document.reached(self.handle.route, step, part.child)
    }
}

/// The iterator of [`Value::items`].
#[derive(Clone)]
pub struct Items<'d> {
    array: Value<'d>,
    indexes: Range<u64>,
}

impl<'d> Iterator for Items<'d> {
    type Item = Value<'d>;

    fn next(&mut self) -> Option<Value<'d>> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Value<'d>> {
        self.array.item(self.indexes.nth(skipped)?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indexes.size_hint()
    }
}

impl DoubleEndedIterator for Items<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.array.item(self.indexes.next_back()?)
    }
}
