//! Swaps a match's map for a new version of its file, for a designer who is trying it.

use super::RoomHost;
use crate::{HostError, Services, check_mode};
use cinderkeep_engine::Server;
use cinderkeep_sim::{Cinderkeep, keep_places};

impl<S: Services> RoomHost<S> {
    /// Begins the match of `server` again on the map of `newer`, with everyone where they were.
    ///
    /// # Errors
    /// If that map does not suit the match's mode. The match goes on then.
    pub fn reload_map(server: &mut Server<Cinderkeep>, newer: &Cinderkeep) -> Result<(), HostError> {
        check_mode(newer.map(), server.game().rules().mode)?;
        server.edit(|context| keep_places(context, newer.map()));
        server.with_host(|host: &mut Self, stage| {
            let current = stage.game().map().clone();
            let outdated = host.rotation.playlist.choices(false).filter(|it| it.map() == current);
            outdated.for_each(|it| it.replace(newer.clone()));
            stage
                .load(newer.clone().with_settings_of(stage.game()))
                .expect("its setup is no larger than the old one");
        });
        Ok(())
    }
}
