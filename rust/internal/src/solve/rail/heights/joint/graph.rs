//! Chooses heights on a graph whose edges each allow some rise either way.
//!
//! The highest that a node can be is the least, over all nodes with a ceiling, of that ceiling plus the rise allowed on
//! the way from it. Dijkstra's algorithm finds that for every node at once, and the lowest likewise. Heights exist just
//! when no node's floor is above its highest, whatever the order of the nodes. Spreading the wished-for heights in the
//! same two ways, and taking the middle, gives the heights whose worst miss is least (McShane 1934; Whitney 1934).
//!
//! Heights are integers here, so that an edit changes none that it does not reach.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Steps in a metre.
const UNITS: f64 = 4_194_304.0;
/// A floor may be this many steps above a ceiling, for the rounding of the edges between them.
const ROUNDING: i64 = 256;
/// An edge goes from the rise that is easy to the most that it allows in this many steps.
const STRAINS: i64 = 16;

pub struct Node {
    pub wish: f64,
    /// The least and the greatest height. Either may be infinite.
    pub room: [f64; 2],
}

/// A stretch of line between two nodes.
pub struct Stretch {
    pub nodes: [usize; 2],
    pub easy_rise: f64,
    pub most_rise: f64,
}

/// Two nodes at one height. Of those that cannot all hold, the one with the greatest `weakness` is given up.
pub struct Tie {
    pub nodes: [usize; 2],
    pub weakness: Weakness,
}

/// A crossing is weaker than a junction, and then a later link is weaker than an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weakness {
    pub is_crossing: bool,
    pub link: usize,
}

pub struct Choice {
    pub heights: Vec<f64>,
    /// The `weakness` of each tie that was given up, and how many times steeper its lines would have had to be.
    pub given_up: Vec<(Weakness, f64)>,
}

struct Edge {
    nodes: [usize; 2],
    easy: i64,
    most: i64,
    strain: i64,
    weakness: Option<Weakness>,
    is_cut: bool,
}

impl Edge {
    fn rise(&self) -> i64 {
        self.easy + (self.most - self.easy) * self.strain / STRAINS
    }

    fn beyond(&self, node: usize) -> usize {
        self.nodes[0] + self.nodes[1] - node
    }
}

struct Graph {
    edges: Vec<Edge>,
    /// Each end of each edge as its node and that edge, in order, and where each node's start.
    ends: Vec<(usize, usize)>,
    first_ends: Vec<usize>,
}

/// For each node, the least of some ceiling plus the rise from it, and the edge by which that came.
type Spread = Vec<(i64, Option<usize>)>;

/// Stands for no limit. Twice this still fits.
const UNLIMITED: i64 = i64::MAX / 4;

fn units(metres: f64) -> i64 {
    ((metres * UNITS).round() as i64).clamp(-UNLIMITED, UNLIMITED)
}

pub fn choose(nodes: &[Node], stretches: &[Stretch], ties: &[Tie]) -> Choice {
    let mut graph = Graph::new(nodes.len(), stretches, ties);
    let mut floors: Vec<_> = nodes.iter().map(|node| units(node.room[0])).collect();
    let mut given_up = Vec::new();
    let highest = loop {
        let highest = graph.spread(nodes.iter().map(|node| units(node.room[1])));
        let mut is_settled = true;
        for node in 0..nodes.len() {
            if floors[node] > highest[node].0 + ROUNDING {
                is_settled = false;
                graph.relieve(node, &mut floors[node], &highest, &mut given_up);
            }
        }
        if is_settled {
            break highest;
        }
    };
    // The lowest is the highest of the same graph upside down.
    let lowest = graph.spread(floors.iter().map(|floor| -floor));
    let wishes = nodes.iter().map(|node| units(node.wish));
    let below_wishes = graph.spread(wishes.clone());
    let above_wishes = graph.spread(wishes.map(|wish| -wish));
    let height =
        |node: usize| ((below_wishes[node].0 - above_wishes[node].0) >> 1).max(-lowest[node].0).min(highest[node].0);
    Choice { heights: (0..nodes.len()).map(|node| height(node) as f64 / UNITS).collect(), given_up }
}

impl Graph {
    fn new(count: usize, stretches: &[Stretch], ties: &[Tie]) -> Self {
        let edge = |nodes, easy, most, weakness| Edge {
            nodes,
            easy: units(easy),
            most: units(most),
            strain: 0,
            weakness,
            is_cut: false,
        };
        let along_lines =
            stretches.iter().map(|stretch| edge(stretch.nodes, stretch.easy_rise, stretch.most_rise, None));
        let edges: Vec<_> =
            along_lines.chain(ties.iter().map(|tie| edge(tie.nodes, 0.0, 0.0, Some(tie.weakness)))).collect();
        let mut ends: Vec<_> =
            edges.iter().enumerate().flat_map(|(index, edge)| edge.nodes.map(|node| (node, index))).collect();
        ends.sort_unstable();
        let first_ends = (0..=count).map(|node| ends.partition_point(|end| end.0 < node)).collect();
        Self { edges, ends, first_ends }
    }

    fn spread(&self, ceilings: impl Iterator<Item = i64>) -> Spread {
        let mut least: Spread = ceilings.map(|ceiling| (ceiling, None)).collect();
        let limited = least.iter().enumerate().filter(|(_, entry)| entry.0 < UNLIMITED);
        let mut waiting: BinaryHeap<_> = limited.map(|(node, entry)| Reverse((entry.0, node))).collect();
        while let Some(Reverse((height, node))) = waiting.pop() {
            if height > least[node].0 {
                continue;
            }
            for &(_, index) in &self.ends[self.first_ends[node]..self.first_ends[node + 1]] {
                let edge = &self.edges[index];
                let next = edge.beyond(node);
                if !edge.is_cut && height + edge.rise() < least[next].0 {
                    least[next] = (height + edge.rise(), Some(index));
                    waiting.push(Reverse((least[next].0, next)));
                }
            }
        }
        least
    }

    /// Mends the path by which a node is held under its floor: by shorter vertical curves if that will do, and otherwise
    /// by giving up a join.
    fn relieve(&mut self, node: usize, floor: &mut i64, highest: &Spread, given_up: &mut Vec<(Weakness, f64)>) {
        let mut path = Vec::new();
        let mut source = node;
        while let Some(edge) = highest[source].1 {
            path.push(edge);
            source = self.edges[edge].beyond(source);
        }
        let edges = || path.iter().map(|&edge| &self.edges[edge]);
        if edges().any(|edge| edge.is_cut) {
            return;
        }
        let needed = *floor - highest[source].0 - ROUNDING;
        let most: i64 = edges().map(|edge| edge.most).sum();
        if needed <= most {
            while path.iter().map(|&edge| self.edges[edge].rise()).sum::<i64>() < needed {
                for &edge in &path {
                    self.edges[edge].strain = (self.edges[edge].strain + 1).min(STRAINS);
                }
            }
        } else if let Some(weakest) = edges().filter_map(|edge| edge.weakness).max() {
            given_up.push((weakest, needed as f64 / most.max(1) as f64));
            for edge in self.edges.iter_mut().filter(|edge| edge.weakness == Some(weakest)) {
                edge.is_cut = true;
            }
        } else {
            // One line is asked to go over another and under a third, with too little room between them.
            *floor = highest[source].0 + most;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FREE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
    const WEAKNESS: Weakness = Weakness { is_crossing: false, link: 7 };

    /// Two lines of two nodes each that are tied in the middle, with their outer ends held.
    fn two_lines(far_height: f64) -> Choice {
        let nodes = [[0.0; 2], FREE, FREE, [far_height; 2]].map(|room| Node { wish: 50.0, room });
        let stretches = [[0, 1], [2, 3]].map(|nodes| Stretch { nodes, easy_rise: 4.0, most_rise: 5.0 });
        choose(&nodes, &stretches, &[Tie { nodes: [1, 2], weakness: WEAKNESS }])
    }

    #[test]
    fn both_lines_share_the_strain_of_a_tight_junction() {
        let choice = two_lines(9.0);
        assert!(choice.given_up.is_empty());
        assert_eq!(choice.heights, [0.0, 4.5, 4.5, 9.0]);
    }

    #[test]
    fn a_tie_that_cannot_hold_is_given_up_with_the_grade_needed() {
        let choice = two_lines(15.0);
        let [(weakness, times)] = choice.given_up[..] else { panic!("one tie is given up") };
        assert_eq!(weakness, WEAKNESS);
        assert!((times - 1.5).abs() < 1e-4);
    }
}
