//! A match in which bots stand all over the map, and fire when the test says so.

use cinderkeep_engine::{Button, PlayerId, Server, ServerConfig, Stage, Vec2};
use cinderkeep_quic::{Hosted, Identity, Listener};
use cinderkeep_sim::{Cinderkeep, DEFAULT_MAP, Input, PlayerCharacter};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

const BOTS: usize = 15;

/// Who fires, by where they stand from the one person in the match.
#[derive(Clone, Copy, Debug, Default)]
pub enum WhoFires {
    #[default]
    Nobody,
    Left,
    Right,
    Everyone,
}

impl WhoFires {
    fn includes(self, offset: Vec2) -> bool {
        match self {
            Self::Nobody => false,
            Self::Left => offset.x < -8.0 && offset.length() < 28.0,
            Self::Right => Self::Left.includes(-offset),
            Self::Everyone => true,
        }
    }
}

pub struct Shooters {
    pub address: SocketAddr,
    firing: Arc<Mutex<WhoFires>>,
    _hosted: Hosted,
}

impl Shooters {
    pub fn host() -> Self {
        let game = Cinderkeep::on_built_in(DEFAULT_MAP).unwrap().harmless();
        let mut server = Server::new(game, ServerConfig::default()).unwrap();
        let firing = Arc::<Mutex<WhoFires>>::default();
        let (told, mut bots) = (Arc::clone(&firing), Vec::new());
        server.set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
            bots.resize_with(BOTS, || stage.add_bot("Gunner"));
            direct(stage, &bots, *told.lock().unwrap());
        });
        let listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        Self { address: listener.local_addr(), firing, _hosted: listener.spawn(server).unwrap() }
    }

    pub fn set_firing(&self, firing: WhoFires) {
        *self.firing.lock().unwrap() = firing;
    }
}

fn direct(stage: &mut Stage<'_, Cinderkeep>, bots: &[PlayerId], firing: WhoFires) {
    let characters = stage.world().iter::<PlayerCharacter>().map(|(_, it)| (it.owner, it.position));
    let (shooters, people): (Vec<_>, Vec<_>) = characters.partition(|(owner, _)| bots.contains(owner));
    let Some(&(_, listener)) = people.first().filter(|_| shooters.len() == BOTS) else { return };
    let has_shooter = |side: WhoFires| shooters.iter().any(|(_, place)| side.includes(*place - listener));
    if !has_shooter(WhoFires::Left) || !has_shooter(WhoFires::Right) {
        // Reload, so that everyone respawns, until the person has shooters on both sides.
        return stage.load(stage.game().clone()).unwrap();
    }
    for (bot, place) in shooters {
        let fire = Button { held: firing.includes(place - listener), pressed: false };
        // Aim at the floor, so that the ricochet comes from the same side.
        stage.set_input(bot, Input { fire, aim: place + Vec2::Y, ..Input::default() });
    }
}
