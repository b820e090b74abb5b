//! Whole evenings: under each netcode on a virtual clock, and over QUIC.

use crate::host::start_server;
use crate::rules::BOUNTY;
use crate::state::*;
use cinderkeep_engine::*;
use cinderkeep_quic::{ConnectOptions, Identity, Listener, Remote, Trust};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(16_667);

fn request(name: &str, token: &str) -> JoinRequest {
    JoinRequest::new(name).with_credentials(token)
}

/// Waits in real time, for the database's thread or for the network.
fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting");
        thread::sleep(Duration::from_millis(5));
    }
}

fn party(database: &Path, netcode: Netcode, names: &[&str]) -> Sandbox<Dungeon> {
    let mut sandbox = Sandbox::new(start_server(database, ServerConfig::new(netcode)).unwrap(), 1);
    for name in names {
        let client = sandbox.join(request(name, "secret"), LinkProfile::default());
        // The virtual clock stands still meanwhile, so the match is the same however slow the disk is.
        wait_until(|| {
            sandbox.advance(Duration::ZERO);
            let now = sandbox.now();
            sandbox.server_mut().advance(now);
            sandbox.server().people().count() > client
        });
        sandbox.run(Duration::from_secs(1), |_, _| Input::default());
        sandbox.set_link(client, "rtt=150,jitter=20,loss=5".parse().unwrap());
    }
    sandbox.run(Duration::from_secs(3), |_, _| Input::default());
    sandbox
}

/// Plays from what the client draws: to the ferry, across, at the monsters, and to the stairs.
fn choose_input(client: &Client<Dungeon>) -> Input {
    let Some(world) = client.scene().map(Scene::world) else { return Input::default() };
    let Some((_, hero)) = client.player().and_then(|it| world.owned_by::<Hero>(it)) else {
        return Input::default();
    };
    let monster = world.iter::<Monster>().next().map(|(_, it)| it.position);
    let goal = match world.iter::<Ferry>().next().map(|(_, it)| it.position) {
        Some(ferry) if hero.ferry.is_some() && ferry.x < CHASM_HALF_WIDTH - 0.1 => ferry,
        Some(_) if hero.position.x < 0.0 => Vec2::NEG_X * (CHASM_HALF_WIDTH + 1.0),
        _ if hero.position.x < CHASM_HALF_WIDTH + 2.0 => STAIRS,
        _ => monster.unwrap_or(STAIRS),
    };
    let way = goal - hero.position;
    let swing = Button { held: monster.is_some_and(|it| it.distance(hero.position) < 2.5), pressed: false };
    Input { right: Axis::new(way.x / 2.0), down: Axis::new(way.y / 2.0), swing, facing: Angle::of(way) }
}

fn play_until(sandbox: &mut Sandbox<Dungeon>, mut is_done: impl FnMut(&Sandbox<Dungeon>) -> bool) {
    let deadline = sandbox.now() + Duration::from_secs(120);
    while !is_done(sandbox) {
        assert!(
            sandbox.now() < deadline,
            "stuck in {:?} under {}",
            sandbox.server().game(),
            sandbox.server().info().netcode
        );
        sandbox.run(FRAME, |_, client| choose_input(client));
    }
}

fn progress_of(world: &World, name: &str) -> Option<Progress> {
    world.iter::<Adventurer>().find(|(_, it)| &*it.name == name).map(|(_, it)| it.progress)
}

fn monsters(sandbox: &Sandbox<Dungeon>) -> usize {
    sandbox.server().world().iter::<Monster>().count()
}

#[test]
fn under_each_netcode_a_party_wins_over_two_evenings_and_keeps_its_gold() {
    for &netcode in Netcode::ALL {
        let folder = tempfile::tempdir().unwrap();
        let database = folder.path().join("dungeon.db");
        let mut first = party(&database, netcode, &["Ada", "Bob"]);
        play_until(&mut first, |it| it.server().game().level == 2 && (1..4).contains(&monsters(it)));
        let (left, before) =
            (monsters(&first), ["Ada", "Bob"].map(|it| progress_of(first.server().world(), it)));
        assert_eq!(first.client(0).stats().desyncs + first.client(1).stats().desyncs, 0);
        first.server_mut().shut_down("good night");
        drop(first);

        let mut second = party(&database, netcode, &["Bob", "Ada"]);
        assert_eq!((second.server().game().level, monsters(&second)), (2, left), "{netcode}");
        assert_eq!(
            ["Ada", "Bob"].map(|it| progress_of(second.client(0).scene().unwrap().world(), it)),
            before
        );
        play_until(&mut second, |it| it.server().game().is_lobby());
        let [ada, bob] = ["Ada", "Bob"].map(|it| progress_of(second.server().world(), it).unwrap());
        assert_eq!((ada.gold + bob.gold, ada.wins, bob.wins), (6 * BOUNTY, 1, 1), "{netcode}");
    }
}

#[test]
fn a_teammate_who_stands_on_the_ferry_is_drawn_in_that_place() {
    let folder = tempfile::tempdir().unwrap();
    let mut sandbox = party(&folder.path().join("dungeon.db"), Netcode::Snapshots, &["Ada", "Bob"]);
    let place = |world: &World| {
        let (_, bob) = world.owned_by::<Hero>(PlayerId(2))?;
        Some(bob.position - world.get(bob.ferry?)?.position)
    };
    play_until(&mut sandbox, |it| place(it.server().world()).is_some_and(|it| it.length() < 0.7));
    sandbox.run(Duration::from_secs(2), |_, _| Input::default());
    let mut errors = [(); 361].map(|()| {
        sandbox.run(FRAME, |_, _| Input::default());
        place(sandbox.client(0).scene().unwrap().world())
            .unwrap()
            .distance(place(sandbox.server().world()).unwrap())
    });
    errors.sort_by(f32::total_cmp);
    // A starved frame shows the rider behind.
    assert!(errors[350] < 0.05, "{errors:?}");
}

#[test]
fn over_quic_a_token_guards_a_name_and_its_gold_outlasts_a_restart() {
    let (folder, identity) = (tempfile::tempdir().unwrap(), Identity::ephemeral().unwrap());
    let host = || {
        let mut server = start_server(&folder.path().join("dungeon.db"), ServerConfig::default()).unwrap();
        let listener = Listener::bind(([127, 0, 0, 1], 0).into(), &identity).unwrap();
        (server.command_sender(), listener.spawn(server).unwrap())
    };
    let join = |hosted: &cinderkeep_quic::Hosted, token| {
        let trust = Trust::Only(identity.fingerprint());
        let mut remote = Remote::<Dungeon>::connect(ConnectOptions::new(
            hosted.local_addr().to_string(),
            request("Ada", token),
            trust,
        ));
        wait_until(|| {
            let progress = remote.frame(&Input::default()).and_then(|it| progress_of(it.world(), "Ada"));
            progress.is_some() || matches!(remote.client().status(), ClientStatus::Closed(_))
        });
        remote
    };
    let is_refused = |remote: Remote<Dungeon>, why| matches!(remote.client().status(), ClientStatus::Closed(it) if it.contains(why));
    let rich = Progress { gold: 99, wins: 3 };

    let (commands, hosted) = host();
    let mut ada = join(&hosted, "secret");
    assert_eq!(ada.room(), Some("main"));
    assert!(is_refused(join(&hosted, "secret"), "someone is playing"));
    commands.send(&LoadProgress(ada.client().player().unwrap(), rich)).unwrap();
    wait_until(|| {
        ada.frame(&Input::default()).is_some_and(|it| progress_of(it.world(), "Ada") == Some(rich))
    });
    hosted.stop("good night").unwrap();

    let (_, hosted) = host();
    assert!(
        is_refused(join(&hosted, "guess"), "another token") && is_refused(join(&hosted, ""), "needs a token")
    );
    assert_eq!(progress_of(join(&hosted, "secret").client().scene().unwrap().world(), "Ada"), Some(rich));
}
