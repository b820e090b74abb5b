use crate::arena::*;
use cinderkeep_engine::host::*;
use cinderkeep_engine::*;
use std::sync::{Arc, Mutex};

rpc!(SetHealth(PlayerId, u8), true);
rpc!(Hurt(u8), true);
rpc!(Whisper(String), true, 100.0, 100);

fn change_health(context: &mut Context<'_, Hosted>, player: PlayerId, change: impl FnOnce(u8) -> u8) {
    let (id, _) = context.world().owned_by::<Pawn>(player).unwrap();
    let pawn = context.get_mut(id).unwrap();
    pawn.health = change(pawn.health);
}

game!(
    Hosted,
    |schema| {
        declare(schema);
        schema.host_rpc::<Whisper>();
    },
    schedule()
        .on_command(|context, SetHealth(player, health)| change_health(context, player, |_| health))
        .on_rpc(|context, player, Hurt(damage)| change_health(context, player, |it| it - damage))
);

/// Its accounts are healths. It accepts a token of one byte at once, and keeps the other logins for the test.
#[derive(Clone, Default)]
struct Recorder {
    log: Arc<Mutex<Vec<String>>>,
    waiting: Arc<Mutex<Vec<Login<u8>>>>,
}

impl Recorder {
    fn note(&self, line: String) {
        self.log.lock().unwrap().push(line);
    }

    fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    fn next_login(&self) -> Login<u8> {
        self.waiting.lock().unwrap().remove(0)
    }
}

impl Host<Hosted> for Recorder {
    type Account = u8;

    fn log_in(&mut self, login: Login<u8>) {
        match *login.credentials() {
            [health] => login.accept(health),
            _ => self.waiting.lock().unwrap().push(login),
        }
    }

    fn player_joined(&mut self, context: &mut HostContext<'_, Hosted>, player: PlayerId, health: &mut u8) {
        self.note(format!("{} joined with {health}", player.0));
        context.command(&SetHealth(player, *health)).unwrap();
    }

    fn player_leaving(&mut self, context: &mut HostContext<'_, Hosted>, player: PlayerId, health: &mut u8) {
        *health = context.world().owned_by::<Pawn>(player).unwrap().1.health;
        self.note(format!("{} left with {health}", player.0));
    }

    fn receive_call(&mut self, context: &mut HostContext<'_, Hosted>, call: Call<'_>, _: &mut u8) {
        assert_eq!(call.get::<Hurt>(), None);
        let Whisper(text) = call.get().unwrap();
        let health = context.world().owned_by::<Pawn>(call.sender).map(|it| it.1.health);
        match &*text {
            "heal" => context.command(&SetHealth(call.sender, 100)).unwrap(),
            "curse" => context.kick(call.sender, "mind your words"),
            _ => self.note(format!("{:?} at {health:?} said {text:.5}", call.spectator_name)),
        }
    }

    fn after_tick(&mut self, context: &mut HostContext<'_, Hosted>) {
        context.events::<Shot>().for_each(|shot| self.note(format!("shot {}", shot.number)));
    }

    fn shutting_down(&mut self, context: &mut HostContext<'_, Hosted>) {
        self.note(format!("shut down with {} pawns", context.world().iter::<Pawn>().count()));
    }
}

fn hosted(config: ServerConfig, healths: &[u8]) -> (Sandbox<Hosted>, Recorder) {
    let (mut server, host) = (Server::new(Hosted, config).unwrap(), Recorder::default());
    server.issue_tickets([7; 32]);
    server.set_host(host.clone());
    let mut sandbox = Sandbox::new(server, 1);
    for &health in healths {
        sandbox.join(JoinRequest::new("p").with_credentials([health]), link("rtt=80"));
        idle(&mut sandbox, 2.0);
    }
    (sandbox, host)
}

#[test]
fn until_a_login_is_answered_its_client_holds_no_seat_and_is_sent_nothing() {
    for &netcode in Netcode::ALL {
        let (mut sandbox, host) = hosted(config_for(netcode, |it| it.max_players = 1), &[]);
        for name in ["first", "refused", "too late"] {
            sandbox.join(JoinRequest::new(name).with_credentials("token"), link("rtt=80"));
            idle(&mut sandbox, 3.0);
        }
        assert_eq!((sandbox.server().free_seats(), sandbox.client(0).stats().bytes_received), (1, 0));
        assert!(!sandbox.server().is_empty() && host.take_log().is_empty());

        let first = host.next_login();
        assert_eq!((first.name(), first.credentials()), ("first", &b"token"[..]));
        std::thread::spawn(|| first.accept(42)).join().unwrap();
        host.next_login().refuse("you owe us gold");
        host.next_login().accept(1);
        let mut logs = Logs::new(|watch| watch.on_start::<Pawn>(|log, it| log.push(it.object.health)));
        logs.idle(&mut sandbox, 3, 120);
        assert_eq!([&logs.server, &logs.clients[0]], [&[42]; 2], "{netcode:?}");
        assert_eq!(close_reason(&sandbox, 1), "you owe us gold");
        assert!(close_reason(&sandbox, 2).starts_with("the server is full"));
    }
}

#[test]
fn a_login_that_is_dropped_forgotten_or_outlived_lets_nobody_in() {
    let (mut sandbox, host) = hosted(config(|it| it.password = Some("sesame".into())), &[]);
    for password in ["sesame", "sesame", "sesame", "wrong"] {
        sandbox.join(JoinRequest::new("p").with_password(Some(password.into())), link("rtt=0"));
        idle(&mut sandbox, 0.1);
    }
    assert_eq!(host.waiting.lock().unwrap().len(), 3, "the password comes first");
    drop(host.next_login());
    sandbox.client_mut(1).leave();
    idle(&mut sandbox, 14.0);
    host.next_login().accept(1);
    assert_eq!(close_reason(&sandbox, 2), "");
    idle(&mut sandbox, 2.0);
    host.next_login().accept(1);
    idle(&mut sandbox, 1.0);
    assert!([0, 2].iter().all(|it| close_reason(&sandbox, *it).contains("could not check your login")));
    assert!(sandbox.server().is_empty() && host.take_log().is_empty());

    let client = Client::<Hosted>::new(JoinRequest::new("p").with_credentials([0; 17_000]));
    assert_eq!(*client.status(), ClientStatus::Closed("the credentials are too long".into()));
}

#[test]
fn an_account_outlasts_a_reconnection_and_a_spell_as_a_spectator() {
    for &netcode in Netcode::ALL {
        let (mut sandbox, host) = hosted(ServerConfig::new(netcode), &[50]);
        sandbox.lose_connection(0);
        sandbox.reconnect(0);
        idle(&mut sandbox, 2.0);
        sandbox.client_mut(0).call(&Hurt(5)).unwrap();
        sandbox.client_mut(0).give_up_seat();
        idle(&mut sandbox, 1.0);
        sandbox.client_mut(0).take_seat();
        idle(&mut sandbox, 1.0);
        assert_eq!(
            host.take_log(),
            ["1 joined with 50", "1 left with 45", "1 joined with 45"],
            "{netcode:?}"
        );
    }
}

#[test]
fn however_a_player_goes_the_host_has_their_last_state_before_the_server_is_empty() {
    let ways: [fn(&mut Sandbox<Hosted>); 4] = [
        |sandbox| sandbox.client_mut(0).leave(),
        |sandbox| sandbox.client_mut(0).call(&Whisper("curse".into())).unwrap(),
        |sandbox| {
            idle(sandbox, 0.5);
            sandbox.lose_connection(0);
        },
        |sandbox| {
            idle(sandbox, 0.5);
            sandbox.server_mut().shut_down("good night");
        },
    ];
    for (netcode, go) in netcodes_with(ways) {
        let (mut sandbox, host) = hosted(config_for(netcode, |it| it.reconnect_window = seconds(2.0)), &[50]);
        sandbox.client_mut(0).call(&Hurt(5)).unwrap();
        go(&mut sandbox);
        while !sandbox.server().is_empty() {
            sandbox.advance(seconds(0.001));
        }
        assert_eq!(host.take_log()[..2], ["1 joined with 50", "1 left with 45"], "{netcode:?}");
    }
}

#[test]
fn the_host_sees_each_event_once_and_the_shutdown_once_after_everyone_has_left() {
    for &netcode in Netcode::ALL {
        let (mut sandbox, host) = hosted(ServerConfig::new(netcode), &[50]);
        Logs::<()>::new(|it| it).play(&mut sandbox, 1, 60, once(firing_at(Vec2::X)));
        let commands = sandbox.server_mut().command_sender();
        (0..2).for_each(|_| sandbox.server_mut().shut_down("good night"));
        idle(&mut sandbox, 1.0);
        assert_eq!(host.take_log()[1..], ["shot 1", "1 left with 50", "shut down with 0 pawns"]);
        assert_eq!(commands.send(&SetHealth(player(0), 1)), Err(RpcError::NotConnected));
    }
}

#[test]
fn a_call_to_the_host_keeps_its_place_among_the_others_and_costs_no_other_client_a_byte() {
    for &netcode in Netcode::ALL {
        let received = ["hello".into(), "hello".repeat(3000)].map(|text| {
            let (mut sandbox, host) = hosted(ServerConfig::new(netcode), &[50, 50]);
            let spectator = JoinRequest::new("Cy").with_credentials([0]).spectating(true);
            sandbox.join(spectator, link("rtt=200"));
            idle(&mut sandbox, 2.0);
            let client = sandbox.client_mut(0);
            for _ in 0..3 {
                client.call(&Hurt(1)).and_then(|()| client.call(&Whisper(text.clone()))).unwrap();
            }
            client.call(&Whisper("heal".into())).and_then(|()| client.call(&Hurt(1))).unwrap();
            sandbox.client_mut(2).call(&Whisper(text)).unwrap();
            idle(&mut sandbox, 2.0);
            let said = [49, 48, 47].map(|it| format!("None at Some({it}) said hello"));
            assert_eq!(
                host.take_log()[2..],
                [&said[..], &["Some(\"Cy\") at None said hello".into()]].concat()
            );
            assert_eq!((drawn(&sandbox, 1, 0).health, sandbox.client(1).stats().desyncs), (99, 0));
            sandbox.client(1).stats().bytes_received
        });
        assert_eq!(received[0], received[1], "{netcode:?}");
    }
}

#[test]
fn commands_from_another_thread_apply_in_order_on_every_peer_and_too_many_are_refused() {
    for &netcode in Netcode::ALL {
        let (mut sandbox, _) = hosted(ServerConfig::new(netcode), &[50]);
        let commands = sandbox.server_mut().command_sender();
        let send =
            move || Vec::from_iter((0..1025).map(|it| commands.send(&SetHealth(player(0), (it / 8) as u8))));
        let results = std::thread::spawn(send).join().unwrap();
        assert_eq!(results[1023..], [Ok(()), Err(RpcError::TooFast)]);
        idle(&mut sandbox, 2.0);
        assert_eq!(
            (drawn(&sandbox, 0, 0).health, sandbox.client(0).stats().desyncs),
            (127, 0),
            "{netcode:?}"
        );
    }
}

#[test]
#[should_panic = "declare the RPC SetHealth with Schedule::on_rpc"]
fn a_client_cannot_send_a_command() {
    let _ = hosted(ServerConfig::default(), &[50]).0.client_mut(0).call(&SetHealth(player(0), 255));
}

#[test]
fn a_spectators_last_call_reaches_the_host() {
    let (mut sandbox, host) = hosted(ServerConfig::default(), &[]);
    sandbox.join(JoinRequest::new("Cy").with_credentials([0]).spectating(true), link("rtt=80"));
    idle(&mut sandbox, 2.0);
    sandbox.client_mut(0).call(&Whisper("bye".into())).unwrap();
    sandbox.client_mut(0).leave();
    idle(&mut sandbox, 1.0);
    assert_eq!(host.take_log(), ["Some(\"Cy\") at None said bye"]);
    assert!(sandbox.server().is_empty());
}
