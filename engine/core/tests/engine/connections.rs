use crate::arena::*;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::*;

/// Connects one client of any game directly, and returns how that went.
fn try_to_join<G: Game>(server: &mut Server<Arena>, request: JoinRequest) -> Result<PlayerId, String> {
    let (mut client, now) = (Client::<G>::new(request), seconds(0.0));
    let connection = server.connect(now);
    server.handle(now, connection, client.poll_transmit().unwrap());
    while let Some((_, packet)) = server.poll_transmit() {
        client.handle(now, packet);
    }
    match client.status() {
        ClientStatus::Closed(reason) => Err(reason.clone()),
        _ => Ok(client.player().unwrap()),
    }
}

#[test]
fn a_build_with_another_schema_is_refused_with_the_reason() {
    #[derive(Networked)]
    struct Extra {
        count: u8,
    }
    game!(
        Newer,
        |schema| {
            declare(schema);
            schema.event::<Extra>();
        },
        schedule()
    );

    let mut server = Server::new(Arena, ServerConfig::default()).unwrap();
    let reason = try_to_join::<Newer>(&mut server, JoinRequest::new("new")).unwrap_err();
    assert!(reason.contains("another version") && reason.contains("networked types"), "{reason}");
}

#[test]
fn a_full_server_and_a_wrong_password_are_named() {
    let mut server =
        Server::new(Arena, config(|it| (it.max_players, it.password) = (1, Some("key".into())))).unwrap();
    let mut join = |password: Option<&str>| {
        try_to_join::<Arena>(&mut server, JoinRequest::new("p").with_password(password.map(Into::into)))
    };
    assert_eq!(join(None).unwrap_err(), "the server needs a password");
    assert_eq!(join(Some("kee")).unwrap_err(), "the password is wrong");
    assert_eq!(join(Some("key")), Ok(PlayerId(1)));
    assert!(join(Some("key")).unwrap_err().starts_with("the server is full"));
}

#[test]
fn a_connection_that_never_says_hello_is_closed() {
    let mut sandbox = arena(&[]);
    let now = sandbox.now();
    let connection = sandbox.server_mut().connect(now);
    sandbox.advance(seconds(4.9));
    assert_eq!(sandbox.server_mut().poll_event(), None);
    sandbox.advance(seconds(0.2));
    assert!(
        matches!(events(&mut sandbox)[..], [ServerEvent::Refused { connection: it, .. }] if it == connection)
    );
}

#[test]
fn a_client_that_never_acknowledges_removals_is_dropped_before_they_pile_up() {
    #[derive(Networked)]
    struct Spark {}
    game!(
        Sparks,
        |schema| {
            schema.object::<Spark>();
        },
        Schedule::new()
    );

    let mut sandbox = started(Sparks, config(|it| it.max_bytes_per_second = None), &[""]);
    sandbox.set_link(0, link("loss=100"));
    sandbox.server_mut().edit(|context| (0..70_000).for_each(|_| _ = context.spawn(Spark {})));
    sandbox.advance(seconds(0.02));
    sandbox.server_mut().edit(|context| {
        let sparks: Vec<_> = context.world().iter::<Spark>().map(|(id, _)| id).collect();
        sparks.into_iter().for_each(|spark| context.despawn(spark));
    });
    sandbox.advance(seconds(1.2));
    let last = events(&mut sandbox).pop();
    assert!(
        matches!(&last, Some(ServerEvent::Left { reason, .. }) if reason.contains("acknowledging")),
        "{last:?}"
    );
}

#[test]
fn a_rejoiner_leaves_no_stale_pawn_and_has_control_at_once() {
    let mut sandbox = arena(&["rtt=40"; 2]);
    sandbox.client_mut(1).leave();
    let again = sandbox.join(JoinRequest::new("p1"), link("rtt=40"));
    sandbox.run(seconds(0.4), |client, _| running(f32::from(client == again)));
    assert!(pawn(sandbox.server().world(), again).position.x > 1.0);
    for client in [0, again] {
        let world = sandbox.client(client).scene().unwrap().world();
        let owners: Vec<_> = world.iter::<Pawn>().map(|(_, pawn)| pawn.owner).collect();
        assert_eq!(owners, [player(0), player(again)]);
    }
}

#[test]
fn shutting_down_tells_every_client_and_a_reason_cannot_carry_terminal_escapes() {
    let mut sandbox = arena(&["rtt=40,loss=20"; 2]);
    sandbox.server_mut().shut_down("bye\n\u{1b}[2J");
    idle(&mut sandbox, 1.0);
    for client in 0..2 {
        assert_eq!(sandbox.client(client).status(), &ClientStatus::Closed("bye  [2J".into()));
    }
}

#[test]
fn a_request_for_a_full_state_is_ignored_under_snapshots_and_answered_elsewhere() {
    const WANT_STATE: Packet = Packet::Message(Bytes::from_static(&[4, 0]));
    for (netcode, full_states) in [(Netcode::Snapshots, 0), (Netcode::Paced, 2)] {
        let mut sandbox = started(Arena, ServerConfig::new(netcode), &["rtt=40"]);
        let (now, connection) = (sandbox.now(), sandbox.server().people().next().unwrap().connection);
        sandbox.server_mut().handle(now, connection.unwrap(), WANT_STATE);
        idle(&mut sandbox, 1.0);
        let client = sandbox.client(0);
        assert!(sandbox.server().tick().since(client.scene().unwrap().tick()) < 10, "{netcode}");
        assert_eq!(client.stats().full_states, full_states, "{netcode}");
    }
}

/// The packet with a few bits flipped, cut short, or replaced by noise.
pub fn damaged(packet: &Packet, random: &mut Random) -> Packet {
    let (Packet::Datagram(bytes) | Packet::Message(bytes)) = packet else { return packet.clone() };
    let mut bytes = bytes.to_vec();
    match random.below(4) {
        0 => bytes.truncate(random.below(bytes.len() as u32) as usize),
        1 => bytes.extend((0..random.below(200)).map(|_| random.bits() as u8)),
        _ => {}
    }
    for _ in 0..random.below(6).min(bytes.len() as u32) {
        let at = random.below(bytes.len() as u32) as usize;
        bytes[at] ^= random.bits() as u8;
    }
    if matches!(packet, Packet::Message(_)) {
        Packet::Message(bytes.into())
    } else {
        Packet::Datagram(bytes.into())
    }
}

#[test]
fn damaged_packets_panic_nobody_and_leave_other_players_alone() {
    for seed in 0..40 {
        let (mut random, mut server) =
            (Random::new(seed), Server::new(Arena, ServerConfig::default()).unwrap());
        let mut clients = ["honest", "garbled"]
            .map(|name| (Client::<Arena>::new(JoinRequest::new(name)), server.connect(seconds(0.0))));
        for frame in 0..600 {
            let now = seconds(f64::from(frame) / 60.0);
            // Most runs get through the handshake first, so that the datagram decoders are reached.
            let mut transmit = |index: usize, packet: Packet| {
                let damage = index == 1 && (seed < 10 || frame > 5) && random.chance(0.5);
                if damage { damaged(&packet, &mut random) } else { packet }
            };
            for (index, (client, connection)) in clients.iter_mut().enumerate() {
                let fires = frame % 10 == 9 && frame < 500;
                client.frame(now, &if fires { firing_at(Vec2::new(0.0, 15.0)) } else { running(1.0) });
                while let Some(packet) = client.poll_transmit() {
                    server.handle(now, *connection, transmit(index, packet));
                }
            }
            server.advance(now);
            while let Some((connection, packet)) = server.poll_transmit() {
                let index = usize::from(connection == clients[1].1);
                clients[index].0.handle(now, transmit(index, packet));
            }
        }
        assert_eq!(pawn(server.world(), 0).shots, 50, "seed {seed}");
        assert_eq!(clients[0].0.status(), &ClientStatus::Playing);
        if let Some((_, garbled)) = server.world().owned_by::<Pawn>(player(1)) {
            assert!(
                garbled.position.x.abs() <= 10.0 * SPEED * 1.01,
                "seed {seed}: a forged axis or tick gained speed"
            );
        }
    }
}

#[test]
fn a_link_is_read_as_people_type_it_and_mistakes_are_named() {
    assert_eq!(link(" RTT = 150 , loss=5,").to_string(), "rtt=150,loss=5");
    for (text, cause) in
        [("ping=5", "\"ping\""), ("rtt=-1", "\"-1\""), ("loss=NaN", "0 to 100"), ("rtt=1,rtt=2", "twice")]
    {
        let error = text.parse::<LinkProfile>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_director_can_kick_and_the_others_play_on() {
    for &netcode in Netcode::ALL {
        let mut sandbox = started(Arena, ServerConfig::new(netcode), &["rtt=40", "rtt=40"]);
        sandbox.server_mut().set_director(|stage| stage.kick(player(1), "idle"));
        sandbox.run(seconds(2.0), |_, _| running(1.0));
        assert_eq!(sandbox.client(1).status(), &ClientStatus::Closed("idle".into()), "{netcode}");
        assert_eq!(sandbox.client(0).scene().unwrap().world().iter::<Pawn>().count(), 1, "{netcode}");
        assert!(drawn(&sandbox, 0, 0).position.x > SPEED, "{netcode}");
    }
}

#[test]
fn a_password_is_the_same_with_a_combining_accent_as_with_a_whole_letter() {
    let (whole, combining) = ("caf\u{e9}", "cafe\u{301}");
    for (right, given, is_let_in) in
        [(whole, combining, true), (combining, whole, true), (whole, "cafe", false)]
    {
        let mut sandbox = started(Arena, config(|it| it.password = Some(right.into())), &[]);
        sandbox.join(JoinRequest::new("Ada").with_password(Some(given.into())), link(""));
        idle(&mut sandbox, 1.0);
        assert_eq!(sandbox.client(0).status() == &ClientStatus::Playing, is_let_in, "{right:?}, {given:?}");
    }
}
