//! `$label: NAME` marks a value wherever it is moved, and `{"$ref": "#NAME.field"}` counts from there.

use rustc_hash::FxHashMap;

use super::{Content, TextId, Tree, TreeBuf};
use crate::error::source::Diagnostic;
use crate::interp::{Limits, push_name};

pub(crate) const LABEL: &str = "$label";

/// For each group, the one that holds it and its place there.
struct Parents(Vec<Option<(usize, usize)>>);

impl TreeBuf<'_> {
    /// Takes the labels out, and has each `$ref` give its target's path. Where a label has been copied, as with a
    /// whole item, the nearest counts.
    pub(crate) fn resolve_labels(&mut self, limits: &Limits) -> Result<(), Diagnostic> {
        if !self.texts.contains(LABEL) {
            return Ok(());
        }
        let holders = self.take_labels();
        let parents = Parents::of(self);
        let mut budget = limits.memory;
        let mut spend = |steps: usize, place: Tree| {
            let too_long = || Diagnostic::new(place.span(), "the paths of the labels are over `Limits::memory`");
            budget.checked_sub(steps as u64).map(|left| budget = left).ok_or_else(too_long)
        };
        // For each label and each group around a holder of it, that holder; none if there are several.
        let mut below = FxHashMap::<(&str, usize), Option<usize>>::default();
        for (label, copies) in holders.iter().filter(|(_, copies)| copies.len() > 1) {
            for (holder, around) in
                copies.iter().flat_map(|&holder| parents.upwards(holder).map(move |it| (holder, it)))
            {
                spend(size_of::<(&str, usize, Option<usize>)>(), self.root())?;
                below.entry((label, around)).and_modify(|known| *known = None).or_insert(Some(holder));
            }
        }
        for group in 0..self.groups.len() {
            let Some((index, link)) = self.marker(group, "$ref") else { continue };
            let Some(text) = link.as_text().and_then(|text| text.strip_prefix('#')) else { continue };
            let (label, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
            let mistake = |message: &str, help: &str| {
                Diagnostic::new(link.span(), format!("{message} `{LABEL}: {label}`")).with_help(help)
            };
            let holder = match holders.get(label).map(Vec::as_slice) {
                None => return Err(mistake("no value has", "aim this pointer at another value, or remove it too")),
                Some(&[only]) => only,
                Some(_) => {
                    spend(parents.upwards(group).count(), link)?;
                    let nearest = parents.upwards(group).find_map(|around| below.get(&(label, around)).copied());
                    nearest.flatten().ok_or_else(|| mistake("several values have", "take that line out of the copy"))?
                }
            };
            let path = parents.path(self, holder) + rest;
            spend(path.len(), link)?;
            self.groups[group].entries[index].content = self.add_text(&path);
        }
        Ok(())
    }

    /// The groups that had each label.
    fn take_labels(&mut self) -> FxHashMap<String, Vec<usize>> {
        let mut holders = FxHashMap::<String, Vec<usize>>::default();
        for group in 0..self.groups.len() {
            let Some((index, label)) = self.marker(group, LABEL) else { continue };
            holders.entry(label.spelling().unwrap_or_default().into_owned()).or_default().push(group);
            let group = &mut self.groups[group];
            group.entries.remove(index);
            group.spans = group.spans.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, it)| *it).collect();
        }
        holders
    }

    /// A map's entry under `key`, and its place.
    fn marker(&self, group: usize, key: &str) -> Option<(usize, Tree<'_>)> {
        let (group, name) = (&self.groups[group], TextId(self.texts.get_index_of(key)? as u32));
        let index = group.entries.iter().position(|entry| entry.name == Some(name))?;
        Some((index, Tree { buf: self, entry: &group.entries[index], spans: group.spans.get(index) }))
    }
}

impl Parents {
    fn of(buf: &TreeBuf) -> Parents {
        let mut parents = vec![None; buf.groups.len()];
        for (number, group) in buf.groups.iter().enumerate() {
            for (index, entry) in group.entries.iter().enumerate() {
                if let Content::Group(inner) = entry.content {
                    parents[inner] = Some((number, index));
                }
            }
        }
        Parents(parents)
    }

    /// A group, and then those around it.
    fn upwards(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |&group| Some(self.0[group]?.0))
    }

    fn path(&self, buf: &TreeBuf, group: usize) -> String {
        let mut path = String::new();
        for (parent, index) in Vec::from_iter(self.upwards(group).filter_map(|group| self.0[group])).into_iter().rev() {
            match buf.groups[parent].entries[index].name {
                Some(name) => push_name(&mut path, buf.text(name)),
                None => path += &format!("{}[{index}]", if path.is_empty() { "_" } else { "" }),
            }
        }
        if path.is_empty() { "_root".to_owned() } else { path }
    }
}
