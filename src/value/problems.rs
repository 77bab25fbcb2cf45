//! The errors that a walk has met.

use crate::error::DataError;

/// How many errors, and how many warnings, are kept.
const MOST_KEPT: usize = 100;

/// The values that a pass through the data could not read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[must_use]
pub struct Problems {
    /// The first hundred, in tree order and each once. The last is that of the limit, if one ended the reading.
    pub errors: Vec<DataError>,
    /// Failures of optional fields that nothing needed.
    pub warnings: Vec<DataError>,
    /// How many errors came after the kept ones.
    pub more_errors: u64,
}

impl Problems {
    pub(crate) fn add_error(&mut self, error: DataError) {
        if self.errors.iter().any(|known| is_same(known, &error)) {
            return;
        }
        self.warnings.retain(|known| !is_same(known, &error));
        if self.errors.len() < MOST_KEPT {
            self.errors.push(error);
        } else {
            self.more_errors += 1;
        }
    }

    /// Adds the error that ended all reading, which is kept however many came before.
    pub(super) fn add_last(&mut self, error: DataError) {
        if self.errors.len() == MOST_KEPT {
            self.errors.pop();
            self.more_errors += 1;
        }
        self.add_error(error);
    }

    pub(super) fn add_warning(&mut self, warning: DataError) {
        if self.warnings.len() < MOST_KEPT
            && !self.errors.iter().chain(&self.warnings).any(|known| is_same(known, &warning))
        {
            self.warnings.push(warning);
        }
    }

    /// Adds what a walk through later values has met.
    #[cfg(feature = "cli")]
    pub(crate) fn extend(&mut self, later: Problems) {
        later.errors.into_iter().for_each(|error| self.add_error(error));
        later.warnings.into_iter().for_each(|warning| self.add_warning(warning));
        self.more_errors += later.more_errors;
    }
}

fn is_same(a: &DataError, b: &DataError) -> bool {
    a.offset == b.offset && a.path == b.path && a.message == b.message
}
