//! What repeats in an expression: `fold`, `chain`, and functions, which may call themselves.

use super::{Datum, Evaluated};
use crate::interp::Machine;
use crate::interp::arena::Site;
use crate::ir::{Expr, FunctionId};

/// A loop could nest lists until no walk over them fits the stack.
const DEEPEST_LIST: usize = 256;

impl Machine<'_, '_> {
    /// Each call is a level, so the limit on depth bounds recursion.
    pub(super) fn eval_call(&mut self, id: FunctionId, args: &[Expr], site: &Site) -> Evaluated {
        let args = args.iter().map(|arg| self.eval(arg, site)).collect::<Evaluated<Vec<_>>>()?;
        let outer = self.locals.len();
        self.locals.extend(args);
        let result = self.eval(&self.program[id].body, site);
        self.locals.truncate(outer);
        result
    }

    pub(super) fn fold(&mut self, of: &Datum, args: &[Expr], site: &Site) -> Evaluated {
        let [start, step] = args else { return Ok(Datum::Null) };
        let mut result = self.eval_plain(start, site)?;
        for index in 0..self.whole_length(of, site)? {
            result = self.with_local(result, |this| this.project(of, index, Some(step), site))?;
        }
        Ok(result)
    }

    /// Finds a loop by Brent's method: each item is compared with the one at the last power of two.
    pub(super) fn eval_chain(&mut self, first: &Expr, next: &Expr, site: &Site) -> Evaluated {
        let (mut items, mut size) = (Vec::<Datum>::new(), 0);
        let mut item = self.eval_plain(first, site)?;
        while !item.is_null() {
            if let Some(power) = items.len().checked_ilog2()
                && self.equal(&items[(1 << power) - 1], &item, site)?
            {
                return Err(self.fault(site, format!("the chain never ends: it comes back to {}", self.quote(&item))));
            }
            items.push(self.gather(item, &mut size, site)?);
            item = self.follow_chain(&items[items.len() - 1], next, site)?;
        }
        Ok(Datum::List(items.into()))
    }

    fn follow_chain(&mut self, item: &Datum, next: &Expr, site: &Site) -> Evaluated {
        self.spend(1, site)?;
        self.with_local(item.clone(), |this| this.eval_plain(next, site))
    }

    /// Fails if `item` is too deep to be put in a further list.
    pub(super) fn check_nesting(&mut self, item: &Datum, site: &Site) -> Evaluated<()> {
        fn depth(datum: &Datum) -> usize {
            if let Datum::List(items) = datum { 1 + items.iter().map(depth).max().unwrap_or(0) } else { 0 }
        }
        if depth(item) < DEEPEST_LIST {
            return Ok(());
        }
        Err(self.fault(site, format!("lists nest deeper than the fixed limit of {DEEPEST_LIST} levels")))
    }
}
