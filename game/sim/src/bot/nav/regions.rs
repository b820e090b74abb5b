//! Finds the graph's strongly connected components, which tell the open map from pits, ledges and sealed caves.

use super::NavEdge;

/// The size of each node's component, by Kosaraju's algorithm.
pub(super) fn sizes(edges_in: &[Vec<NavEdge>]) -> Vec<usize> {
    let mut edges_out = vec![Vec::new(); edges_in.len()];
    edges_in.iter().flatten().for_each(|edge| edges_out[edge.from].push(edge.to));

    let (mut finished, mut is_seen) = (Vec::new(), vec![false; edges_in.len()]);
    for root in 0..edges_in.len() {
        let mut path = Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then_some(root));
        while let Some(&at) = path.last() {
            match edges_out[at].pop() {
                Some(next) if !std::mem::replace(&mut is_seen[next], true) => path.push(next),
                Some(_) => {}
                None => finished.extend(path.pop()),
            }
        }
    }

    let mut sizes = vec![0; edges_in.len()];
    for root in finished.into_iter().rev() {
        let (mut region, mut open) = (Vec::new(), vec![root]);
        while let Some(at) = open.pop() {
            if std::mem::take(&mut is_seen[at]) {
                region.push(at);
                open.extend(edges_in[at].iter().map(|edge| edge.from));
            }
        }
        region.iter().for_each(|at| sizes[*at] = region.len());
    }
    sizes
}
