//! What values each field takes, over many files and all items of its arrays.

mod gather;
mod summary;

use indexmap::IndexMap;

use self::summary::Summary;
use crate::value::text::json::quoted;
use crate::value::text::{escaped, table};
use crate::value::{Value, Walk};

/// A summary for each path, in the order first met. `objects[].x` stands for every item's `x`.
#[derive(Default)]
pub(crate) struct Stats {
    fields: IndexMap<String, Summary>,
}

impl Stats {
    pub(crate) fn of<'d>(value: Value<'d>, walk: &mut Walk<'d>) -> Stats {
        Stats { fields: gather::gather(value, walk) }
    }

    pub(crate) fn merge(&mut self, other: Stats) {
        for (path, summary) in other.fields {
            self.fields.entry(path).or_default().merge(summary);
        }
    }

    /// Joins the figures of different schemas. Where there are several, each path starts with its schema's name.
    pub(crate) fn side_by_side(by_schema: IndexMap<String, Stats>) -> Stats {
        let is_mixed = by_schema.len() > 1;
        let fields = by_schema.into_iter().flat_map(|(schema, stats)| {
            let prefix = if is_mixed { format!("{schema}: ") } else { String::new() };
            stats.fields.into_iter().map(move |(path, summary)| (format!("{prefix}{path}"), summary))
        });
        Stats { fields: fields.collect() }
    }

    /// A line for each field, with its `top` most common values.
    pub(crate) fn table(&self, top: usize) -> String {
        let header = ["count", "zero", "distinct", "field", "type", "range", "most common"].map(String::from);
        let rows = self.fields.iter().map(|(path, field)| {
            let range = field.range().filter(|(least, most)| least != most);
            let common = field.most_common(top).into_iter().map(|(value, count)| format!("{value} ×{count}"));
            [
                field.count.to_string(),
                share(field.zeros, field.count),
                format!("{}{}", field.distinct(), if field.overflowed { "+" } else { "" }),
                escaped(path).into_owned(),
                escaped(&field.type_name()).into_owned(),
                range.map(|(least, most)| format!("{least} to {most}")).unwrap_or_default(),
                common.collect::<Vec<_>>().join(", "),
            ]
        });
        table(&Vec::from_iter([header].into_iter().chain(rows)), 3)
    }

    pub(crate) fn json(&self, top: usize) -> String {
        let members = self.fields.iter().map(|(path, field)| {
            let Summary { count, zeros, overflowed, .. } = field;
            let (least, most) = field.range().unwrap_or(("null", "null"));
            let common =
                field.most_common(top).into_iter().map(|(value, count)| format!("[{}, {count}]", quoted(value)));
            format!(
                "\n  {}: {{\"type\": {}, \"count\": {count}, \"zero\": {zeros}, \"min\": {least}, \"max\": {most}, \
                 \"distinct\": {}, \"more_distinct\": {overflowed}, \"common\": [{}]}}",
                quoted(path),
                quoted(&field.type_name()),
                field.distinct(),
                common.collect::<Vec<_>>().join(", "),
            )
        });
        format!("{{{}\n}}\n", members.collect::<Vec<_>>().join(","))
    }
}

/// A percentage that reads 0% only for none, and 100% only for all.
fn share(part: u64, whole: u64) -> String {
    match (100 * part + whole / 2) / whole.max(1) {
        0 if part > 0 => "<1%".to_owned(),
        100 if part < whole => ">99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_exception_shows_in_a_share() {
        assert_eq!([0, 1, 500, 999, 1000].map(|part| super::share(part, 1000)), ["0%", "<1%", "50%", ">99%", "100%"]);
    }
}
