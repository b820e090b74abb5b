//! A replay shows what the live match did.

use crate::{files, recorded, run, size};
use cinderkeep_engine::{JoinRequest, Netcode, Sandbox, Scene, ServerConfig, Stage, Tick, Watch};
use cinderkeep_native::recording::open_replay;
use cinderkeep_native::start_match;
use cinderkeep_sim::{Bot, ChatLine, Kill, MatchRules, Mode, Say, Shot, Skill};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Debug, Default, PartialEq)]
struct Log {
    hashes: BTreeMap<Tick, u64>,
    kills: Vec<Kill>,
    shots: Vec<Shot>,
}

impl Log {
    fn add(&mut self, scene: &Scene) {
        self.hashes.insert(scene.tick(), scene.world().hash());
        Watch::<Self>::new()
            .on_event(|log, kill: &Kill, _| log.kills.push(*kill))
            .on_event(|log, shot: &Shot, _| log.shots.push(*shot))
            .dispatch(scene, self);
    }
}

#[test]
fn a_match_replays_to_the_same_states_kills_and_shots_under_every_netcode() {
    const FRAME: Duration = Duration::from_nanos(16_666_667);
    for &netcode in Netcode::ALL {
        let dir = tempfile::tempdir().unwrap();
        let mut settings = recorded(dir.path(), 0);
        settings.server = ServerConfig::new(netcode);
        let mut server = start_match(&settings).unwrap();
        // Several ticks can be confirmed at once, and only the director sees between them.
        let (sender, every_tick) = std::sync::mpsc::channel();
        let mut bots = Vec::new();
        server.set_director(move |stage: &mut Stage<'_, _>| {
            sender.send((stage.tick(), stage.world().hash())).unwrap();
            while bots.len() < 7 {
                bots.push((stage.add_bot("Bot"), Bot::new(bots.len() as u64, Skill::default())));
            }
            for (player, bot) in &mut bots {
                let input = bot.think(stage.game(), stage.world(), *player, stage.rate().dt());
                stage.set_input(*player, input);
            }
        });
        server.scene();
        let (mut sandbox, mut live) = (Sandbox::new(server, 1), Log::default());
        sandbox.join(JoinRequest::new("Ada"), "rtt=80,jitter=15,loss=3".parse().unwrap());
        let mut ada = Bot::new(9, Skill::default());
        for _ in 0..900 {
            sandbox.run(FRAME, |_, client| match (client.game(), client.scene(), client.player()) {
                (Some(game), Some(scene), Some(me)) => {
                    ada.think(game, scene.world(), me, FRAME.as_secs_f32())
                }
                _ => Default::default(),
            });
            live.add(sandbox.server_mut().scene());
        }
        drop(sandbox);
        live.hashes.extend(every_tick);
        live.hashes.remove(&Tick(0));

        let (mut replay, mut replayed) = (open_replay(&files(dir.path())[0]).unwrap(), Log::default());
        for index in 0..replay.ticks() {
            replayed.add(replay.advance(replay.time_of(index) - replay.position()));
        }
        assert!(live.kills.len() >= 3 && live.hashes.len() > 600, "{netcode}: {} kills", live.kills.len());
        assert!(replay.is_complete() && replayed == live, "{netcode}");
        let marks = replay.kills().iter().map(|mark| (mark.killer, mark.victim));
        assert!(marks.eq(live.kills.iter().map(|kill| (kill.killer, kill.victim))), "{netcode}");
    }
}

#[test]
fn the_map_the_rules_and_chat_to_everyone_are_kept_but_not_team_chat() {
    let dir = tempfile::tempdir().unwrap();
    let mut settings = recorded(dir.path(), 0);
    (settings.map, settings.rules) = ("foundry".into(), MatchRules::standard(Mode::Teams));
    let mut sandbox = Sandbox::new(start_match(&settings).unwrap(), 1);
    sandbox.join(JoinRequest::new("Ada"), Default::default());
    for (text, team_only) in [("", false), ("good luck", false), ("go left", true)] {
        let _ = sandbox.client_mut(0).call(&Say { text: text.to_owned(), team_only });
        sandbox.run(Duration::from_millis(500), |_, _| Default::default());
    }
    let map = sandbox.server().game().map().clone();
    drop(sandbox);

    let (mut replay, mut chat) = (open_replay(&files(dir.path())[0]).unwrap(), Vec::new());
    assert_eq!((replay.game().map().package(), replay.game().rules()), (map.package(), settings.rules));
    Watch::<Vec<String>>::new()
        .on_rpc(|chat, line: ChatLine, _| chat.push(format!("{}: {}", line.nickname, line.text)))
        .dispatch(replay.advance(Duration::from_secs(2)), &mut chat);
    assert_eq!(chat, ["Ada: good luck"]);
}

#[test]
fn a_map_with_its_own_art_is_shown_after_its_files_are_gone() {
    let [dir, map_folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for file in files(concat!(env!("CARGO_MANIFEST_DIR"), "/../sim/tests/maps/fixtures").as_ref()) {
        std::fs::copy(&file, map_folder.path().join(file.file_name().unwrap())).unwrap();
    }
    let mut settings = recorded(dir.path(), 2);
    settings.map = map_folder.path().join("garden.tmx").to_str().unwrap().into();
    let mut server = start_match(&settings).unwrap();
    run(&mut server, 60);
    let map = server.game().map().clone();
    drop((server, map_folder));
    let replay = open_replay(&files(dir.path())[0]).unwrap();
    assert!(map.art().is_some_and(|art| art.images.len() == 3) && replay.game().map().art() == map.art());
}

#[test]
fn sixteen_bots_on_keep_take_under_half_a_megabyte_a_minute() {
    let dir = tempfile::tempdir().unwrap();
    run(&mut start_match(&recorded(dir.path(), 16)).unwrap(), 30 * 60);
    let file = &files(dir.path())[0];
    let replay = open_replay(file).unwrap();
    assert!(replay.ticks() == 1_800 && replay.kills().len() > 20);
    assert!(size(file) < 5_000_000 / 20, "{} bytes", size(file));
}
