//! The moves of a record with their comments and variations, whatever the game.

use std::collections::BTreeMap;
use std::iter;
use std::num::NonZeroU32;
use std::time::Duration;

use crate::game::Move;

/// A position in a [`Tree`], and the move that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// The position before the first move.
    pub const ROOT: Self = Self(NonZeroU32::MIN);

    const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Debug, Default)]
struct Node {
    move_bits: u16,
    ply: u16,
    /// The number of variations that enclose the node: 0 on the main line.
    depth: u16,
    /// The thinking time, or 0 if it is not known.
    millis: u32,
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
}

/// A tree of moves. A node's first child continues its line, and the others begin variations.
///
/// The nodes lie in one vector, so that no file can make cloning or dropping recurse.
#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    comments: BTreeMap<NodeId, String>,
}

impl Tree {
    pub fn new() -> Self {
        Self { nodes: vec![Node::default()], comments: BTreeMap::new() }
    }

    /// Adds `mv` after the other children of `parent`.
    pub fn add(&mut self, parent: NodeId, mv: impl Move) -> NodeId {
        let id = NodeId(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32));
        let above = &mut self.nodes[parent.index()];
        let elder = above.last_child.replace(id);
        above.first_child.get_or_insert(id);
        let node = Node {
            move_bits: mv.to_bits(),
            ply: above.ply.saturating_add(1),
            depth: above.depth + u16::from(elder.is_some()),
            parent: Some(parent),
            ..Node::default()
        };
        if let Some(elder) = elder {
            self.nodes[elder.index()].next_sibling = Some(id);
        }
        self.nodes.push(node);
        id
    }

    /// The move that led to a node other than the root. `M` is the type it was added with.
    pub fn move_to<M: Move>(&self, id: NodeId) -> M {
        M::from_bits(self.node(id).move_bits).expect("the code was made from a move")
    }

    /// The number of moves between the root and the node.
    pub fn ply(&self, id: NodeId) -> usize {
        self.node(id).ply.into()
    }

    /// The number of variations that enclose the node.
    pub fn depth(&self, id: NodeId) -> usize {
        self.node(id).depth.into()
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).parent
    }

    /// The node that continues this one's line.
    pub fn next(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).first_child
    }

    /// The moves given as alternatives to this one and after it.
    pub fn alternatives(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(self.node(id).next_sibling, |&id| self.node(id).next_sibling)
    }

    /// The root and the nodes of the main line.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(NodeId::ROOT), |&id| self.next(id))
    }

    pub fn comment(&self, id: NodeId) -> Option<&str> {
        self.comments.get(&id).map(String::as_str)
    }

    pub fn remove_comment(&mut self, id: NodeId) {
        self.comments.remove(&id);
    }

    /// Adds to a node's comment, with one kind of line end and no other control characters.
    pub fn add_comment(&mut self, id: NodeId, text: &str) {
        let tidy = |c: char| match c {
            '\r' | '\n' => '\n',
            c if c.is_control() => ' ',
            c => c,
        };
        let text: String = text.replace("\r\n", "\n").chars().map(tidy).collect();
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        let comment = self.comments.entry(id).or_default();
        if !comment.is_empty() {
            comment.push(' ');
        }
        comment.push_str(text);
    }

    /// The thinking time in milliseconds, or 0 if it is not known.
    pub fn millis(&self, id: NodeId) -> u32 {
        self.node(id).millis
    }

    pub fn set_time(&mut self, id: NodeId, time: Duration) {
        if id != NodeId::ROOT {
            self.nodes[id.index()].millis = time.as_millis().try_into().unwrap_or(u32::MAX);
        }
    }

    pub fn has_comments(&self) -> bool {
        !self.comments.is_empty()
    }

    pub fn has_times(&self) -> bool {
        self.nodes.iter().any(|node| node.millis > 0)
    }

    pub fn has_variations(&self) -> bool {
        self.nodes.iter().any(|node| node.depth > 0)
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// What every node says, depth first. This does not depend on the order of insertion.
    fn contents(&self) -> impl Iterator<Item = (u16, u16, u32, Option<&str>)> {
        let mut pending = vec![NodeId::ROOT];
        iter::from_fn(move || {
            let id = pending.pop()?;
            let node = self.node(id);
            pending.extend(node.next_sibling.into_iter().chain(node.first_child));
            Some((node.ply, node.move_bits, node.millis, self.comment(id)))
        })
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.contents().eq(other.contents())
    }
}

impl Eq for Tree {}
