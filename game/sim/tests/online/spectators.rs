//! Watching, chatting and sitting down.

use crate::playground::*;
use cinderkeep_engine::{JoinRequest, Netcode, Sandbox, Server, ServerConfig, Watch};
use cinderkeep_sim::{ChatLine, Input, PlayerSession, Say};

#[test]
fn a_spectator_chats_under_a_name_of_its_own_and_gets_a_character_with_a_seat() {
    for &netcode in Netcode::ALL {
        let mut sandbox = Sandbox::new(Server::new(keep(), ServerConfig::new(netcode)).unwrap(), 1);
        join(&mut sandbox, "Ada", "rtt=20");
        let guest = sandbox.join(JoinRequest::new("ada\u{1b}").spectating(true), "rtt=60".parse().unwrap());
        idle(&mut sandbox, 2.0);
        assert_eq!(sandbox.server().world().iter::<PlayerSession>().count(), 1);

        let (mut watch, mut lines) = (Watch::<Vec<String>>::new(), Vec::new());
        watch.on_rpc::<ChatLine>(|lines, it, _| {
            lines.push(format!("{} {}: {}", it.by_spectator, it.nickname, it.text))
        });
        sandbox.client_mut(guest).call(&Say { text: "go\n on".into(), team_only: false }).unwrap();
        for _ in 0..60 {
            sandbox.advance(FRAME);
            for client in [ADA, guest] {
                watch.dispatch(sandbox.frame(client, &Input::default()).unwrap(), &mut lines);
            }
        }
        assert_eq!(lines, ["true ada 2: go on"; 2], "{netcode}");

        sandbox.client_mut(guest).take_seat();
        idle(&mut sandbox, 2.0);
        assert!(character_in(sandbox.client(guest).scene().unwrap().world(), &sandbox, guest).is_some());
    }
}
