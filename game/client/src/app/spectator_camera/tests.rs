use super::*;
use crate::common::players::character_of;
use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Cinderkeep, Input};
use std::time::Duration;

/// A spectator camera on the server's own scene.
struct Fixture {
    sandbox: Sandbox<Cinderkeep>,
    camera: SpectatorCamera,
}

impl Fixture {
    fn new(bots: u32) -> Self {
        let server = MatchSettings { bots, ..MatchSettings::default() }.start().unwrap();
        let mut fixture = Self { sandbox: Sandbox::new(server, 1), camera: SpectatorCamera::default() };
        fixture.wait(0.5);
        fixture
    }

    fn wait(&mut self, seconds: f32) {
        self.sandbox.run(Duration::from_secs_f32(seconds), |_, _| Input::default());
    }

    fn join(&mut self) -> PlayerId {
        let client = self.sandbox.join(JoinRequest::new("Ada"), LinkProfile::default());
        self.wait(0.5);
        self.sandbox.client(client).player().unwrap()
    }

    fn look(&mut self, command: Option<SpectatorCommand>) -> CameraTarget {
        self.update(Intent { command, ..Intent::default() }, Vec2::ZERO)
    }

    fn update(&mut self, intent: Intent, centre: Vec2) -> CameraTarget {
        self.camera.update(self.sandbox.server_mut().scene(), &intent, centre)
    }
}

#[test]
fn an_empty_match_is_watched_freely_until_someone_joins() {
    let mut fixture = Fixture::new(0);
    assert_eq!(fixture.look(Some(SpectatorCommand::NextPlayer)), CameraTarget::Free(Vec2::ZERO));
    let ada = fixture.join();
    assert_eq!(fixture.look(None), CameraTarget::Following(ada));
}

#[test]
fn a_person_is_preferred_to_a_bot_unless_the_bot_was_chosen() {
    for command in [None, Some(SpectatorCommand::NextPlayer)] {
        let mut fixture = Fixture::new(2);
        let (bot, ada) = (fixture.look(command), fixture.join());
        assert_eq!(fixture.look(None), if command.is_some() { bot } else { CameraTarget::Following(ada) });
    }
}

#[test]
fn the_camera_leaves_a_person_who_is_away_for_a_bot_who_plays() {
    let mut fixture = Fixture::new(1);
    fixture.sandbox.server_mut().issue_tickets([1; 32]);
    let (bot, ada) = (fixture.look(None), fixture.join());
    assert_eq!(fixture.look(None), CameraTarget::Following(ada));
    fixture.sandbox.lose_connection(0);
    fixture.wait(4.0);
    assert_eq!(fixture.look(None), bot);
}

#[test]
fn next_and_previous_go_round_everyone_and_one_who_leaves_hands_over_to_the_next() {
    let mut fixture = Fixture::new(0);
    let [first, second, third] = [(); 3].map(|()| CameraTarget::Following(fixture.join()));
    assert_eq!(fixture.look(None), first);
    assert_eq!([(); 3].map(|()| fixture.look(Some(SpectatorCommand::NextPlayer))), [second, third, first]);
    assert_eq!([(); 2].map(|()| fixture.look(Some(SpectatorCommand::PreviousPlayer))), [third, second]);
    fixture.sandbox.client_mut(1).leave();
    fixture.wait(0.5);
    assert_eq!(fixture.look(None), third);
}

#[test]
fn the_camera_stays_with_a_player_through_death() {
    let mut fixture = Fixture::new(0);
    let [_, ada] = [(); 2].map(|()| fixture.join());
    fixture.camera.follow(ada);
    fixture.sandbox.server_mut().edit(|context| {
        let (id, _) = context.world().owned_by::<PlayerCharacter>(ada).unwrap();
        context.get_mut(id).unwrap().health = 0;
        context.despawn(id);
    });
    fixture.wait(0.1);
    assert!(character_of(ada, fixture.sandbox.server_mut().scene()).is_none());
    assert_eq!(fixture.look(None), CameraTarget::Following(ada));
}

#[test]
fn a_movement_key_frees_the_camera_and_a_click_gives_it_to_whoever_is_nearest() {
    let mut fixture = Fixture::new(0);
    let [.., ada] = [(); 3].map(|()| fixture.join());
    let flying = Intent { camera_move: Vec2::X, ..Intent::default() };
    assert_eq!(fixture.update(flying, Vec2::ZERO), CameraTarget::Free(Vec2::X));
    assert_eq!(fixture.look(None), CameraTarget::Free(Vec2::ZERO));
    let place = character_of(ada, fixture.sandbox.server_mut().scene()).unwrap().position;
    let mut click = Intent::default();
    click.fire.pressed = true;
    assert_eq!(fixture.update(click, place), CameraTarget::Following(ada));
}
