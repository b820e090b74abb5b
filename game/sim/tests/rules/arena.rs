//! A server whose players do what a test tells them.

use cinderkeep_engine::{Axis, Button, PlayerId, Server, ServerConfig, Stage, TickRate, Vec2, Watch};
use cinderkeep_sim::{
    Blast, Cause, Cinderkeep, FlagEvent, FuryAnnounced, Hit, HookImpact, Input, KegBlast, Kill, Map,
    MatchState, PlayerCharacter, PlayerSession, Scored, Shot,
};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub const RATES_HZ: [u32; 3] = [20, 60, 128];
pub const HALF: Vec2 = PlayerCharacter::HALF_SIZE;
pub const PRESS: Button = Button { held: true, pressed: true };
pub const HOLD: Button = Button { held: true, pressed: false };
pub const TAP: Button = Button { held: false, pressed: true };

/// The top of the floor of [`room`].
pub const FLOOR: f32 = 40.0;

/// A Tiled map of 60 × 40 cells, each `#`, `=`, `^` or empty, with a spawn point in a corner.
pub fn tmx(cell: impl Fn(i32, i32) -> char) -> String {
    crate::test_maps::tmx_of([60, 40], true, &[(1.5, 3.0)], cell)
}

pub fn room(cell: impl Fn(i32, i32) -> char) -> Cinderkeep {
    Cinderkeep::on(Map::from_tmx("room", &tmx(cell)).unwrap())
}

/// A [`room`] with more objects. Each is a class, a name, and the floor under it.
pub fn room_holding(cell: impl Fn(i32, i32) -> char, objects: &[(&str, &str, Vec2)]) -> Cinderkeep {
    let object = |(id, (class, name, feet)): (u32, &(&str, &str, Vec2))| {
        let Vec2 { x, y } = *feet * 16.0;
        format!(r#"<object id="{id}" type="{class}" name="{name}" x="{x}" y="{y}"><point/></object>"#)
    };
    let objects: String = (2..).zip(objects).map(object).collect();
    let text = tmx(cell).replace("</objectgroup></map>", &(objects + "</objectgroup></map>"));
    Cinderkeep::on(Map::from_tmx("room", &text).unwrap())
}

pub fn empty_room() -> Cinderkeep {
    room(|_, _| ' ')
}

pub fn keep() -> Cinderkeep {
    Cinderkeep::on_built_in("keep").unwrap()
}

pub fn run(direction: f32) -> Input {
    Input { run: Axis::new(direction), ..Input::default() }
}

pub fn jump(jump: Button) -> Input {
    Input { jump, ..Input::default() }
}

pub fn fire(fire: Button, aim: Vec2) -> Input {
    Input { fire, aim, ..Input::default() }
}

pub fn hook(hook: Button, aim: Vec2) -> Input {
    Input { hook, aim, ..Input::default() }
}

#[derive(Default)]
pub struct Events {
    pub shots: Vec<Shot>,
    pub hits: Vec<Hit>,
    pub kills: Vec<Kill>,
    pub blasts: Vec<Blast>,
    pub keg_blasts: Vec<KegBlast>,
    pub furies: Vec<FuryAnnounced>,
    pub goals: Vec<Scored>,
    pub flags: Vec<FlagEvent>,
    pub hook_impacts: Vec<HookImpact>,
}

#[derive(Default)]
struct Script {
    wanted_players: usize,
    players: Vec<PlayerId>,
    inputs: Vec<Input>,
}

/// Players are numbered from 0.
pub struct Arena {
    pub server: Server<Cinderkeep>,
    pub rate: TickRate,
    pub events: Events,
    script: Arc<Mutex<Script>>,
    watch: Watch<Events>,
}

impl Arena {
    /// A match in which `players` have just spawned.
    pub fn new(game: Cinderkeep, hz: u32, players: usize, seed: u64) -> Self {
        let (mut config, rate) = (ServerConfig::default(), TickRate::new(hz).unwrap());
        (config.tick_rate, config.seed) = (rate, seed);
        let mut server = Server::new(game, config).unwrap();
        let script = Arc::new(Mutex::new(Script { wanted_players: players, ..Script::default() }));
        let shared = Arc::clone(&script);
        server.set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
            let mut script = shared.lock().unwrap();
            while script.players.len() < script.wanted_players {
                script.players.push(stage.add_bot("Ada"));
            }
            for (at, player) in script.players.iter().enumerate() {
                stage.set_input(*player, script.inputs.get(at).copied().unwrap_or_default());
            }
        });
        server.advance(Duration::ZERO);

        let mut watch = Watch::<Events>::new();
        watch.on_event::<Shot>(|events, shot, _| events.shots.push(*shot));
        watch.on_event::<Hit>(|events, hit, _| events.hits.push(*hit));
        watch.on_event::<Kill>(|events, kill, _| events.kills.push(*kill));
        watch.on_event::<Blast>(|events, blast, _| events.blasts.push(*blast));
        watch.on_event::<Scored>(|events, goal, _| events.goals.push(*goal));
        watch.on_event::<FlagEvent>(|events, flag, _| events.flags.push(*flag));
        watch.on_event::<HookImpact>(|events, impact, _| events.hook_impacts.push(*impact));
        watch.on_event::<KegBlast>(|events, blast, _| events.keg_blasts.push(*blast));
        watch.on_event::<FuryAnnounced>(|events, fury, _| events.furies.push(*fury));
        let mut arena = Self { server, rate, events: Events::default(), script, watch };
        arena.step(&[]);
        arena
    }

    /// Unprotected players with their feet at `places`.
    pub fn with_players_at(game: Cinderkeep, hz: u32, places: &[(f32, f32)]) -> Self {
        let mut arena = Self::new(game, hz, places.len(), 1);
        for (player, (x, y)) in places.iter().enumerate() {
            arena.place(player, *x, *y);
            arena.change(player, |character| character.protected_until = Default::default());
        }
        arena.step(&[]);
        arena
    }

    /// The same, with all on the floor of a [`room`].
    pub fn on_floor(game: Cinderkeep, hz: u32, xs: &[f32]) -> Self {
        Self::with_players_at(game, hz, &Vec::from_iter(xs.iter().map(|x| (*x, FLOOR))))
    }

    /// One tick. Players past the end of `inputs` do nothing.
    pub fn step(&mut self, inputs: &[Input]) {
        self.script.lock().unwrap().inputs = inputs.to_vec();
        let before = self.server.tick();
        self.server.advance(self.server.deadline());
        assert_eq!(self.server.tick(), before + 1);
        self.watch.dispatch(self.server.scene(), &mut self.events);
    }

    pub fn play(&mut self, seconds: f32, inputs: &[Input]) {
        (0..self.rate.ticks(seconds)).for_each(|_| self.step(inputs));
    }

    /// Plays until `done`, and returns the seconds that took.
    pub fn play_until(&mut self, inputs: &[Input], done: impl Fn(&Self) -> bool) -> f32 {
        let mut ticks = 0;
        while !done(self) {
            assert!(ticks < self.rate.ticks(20.0), "it never happened");
            self.step(inputs);
            ticks += 1;
        }
        ticks as f32 * self.rate.dt()
    }

    pub fn id(&self, player: usize) -> PlayerId {
        self.script.lock().unwrap().players[player]
    }

    pub fn session(&self, player: usize) -> &PlayerSession {
        self.server.world().owned_by(self.id(player)).unwrap().1
    }

    pub fn match_state(&self) -> MatchState {
        *MatchState::of(self.server.world()).unwrap()
    }

    /// The killer and the cause of the first death.
    pub fn first_kill(&self) -> (Option<PlayerId>, Cause) {
        (self.events.kills[0].killer, self.events.kills[0].cause)
    }

    pub fn alive(&self, player: usize) -> Option<&PlayerCharacter> {
        self.server.world().owned_by(self.id(player)).map(|(_, character)| character)
    }

    pub fn character(&self, player: usize) -> &PlayerCharacter {
        self.alive(player).expect("the player is dead")
    }

    pub fn feet(&self, player: usize) -> Vec2 {
        self.character(player).feet()
    }

    pub fn change(&mut self, player: usize, change: impl FnOnce(&mut PlayerCharacter)) {
        let (id, _) = self.server.world().owned_by::<PlayerCharacter>(self.id(player)).unwrap();
        self.server.edit(|context| change(context.get_mut(id).unwrap()));
    }

    /// As when a player changes sides: a new character follows at once, if the mode allows.
    pub fn remove_character(&mut self, player: usize) {
        let (id, _) = self.server.world().owned_by::<PlayerCharacter>(self.id(player)).unwrap();
        self.server.edit(|context| context.despawn(id));
    }

    /// One more player joins in the next tick.
    pub fn add_player(&mut self) {
        self.script.lock().unwrap().wanted_players += 1;
    }

    pub fn place(&mut self, player: usize, x: f32, feet_y: f32) {
        self.change(player, |it| (it.position, it.velocity) = (Vec2::new(x, feet_y - HALF.y), Vec2::ZERO));
    }
}

#[track_caller]
pub fn assert_near(measured: f32, expected: f32, tolerance: f32, hz: u32) {
    assert!(
        (measured - expected).abs() <= tolerance,
        "{measured} is not {expected} ± {tolerance} at {hz} Hz"
    );
}
