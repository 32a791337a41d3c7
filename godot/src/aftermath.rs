//! Puts off whatever can run a user's code until none of our objects is borrowed.
//!
//! Adding or freeing a node and emitting a signal all run handlers, and a handler may read or call any of our objects,
//! which panics if that one is borrowed. So code that holds a borrow only queues these effects here. Every method that
//! can queue one takes `gd_self`, and borrows through [`change`] or [`read`], which run the queue afterwards.

use godot::classes::node::InternalMode;
use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

enum Effect {
    Attach { parent: Gd<Node>, child: Gd<Node>, mode: InternalMode },
    Free(Gd<Node>),
    Changed(Gd<Resource>),
}

thread_local! {
    static QUEUE: RefCell<VecDeque<Effect>> = const { RefCell::new(VecDeque::new()) };
    /// The nodes that a parent was too busy to take.
    static RETRIES: RefCell<Vec<Effect>> = const { RefCell::new(Vec::new()) };
    /// How many [`Hold`]s this thread is inside.
    static HOLDS: Cell<u32> = const { Cell::new(0) };
}

/// Keeps effects queued for as long as it lives.
struct Hold;

impl Hold {
    fn new() -> Self {
        HOLDS.set(HOLDS.get() + 1);
        Self
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.set(HOLDS.get() - 1);
    }
}

/// A node that we hold, unless a user has freed it. Even cloning a freed one panics.
pub fn alive<T: GodotClass>(node: &Option<Gd<T>>) -> Option<Gd<T>> {
    node.as_ref().filter(|node| node.is_instance_valid()).cloned()
}

pub fn attach(parent: &Gd<impl Inherits<Node>>, child: &Gd<impl Inherits<Node>>, mode: InternalMode) {
    queue(Effect::Attach { parent: parent.clone().upcast(), child: child.clone().upcast(), mode });
}

/// A node that a user has freed already is passed over.
pub fn free(node: Gd<impl Inherits<Node>>) {
    if node.is_instance_valid() {
        queue(Effect::Free(node.upcast()));
    }
}

pub fn emit_changed(resource: &Gd<impl Inherits<Resource>>) {
    queue(Effect::Changed(resource.clone().upcast()));
}

/// Runs `work` on an object, and then its effects. `None` when an earlier handler has freed the object.
pub fn change<T, R>(object: &Gd<T>, work: impl FnOnce(&mut T) -> R) -> Option<R>
where
    T: GodotClass + Bounds<Declarer = DeclUser>,
{
    object.is_instance_valid().then(|| hold(|| work(&mut object.clone().bind_mut())))
}

/// Like [`change`], for a resource whose state is behind a lock.
pub fn read<T, R>(resource: &Gd<T>, work: impl FnOnce(&T) -> R) -> R
where
    T: GodotClass + Bounds<Declarer = DeclUser>,
{
    hold(|| crate::threads::alone(resource, work))
}

/// Runs `work`, and then its effects, unless a caller further up is holding them back too.
pub fn hold<R>(work: impl FnOnce() -> R) -> R {
    let held = Hold::new();
    let result = work();
    drop(held);
    while HOLDS.get() == 0
        && let Some(effect) = QUEUE.with_borrow_mut(VecDeque::pop_front)
    {
        effect.run();
    }
    result
}

/// Tries again to attach the nodes that a parent was too busy to take. Call it from the frame's own work, when no
/// parent is busy.
pub fn retry() {
    hold(|| RETRIES.take().into_iter().for_each(queue));
}

fn queue(effect: Effect) {
    QUEUE.with_borrow_mut(|queue| queue.push_back(effect));
}

impl Effect {
    fn run(self) {
        match self {
            Self::Changed(mut resource) => resource.emit_changed(),
            Self::Attach { child, .. } | Self::Free(child) if !child.is_instance_valid() => {}
            Self::Attach { parent, child, .. } if !parent.is_instance_valid() => child.free(),
            // The engine lets no one change a node's children while it is doing so, and that is when it runs handlers.
            // So what they cause waits here, and what fails because a caller further up is doing so waits for later.
            Self::Attach { mut parent, child, mode } => {
                let _held = Hold::new();
                parent.add_child_ex(&child).internal(mode).done();
                if child.is_instance_valid() && child.get_parent().is_none() {
                    RETRIES.with_borrow_mut(|retries| retries.push(Self::Attach { parent, child, mode }));
                }
            }
            Self::Free(mut node) => {
                let _held = Hold::new();
                if let Some(mut parent) = node.get_parent() {
                    parent.remove_child(&node);
                }
                match node.is_instance_valid().then(|| node.get_parent()) {
                    Some(None) => node.free(),
                    Some(Some(_)) => node.queue_free(),
                    None => {}
                }
            }
        }
    }
}
