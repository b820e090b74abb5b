//! What strangers can and cannot do to a server, over real QUIC on loopback.

#[cfg(target_os = "linux")] // Only there are all of 127.0.0.x this machine's.
mod addresses;
mod clients;
mod crowd;
mod requests;

use cinderkeep_host::MatchSettings;
use cinderkeep_quic::internal::{Control, Gate, Refusal, Rooms};
use cinderkeep_quic::{Hosted, Identity, Limits, Listener};
use cinderkeep_sim::Cinderkeep;
use std::net::SocketAddr;

struct TestServer {
    address: SocketAddr,
    gate: Gate,
    control: Control<Cinderkeep>,
    _hosted: Hosted,
}

impl TestServer {
    /// Loopback is limited like any other address.
    fn start(adjust: impl FnOnce(&mut Limits, &mut MatchSettings)) -> Self {
        let (mut limits, mut settings) = (Limits::default(), MatchSettings::default());
        limits.exempt_loopback = false;
        adjust(&mut limits, &mut settings);
        let listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        let rooms = Rooms::from(settings.start().unwrap());
        let (address, gate, control) = (listener.local_addr(), listener.gate(), rooms.control());
        Self { address, gate, control, _hosted: listener.with_limits(limits).spawn_rooms(rooms).unwrap() }
    }

    fn refused(&self, cause: Refusal) -> u64 {
        self.gate.refusals().find(|it| it.0 == cause).unwrap().1
    }
}
