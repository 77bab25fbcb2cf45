//! How far stored pixels are from those that were asked for.

use super::format::Rgba;

#[derive(Default)]
pub(super) struct Loss {
    pixels: u64,
    color: Deviation,
    alpha: Deviation,
}

/// Of the pixels that differ, by each one's worst channel.
#[derive(Default)]
struct Deviation {
    count: u64,
    sum: u64,
    most: u8,
}

impl Loss {
    /// The colour of a pixel that cannot be seen does not count.
    pub(super) fn add(&mut self, asked: &[Rgba], stored: &[Rgba]) {
        self.pixels += asked.len() as u64;
        for (asked, stored) in asked.iter().zip(stored).filter(|(asked, stored)| asked != stored) {
            let [r, g, b, a] = [0, 1, 2, 3].map(|at| asked[at].abs_diff(stored[at]));
            self.color.add(if asked[3].min(stored[3]) > 0 { r.max(g).max(b) } else { 0 });
            self.alpha.add(a);
        }
    }

    /// A sentence for the colours and one for alpha, if `cause` has changed them.
    pub(super) fn describe(&self, cause: &str) -> impl Iterator<Item = String> {
        let parts = [("colour", &self.color), ("transparency", &self.alpha)];
        parts.into_iter().filter(|(_, part)| part.count > 0).map(move |(what, &Deviation { count, sum, most })| {
            let (all, mean) = (self.pixels, sum as f64 / count as f64);
            format!("{cause} loses some {what}: {count} of {all} pixels are off, by {mean:.1} of 255 on average and {most} at most")
        })
    }
}

impl Deviation {
    fn add(&mut self, distance: u8) {
        self.count += u64::from(distance > 0);
        self.sum += u64::from(distance);
        self.most = self.most.max(distance);
    }
}
