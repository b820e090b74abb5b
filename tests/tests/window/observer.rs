//! A client with no window, which watches one other player and offers itself as a target.

use cinderkeep_engine::{ClientStatus, JoinRequest, PlayerId, Scene, Vec2, Watch};
use cinderkeep_quic::{ConnectOptions, Remote, Trust};
use cinderkeep_sim::tuning::weapons::RANGE_BOX_TILES;
use cinderkeep_sim::{Bot, ChatLine, Cinderkeep, Input, Kill, PlayerCharacter, PlayerSession, Shot, Skill};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(16);
const TARGET_TILES: std::ops::Range<f32> = 1.5..12.0;

/// What the subject has been seen to do.
#[derive(Default)]
pub struct Seen {
    subject: Option<PlayerId>,
    pub double_jumps: u32,
    pub shots: u32,
    pub kills: u32,
    pub said: Vec<String>,
}

pub struct Observer {
    remote: Remote<Cinderkeep>,
    watch: Watch<Seen>,
    pub seen: Seen,
    bot: Option<Bot>,
    last_frame: Instant,
}

impl Observer {
    pub fn join(server: SocketAddr, subject: &'static str) -> Self {
        Self::join_with_password(server, subject, None)
    }

    pub fn join_with_password(server: SocketAddr, subject: &'static str, password: Option<&str>) -> Self {
        let mut watch = Watch::<Seen>::new();
        watch.on_start::<PlayerSession>(move |seen, session| {
            if &*session.object.nickname == subject {
                seen.subject = Some(session.object.player);
            }
        });
        watch.on_change(PlayerCharacter::AIR_JUMPS, |seen, change| {
            seen.double_jumps +=
                u32::from(seen.subject == Some(change.object.owner) && change.new < change.previous);
        });
        watch.on_event::<Shot>(|seen, shot, _| seen.shots += u32::from(seen.subject == Some(shot.shooter)));
        watch.on_event::<Kill>(|seen, kill, scene| {
            seen.kills += u32::from(kill.killer == seen.subject && Some(kill.victim) == scene.local_player());
        });
        watch.on_rpc::<ChatLine>(|seen, line, _| {
            seen.said.extend((seen.subject == Some(line.player)).then_some(line.text));
        });
        let options = ConnectOptions::new(
            server.to_string(),
            JoinRequest::new("Observer").with_password(password.map(String::from)),
            Trust::Any,
        );
        Self {
            remote: Remote::connect(options),
            watch,
            seen: Seen::default(),
            bot: None,
            last_frame: Instant::now(),
        }
    }

    /// From now on it walks, unarmed, to where the subject can shoot it, and stands there.
    pub fn approach(&mut self) {
        self.bot = Some(Bot::new(1, Skill::default()));
    }

    pub fn watch_for(&mut self, seconds: f32) {
        let start = Instant::now();
        while start.elapsed().as_secs_f32() < seconds {
            let input = self.steer().unwrap_or_default();
            if let Some(scene) = self.remote.frame(&input) {
                self.watch.dispatch(scene, &mut self.seen);
            }
            if let ClientStatus::Closed(reason) = self.remote.client().status() {
                panic!("the observer was disconnected: {reason}");
            }
            std::thread::sleep(FRAME);
        }
    }

    pub fn subject(&self) -> Option<&PlayerCharacter> {
        character(self.remote.client().scene()?, self.seen.subject?)
    }

    /// The direction from the subject to the observer, less the one that the subject aims in.
    /// `None` unless the observer stands in the line of fire.
    pub fn aim_error(&self) -> Option<Vec2> {
        let client = self.remote.client();
        let (subject, me) = (self.subject()?, character(client.scene()?, client.player()?)?);
        let line = me.position - subject.muzzle();
        let is_clear = client.game()?.map().is_clear_between(subject.muzzle(), me.position);
        let is_in_range = TARGET_TILES.contains(&line.length()) && line.abs().cmplt(RANGE_BOX_TILES).all();
        (me.grounded && is_clear && is_in_range).then(|| line.normalize() - subject.aim.direction())
    }

    fn steer(&mut self) -> Option<Input> {
        let dt = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        if self.aim_error().is_some() {
            return None;
        }
        let client = self.remote.client();
        let input = self.bot.as_mut()?.think(client.game()?, client.scene()?.world(), client.player()?, dt);
        Some(Input { fire: Default::default(), ..input })
    }
}

fn character(scene: &Scene, player: PlayerId) -> Option<&PlayerCharacter> {
    scene.world().owned_by(player).map(|(_, character)| character)
}
