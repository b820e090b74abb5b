//! A full client without a window.

use crate::wait_for;
use cinderkeep_engine::{Client, ClientStatus, Game, JoinRequest, Scene};
use cinderkeep_quic::{ConnectOptions, Remote, Trust};
use cinderkeep_session::Destination;
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter, PlayerSession};
use std::net::SocketAddr;

/// A player over real QUIC, who draws frames only while a test waits on them.
pub struct Player(Remote<Cinderkeep>);

impl Player {
    /// Joins any server at `address`, and waits for a character.
    #[track_caller]
    pub fn join(address: SocketAddr, name: &str) -> Self {
        Self::join_with(ConnectOptions::new(address.to_string(), JoinRequest::new(name), Trust::Any))
    }

    /// The same, in the room of that name.
    #[track_caller]
    pub fn join_room(address: SocketAddr, name: &str, room: &str) -> Self {
        let mut options = ConnectOptions::new(address.to_string(), JoinRequest::new(name), Trust::Any);
        options.destination = Destination::Room(room.into());
        Self::join_with(options)
    }

    /// Joins as `options` say, and waits for a character.
    #[track_caller]
    pub fn join_with(options: ConnectOptions) -> Self {
        let mut player = Self::connect(options);
        player.play_until("a character", &Input::default(), |scene| own_character(scene).map(drop));
        player
    }

    /// Joins any server at `address` without a seat, and waits for the first frame.
    #[track_caller]
    pub fn spectate(address: SocketAddr, name: &str) -> Self {
        let request = JoinRequest::new(name).spectating(true);
        let mut player = Self::connect(ConnectOptions::new(address.to_string(), request, Trust::Any));
        player.play_until("a frame", &Input::default(), |_| Some(()));
        player
    }

    /// Stands still until the client is as `check` wants it.
    #[track_caller]
    pub fn idle_until(&mut self, what: &str, mut check: impl FnMut(&Client<Cinderkeep>) -> bool) {
        wait_for(what, || {
            self.0.frame(&Input::default());
            if let ClientStatus::Closed(reason) = self.0.client().status() {
                panic!("the connection ended while waiting for {what}: {reason}");
            }
            check(self.0.client()).then_some(())
        });
    }

    /// Starts to join as `options` say, and waits for nothing.
    pub fn connect(options: ConnectOptions) -> Self {
        Self(Remote::connect(options))
    }

    /// The client, to make requests with.
    pub fn client_mut(&mut self) -> &mut Client<Cinderkeep> {
        self.0.client_mut()
    }

    /// Holds `input` until `check` finds something in a frame.
    ///
    /// # Panics
    /// If the connection ends first.
    #[track_caller]
    pub fn play_until<T>(
        &mut self,
        what: &str,
        input: &Input,
        mut check: impl FnMut(&Scene) -> Option<T>,
    ) -> T {
        wait_for(what, || {
            let found = self.0.frame(input).and_then(&mut check);
            if let ClientStatus::Closed(reason) = self.0.client().status() {
                panic!("the connection ended while waiting for {what}: {reason}");
            }
            found
        })
    }

    /// Waits until the match holds just these players, in any order.
    #[track_caller]
    pub fn see_players(&mut self, names: &[&str]) {
        self.play_until(&format!("the players {names:?}"), &Input::default(), |scene| {
            let seen: Vec<&str> =
                scene.world().iter::<PlayerSession>().map(|(_, it)| &*it.nickname).collect();
            (seen.len() == names.len() && names.iter().all(|name| seen.contains(name))).then_some(())
        });
    }

    /// Waits for the connection to end, and gives the reason.
    #[track_caller]
    pub fn closed_for(&mut self) -> String {
        closed_for(&mut self.0)
    }

    /// The connection.
    pub fn remote(&self) -> &Remote<Cinderkeep> {
        &self.0
    }
}

/// The character of the player whose scene it is.
pub fn own_character(scene: &Scene) -> Option<&PlayerCharacter> {
    Some(scene.world().owned_by(scene.local_player()?)?.1)
}

/// Why a client of the game `G` is not let in.
#[track_caller]
pub fn refusal<G: Game>(options: ConnectOptions) -> String {
    let mut remote = Remote::<G>::connect(options);
    let reason = closed_for(&mut remote);
    assert!(remote.client().player().is_none(), "the client was let in, then closed: {reason}");
    reason
}

#[track_caller]
fn closed_for<G: Game>(remote: &mut Remote<G>) -> String {
    wait_for("the connection to end", || {
        remote.frame(&G::Input::default());
        match remote.client().status() {
            ClientStatus::Closed(reason) => Some(reason.clone()),
            _ => None,
        }
    })
}
