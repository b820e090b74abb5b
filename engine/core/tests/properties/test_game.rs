//! A game with every type of field and every interest rule, and no behaviours.

use cinderkeep_engine::glam::{IVec2, Vec3};
use cinderkeep_engine::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub enum Mood {
    #[default]
    Calm,
    Wary,
    Wild,
}

#[derive(Clone, Debug, Default, PartialEq, Networked)]
pub enum Task {
    #[default]
    Idle,
    Wait(Tick, i8),
    Walk {
        #[net(precision = 0.25, smooth)]
        goal: Vec2,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Networked)]
pub struct Integers(pub u8, pub i8, pub u16, pub i16, pub u32, pub i32, pub u64, pub i64);

#[derive(Clone, Debug, Default, PartialEq, Networked)]
pub struct Pouch {
    #[net(precision = 0.1)]
    pub weight: f32,
    #[net(owner_only)]
    pub coins: u16,
}

/// Who may see an object, by each of the three rules.
#[derive(Clone, Debug, Default, PartialEq, Networked)]
pub struct Visibility {
    pub far: bool,
    pub other_group: bool,
    pub hidden_from: Option<PlayerId>,
}

#[derive(Clone, Debug, Default, PartialEq, Networked)]
pub struct AllFields {
    #[net(owner)]
    pub owner: Option<PlayerId>,
    #[net(teleport)]
    pub jumps: u8,
    pub visibility: Visibility,
    pub integers: Integers,
    pub awake: bool,
    pub mood: Mood,
    pub task: Task,
    #[net(precision = 1.0 / 256.0, smooth)]
    pub position: Vec2,
    #[net(precision = 0.01)]
    pub spin: Vec3,
    pub cell: IVec2,
    #[net(precision = 0.001)]
    pub mass: f64,
    #[net(smooth)]
    pub aim: Angle,
    #[net(precision = 1.0 / 32.0)]
    pub heading: Angle,
    pub deadline: Tick,
    pub friend: Option<Ref<AllFields>>,
    #[net(precision = 0.5, smooth)]
    pub charge: Option<f32>,
    pub pouch: Pouch,
    pub name: Text<10>,
    pub slots: [u8; 3],
    #[net(precision = 0.5, smooth)]
    pub trail: List<f32, 4>,
    #[net(smooth)]
    pub stock: Map<u8, i16, 3>,
    #[net(owner_only)]
    pub secret: Text<6>,
}

impl AllFields {
    /// What `player` may know of it.
    pub fn as_seen_by(&self, player: PlayerId) -> Option<Self> {
        let mut seen = self.clone();
        if self.owner != Some(player) {
            (seen.secret, seen.pouch.coins) = Default::default();
        }
        let near = !self.visibility.far || self.owner == Some(player);
        (near && !self.visibility.other_group && self.visibility.hidden_from != Some(player)).then_some(seen)
    }
}

/// As large as an object can be.
#[derive(Clone, Debug, PartialEq, Networked)]
pub struct LargestObject {
    #[net(precision = 1.0)]
    pub words: [f64; 160],
}

/// Predicted by whoever holds it.
#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Baton {
    #[net(owner)]
    pub holder: Option<PlayerId>,
    pub passes: u32,
}

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct NumberedEvent {
    pub serial: u32,
    pub task: Task,
}

pub struct TestGame;

impl Game for TestGame {
    const NAME: &'static str = "test game";
    type Input = ();
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema
            .object::<AllFields>()
            .in_grid(|it| {
                Area::around(Vec2::splat(if it.visibility.far { 1_000.0 } else { 0.0 }), Vec2::ZERO)
            })
            .in_group(|it| it.visibility.other_group.into())
            .filter(|_, it, player| it.visibility.hidden_from != Some(player));
        schema.object::<LargestObject>();
        schema.object::<Baton>().predicted_by(Prediction::Owner);
        schema.event::<NumberedEvent>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new()
    }

    fn view(&self, _: &World, _: PlayerId) -> Option<Area> {
        Some(Area::around(Vec2::ZERO, Vec2::splat(10.0)))
    }

    fn groups(&self, _: &World, _: PlayerId) -> u64 {
        1
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self)
    }
}
