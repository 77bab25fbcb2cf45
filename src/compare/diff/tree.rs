//! Goes through two values side by side. Each pair of structs is compared once, so cycles end.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use foldhash::quality::FixedState;
use rustc_hash::FxHashMap;

use super::copy::{Ancestry, copy};
use super::digest::{Digest, equal_records, same_records, sketch};
use super::node::Node;
use super::routes::{PairId, Routes, Sameness, Step, TOP};
use super::unread::Pairing;
use super::{Change, Op, Options, Side, scalar};
use crate::compare::ranges::ByteRange;
use crate::error::DataError;
use crate::interp::with_stack;
use crate::value::align::{Items, Piece, align};
use crate::value::{Identity, Kind, Place, Unchanged, differing_items};

/// The changes, and if `pairs_bytes` is set, which bytes of the two belong together.
pub(super) fn compare<'a>(
    old: Node<'a>,
    new: Node<'a>,
    options: &Options,
    pairs_bytes: bool,
) -> Result<(Vec<Change>, Option<Pairing>), DataError> {
    let mut comparer = Comparer {
        options,
        routes: Routes::default(),
        pairing: pairs_bytes.then(Pairing::default),
        known: FxHashMap::default(),
        ancestry: Ancestry::default(),
        holder: TOP,
        last_pair: TOP,
        in_shared_array: false,
        limit: None,
    };
    comparer.values(Step::Root, old, new);
    comparer.limit.map_or_else(|| Ok((comparer.routes.finish(), comparer.pairing)), Err)
}

struct Comparer<'o, 'a> {
    options: &'o Options,
    routes: Routes<'a>,
    pairing: Option<Pairing>,
    /// The pairs met so far; none for one that is known to hold no change.
    known: FxHashMap<(Identity, Identity), Option<PairId>>,
    ancestry: Ancestry<'a>,
    /// The pair whose parts are being compared.
    holder: PairId,
    last_pair: PairId,
    /// That pair is of arrays behind a pointer, which may overlap others.
    in_shared_array: bool,
    /// The error that ended all reading.
    limit: Option<DataError>,
}

impl<'a> Comparer<'_, 'a> {
    fn values(&mut self, step: Step<'a>, old: Node<'a>, new: Node<'a>) {
        let kinds = [old.kind(), new.kind()];
        for (node, kind) in [old, new].iter().zip(&kinds) {
            if let (Kind::Error(error), Some(value)) = (kind, node.value())
                && value.document.is_exhausted()
            {
                self.limit.get_or_insert_with(|| error.clone());
            }
        }
        if let Some(pairing) = &mut self.pairing {
            pairing.link(old.slot(), new.slot());
            pairing.link(old.place(), new.place());
        }
        match &kinds {
            _ if self.limit.is_some() => {}
            [Kind::Struct, Kind::Struct] => self.pair(step, old, new, Self::fields),
            [Kind::Array, Kind::Array] => self.pair(step, old, new, Self::items),
            [before, after] if scalar::equal(before, after, self.options.tolerance) => {
                if let (Some(pairing), true) = (&mut self.pairing, scalar::float(before).is_some_and(f64::is_nan)) {
                    pairing.compare_bytes(old.place(), new.place());
                }
            }
            _ => self.change(Op::Changed, step, [Some(old), Some(new)]),
        }
    }

    fn pair(&mut self, step: Step<'a>, old: Node<'a>, new: Node<'a>, parts: fn(&mut Self, Node<'a>, Node<'a>)) {
        let keys = [old.cycle_key(), new.cycle_key()];
        let (identities, is_lasting) = (keys.map(|key| key.0), keys.iter().all(|key| key.1));
        let key = identities[0].zip(identities[1]);
        let pair = key.and_then(|key| self.known.get(&key).copied()).unwrap_or_else(|| {
            self.last_pair += 1;
            let (pair, outer, edges) = (self.last_pair, (self.holder, self.in_shared_array), self.routes.len());
            self.known.extend(key.map(|key| (key, Some(pair))));
            (self.holder, self.in_shared_array) = (pair, false);
            self.ancestry.enter(step.clone(), identities);
            with_stack(self.ancestry.depth() as u64, || parts(self, old, new));
            self.ancestry.leave(identities);
            (self.holder, self.in_shared_array) = outer;
            if let Some(key) = key.filter(|_| !is_lasting) {
                self.known.remove(&key);
            } else if self.routes.len() == edges {
                self.known.extend(key.map(|key| (key, None)));
            }
            (self.routes.len() > edges).then_some(pair)
        });
        if let Some(pair) = pair {
            self.routes.add_pair(self.holder, step, pair);
        }
    }

    /// Fields go by their names, in whatever order.
    fn fields(&mut self, old: Node<'a>, new: Node<'a>) {
        let (olds, news) = (old.fields(), new.fields());
        if olds.iter().map(|(name, _)| name).eq(news.iter().map(|(name, _)| name)) {
            let both = olds.into_iter().zip(news);
            return both.for_each(|((_, old), (name, new))| self.values(Step::Name(name), old, new));
        }
        let places = |fields: &[(Cow<'a, str>, Node)]| {
            FxHashMap::from_iter(fields.iter().enumerate().map(|(at, (name, _))| (name.clone(), at)))
        };
        let (old_places, new_places) = (places(&olds), places(&news));
        let mut removed = olds.iter().enumerate().filter(|(_, (name, _))| !new_places.contains_key(name)).peekable();
        let mut next_old = 0;
        for field in news.into_iter().map(Some).chain([None]) {
            let was_at = field.as_ref().map_or(Some(olds.len()), |(name, _)| old_places.get(name).copied());
            while let Some((at, (name, old))) = removed.next_if(|&(at, _)| at <= was_at.unwrap_or(next_old)) {
                self.change(Op::Removed, Step::Name(name.clone()), [Some(*old), None]);
                next_old = at + 1;
            }
            match (field, was_at) {
                (Some((name, new)), Some(at)) => {
                    self.values(Step::Name(name), olds[at].1, new);
                    next_old = at + 1;
                }
                (Some((name, new)), None) => self.change(Op::Added, Step::Name(name), [None, Some(new)]),
                (None, _) => {}
            }
        }
    }

    fn items(&mut self, old: Node<'a>, new: Node<'a>) {
        if same_records(old, new).is_some_and(|[old, new]| old.bytes == new.bytes) {
            return;
        }
        let has_records =
            |array: Node| array.is_indirect() && array.value().and_then(|array| array.records()).is_some();
        self.in_shared_array = has_records(old) || has_records(new);
        let by_key = old.has_key() && new.has_key() && !self.options.without_keys;
        if (old.len(), new.len(), by_key) == (1, 1, false) {
            return self.item(old, new, 0, 0);
        }
        if self.items_in_place(old, new, by_key).is_some() {
            return;
        }
        let digests = Digest::of_both(old, new, by_key);
        let Options { ignore, tolerance, .. } = self.options;
        let sketch =
            |side: usize, at| [old, new][side].with_item(at, |item| sketch(item, *tolerance)).unwrap_or_default();
        let items = match [old, new].map(|array| array.with_item(0, |item| item.is_container())) {
            _ if by_key => Items::Keys,
            [Some(false), Some(false)] => Items::Scalars,
            _ => Items::Containers { sketch: &sketch, may_replace: ignore.is_empty() && *tolerance == 0.0 },
        };
        for piece in align(&digests[0].hashes, &digests[1].hashes, &items) {
            match piece {
                Piece::Same { old: from, new: to, length } => self.run([old, new], &digests, [from, to], length),
                Piece::Edited { old: from, new: to } => self.item(old, new, from, to),
                Piece::Moved { old: from, new: to } => {
                    old.with_item(from, |before| new.with_item(to, |after| self.moved([before, after], [from, to])));
                    self.run([old, new], &digests, [from, to], 1);
                }
                Piece::Removed(at) => {
                    old.with_item(at, |item| self.change(Op::Removed, Step::Index(at), [Some(item), None]));
                }
                Piece::Added(at) => {
                    new.with_item(at, |item| self.change(Op::Added, Step::Index(at), [None, Some(item)]));
                }
            }
        }
    }

    /// Compares only the items whose bytes differ, each with the one in its place. None unless that is known to be right.
    fn items_in_place(&mut self, old: Node<'a>, new: Node<'a>, by_key: bool) -> Option<()> {
        let (before, after) =
            old.value().zip(new.value()).filter(|_| self.pairing.is_none() && old.len() == new.len())?;
        let most = self.options.sampled_items.filter(|&most| old.len() > most);
        let same = Unchanged::of(before, after);
        let changed: Box<dyn Iterator<Item = u64>> = match &same {
            Some(same) => Box::new(same.others()),
            None => {
                // Neighbours that differ may have changed places.
                let are_apart = |items: &Arc<[u64]>| items.windows(2).all(|pair| pair[0] + 1 < pair[1]);
                let items = most.and_then(|_| differing_items(before, after)).filter(are_apart)?;
                Box::new((0..items.len()).map(move |at| items[at]))
            }
        };
        let mut changed = changed.map(|index| index as usize);
        let first = Vec::from_iter(changed.by_ref().take(most.unwrap_or(2)));
        let key = |array: Node, at: usize| array.with_item(at, |item| item.key().into_owned());
        if most.is_none() && (first.len() > 1 || (by_key && first.iter().any(|&at| key(old, at) != key(new, at)))) {
            return None;
        }
        first.into_iter().for_each(|at| self.item(old, new, at, at));
        self.options.unsampled.fetch_add(changed.count(), Ordering::Relaxed);
        Some(())
    }

    /// Items whose hashes are equal. Those for which that is no proof are compared.
    fn run(&mut self, [old, new]: [Node<'a>; 2], digests: &[Digest; 2], [from, to]: [usize; 2], length: usize) {
        let (records, mut done) = (same_records(old, new), 0);
        while done < length {
            let [(olds, old_place), (news, new_place)] = match &records {
                Some(records) => equal_records(records, [from + done, to + done], length - done),
                None => [digests[0].certain_item(from + done), digests[1].certain_item(to + done)],
            };
            match (olds.min(news), &mut self.pairing) {
                (0, _) => self.item(old, new, from + done, to + done),
                (_, Some(pairing)) => pairing.link_run(old_place, new_place),
                (_, None) => {}
            }
            done += olds.min(news).max(1);
        }
    }

    fn item(&mut self, old: Node<'a>, new: Node<'a>, from: usize, to: usize) {
        old.with_item(from, |old| new.with_item(to, |new| self.values(Step::Index(to), old, new)));
    }

    fn moved(&mut self, items: [Node<'a>; 2], numbers: [usize; 2]) {
        let [old, new] = [0, 1].map(|side| Some(Side::new(items[side], numbers[side].to_string(), None)));
        let change = Change::new(Op::Moved, String::new(), old, new);
        let sameness = self.sameness(Op::Moved, items.map(Some), [None; 2]);
        self.routes.add_change(self.holder, Step::Index(numbers[1]), change, sameness);
    }

    fn change(&mut self, op: Op, step: Step<'a>, nodes: [Option<Node<'a>>; 2]) {
        let kinds = nodes.map(|node| node.map(|node| node.kind()));
        let [old, new] = [0, 1].map(|side| {
            let (node, kind) = nodes[side].zip(kinds[side].as_ref())?;
            let (json, places) = copy(node, side, step.clone(), &mut self.ancestry);
            self.pairing.iter_mut().for_each(|pairing| pairing.settle(side, &places));
            let text = (!node.is_container()).then(|| {
                let text = scalar::show(kind, kinds[1 - side].as_ref());
                node.value()
                    .and_then(|value| value.note())
                    .map_or_else(|| text.clone(), |note| format!("{text} ({note})"))
            });
            Some(Side::new(node, json, text))
        });
        let sameness = self.sameness(op, nodes, [old.as_ref(), new.as_ref()]);
        let mut change = Change::new(op, String::new(), old, new);
        if let [Some(Kind::Bytes(before)), Some(Kind::Bytes(after))] = &kinds {
            let range = change.new.as_ref().and_then(|side| side.range.as_ref());
            let is_stored = range.is_some_and(|range| range.end - range.start == after.len() as u64);
            change.ranges = ByteRange::all(before, after, is_stored).into();
        }
        self.routes.add_change(self.holder, step, change, sameness);
    }

    fn sameness(&self, op: Op, nodes: [Option<Node>; 2], sides: [Option<&Side>; 2]) -> Option<Sameness> {
        // Two pointers that come, go or move are two changes, though they have one target.
        let is_about_slot = op != Op::Changed || nodes.iter().flatten().any(Node::is_container);
        let tell = |node: Node| -> (Option<Place>, Option<Identity>) {
            match node.slot().filter(|_| is_about_slot) {
                Some(slot) => (Some(slot), None),
                None => (node.place().filter(|place| place.start < place.end), node.identity()),
            }
        };
        let told = nodes.map(|node| node.map(tell).unwrap_or_default());
        let values = sides.map(|side| side.filter(|side| side.text.is_some()).map(|side| &side.json));
        let may_repeat =
            self.in_shared_array || nodes.iter().flatten().any(|node| node.is_indirect() || node.is_container());
        (told != [(None, None); 2])
            .then(|| Sameness { hash: FixedState::default().hash_one((op, told, values)), may_repeat })
    }
}

impl Side {
    fn new(node: Node, json: String, text: Option<String>) -> Side {
        let (range, within) = node.value().map_or((None, None), |value| (value.range(), value.within()));
        Side { json: json.into(), text: text.map(Into::into), range, within: within.map(Into::into) }
    }
}
