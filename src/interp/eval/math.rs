//! `pow`, `sqrt`, `floor`, `ceil`, `round` and `log2`.

use super::{Datum, Evaluated};
use crate::interp::Machine;
use crate::interp::arena::Site;
use crate::ir::{Expr, Math, in_range};

impl Machine<'_, '_> {
    pub(super) fn eval_math(&mut self, math: Math, of: &Datum, exponent: Option<&Expr>, site: &Site) -> Evaluated {
        let float = self.as_float(of, site)?;
        let whole = match math {
            Math::Pow => {
                let exponent = exponent.map_or(Ok(Datum::Null), |exponent| self.eval_plain(exponent, site))?;
                return self.power(of, &exponent, site);
            }
            Math::Sqrt => return Ok(Datum::Float(float.sqrt())),
            Math::Log2 => return Ok(Datum::Float(float.log2())),
            Math::Floor => float.floor(),
            Math::Ceil => float.ceil(),
            Math::Round => float.round(),
        };
        let whole = of.number().or(Some(whole as i128).filter(|&number| float.is_finite() && in_range(number)));
        whole
            .map(Datum::Int)
            .ok_or_else(|| self.fault(site, format!("cannot convert {} to an integer", self.quote(of))))
    }

    /// Exact for an integer to a power that is not negative; else a float.
    fn power(&mut self, base: &Datum, exponent: &Datum, site: &Site) -> Evaluated {
        let (Some(base), Some(exponent @ 0..)) = (base.number(), exponent.number()) else {
            return Ok(Datum::Float(self.as_float(base, site)?.powf(self.as_float(exponent, site)?)));
        };
        // Beyond this, only 0, 1 and -1 have a power, and it depends on the exponent's parity alone.
        let bounded = exponent.min(256 + exponent % 2) as u32;
        let power = base.checked_pow(bounded).filter(|&power| in_range(power));
        power.map(Datum::Int).ok_or_else(|| {
            let fault = self.fault(site, format!("pow({base}, {exponent}) is too large for an integer"));
            self.advise(fault, "for a float, write the base as one: `pow(2.0, n)`")
        })
    }

    fn as_float(&mut self, number: &Datum, site: &Site) -> Evaluated<f64> {
        number.float().ok_or_else(|| self.mismatch(site, "a number", number))
    }
}
