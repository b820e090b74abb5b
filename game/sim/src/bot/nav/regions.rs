//! Tells the open map from pits, ledges and sealed caves: its strongly connected components.

use super::Leg;

/// For each foothold, how many can be reached from it and back. This is Kosaraju's algorithm.
pub(super) fn sizes(arrivals: &[Vec<Leg>]) -> Vec<usize> {
    let mut departures = vec![Vec::new(); arrivals.len()];
    arrivals.iter().flatten().for_each(|leg| departures[leg.from].push(leg.to));

    let (mut finished, mut is_seen) = (Vec::new(), vec![false; arrivals.len()]);
    for root in 0..arrivals.len() {
        let mut path = Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then_some(root));
        while let Some(&at) = path.last() {
            match departures[at].pop() {
                Some(next) if !std::mem::replace(&mut is_seen[next], true) => path.push(next),
                Some(_) => {}
                None => finished.extend(path.pop()),
            }
        }
    }

    let mut sizes = vec![0; arrivals.len()];
    for root in finished.into_iter().rev() {
        let (mut region, mut frontier) = (Vec::new(), vec![root]);
        while let Some(at) = frontier.pop() {
            if std::mem::take(&mut is_seen[at]) {
                region.push(at);
                frontier.extend(arrivals[at].iter().map(|leg| leg.from));
            }
        }
        region.iter().for_each(|at| sizes[*at] = region.len());
    }
    sizes
}
