//! Fills a sandbox with players before a measurement begins.

use crate::{FRAME, FRAMES_PER_SECOND};
use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox, Server};
use cinderkeep_sim::Cinderkeep;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);
const SETTLING_SECONDS: u32 = 3;

/// A sandbox with a client on each link, all of them playing and with their clocks in step.
pub fn join_players(
    server: Server<Cinderkeep>,
    seed: u64,
    links: &[LinkProfile],
) -> anyhow::Result<Sandbox<Cinderkeep>> {
    join_players_with(server, seed, links, |sandbox| sandbox.advance(FRAME))
}

/// The same, where `advance` moves the clock on by a frame.
pub fn join_players_with(
    mut server: Server<Cinderkeep>,
    seed: u64,
    links: &[LinkProfile],
    mut advance: impl FnMut(&mut Sandbox<Cinderkeep>),
) -> anyhow::Result<Sandbox<Cinderkeep>> {
    let mut idle_frame = |sandbox: &mut Sandbox<Cinderkeep>| {
        advance(sandbox);
        (0..links.len()).for_each(|index| _ = sandbox.frame(index, &Default::default()));
    };
    // As on a real server, where a silent player is taken out of play.
    server.issue_tickets([0; 32]);
    let mut sandbox = Sandbox::new(server, seed);
    for (index, link) in links.iter().enumerate() {
        sandbox.join(JoinRequest::new(&format!("Player {}", index + 1)), *link);
    }
    while let Some(late) = (0..links.len()).find(|index| sandbox.client(*index).scene().is_none()) {
        let (number, link) = (late + 1, links[late]);
        anyhow::ensure!(sandbox.now() < TIMEOUT, "player {number} could not join over the link {link}");
        idle_frame(&mut sandbox);
    }
    (0..SETTLING_SECONDS * FRAMES_PER_SECOND).for_each(|_| idle_frame(&mut sandbox));
    Ok(sandbox)
}
