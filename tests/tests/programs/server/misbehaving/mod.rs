//! What strangers can and cannot do to a server, over real QUIC on loopback.

#[cfg(target_os = "linux")] // Only there are all of 127.0.0.x this machine's.
mod addresses;
mod clients;
mod crowd;
mod requests;
#[cfg(target_os = "linux")]
mod shares;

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
    fn start(adjust: impl FnOnce(&mut Limits, &mut MatchSettings)) -> Self {
        let (mut limits, mut settings) = (Limits::default(), MatchSettings::default());
        adjust(&mut limits, &mut settings);
        Self::serve(limits, Rooms::from(settings.start().unwrap()))
    }

    /// Loopback is limited like any other address.
    fn serve(mut limits: Limits, rooms: Rooms<Cinderkeep>) -> Self {
        limits.exempt_loopback = false;
        let listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        let (address, gate, control) = (listener.local_addr(), listener.gate(), rooms.control());
        Self { address, gate, control, _hosted: listener.with_limits(limits).spawn_rooms(rooms).unwrap() }
    }

    fn refused(&self, cause: Refusal) -> u64 {
        self.gate.refusals().find(|it| it.0 == cause).unwrap().1
    }
}
