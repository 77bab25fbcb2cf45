//! The way from the root to a value, in a fixed size, so that a value can be `Copy` and yet be read again.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::value::{Kind, Value};

/// Room for some 40 steps with small numbers.
const ROOM: usize = 59;

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Item(u64),
    /// One of `Value::entries`.
    Entry(u64),
    /// A field, by its name's place in [`Routes`].
    Field(u64),
    /// A query, by its text's place in [`Routes`]. It is asked of the value before it.
    Query(u64),
    /// One for `Value::nth_part`.
    Part(u64),
}

/// Steps as LEB128 numbers, with the kind of step in the lowest three bits.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Route {
    /// The steps before these, by their place in [`Routes`].
    before: Option<u32>,
    length: u8,
    bytes: [u8; ROOM],
}

/// What does not fit in the routes of one document, each once.
#[derive(Clone, Default)]
pub(super) struct Routes {
    texts: IndexSet<Box<str>, FxBuildHasher>,
    full: IndexSet<Route, FxBuildHasher>,
}

impl Route {
    pub(super) const ROOT: Route = Route { before: None, length: 0, bytes: [0; ROOM] };

    pub(super) fn is_root(&self) -> bool {
        self.length == 0
    }

    fn own_steps(&self) -> impl DoubleEndedIterator<Item = Step> {
        self.bytes[..self.length.into()].split_inclusive(|byte| byte & 0x80 == 0).map(|bytes| {
            let code = bytes.iter().rev().fold(0, |code, byte| code << 7 | u128::from(byte & 0x7F));
            [Step::Item, Step::Entry, Step::Field, Step::Query, Step::Part][code as usize & 7]((code >> 3) as u64)
        })
    }
}

impl Routes {
    pub(super) fn intern(&mut self, text: &str) -> u64 {
        self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0) as u64
    }

    pub(super) fn text(&self, id: u64) -> &str {
        &self.texts[id as usize]
    }

    pub(super) fn extended(&mut self, mut route: Route, step: Step) -> Route {
        let (kind, number) = match step {
            Step::Item(number) => (0, number),
            Step::Entry(number) => (1, number),
            Step::Field(number) => (2, number),
            Step::Query(number) => (3, number),
            Step::Part(number) => (4, number),
        };
        let code = u128::from(number) << 3 | kind;
        let size = code.max(1).ilog2() as usize / 7 + 1;
        if usize::from(route.length) + size > ROOM {
            route = Route { before: Some(self.full.insert_full(route).0 as u32), ..Route::ROOT };
        }
        for (at, byte) in route.bytes[route.length.into()..][..size].iter_mut().enumerate() {
            *byte = (code >> (7 * at)) as u8 & 0x7F | if at + 1 < size { 0x80 } else { 0 };
        }
        route.length += size as u8;
        route
    }

    /// What a route's step of that `number` leads to from `value`. Where it leads nowhere, an error in `value`'s place.
    pub(super) fn follow<'d>(&self, value: Value<'d>, number: usize, step: Step) -> Result<Value<'d>, Box<Value<'d>>> {
        let next = match step {
            Step::Item(index) => value.item(index),
            Step::Entry(index) => value.entry(index),
            Step::Field(name) => value.get(self.text(name)),
            Step::Part(index) => value.nth_part(index),
            Step::Query(text) => {
                let text = self.text(text);
                let answer = if number == 0 { value.document.query(text) } else { value.query(text) };
                Some(answer.map_err(|error| value.failure(error.to_string()))?)
            }
        };
        let failure = || match value.kind() {
            Kind::Error(_) => value,
            _ if value.document.is_exhausted() => value.failure("reading this again passes a limit".into()),
            _ => value.failure("an edit has removed the value that was in here".into()),
        };
        Ok(next.ok_or_else(failure)?)
    }

    pub(super) fn steps(&self, route: &Route) -> Vec<Step> {
        let parts = std::iter::successors(Some(route), |route| Some(&self.full[route.before? as usize]));
        let mut steps = Vec::from_iter(parts.flat_map(|part| part.own_steps().rev()));
        steps.reverse();
        steps
    }
}
