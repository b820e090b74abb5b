//! What the pause menu's pages share.

use crate::common::text::capitalised;
use crate::session::RoomState;
use cinderkeep_engine::{Client, Rpc};
use cinderkeep_sim::Cinderkeep;

/// What the menu's pages act on in a live match.
pub struct LiveRoom<'a> {
    pub client: &'a mut Client<Cinderkeep>,
    pub state: &'a mut RoomState,
}

impl LiveRoom<'_> {
    /// An error is for the status line.
    pub(super) fn send(&mut self, rpc: &impl Rpc) -> Result<(), String> {
        self.client.call(rpc).map_err(|error| capitalised(&error.to_string()))
    }
}

/// Where a page leads when it closes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PageEnd {
    Back,
    Resume,
}
