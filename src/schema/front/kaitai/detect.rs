//! How a `.ksy` knows its files: by its `file-extension`, and by the `contents` that it starts with.

use super::content::contents;
use crate::ir::Detect;
use crate::schema::front::Context;
use crate::schema::syntax::Dialect;
use crate::schema::yaml::Node;

/// How many types deep a leading `contents` is looked for.
const DEEPEST: usize = 8;

/// `text` is what `root` was parsed from.
pub(crate) fn detect(root: &Node, text: &str) -> Detect {
    let extensions = root.get("meta").and_then(|meta| meta.get("file-extension")).map(Node::one_or_many);
    let names =
        extensions.unwrap_or_default().iter().filter_map(|extension| Some(format!("*.{}", extension.as_str()?)));
    let magic = leading(root, &mut Context::new("", text, Dialect::Kaitai)).filter(|magic| !magic.is_empty());
    Detect { names: names.collect(), magic: Vec::from_iter(magic.map(|magic| (0, magic))), ..Detect::default() }
}

/// The `contents` of the first attributes, which may be those of the first attribute's type.
fn leading(root: &Node, cx: &mut Context) -> Option<Vec<u8>> {
    let is_always_there = |attribute: &&Node| attribute.get("if").is_none() && attribute.get("process").is_none();
    let mut scopes = vec![root];
    while scopes.len() <= DEEPEST {
        let seq = scopes.last()?.get("seq")?.as_list()?;
        let Some(ty) = seq.first().filter(is_always_there)?.get("type") else {
            let fixed = seq.iter().take_while(is_always_there).map_while(|first| contents(first.get("contents")?, cx));
            return Some(fixed.flatten().collect());
        };
        let inner = scopes.iter().rev().find_map(|scope| scope.get("types")?.get(ty.as_str()?))?;
        scopes.push(inner);
    }
    None
}
