//! Fills a sandbox with players before a measurement begins.

use crate::FRAME;
use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox, Server};
use cinderkeep_sim::Cinderkeep;
use std::time::Duration;

/// A sandbox with a client on each link, all of them playing and with their clocks in step.
pub fn seat_players(
    mut server: Server<Cinderkeep>,
    seed: u64,
    links: &[LinkProfile],
) -> anyhow::Result<Sandbox<Cinderkeep>> {
    const PATIENCE: Duration = Duration::from_secs(60);
    const SETTLING: Duration = Duration::from_secs(3);
    // As on a real server, where a silent player is taken out of play.
    server.issue_tickets([0; 32]);
    let mut sandbox = Sandbox::new(server, seed);
    for (index, link) in links.iter().enumerate() {
        sandbox.join(JoinRequest::new(&format!("Player {}", index + 1)), *link);
    }
    while let Some(late) = (0..links.len()).find(|index| sandbox.client(*index).scene().is_none()) {
        anyhow::ensure!(
            sandbox.now() < PATIENCE,
            "player {} could not join over the link {}",
            late + 1,
            links[late]
        );
        sandbox.run(FRAME, |_, _| Default::default());
    }
    sandbox.run(SETTLING, |_, _| Default::default());
    Ok(sandbox)
}
