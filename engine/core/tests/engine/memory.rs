//! Histories are bounded.

use crate::arena::*;
use cinderkeep_engine::*;

/// Two clients run and fire, at 20 ticks and frames a second.
fn play(sandbox: &mut Sandbox<Arena>, minutes: u32) {
    for frame in 0..minutes * 60 * 20 {
        sandbox.advance(seconds(0.05));
        let fire = Button { held: false, pressed: frame % 7 == 0 };
        let input = Input { fire, ..running(if frame % 20 < 10 { 1.0 } else { -1.0 }) };
        (0..2).for_each(|client| _ = sandbox.frame(client, &input));
    }
}

#[test]
fn memory_is_flat_over_an_hour_under_every_netcode() {
    for &netcode in Netcode::ALL {
        let mut config = ServerConfig::new(netcode);
        (config.tick_rate, config.hash_interval) = (TickRate::new(20).unwrap(), seconds(0.0));
        let mut sandbox = started(Arena, config, &["rtt=40", "rtt=150,jitter=20,loss=5"]);
        play(&mut sandbox, 5);
        let grown = allocation_counter::measure(|| play(&mut sandbox, 60)).bytes_current;
        // Under a byte for each of the 72,000 ticks, which leaves room for a buffer's new peak.
        assert!(grown < 36_000, "{netcode} grew by {grown} bytes");
        assert!(pawn(sandbox.server().world(), 1).shots > 11_000);
    }
}
