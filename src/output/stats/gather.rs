//! Walks one value, and sorts all that it holds into pools by path.

use std::io;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Summary;
use crate::value::{Key, Kind, Value, Walk};

/// A map with more entries than this is a list of things, so its entries are pooled like items.
const LARGEST_RECORD: u64 = 64;

pub(super) fn gather<'d>(value: Value<'d>, walk: &mut Walk<'d>) -> IndexMap<String, Summary> {
    let mut pools = Pools { pools: vec![Pool::default()], open: Vec::new(), scratch: String::new() };
    // Nothing is written, so nothing fails.
    _ = pools.add(walk, value, 0);
    let filled = pools.pools.into_iter().filter(|pool| pool.summary.count > 0);
    filled.map(|pool| (if pool.path.is_empty() { "value".to_owned() } else { pool.path }, pool.summary)).collect()
}

#[derive(Default)]
struct Pool {
    path: String,
    summary: Summary,
    /// By a field's name, or by `[]` for items.
    inner: FxHashMap<String, usize>,
}

struct Pools {
    pools: Vec<Pool>,
    /// The types of the structs that are being walked, each with its pool.
    open: Vec<(String, usize)>,
    scratch: String,
}

impl Pools {
    fn add<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, pool: usize) -> io::Result<()> {
        let value = value.found().unwrap_or(value);
        match value.kind() {
            Kind::Error(_) | Kind::Ref(_) => Ok(()),
            Kind::Struct => self.add_struct(walk, value, pool),
            Kind::Map if value.len() <= LARGEST_RECORD => self.add_struct(walk, value, pool),
            Kind::Array | Kind::Map => {
                let sizes = self.inner(pool, "size");
                self.pools[sizes].summary.add("", &Kind::Int(value.len().into()), &mut self.scratch);
                let items = self.inner(pool, "[]");
                walk.children(value, |walk, _, item| self.add(walk, item, items))
            }
            kind => {
                self.pools[pool].summary.add(&value.type_name(), &kind, &mut self.scratch);
                Ok(())
            }
        }
    }

    /// A struct inside one of its own type joins that one's pool, so a linked list has one set of rows.
    fn add_struct<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, pool: usize) -> io::Result<()> {
        let type_name = value.type_name();
        let name = type_name.trim_end_matches('*');
        let outer = self.open.iter().find(|(open, _)| open == name).map(|&(_, pool)| pool);
        let depth = self.open.len();
        if outer.is_none() {
            self.open.push((name.to_owned(), pool));
        }
        walk.children(value, |walk, key, child| {
            let field = self.inner(outer.unwrap_or(pool), if let Key::Name(name) = key { name } else { "[]" });
            self.add(walk, child, field)
        })?;
        self.open.truncate(depth);
        Ok(())
    }

    fn inner(&mut self, pool: usize, step: &str) -> usize {
        if let Some(&inner) = self.pools[pool].inner.get(step) {
            return inner;
        }
        let (outer, inner) = (&self.pools[pool].path, self.pools.len());
        let path = format!("{outer}{}{step}", if outer.is_empty() || step == "[]" { "" } else { "." });
        self.pools.push(Pool { path, ..Pool::default() });
        self.pools[pool].inner.insert(step.to_owned(), inner);
        inner
    }
}
