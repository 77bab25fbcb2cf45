//! Which bytes each value claims, and what follows from that.
//!
//! [`survey`] makes the claims, and [`runs`] settles them into what each byte is. Five things listen:
//!
//! | | keeps | for |
//! |---|---|---|
//! | [`Outline`] | every value and every claim, or those of a `Focus` | the hex dump and the page |
//! | [`Audit`] | counts, and one example of each kind of gap | the list of gaps |
//! | [`Opaque`] | the ranges of bytes values, and merged ranges of the rest | the end of that list |
//! | [`Coverage`] | merged ranges | diffs |
//! | [`Reach`] | where the claims end | the size of an embedded file |

mod audit;
mod coverage;
#[cfg(feature = "cli")]
mod excerpt;
mod findings;
mod opaque;
mod outline;
#[cfg(feature = "cli")]
mod reach;
mod runs;
mod survey;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use audit::Audit;
pub(crate) use coverage::Coverage;
#[cfg(feature = "cli")]
pub(crate) use excerpt::Focus;
pub(crate) use findings::{Finding, Share};
pub(crate) use opaque::Opaque;
pub(crate) use outline::{EntryId, Outline, Region};
#[cfg(feature = "cli")]
pub(crate) use reach::Reach;
pub(crate) use runs::{Run, Usage};

use super::{Place, Records, Value};
use crate::interp::Visible;

/// Some bytes that the value being visited accounts for.
#[derive(Copy, Clone)]
struct Claim {
    place: Place,
    usage: Usage,
    exposure: Exposure,
    /// Where the bytes that decide the value end: a text's field may go on after its terminator.
    significant_end: u64,
    /// For a bit field, its bits in each of the unit's bytes, the first byte lowest.
    bits: Option<u64>,
}

/// Whether a value makes a difference to the output.
#[derive(Copy, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Exposure {
    Shown,
    /// Hidden, but used by an expression or checked.
    Used,
    Unused,
}

/// What a survey tells. Claims belong to the innermost value that has been entered.
trait Listener<'d> {
    /// With [`Visible::Stored`] each value is also visited only once, however many paths lead to it.
    const VISIBLE: Visible;

    fn enter(&mut self, _value: Value<'d>, _name: Option<Cow<'d, str>>, _index: u64, _exposure: Exposure) {}
    fn leave(&mut self) {}
    fn claim(&mut self, claim: Claim);

    /// Which of its fields or items to visit, for the entered value or an inline field of it. Unless it `reads`,
    /// nothing in it makes a claim.
    fn children(&mut self, _value: Value<'d>, _reads: bool) -> Range<u64> {
        0..u64::MAX
    }

    /// Whether it has heard enough, so that nothing more is read.
    fn is_done(&self) -> bool {
        false
    }

    /// An item comes next. Where the array has `records`, this may ask for [`Listener::repeat`] after the item.
    fn begin_item(&mut self, _records: Option<&Records>) -> bool {
        false
    }

    /// Up to `most` items follow that claim what the one at `item` did. Says how many of them need no visit.
    fn repeat(&mut self, _item: Place, _most: u64) -> u64 {
        0
    }
}
