//! Finds the nodes of one of the terrain's lists.

use super::{Places, find, lookup};
use belvedere_internal::model::diagnostic::{Code, Diagnostic, Subject};
use godot::prelude::*;

/// A node that can be used.
pub struct Listed<T: GodotClass> {
    pub index: usize,
    pub node: Gd<T>,
    pub name: String,
    interned_name: StringName,
}

/// What a list held when it was last read. Casting a node and copying its name are dear, so they are kept from that.
pub struct NodeList<T: GodotClass>(Vec<Option<Listed<T>>>);

impl<T: GodotClass> Default for NodeList<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Inherits<Node>> NodeList<T> {
    /// Returns each node that can be used, once, as of the last [`Self::resolve`].
    pub fn nodes(&self) -> impl Iterator<Item = &Listed<T>> {
        self.0.iter().flatten()
    }

    /// Looks every path up again, and reports those that cannot be used.
    pub fn resolve(
        &mut self,
        terrain: &Node,
        property: &str,
        paths: &[NodePath],
        subject: fn(usize) -> Subject,
        found: &mut Vec<Diagnostic>,
    ) -> Places {
        self.0.resize_with(paths.len(), || None);
        let mut places = Places::with_capacity_and_hasher(paths.len(), Default::default());
        for (index, (path, slot)) in paths.iter().zip(&mut self.0).enumerate() {
            let known = slot.take().filter(|known| known.is_at(terrain, path));
            let (code, problem) = match known.map_or_else(|| Listed::find(terrain, path, index), Ok) {
                Ok(listed) if *places.entry(listed.node.instance_id_unchecked()).or_insert(index) == index => {
                    *slot = Some(listed);
                    continue;
                }
                Ok(_) => (Code::BadSetting, "is listed twice".into()),
                Err(problem) => (Code::MissingNode, problem),
            };
            let message =
                format!("{property}[{index}] (\"{path}\") {problem}. Point it at a {}, or remove it.", T::class_id());
            found.push(Diagnostic::new(code, message).about(subject(index)));
        }
        places
    }
}

impl<T: Inherits<Node>> Listed<T> {
    fn find(terrain: &Node, path: &NodePath, index: usize) -> Result<Self, String> {
        let node = find::<T>(terrain, path)?;
        let interned_name = node.upcast_ref::<Node>().get_name();
        Ok(Self { index, node, name: String::from(&interned_name), interned_name })
    }

    /// The node that is held may have been freed, so only its id is read.
    fn is_at(&self, terrain: &Node, path: &NodePath) -> bool {
        let same_node =
            lookup(terrain, path).filter(|node| node.instance_id_unchecked() == self.node.instance_id_unchecked());
        same_node.is_some_and(|node| !node.is_queued_for_deletion() && node.get_name() == self.interned_name)
    }
}
