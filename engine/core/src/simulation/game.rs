//! What a game gives the engine.

use crate::rpc::EncodedRpc;
use crate::simulation::attachment::AttachmentId;
use crate::{Area, Networked, PlayerId, Schedule, Schema, World};
use bytes::Bytes;
use serde::{Serialize, de::DeserializeOwned};

/// A game's rules. The value holds what stays the same until the next
/// [`Server::load`](crate::Server::load), such as the map.
pub trait Game: Sized + Send + 'static {
    /// Names the game and the version of its rules. Peers whose names differ refuse each other,
    /// so change it with any rule that clients predict.
    const NAME: &'static str;

    /// What a player does in one tick, in at most 32 words. The default is doing nothing.
    type Input: Networked + Clone + Default;

    /// What a client needs to build the same game value, such as the map's name.
    type Setup: Serialize + DeserializeOwned;

    /// Declares the networked types.
    fn schema(schema: &mut Schema);

    /// Lists the behaviours by execution order.
    fn schedule() -> Schedule<Self>;

    /// Where `player` is sent the types that are [in the grid](crate::Declared::in_grid), or `None` for
    /// everywhere. So that nothing pops in, make it the screen plus the distance that the camera and an
    /// object can close in half a second. The server asks at every snapshot, also for a spectator who follows `player`.
    #[allow(unused_variables)]
    fn view(&self, world: &World, player: PlayerId) -> Option<Area> {
        None
    }

    /// The [groups](crate::Declared::in_group) that `player` belongs to: bit 0 for group 0, up to 63.
    #[allow(unused_variables)]
    fn groups(&self, world: &World, player: PlayerId) -> u64 {
        0
    }

    /// Whether `player` can do nothing but wait, as for the next round. That time does not count toward the
    /// [inactivity limit](crate::ServerConfig::inactivity_limit), though a warning that has begun runs out.
    #[allow(unused_variables)]
    fn is_waiting(&self, world: &World, player: PlayerId) -> bool {
        false
    }

    /// Describes this game value to a joining client.
    fn setup(&self) -> Self::Setup;

    /// Builds the game value on a client. `setup` comes from the network.
    ///
    /// # Errors
    /// With a reason to show the player, if the client cannot play this match.
    fn from_setup(setup: Self::Setup) -> Result<Self, String>;

    /// What is too large for the setup, such as a map that clients lack, in up to 16 MiB. The server
    /// asks once for each game value, and sends it to the clients that do not have it yet.
    fn attachment(&self) -> Option<Bytes> {
        None
    }

    /// The id of this game value's `attachment`. The server asks between two ticks, and a megabyte takes
    /// milliseconds to hash, so a game with large attachments should compute it in advance.
    fn attachment_id(&self, attachment: &[u8]) -> AttachmentId {
        AttachmentId::of(attachment)
    }

    /// Runs instead of [`Self::from_setup`] for a game value with an attachment, which also comes from the network.
    ///
    /// # Errors
    /// With a reason to show the player, if the client cannot play this match.
    #[allow(unused_variables)]
    fn from_setup_and_attachment(setup: Self::Setup, attachment: Bytes) -> Result<Self, String> {
        Err("the server sent data that this game does not use".to_owned())
    }
}

/// Besides inputs, the only thing that changes a world. It applies at the start of a tick.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    Join {
        player: PlayerId,
        name: String,
        is_bot: bool,
    },
    Leave {
        player: PlayerId,
        is_spectating: bool,
    },
    Away {
        player: PlayerId,
        is_away: bool,
    },
    Rpc {
        sender: PlayerId,
        rpc: EncodedRpc,
    },
    /// A peer has started from a full state, which lacks the peer states, so all peers drop theirs. It comes first.
    ResetPeerStates,
}

impl Command {
    /// The host's command. No player has the id 0.
    pub fn of_host(rpc: EncodedRpc) -> Self {
        Self::Rpc { sender: PlayerId(0), rpc }
    }
}
