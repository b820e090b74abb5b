use crate::arena::*;
use crate::map_game::*;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::transport::MAX_ATTACHMENT_BYTES;
use cinderkeep_engine::*;

fn join_downloader(sandbox: &mut Sandbox<MapGame>, text: &str) -> usize {
    sandbox.join_downloading(JoinRequest::new("downloader"), link(text))
}

/// Plays until the client draws the server's map, and returns the seconds that took. `check` runs
/// at each frame of the download.
pub fn finish(
    sandbox: &mut Sandbox<MapGame>,
    client: usize,
    mut check: impl FnMut(&Sandbox<MapGame>),
) -> f64 {
    let (start, mut received) = (sandbox.now(), 0);
    while sandbox.client(client).scene().is_none()
        || sandbox.client(client).game() != Some(sandbox.server().game())
    {
        idle(sandbox, 0.01);
        let status = sandbox.client(client).status();
        assert!(!matches!(status, ClientStatus::Closed(_)) && sandbox.now() < seconds(2_000.0), "{status:?}");
        if let Some(progress) = sandbox.client(client).download() {
            assert!((received..progress.total).contains(&progress.received));
            assert!(sandbox.client(client).scene().is_none());
            let fraction = progress.received as f32 / progress.total as f32;
            assert_eq!(sandbox.client(client).download_progress(), Some(fraction));
            received = progress.received;
            check(sandbox);
        }
    }
    (sandbox.now() - start).as_secs_f64()
}

/// How much each request asked for.
pub fn requests(sandbox: &mut Sandbox<MapGame>) -> Vec<usize> {
    let asked = |event| if let ServerEvent::Downloading { bytes, .. } = event { Some(bytes) } else { None };
    events(sandbox).into_iter().filter_map(asked).collect()
}

#[test]
fn a_joiner_on_a_narrow_link_takes_a_minute_and_meanwhile_has_no_pawn_and_holds_nobody_up() {
    for &netcode in Netcode::ALL {
        let mut sandbox = started(random_map(1, 400_000), ServerConfig::new(netcode), &["rtt=20"]);
        let (client, before) =
            (join_downloader(&mut sandbox, "rtt=150,jitter=20,loss=10,kbps=64"), sandbox.server().tick());
        let (mut ticks, mut frames) = (0, 0);
        let time = finish(&mut sandbox, client, |sandbox| {
            assert_eq!(sandbox.server().world().iter::<Session>().count(), 1);
            assert_eq!(sandbox.client(client).player(), None);
            assert!(sandbox.queueing(client) < seconds(1.5), "{:?}", sandbox.queueing(client));
            (ticks, frames) = (sandbox.server().tick().since(before), frames + 1);
        });
        println!("{netcode}: 400 kB at 64 kbit/s in {time:.1} s");
        assert!(
            (50.0..62.0).contains(&time) && ticks >= frames,
            "{netcode}: {time} s, {ticks} of {frames} ticks"
        );
        assert_playing(&mut sandbox, client);
    }
}

#[test]
fn the_largest_attachment_fills_a_good_link_without_flooding_it() {
    let map = random_map(1, MAX_ATTACHMENT_BYTES);
    for (text, most) in
        [("rtt=40,kbps=100000", 3.0), ("rtt=80,kbps=20000", 8.5), ("rtt=80,loss=5,kbps=20000", 12.0)]
    {
        let mut sandbox = started(map.clone(), ServerConfig::default(), &[]);
        let client = join_downloader(&mut sandbox, text);
        let time = finish(&mut sandbox, client, |sandbox| assert!(sandbox.queueing(client) < seconds(0.25)));
        println!("{text}: 16 MiB in {time:.1} s");
        assert!(time < most, "{text}: {time} s");
    }
}

#[test]
fn a_player_who_downloads_the_next_map_keeps_their_session_and_has_no_pawn_until_then() {
    for &netcode in Netcode::ALL {
        let mut sandbox = started(BUILT_IN, ServerConfig::new(netcode), &["rtt=20"]);
        let client = join_downloader(&mut sandbox, "rtt=100,loss=2,kbps=128");
        assert_playing(&mut sandbox, client);
        events(&mut sandbox);
        sandbox.server_mut().load(random_map(2, 600_000)).unwrap();
        idle(&mut sandbox, 2.0);
        let (before, mut ticks, mut frames) = (sandbox.server().tick(), 0, 0);
        let time = finish(&mut sandbox, client, |sandbox| {
            let world = sandbox.server().world();
            assert_eq!((pawn_owners(world), world.iter::<Session>().count()), (vec![1], 2));
            (ticks, frames) = (sandbox.server().tick().since(before), frames + 1);
        });
        assert!(time > 30.0 && ticks >= frames, "{netcode}: {time} s, {ticks} of {frames} ticks");
        assert_playing(&mut sandbox, client);
        assert_eq!(pawn_owners(sandbox.client(client).scene().unwrap().world()), [1, 2]);
        assert!(matches!(events(&mut sandbox)[..], [ServerEvent::Downloading { bytes: 600_000, .. }]));
    }
}

#[test]
fn play_goes_on_after_a_download_that_outlasts_sixteen_bits_of_ticks() {
    for &netcode in Netcode::ALL {
        let mut sandbox = started(BUILT_IN, config_for(netcode, at_hz(128)), &[]);
        let client = join_downloader(&mut sandbox, "rtt=100");
        assert_playing(&mut sandbox, client);
        sandbox.server_mut().load(random_map(2, 300_000)).unwrap();
        sandbox.set_link(client, link("rtt=100,kbps=8"));
        idle(&mut sandbox, 34_000.0 / 128.0);
        assert!(sandbox.client(client).download().is_some());
        // No match can be played on so narrow a link.
        sandbox.set_link(client, link("rtt=100"));
        finish(&mut sandbox, client, |_| {});
        assert_playing(&mut sandbox, client);
    }
}

#[test]
fn a_download_that_stalls_loses_the_seat_that_was_kept_for_it() {
    for &netcode in Netcode::ALL {
        let mut sandbox = started(random_map(1, 400_000), config_for(netcode, |it| it.max_players = 1), &[]);
        join_downloader(&mut sandbox, "kbps=64");
        idle(&mut sandbox, 5.0);
        let late = sandbox.join(JoinRequest::new("late"), link(""));
        idle(&mut sandbox, 0.1);
        assert!(close_reason(&sandbox, late).contains("full"));
        events(&mut sandbox);
        // No frame is drawn. Further loads do not extend the time limit.
        for _ in 0..3 {
            sandbox.advance(seconds(9.5));
            sandbox.server_mut().load(random_map(2, 400_000)).unwrap();
        }
        assert_eq!(events(&mut sandbox), []);
        sandbox.advance(seconds(2.0));
        let log = events(&mut sandbox);
        assert!(
            matches!(&log[..], [ServerEvent::Refused { reason, .. }] if reason.contains("no progress")),
            "{log:?}"
        );
        let next = sandbox.join(JoinRequest::new("next"), link(""));
        assert_playing(&mut sandbox, next);
    }
}

#[test]
fn loads_during_a_download_leave_everyone_on_the_last_map() {
    let maps = [BUILT_IN, random_map(1, 0), random_map(2, 900), random_map(3, 60_000), random_map(4, 60_000)];
    for (netcode, seed) in netcodes_with(0..6) {
        let mut random = Random::new(seed);
        let mut sandbox = started(maps[3].clone(), ServerConfig::new(netcode), &["rtt=60"]);
        let client = join_downloader(&mut sandbox, "rtt=120,jitter=40,loss=10,kbps=500");
        for _ in 0..12 {
            idle(&mut sandbox, [0.0, 0.01, 0.1, 0.3, 1.5][random.below(5) as usize]);
            sandbox.server_mut().load(maps[random.below(5) as usize].clone()).unwrap();
        }
        idle(&mut sandbox, 3.0);
        [0, client].into_iter().for_each(|it| assert_playing(&mut sandbox, it));
    }
}

#[test]
fn a_map_that_comes_back_is_resumed_and_then_not_sent_again() {
    for &netcode in Netcode::ALL {
        let map = random_map(1, 200_000);
        let mut sandbox = started(map.clone(), ServerConfig::new(netcode), &[]);
        let client = join_downloader(&mut sandbox, "rtt=50,kbps=256");
        idle(&mut sandbox, 4.0);
        let received = sandbox.client(client).download().unwrap().received as usize;
        for _ in 0..2 {
            sandbox.server_mut().load(BUILT_IN).unwrap();
            assert_playing(&mut sandbox, client);
            sandbox.server_mut().load(map.clone()).unwrap();
            finish(&mut sandbox, client, |_| {});
        }
        let requests = requests(&mut sandbox);
        assert!(
            received > 100_000 && matches!(requests[..], [200_000, rest] if rest <= 200_000 - received),
            "{requests:?}"
        );
    }
}

#[test]
fn a_match_in_one_process_starts_at_once_with_nothing_sent() {
    for &netcode in Netcode::ALL {
        let mut sandbox = started(random_map(1, 1 << 20), ServerConfig::new(netcode), &[]);
        let own = sandbox.join(JoinRequest::new("own"), link(""));
        let time = finish(&mut sandbox, own, |_| panic!("it downloads"));
        assert!(time < 0.1, "{netcode}: {time} s");
        assert!(requests(&mut sandbox).is_empty());
    }
}

#[test]
fn an_attachment_over_the_limit_is_refused_and_play_goes_on() {
    let mut sandbox = started(BUILT_IN, ServerConfig::default(), &[""]);
    let refusal = sandbox.server_mut().load(MapGame(Some(vec![0; MAX_ATTACHMENT_BYTES + 1].into())));
    assert_eq!(refusal, Err(ConfigError::AttachmentTooLarge(MAX_ATTACHMENT_BYTES + 1)));
    assert_playing(&mut sandbox, 0);
}

#[test]
fn a_client_that_reconnects_during_its_first_download_counts_as_a_newcomer() {
    let mut sandbox = started(random_map(1, 100_000), ServerConfig::default(), &[]);
    sandbox.server_mut().issue_tickets([1; 32]);
    let client = join_downloader(&mut sandbox, "kbps=500");
    idle(&mut sandbox, 0.5);
    let Some(Packet::Message(hello)) = sandbox.client(client).request_to_return() else {
        panic!("no ticket")
    };
    assert!(!sandbox.server().is_returning(&hello));
    finish(&mut sandbox, client, |_| {});
    assert!(sandbox.server().is_returning(&hello));
}
