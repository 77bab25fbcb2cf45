//! Has each `$ref` go by a label, so that it keeps its target when items come and go before that.

use rustc_hash::FxHashMap;

use crate::edit::reference::{Step, steps};
use crate::interp::push_name;
use crate::value::{Content, Entry, LABEL, Tree, TreeBuf};

/// `zones[3].centre` becomes `#zones-3.centre`, and that item gains `$label: zones-3`.
pub(super) fn label_references(buf: &mut TreeBuf) {
    let Some(key) = buf.texts.get_index_of("$ref") else { return };
    let (mut labels, mut uses) = (FxHashMap::<usize, String>::default(), FxHashMap::<String, u64>::default());
    for group in 0..buf.groups.len() {
        let [Entry { name: Some(name), content: Content::Text(path) }] = buf.groups[group].entries[..] else {
            continue;
        };
        let Some(steps) = (name.0 as usize == key).then(|| steps(buf.text(path))).flatten() else { continue };
        let Some((item, taken)) = last_item(buf.root(), &steps) else { continue };
        let label = labels.entry(item).or_insert_with(|| {
            let label = name_of(&steps[..taken]);
            let count = uses.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 { format!("{label}~{count}") } else { label }
        });
        let mut path = format!("#{label}");
        for step in &steps[taken..] {
            match step {
                Step::Name(name) => push_name(&mut path, name),
                Step::Index(index) => path += &format!("[{index}]"),
            }
        }
        buf.groups[group].entries[0].content = buf.add_text(&path);
    }
    for (item, label) in labels {
        let entry = Entry { name: Some(buf.intern(LABEL)), content: buf.add_text(&label) };
        buf.groups[item].entries.insert(0, entry);
    }
}

/// The last item on a path that has fields, and how many steps lead there.
fn last_item(mut tree: Tree, steps: &[Step]) -> Option<(usize, usize)> {
    let mut last = None;
    for (index, step) in steps.iter().enumerate() {
        tree = match step {
            Step::Name(name) => tree.get(name)?,
            Step::Index(index) => tree.part(*index)?,
        };
        if matches!(step, Step::Index(_)) && tree.is_map() {
            last = Some((tree.identity()?, index + 1));
        }
    }
    last
}

/// After the item's array, and its place in that.
fn name_of(steps: &[Step]) -> String {
    let mut indexes = String::new();
    for step in steps.iter().rev() {
        match step {
            Step::Index(index) => indexes.insert_str(0, &format!("-{index}")),
            Step::Name(name) => return name.replace(|c: char| !c.is_alphanumeric(), "_") + &indexes,
        }
    }
    format!("item{indexes}")
}
