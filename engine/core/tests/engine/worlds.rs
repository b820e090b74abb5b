use crate::arena::*;
use cinderkeep_engine::*;

/// Numbered levels, each with 40 rocks that bear its number and a bell that rings it at every tick.
struct Level {
    number: u8,
    padding: usize,
}

fn level(number: u8) -> Level {
    Level { number, padding: 0 }
}

#[derive(Clone, Networked)]
struct Rock {
    level: u8,
    weight: [u32; 20],
}

#[derive(Clone, Networked)]
struct Bell {
    level: u8,
}

struct Populate;

impl Behaviour<Level> for Populate {
    type Object = ();

    fn world_loaded(&self, context: &mut Context<'_, Level>) {
        for _ in 0..40 {
            let weight = [0; 20].map(|_| context.random().bits() as u32);
            context.spawn(Rock { level: context.game().number, weight });
        }
        let sessions: Vec<_> = context.world().iter::<Session>().map(|(id, it)| (it.player, id)).collect();
        for (player, session) in sessions {
            context.spawn(new_pawn(player, session));
        }
    }

    fn tick(&self, context: &mut Context<'_, Level>, _: &mut ()) {
        context.emit(Bell { level: context.game().number });
    }
}

const UNPLAYABLE: u8 = 13;

impl Game for Level {
    const NAME: &'static str = "levels";
    type Input = Input;
    type Setup = (u8, Vec<u8>);

    fn schema(schema: &mut Schema) {
        schema.object::<Pawn>().predicted_by(Prediction::Owner);
        schema.object::<Session>().lasting();
        schema.object::<Rock>();
        schema.event::<Shot>();
        schema.event::<Bell>();
    }

    fn schedule() -> Schedule<Self> {
        schedule().authority_at(1, Populate)
    }

    fn setup(&self) -> Self::Setup {
        (self.number, vec![0; self.padding])
    }

    fn from_setup((number, _): Self::Setup) -> Result<Self, String> {
        (number != UNPLAYABLE).then(|| level(number)).ok_or_else(|| "no such level".to_owned())
    }
}

/// Plays, and checks that no frame mixes two levels. Returns how many frames were first ones, and how many blank.
fn play_checked(sandbox: &mut Sandbox<Level>, frames: u32) -> (u32, u32) {
    let (mut watch, mut counts) = (Watch::<Vec<u8>>::new(), (0, 0));
    watch.on_event::<Bell>(|levels, bell, _| levels.push(bell.level));
    for _ in 0..frames {
        sandbox.advance(seconds(1.0 / 60.0));
        let Some(scene) = sandbox.frame(0, &Input::default()) else {
            counts.1 += 1;
            continue;
        };
        counts.0 += u32::from(scene.is_first());
        let mut levels: Vec<u8> = scene.world().iter::<Rock>().map(|(_, rock)| rock.level).collect();
        watch.dispatch(scene, &mut levels);
        let number = sandbox.client(0).game().unwrap().number;
        assert!(levels.iter().all(|level| *level == number), "{levels:?} on level {number}");
    }
    counts
}

#[track_caller]
fn assert_playing(sandbox: &mut Sandbox<Level>, client: usize, number: u8) {
    sandbox.run(seconds(0.5), |_, _| running(1.0));
    idle(sandbox, 3.0);
    let world = sandbox.client(client).scene().unwrap().world();
    assert_eq!(world.iter::<Rock>().filter(|(_, rock)| rock.level == number).count(), 40);
    assert_eq!(world.iter::<Rock>().count(), 40);
    assert!(pawn(world, client).position.x > 1.0);
    assert_eq!(pawn(world, client), pawn(sandbox.server().world(), client));
}

#[test]
fn no_frame_mixes_two_worlds_whatever_is_lost_or_reordered() {
    let links = ["rtt=0", "rtt=150,jitter=60,loss=25,duplicate=10", "rtt=100,kbps=64,loss=5"];
    for (netcode, text) in netcodes_with(links) {
        let mut sandbox = started(level(0), ServerConfig::new(netcode), &[text]);
        for number in 1..=8 {
            sandbox.server_mut().load(level(number)).unwrap();
            assert_eq!(play_checked(&mut sandbox, 240).0, 1, "{netcode}, {text}");
        }
        assert_playing(&mut sandbox, 0, 8);
    }
}

#[test]
fn lasting_objects_and_seats_stay_and_the_scene_is_back_soon() {
    let mut sandbox = started(level(0), ServerConfig::default(), &["rtt=150"]);
    let ids = |world: &World| {
        (world.owned_by::<Session>(player(0)).unwrap().0, world.owned_by::<Pawn>(player(0)).unwrap().0)
    };
    let before = ids(sandbox.server().world());
    sandbox.server_mut().load(level(1)).unwrap();
    let (_, blank_frames) = play_checked(&mut sandbox, 60);
    assert!((1..=18).contains(&blank_frames), "{blank_frames}");
    let after = ids(sandbox.client(0).scene().unwrap().world());
    assert!(after.0 == before.0 && after.1 != before.1);
}

#[test]
fn loads_in_quick_succession_or_around_a_join_leave_everyone_in_the_last_world() {
    for (netcode, join_after) in netcodes_with(0..4) {
        let mut sandbox = started(level(0), ServerConfig::new(netcode), &["rtt=200"]);
        for number in 1..=12 {
            if number - 1 == join_after {
                sandbox.join(JoinRequest::new("late"), link("rtt=100"));
            }
            sandbox.server_mut().load(level(number)).unwrap();
            play_checked(&mut sandbox, u32::from(number % 3));
        }
        idle(&mut sandbox, 3.0);
        (0..2).for_each(|client| assert_playing(&mut sandbox, client, 12));
    }
}

#[test]
fn a_client_that_cannot_play_the_next_world_leaves_with_the_games_reason() {
    let mut sandbox = started(level(0), ServerConfig::default(), &["rtt=50"]);
    sandbox.server_mut().load(level(UNPLAYABLE)).unwrap();
    idle(&mut sandbox, 1.0);
    assert_eq!(sandbox.client(0).status(), &ClientStatus::Closed("no such level".into()));
    assert_eq!(sandbox.server().world().iter::<Session>().count(), 0);
}

#[test]
fn a_client_that_never_loads_loses_its_seat_after_thirty_seconds() {
    let (mut server, mut client, connection) = unlinked(level(0), ServerConfig::default());
    server.handle(seconds(0.0), connection, client.poll_transmit().unwrap());
    server.load(level(1)).unwrap();
    let reason = loop {
        server.advance(server.deadline());
        match std::iter::from_fn(|| server.poll_transmit()).last() {
            Some((_, Packet::Close(reason))) => break reason,
            Some((_, packet)) => assert!(matches!(packet, Packet::Message(_))),
            None => assert!(server.tick() < Tick(2_000)),
        }
    };
    assert!(reason.contains("too long to load") && server.tick() > Tick(1_800), "{reason}");
}

#[test]
fn a_setup_that_is_too_large_is_refused_and_play_goes_on() {
    let mut sandbox = started(level(0), ServerConfig::default(), &["rtt=50"]);
    let refusal = sandbox.server_mut().load(Level { number: 1, padding: 16_000 });
    assert_eq!(refusal, Err(ConfigError::SetupTooLarge));
    assert_playing(&mut sandbox, 0, 0);
}

#[test]
fn the_sync_test_carries_on_across_a_load() {
    let mut server = Server::new(level(0), ServerConfig::default()).unwrap();
    server.set_director(|stage: &mut Stage<'_, Level>| {
        if stage.tick() == Tick(20) {
            stage.load(level(1)).unwrap();
        }
    });
    assert_eq!(server.sync_test(60), Ok(()));
}

#[test]
fn computed_motion_gets_the_time_of_each_frame_on_both_timelines() {
    let mut sandbox = arena(&["rtt=100", "rtt=100"]);
    let (start, mut last) = (sandbox.server().tick(), None::<[f32; 2]>);
    for _ in 0..100 {
        sandbox.advance(seconds(0.004));
        let scene = sandbox.frame(0, &Input::default()).unwrap();
        let ids = [0, 1].map(|client| scene.world().owned_by::<Pawn>(player(client)).unwrap().0);
        let times = ids.map(|id| scene.seconds_since(id, start).unwrap());
        assert!(times[0] - times[1] > 0.1, "the own pawn is a round trip ahead: {times:?}");
        for (now, before) in times.into_iter().zip(last.replace(times).into_iter().flatten()) {
            assert!((now - before - 0.004).abs() < 0.0005, "{before} then {now}");
        }
    }
}
