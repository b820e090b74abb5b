//! What holds under all four input-only netcodes.

use crate::arena::*;
use crate::connections::damaged;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::*;
use std::collections::VecDeque;

pub const LOCKSTEP: Netcode = Netcode::ALL[1];
pub const ROLLBACK: Netcode = Netcode::ALL[4];
pub const INPUT_ONLY: [Netcode; 4] = [LOCKSTEP, Netcode::Adaptive, Netcode::Paced, ROLLBACK];

pub fn arena_with(netcode: Netcode, links: &[&str]) -> Sandbox<Arena> {
    started(Arena, ServerConfig::new(netcode), links)
}

/// Every client draws the server's world, and none has ever differed from it.
#[track_caller]
pub fn assert_in_sync<G: Game>(sandbox: &mut Sandbox<G>, clients: impl IntoIterator<Item = usize>) {
    idle(sandbox, 3.0);
    for client in clients {
        let (client, server) = (sandbox.client(client), sandbox.server());
        let (stats, netcode) = (client.stats(), server.info().netcode);
        assert_eq!(client.status(), &ClientStatus::Playing, "{netcode}");
        assert_eq!(client.scene().unwrap().world().hash(), server.world().hash(), "{netcode}");
        assert!(stats.hashes_compared > 0 && stats.desyncs == 0, "{netcode}: {stats:?}");
    }
}

fn shot_logs() -> Logs<(PlayerId, u32)> {
    Logs::new(|watch| watch.on_event(|log, shot: &Shot, _| log.push((shot.shooter, shot.number))))
}

fn run_and_fire(client: usize, frame: u32) -> Input {
    let fire = Button { held: false, pressed: frame % 12 == client as u32 };
    Input { fire, ..running(if frame % 50 < 25 { 1.0 } else { -1.0 }) }
}

#[test]
fn on_terrible_links_every_press_applies_once_and_every_shot_shows_once_everywhere() {
    for netcode in INPUT_ONLY {
        let mut sandbox =
            arena_with(netcode, &["rtt=200,jitter=50,loss=25,duplicate=10", "rtt=20", "rtt=90,loss=5"]);
        let mut logs = shot_logs();
        logs.play(&mut sandbox, 3, 600, run_and_fire);
        logs.idle(&mut sandbox, 3, 180);
        let expected: Vec<_> = (0..3).flat_map(|it| (1..=50).map(move |shot| (player(it), shot))).collect();
        for mut shown in logs.clients.into_iter().chain([logs.server]) {
            shown.sort_unstable();
            assert_eq!(shown, expected, "{netcode}");
        }
        assert_in_sync(&mut sandbox, 0..3);
    }
}

#[test]
fn as_the_round_trip_swings_each_press_applies_once_and_in_order() {
    for netcode in INPUT_ONLY {
        let mut sandbox = arena_with(netcode, &["rtt=30", "rtt=30"]);
        // Each shot follows a jump, so the two counts tell the order.
        let mut logs =
            Logs::new(|watch| watch.on_change(Pawn::SHOTS, |log, it| log.push((it.new, it.object.jumps))));
        for text in ["rtt=30", "rtt=250", "rtt=30"] {
            sandbox.set_link(0, link(text));
            logs.play(&mut sandbox, 2, 240, |client, frame| match (client, frame % 24) {
                (0, 0) => jumping(),
                (0, 12) => firing_at(Vec2::ZERO),
                _ => Input::default(),
            });
        }
        logs.idle(&mut sandbox, 2, 60);
        assert_eq!(logs.server, (1..=30).map(|count| (count, count)).collect::<Vec<_>>(), "{netcode}");
        assert_in_sync(&mut sandbox, 0..2);
    }
}

#[test]
fn a_late_joiner_and_a_rejoiner_start_from_one_full_state_and_see_no_old_shots() {
    for netcode in INPUT_ONLY {
        let mut sandbox = arena_with(netcode, &["rtt=40", "rtt=60"]);
        shot_logs().play(&mut sandbox, 2, 120, run_and_fire);
        sandbox.client_mut(1).leave();
        idle(&mut sandbox, 0.5);
        let again = sandbox.join(JoinRequest::new("p1"), link("rtt=120,jitter=20,loss=10"));
        let mut logs = shot_logs();
        logs.idle(&mut sandbox, 3, 120);
        assert_eq!(logs.clients[again], []);
        sandbox.run(seconds(0.5), |_, _| running(1.0));
        assert_in_sync(&mut sandbox, [0, again]);
        assert!(drawn(&sandbox, 0, again).position.x > 2.0, "{netcode}");
        assert_eq!(sandbox.client(again).stats().full_states, 1);
    }
}

#[test]
fn a_leaver_goes_on_the_same_tick_everywhere_at_the_start_and_in_mid_match() {
    for (netcode, played_frames) in INPUT_ONLY.into_iter().flat_map(|it| [(it, 0), (it, 200)]) {
        let mut sandbox = Sandbox::new(
            Server::new(Arena, config_for(netcode, |it| it.hash_interval = seconds(0.0))).unwrap(),
            1,
        );
        for text in ["rtt=0", "rtt=100,jitter=10", "rtt=0"] {
            sandbox.join(JoinRequest::new("p"), link(text));
        }
        shot_logs().play(&mut sandbox, 3, played_frames, run_and_fire);
        sandbox.client_mut(2).leave();
        // A hash at every tick would show any tick at which one peer still had the leaver.
        assert_in_sync(&mut sandbox, 0..2);
        assert_eq!(sandbox.server().world().iter::<Pawn>().count(), 2);
        assert_eq!(sandbox.client(1).stats().full_states, 1);
    }
}

#[test]
fn a_player_who_sends_no_input_for_five_seconds_is_dropped_with_the_reason() {
    for netcode in INPUT_ONLY {
        let mut sandbox = arena_with(netcode, &["rtt=40", "rtt=40"]);
        let mut logs = shot_logs();
        logs.idle(&mut sandbox, 1, 290);
        assert_eq!(sandbox.client(1).status(), &ClientStatus::Playing, "{netcode}");
        let waits = matches!(netcode, Netcode::Lockstep { .. } | Netcode::Adaptive);
        assert_eq!(sandbox.client(0).waiting_for(), &[player(1)][..usize::from(waits)], "{netcode}");
        logs.idle(&mut sandbox, 1, 30);
        assert_eq!(close_reason(&sandbox, 1), "no input reached the server for 5 s");
        assert_in_sync(&mut sandbox, [0]);
        assert_eq!(sandbox.client(0).waiting_for(), []);
    }
}

#[test]
fn a_client_is_back_in_control_within_a_second_of_a_stall_or_an_outage() {
    for (netcode, is_outage) in INPUT_ONLY.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut sandbox = arena_with(netcode, &["rtt=40", "rtt=80,jitter=10"]);
        sandbox.set_link(1, link(if is_outage { "loss=100" } else { "rtt=80" }));
        shot_logs().play(&mut sandbox, 1 + usize::from(is_outage), 240, |_, frame| run_and_fire(0, frame));
        sandbox.set_link(1, link("rtt=80,jitter=10"));
        idle(&mut sandbox, 0.6);
        let before = pawn(sandbox.server().world(), 1).jumps;
        let both_jump = |_, frame| if frame == 0 { jumping() } else { Input::default() };
        shot_logs().play(&mut sandbox, 2, 24, both_jump);
        assert_eq!(drawn(&sandbox, 1, 1).jumps, before + 1, "{netcode}, outage {is_outage}");
        assert_in_sync(&mut sandbox, 0..2);
        let waited = matches!(netcode, Netcode::Lockstep { .. } | Netcode::Adaptive);
        assert_eq!(sandbox.client(1).stats().full_states, if waited { 1 } else { 2 }, "{netcode}");
    }
}

/// On clients, its rules are wrong at one tick.
struct Flawed {
    is_client: bool,
}

const FLAWED_TICK: Tick = Tick(600);

#[derive(Networked)]
struct Ballast([u32; 150]);

struct Flaw;

impl Behaviour<Flawed> for Flaw {
    type Object = Pawn;

    fn tick(&self, context: &mut Context<'_, Flawed>, this: &mut Pawn) {
        this.health -= u8::from(context.game().is_client && context.tick() == FLAWED_TICK);
    }
}

impl Game for Flawed {
    const NAME: &'static str = "flawed";
    type Input = Input;
    type Setup = ();

    fn schema(schema: &mut Schema) {
        declare(schema);
        schema.object::<Ballast>();
    }

    fn schedule() -> Schedule<Self> {
        schedule().authority_at(5, Flaw)
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self { is_client: true })
    }
}

#[test]
fn a_hash_at_every_tick_raises_no_false_alarm_and_then_names_and_repairs_a_desync() {
    for netcode in INPUT_ONLY {
        let mut sandbox = started(
            Flawed { is_client: false },
            config_for(netcode, |it| it.hash_interval = seconds(0.0)),
            &["rtt=300,jitter=20,loss=5"],
        );
        while sandbox.server().tick() < FLAWED_TICK - 3 {
            shot_logs().play(&mut sandbox, 1, 1, |_, _| running(1.0));
        }
        let stats = sandbox.client(0).stats();
        assert!(stats.desyncs == 0 && stats.hashes_compared > 500, "{netcode}: {stats:?}");

        idle(&mut sandbox, 6.0);
        let desync = sandbox.client(0).last_desync().unwrap().clone();
        let found =
            (desync.tick, desync.object_type, &*desync.field, &*desync.first_words, &*desync.second_words);
        assert_eq!(found, (FLAWED_TICK, "Pawn", "health", &[100][..], &[99][..]), "{netcode}");
        let logged = events(&mut sandbox).pop();
        assert!(matches!(logged, Some(ServerEvent::Desynced { report, .. }) if report == desync.to_string()));
        assert_eq!((drawn(&sandbox, 0, 0).health, sandbox.client(0).stats().desyncs), (100, 1));
    }
}

#[test]
fn a_desync_in_a_large_world_is_repaired_with_no_more_than_the_largest_state() {
    let mut sandbox = started(Flawed { is_client: false }, ServerConfig::new(Netcode::Paced), &["rtt=20"]);
    while sandbox.server().tick() < FLAWED_TICK - 30 {
        idle(&mut sandbox, 0.05);
    }
    let mut random = Random::new(1);
    sandbox.server_mut().edit(|context| {
        (0..3_000).for_each(|_| _ = context.spawn(Ballast(std::array::from_fn(|_| random.bits() as u32))));
    });
    idle(&mut sandbox, 0.4);
    let before = sandbox.client(0).stats().bytes_received;
    idle(&mut sandbox, 3.0);
    let stats = sandbox.client(0).stats();
    assert_eq!((drawn(&sandbox, 0, 0).health, stats.desyncs), (100, 1));
    assert!((1_800_000..3_000_000).contains(&(stats.bytes_received - before)), "{stats:?}");
}

#[test]
fn hashes_come_at_the_servers_interval_whatever_the_frame_rate() {
    let mut sandbox =
        started(Arena, config_for(Netcode::Paced, |it| it.hash_interval = seconds(0.5)), &["rtt=40"]);
    let before = sandbox.client(0).stats().hashes_compared;
    for _ in 0..100 {
        sandbox.advance(seconds(0.1));
        sandbox.frame(0, &Input::default());
    }
    assert_eq!(sandbox.client(0).stats().hashes_compared - before, 20);
}

#[test]
fn an_edit_on_the_server_reaches_everyone_and_is_no_desync() {
    for netcode in INPUT_ONLY {
        let mut sandbox = arena_with(netcode, &["rtt=100,jitter=30,loss=10", "rtt=0"]);
        for health in [90, 80, 70] {
            edit_pawn(&mut sandbox, 0, |pawn| pawn.health = health);
            idle(&mut sandbox, 0.1);
        }
        assert_in_sync(&mut sandbox, 0..2);
        assert_eq!(drawn(&sandbox, 1, 0).health, 70);
    }
}

#[test]
fn a_match_whose_turn_is_larger_than_a_datagram_stays_in_sync() {
    let mut server = Server::new(Arena, ServerConfig::new(Netcode::Paced)).unwrap();
    let (mut bots, mut random) = (Vec::new(), Random::new(1));
    server.set_director(move |stage: &mut Stage<'_, Arena>| {
        bots.resize_with(250, || stage.add_bot("bot"));
        for bot in &bots {
            let aim = Vec2::new(random.range(-999.0..999.0), random.range(-999.0..999.0));
            stage.set_input(*bot, Input { aim, ..Input::default() });
        }
    });
    let mut sandbox = Sandbox::new(server, 1);
    idle(&mut sandbox, 0.1);
    sandbox.join(JoinRequest::new("p"), link("rtt=100,jitter=20,loss=10"));
    assert_in_sync(&mut sandbox, [0]);
    let stats = sandbox.client(0).stats();
    assert!(
        stats.full_states == 1 && stats.bytes_received > 170 * 2 * Packet::MAX_DATAGRAM_BYTES as u64,
        "{stats:?}"
    );
}

#[test]
fn damaged_packets_never_panic_either_end() {
    /// A damaged turn can say that a player left who never joined, which [`Sessions`] treats as a bug.
    struct JoinsOnly;
    impl Behaviour<Tolerant> for JoinsOnly {
        type Object = ();

        fn player_joined(&self, context: &mut Context<'_, Tolerant>, player: PlayerId, name: &str) {
            let session = context.spawn(Session { player, name: Text::truncated(name) });
            context.spawn(new_pawn(player, session));
        }
    }
    game!(Tolerant, |schema| { declare(schema) }, Schedule::new().at(0, Control).authority_at(-1, JoinsOnly));

    for (netcode, seed) in INPUT_ONLY.into_iter().flat_map(|it| (0..40).map(move |seed| (it, seed))) {
        let (mut server, mut client, connection) = unlinked(Tolerant, ServerConfig::new(netcode));
        let mut random = Random::new(seed);
        let mut damage = |packet, frame| {
            if frame > 0 && random.chance(0.1) { damaged(&packet, &mut random) } else { packet }
        };
        for frame in 0..400 {
            let now = seconds(f64::from(frame) / 60.0);
            std::iter::from_fn(|| client.poll_transmit())
                .for_each(|it| server.handle(now, connection, damage(it, frame)));
            server.advance(now);
            std::iter::from_fn(|| server.poll_transmit())
                .for_each(|(_, it)| client.handle(now, damage(it, frame)));
            client.frame(now, &run_and_fire(0, frame));
        }
        assert!(server.tick() > Tick(0));
    }
}

#[test]
fn settings_of_snapshots_are_an_error_elsewhere_and_settings_have_ranges() {
    let problem = |netcode, change: fn(&mut ServerConfig)| {
        Server::new(Arena, config_for(netcode, change)).err().unwrap().to_string()
    };
    let needs = |what| format!("{what} works only with the netcode snapshots, not with paced");
    assert_eq!(problem(Netcode::Paced, |it| it.max_rewind = seconds(0.1)), needs("lag compensation"));
    assert_eq!(problem(Netcode::Paced, |it| it.snapshot_rate = Some(30)), needs("a snapshot rate"));
    assert_eq!(
        problem(Netcode::Paced, |it| it.max_bytes_per_second = Some(9_000)),
        needs("a bandwidth budget")
    );
    assert!(problem(Netcode::lockstep(seconds(0.0)), |_| ()).contains("1 to 1000 ms"));
    assert!(problem(Netcode::rollback(seconds(0.2), f32::NAN, 15.0), |_| ()).contains("decay"));
    assert!(
        "lock".parse::<Netcode>().unwrap_err().to_string().contains("lockstep, adaptive, paced, rollback")
    );
}

#[test]
fn a_full_state_that_takes_seconds_to_arrive_is_enough_to_start_from() {
    for (netcode, late_frames) in INPUT_ONLY.into_iter().flat_map(|it| [(it, 90), (it, 360)]) {
        let (mut server, mut client, connection) = unlinked(Arena, ServerConfig::new(netcode));
        let (mut messages, mut random) = (VecDeque::new(), Random::new(1));
        for frame in 0..late_frames + 120 {
            let now = seconds(f64::from(frame) / 60.0);
            std::iter::from_fn(|| client.poll_transmit()).for_each(|it| server.handle(now, connection, it));
            server.advance(now);
            while let Some((_, packet)) = server.poll_transmit() {
                match packet {
                    Packet::Message(_) if frame > 0 => messages.push_back((frame + late_frames, packet)),
                    Packet::Datagram(_) if random.chance(0.1) => {}
                    _ => client.handle(now, packet),
                }
            }
            while let Some((_, packet)) = messages.pop_front_if(|(due, _)| *due <= frame) {
                client.handle(now, packet);
            }
            client.frame(now, &running(1.0));
        }
        let drawn = client.scene().unwrap().world().owned_by::<Pawn>(player(0)).unwrap().1.position.x;
        let truth = pawn(server.world(), 0).position.x;
        assert!(truth > 10.0 && (drawn - truth).abs() < 2.0, "{netcode}, {late_frames}: {drawn}, {truth}");
        assert_eq!(client.stats().full_states, 1);
    }
}

fn aiming_randomly(random: &mut Random) -> Input {
    Input { aim: Vec2::new(random.range(0.0..9.0), random.range(0.0..9.0)), ..running(1.0) }
}

#[test]
fn a_client_that_does_not_answer_is_not_flooded_with_retransmissions() {
    let (mut sandbox, mut random) = (arena_with(Netcode::Paced, &["rtt=20", "rtt=20"]), Random::new(1));
    let received =
        |sandbox: &Sandbox<Arena>| [0, 1].map(|client| sandbox.client(client).stats().bytes_received);
    let before = received(&sandbox);
    shot_logs().play(&mut sandbox, 1, 240, |_, _| aiming_randomly(&mut random));
    let [answering, silent] = [0, 1].map(|client| received(&sandbox)[client] - before[client]);
    assert!(silent < answering * 3 / 2, "{silent} against {answering}");
}

#[test]
fn a_link_too_narrow_for_a_datagram_a_tick_gets_fewer_and_loses_no_press() {
    for (netcode, hz) in INPUT_ONLY.into_iter().flat_map(|it| [(it, 60), (it, 128)]) {
        let (config, mut random) = (config_for(netcode, at_hz(hz)), Random::new(1));
        let mut sandbox = started(Arena, config, &["rtt=40", "rtt=40", "rtt=60,kbps=64"]);
        sandbox.run(seconds(6.0), |_, _| aiming_randomly(&mut random));
        let before = sandbox.server().tick();
        shot_logs().play(&mut sandbox, 3, 600, |client, frame| Input {
            fire: run_and_fire(client, frame).fire,
            ..aiming_randomly(&mut random)
        });
        let (ticks, queueing) = (sandbox.server().tick().since(before), sandbox.queueing(2));
        assert!(queueing < seconds(0.1), "{netcode} at {hz} Hz: {queueing:?}");
        assert!(netcode == LOCKSTEP || ticks > hz * 97 / 10, "{netcode} at {hz} Hz: {ticks}");
        assert_in_sync(&mut sandbox, 0..3);
        assert_eq!(pawn(sandbox.server().world(), 2).shots, 50, "{netcode} at {hz} Hz");
    }
}

#[test]
fn the_scene_never_goes_back_while_a_desync_is_repaired() {
    for netcode in INPUT_ONLY {
        let mut sandbox = started(Flawed { is_client: false }, ServerConfig::new(netcode), &["rtt=200"]);
        let mut positions = Vec::new();
        while sandbox.server().tick() < FLAWED_TICK + 120 {
            sandbox.run(seconds(0.01), |_, _| running(1.0));
            positions.push(drawn(&sandbox, 0, 0).position.x);
        }
        assert_eq!(sandbox.client(0).stats().desyncs, 1);
        assert!(positions.is_sorted(), "{netcode}");
    }
}

#[test]
fn every_frame_that_stands_still_in_an_outage_counts_as_a_stall() {
    for netcode in INPUT_ONLY {
        let mut sandbox = arena_with(netcode, &["rtt=40"]);
        sandbox.set_link(0, link("loss=100"));
        idle(&mut sandbox, 2.0);
        let before = sandbox.client(0).stats().starved_frames;
        shot_logs().idle(&mut sandbox, 1, 60);
        assert_eq!(sandbox.client(0).stats().starved_frames - before, 60, "{netcode}");
    }
}

#[test]
fn a_growing_delay_reduces_turns_to_no_fewer_than_fifteen_datagrams_a_second() {
    for hz in [20, 60, 128] {
        let mut sandbox = started(Arena, config_for(Netcode::Paced, at_hz(hz)), &["rtt=40"]);
        let before = sandbox.client(0).stats().snapshots;
        for frame in 0..240 {
            sandbox.set_link(0, link(&format!("rtt={}", 40 + 2 * frame)));
            idle(&mut sandbox, 0.01);
        }
        let datagrams = sandbox.client(0).stats().snapshots - before;
        assert!((56..100 + u64::from(hz)).contains(&datagrams), "{datagrams} in 4 s at {hz} Hz");
    }
}
