//! Spectating, chatting and taking a seat.

use crate::helpers::*;
use cinderkeep_engine::{JoinRequest, Netcode, Watch};
use cinderkeep_sim::{ChatLine, PlayerSession, Say};

#[test]
fn a_spectator_chats_under_a_name_of_its_own_and_gets_a_character_with_a_seat() {
    for &netcode in Netcode::ALL {
        let mut sandbox = sandbox_under(netcode, keep());
        join(&mut sandbox, "Ada", "rtt=20");
        let spectator =
            sandbox.join(JoinRequest::new("ada\u{1b}").spectating(true), "rtt=60".parse().unwrap());
        idle(&mut sandbox, 2.0);
        assert_eq!(sandbox.server().world().iter::<PlayerSession>().count(), 1);

        let (mut watch, mut lines) = (Watch::<Vec<String>>::new(), [Vec::new(), Vec::new()]);
        watch.on_rpc::<ChatLine>(|lines, it, _| {
            lines.push(format!("{} {}: {}", it.by_spectator, it.nickname, it.text))
        });
        sandbox.client_mut(spectator).call(&Say { text: "go\n on".into(), team_only: false }).unwrap();
        watch_idle(&mut sandbox, 60, &mut watch, &mut lines);
        assert_eq!(lines, [["true ada 2: go on"]; 2], "{netcode}");

        sandbox.client_mut(spectator).take_seat();
        idle(&mut sandbox, 2.0);
        assert!(character_in(drawn(&sandbox, spectator), &sandbox, spectator).is_some());
    }
}
