use super::*;
use crate::roster::character_of;
use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Cinderkeep, Input};
use std::time::Duration;

/// Looks at the server's own scene.
struct Gallery {
    sandbox: Sandbox<Cinderkeep>,
    watcher: Watcher,
}

impl Gallery {
    fn new(bots: u32) -> Self {
        let server = MatchSettings { bots, ..MatchSettings::default() }.start().unwrap();
        let mut gallery = Self { sandbox: Sandbox::new(server, 1), watcher: Watcher::default() };
        gallery.wait(0.5);
        gallery
    }

    fn wait(&mut self, seconds: f32) {
        self.sandbox.run(Duration::from_secs_f32(seconds), |_, _| Input::default());
    }

    fn join(&mut self) -> PlayerId {
        let client = self.sandbox.join(JoinRequest::new("Ada"), LinkProfile::default());
        self.wait(0.5);
        self.sandbox.client(client).player().unwrap()
    }

    fn look(&mut self, command: Option<Command>) -> Framing {
        self.steer(Intent { command, ..Intent::default() }, Vec2::ZERO)
    }

    fn steer(&mut self, intent: Intent, centre: Vec2) -> Framing {
        self.watcher.steer(self.sandbox.server_mut().scene(), &intent, centre)
    }
}

#[test]
fn an_empty_match_is_watched_freely_until_someone_joins() {
    let mut gallery = Gallery::new(0);
    assert_eq!(gallery.look(Some(Command::NextPlayer)), Framing::Free(Vec2::ZERO));
    let ada = gallery.join();
    assert_eq!(gallery.look(None), Framing::Following(ada));
}

#[test]
fn a_person_is_preferred_to_a_bot_unless_the_bot_was_chosen() {
    for command in [None, Some(Command::NextPlayer)] {
        let mut gallery = Gallery::new(2);
        let (bot, ada) = (gallery.look(command), gallery.join());
        assert_eq!(gallery.look(None), if command.is_some() { bot } else { Framing::Following(ada) });
    }
}

#[test]
fn the_camera_leaves_a_person_who_is_away_for_a_bot_who_plays() {
    let mut gallery = Gallery::new(1);
    gallery.sandbox.server_mut().issue_tickets([1; 32]);
    let (bot, ada) = (gallery.look(None), gallery.join());
    assert_eq!(gallery.look(None), Framing::Following(ada));
    gallery.sandbox.lose_connection(0);
    gallery.wait(4.0);
    assert_eq!(gallery.look(None), bot);
}

#[test]
fn next_and_previous_go_round_everyone_and_one_who_leaves_hands_over_to_the_next() {
    let mut gallery = Gallery::new(0);
    let [first, second, third] = [(); 3].map(|()| Framing::Following(gallery.join()));
    assert_eq!(gallery.look(None), first);
    assert_eq!([(); 3].map(|()| gallery.look(Some(Command::NextPlayer))), [second, third, first]);
    assert_eq!([(); 2].map(|()| gallery.look(Some(Command::PreviousPlayer))), [third, second]);
    gallery.sandbox.client_mut(1).leave();
    gallery.wait(0.5);
    assert_eq!(gallery.look(None), third);
}

#[test]
fn the_camera_stays_with_a_player_through_death() {
    let mut gallery = Gallery::new(0);
    let [_, ada] = [(); 2].map(|()| gallery.join());
    gallery.watcher.follow(ada);
    gallery.sandbox.server_mut().edit(|context| {
        let (id, _) = context.world().owned_by::<PlayerCharacter>(ada).unwrap();
        context.get_mut(id).unwrap().health = 0;
        context.despawn(id);
    });
    gallery.wait(0.1);
    assert!(character_of(ada, gallery.sandbox.server_mut().scene()).is_none());
    assert_eq!(gallery.look(None), Framing::Following(ada));
}

#[test]
fn a_movement_key_frees_the_camera_and_a_click_gives_it_to_whoever_is_nearest() {
    let mut gallery = Gallery::new(0);
    let [.., ada] = [(); 3].map(|()| gallery.join());
    let flying = Intent { flight: Vec2::X, ..Intent::default() };
    assert_eq!(gallery.steer(flying, Vec2::ZERO), Framing::Free(Vec2::X));
    assert_eq!(gallery.look(None), Framing::Free(Vec2::ZERO));
    let place = character_of(ada, gallery.sandbox.server_mut().scene()).unwrap().position;
    let mut click = Intent::default();
    click.fire.pressed = true;
    assert_eq!(gallery.steer(click, place), Framing::Following(ada));
}
