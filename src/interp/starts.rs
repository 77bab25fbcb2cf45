//! Where the items of a long array start, in two and a half bytes for each (frame-of-reference encoding).

use super::arena::Cursor;

const BLOCK: usize = 16;
/// In place of a distance that is too large: that start is in `far`.
const FAR: u16 = u16::MAX;

#[derive(Clone, Default)]
pub(crate) struct Starts {
    /// The start of the first item of each block.
    bases: Vec<Cursor>,
    /// For each item, how far it lies from its block's base.
    distances: Vec<u16>,
    /// By index. Such items are large, and so few for the size of their data.
    far: Vec<(u64, Cursor)>,
}

impl Starts {
    /// Adds the next item, and says about how many bytes that takes.
    #[inline(always)]
    pub(super) fn push(&mut self, start: Cursor) -> u64 {
        let index = self.distances.len();
        if index.is_multiple_of(BLOCK) {
            self.bases.push(start);
        }
        let distance = u16::try_from(start.0.wrapping_sub(self.bases[index / BLOCK].0)).unwrap_or(FAR);
        self.distances.push(distance);
        if distance != FAR {
            return 3;
        }
        self.far.push((index as u64, start));
        3 + size_of::<(u64, Cursor)>() as u64
    }

    #[inline]
    pub(super) fn get(&self, index: u64) -> Option<Cursor> {
        match *self.distances.get(usize::try_from(index).ok()?)? {
            FAR => self.far.binary_search_by_key(&index, |&(index, _)| index).ok().map(|at| self.far[at].1),
            distance => Some(Cursor(self.bases[index as usize / BLOCK].0 + u64::from(distance))),
        }
    }
}

impl FromIterator<Cursor> for Starts {
    fn from_iter<I: IntoIterator<Item = Cursor>>(cursors: I) -> Starts {
        let mut starts = Starts::default();
        cursors.into_iter().for_each(|cursor| _ = starts.push(cursor));
        starts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_far_starts_are_found_again() {
        let cursors =
            Vec::from_iter((0..200u64).map(|index| Cursor(index * index * index + index % 7)).chain([Cursor(3)]));
        let starts = Starts::from_iter(cursors.iter().copied());
        assert!((0..=201).map(|index| starts.get(index)).eq(cursors.iter().copied().map(Some).chain([None])));
        assert!((1..190).contains(&starts.far.len()));
    }
}
