//! What strangers can and cannot do to a server, over real QUIC on loopback. The session crate's tests cover
//! the limits themselves in virtual time.

#[cfg(target_os = "linux")] // Only there are all of 127.0.0.x this machine's.
mod addresses;
mod clients;
mod requests;

use cinderkeep_host::MatchSettings;
use cinderkeep_native::start_match;
use cinderkeep_quic::admin::AdminChannel;
use cinderkeep_quic::rooms::Control;
use cinderkeep_quic::{Hosted, Identity, Limits, Listener};
use cinderkeep_session::{AccessControl, RefusalKind, Rooms};
use cinderkeep_sim::Cinderkeep;
use std::net::SocketAddr;

struct TestServer {
    address: SocketAddr,
    access: AccessControl,
    admin: AdminChannel,
    control: Control<Cinderkeep>,
    _hosted: Hosted,
}

impl TestServer {
    fn start(adjust: impl FnOnce(&mut Limits, &mut MatchSettings)) -> Self {
        let (mut limits, mut settings) = (Limits::default(), MatchSettings::default());
        adjust(&mut limits, &mut settings);
        let rooms = Rooms::from(start_match(&settings).unwrap());
        // Loopback is limited like any other address.
        limits.exempt_loopback = false;
        let listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        let (address, access, admin, control) =
            (listener.local_addr(), listener.access(), listener.admin(), Control::new(&rooms));
        Self {
            address,
            access,
            admin,
            control,
            _hosted: listener.with_limits(limits).spawn_rooms(rooms).unwrap(),
        }
    }

    fn refused(&self, cause: RefusalKind) -> u64 {
        self.access.refusals().find(|it| it.0 == cause).unwrap().1
    }
}
