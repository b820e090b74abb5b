//! What the registries announce.

use crate::helpers::*;
use cinderkeep_engine::Watch;
use cinderkeep_sim::{Announcement, Input, Registries, Registry};

/// The first client's view.
struct Observer {
    watch: Watch<Registries>,
    registries: Registries,
}

impl Observer {
    fn new() -> Self {
        let mut watch = Watch::new();
        Registries::attach(&mut watch, |registries| registries);
        Self { watch, registries: Registries::default() }
    }

    /// What `all` and `local` announce over the next seconds.
    fn listen(&mut self, sandbox: &mut TestSandbox, clients: usize, seconds: u32) -> [Vec<String>; 2] {
        for _ in 0..seconds * 60 {
            sandbox.advance(FRAME);
            (1..clients).for_each(|client| _ = sandbox.frame(client, &Input::default()));
            if let Some(scene) = sandbox.frame(0, &Input::default()) {
                self.watch.dispatch(scene, &mut self.registries);
            }
        }
        [&mut self.registries.all, &mut self.registries.local].map(describe)
    }
}

fn describe(registry: &mut Registry) -> Vec<String> {
    let describe = |announcement| match announcement {
        Announcement::SessionArrived { player, nickname } => format!("{player} joins as {nickname}"),
        Announcement::SessionRemoved { player, nickname } => format!("{player} leaves as {nickname}"),
        Announcement::CharacterArrived { player, .. } => format!("{player} appears"),
        Announcement::CharacterRemoved { player, .. } => format!("{player} vanishes"),
    };
    registry.announcements().map(describe).collect()
}

#[test]
fn both_registries_announce_their_players_arrivals_and_removals_once_and_in_order() {
    for link in ["rtt=0", "rtt=150,jitter=30,loss=10,duplicate=10"] {
        let (mut sandbox, mut observer) = (new_sandbox(keep(), 60), Observer::new());
        let ada = join(&mut sandbox, "Ada", link);
        assert_eq!(observer.listen(&mut sandbox, 1, 3), [["1 joins as Ada", "1 appears"]; 2]);

        let bob = join(&mut sandbox, "Bob", link);
        assert_eq!(observer.listen(&mut sandbox, 2, 3), [vec!["2 joins as Bob", "2 appears"], vec![]]);
        assert_eq!(
            (observer.registries.all.players().len(), observer.registries.local.players().len()),
            (2, 1)
        );

        kill(&mut sandbox, ada);
        let me = sandbox.client(ada).player().unwrap();
        assert_eq!(observer.listen(&mut sandbox, 2, 1), [["1 vanishes"]; 2]);
        assert_eq!(observer.registries.local.character(me), None);
        assert_eq!(observer.listen(&mut sandbox, 2, 2), [["1 appears"]; 2]);
        let character = observer.registries.local.character(me).unwrap();
        assert_eq!(sandbox.server().world().get(character).unwrap().owner, me);

        sandbox.client_mut(bob).leave();
        assert_eq!(observer.listen(&mut sandbox, 2, 3), [vec!["2 vanishes", "2 leaves as Bob"], vec![]]);
        assert_eq!(observer.registries.all.players().len(), 1);
    }
}

#[test]
fn on_a_starved_link_no_character_is_missed_for_coming_before_its_session() {
    let (mut sandbox, mut observer) = (new_sandbox(keep(), 60), Observer::new());
    join(&mut sandbox, "Ada", "rtt=400,kbps=64,loss=25");
    (1..16).for_each(|_| _ = join(&mut sandbox, "A name that fills all its bytes", "rtt=0"));
    observer.listen(&mut sandbox, 16, 10);
    let all = observer.registries.all;
    assert_eq!(all.players().filter_map(|player| all.character(player)).count(), 16);
}
