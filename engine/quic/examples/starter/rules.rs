//! The rules, which the server runs and each client predicts. Units are metres and seconds.

use cinderkeep_engine::*;

pub const HALF_ARENA: Vec2 = Vec2::new(15.0, 8.0);
pub const PILLARS: [Vec2; 2] = [Vec2::new(-6.0, -2.5), Vec2::new(6.0, 2.5)];
pub const PILLAR_RADIUS: f32 = 1.5;
pub const FIGHTER_RADIUS: f32 = 0.6;
pub const MAX_HEALTH: u8 = 4;
const SPEED: f32 = 8.0;
const RELOAD_SECONDS: f32 = 0.25;
const RESPAWN_SECONDS: f32 = 2.0;

#[derive(Clone, Default, Networked)]
pub struct Input {
    pub right: Axis,
    pub down: Axis,
    pub fire: Button,
    /// The point in the arena under the cursor.
    #[net(precision = 1.0 / 256.0)]
    pub aim: Vec2,
}

/// A player, from joining to leaving.
#[derive(Clone, Networked)]
pub struct Session {
    #[net(owner)]
    pub player: PlayerId,
    pub name: Text<16>,
    pub kills: u32,
    pub respawn_at: Option<Tick>,
}

/// A player's body, for one life.
#[derive(Clone, Networked)]
pub struct Fighter {
    #[net(owner)]
    pub player: PlayerId,
    #[net(requires)]
    pub session: Ref<Session>,
    #[net(precision = 1.0 / 256.0, smooth)]
    pub position: Vec2,
    #[net(smooth)]
    pub facing: Angle,
    pub health: u8,
    #[net(owner_only)]
    pub next_shot: Tick,
}

#[derive(Clone, Networked)]
pub struct Shot {
    pub shooter: Ref<Session>,
    #[net(precision = 1.0 / 64.0)]
    pub from: Vec2,
    #[net(precision = 1.0 / 64.0)]
    pub to: Vec2,
    pub target: Option<Ref<Fighter>>,
}

#[derive(Clone, Networked)]
pub struct Kill {
    pub killer: Ref<Session>,
    pub victim: Ref<Session>,
}

struct Sessions;

impl Behaviour<Starter> for Sessions {
    type Object = Session;

    fn player_joined(&self, context: &mut Context<'_, Starter>, player: PlayerId, name: &str) {
        let respawn_at = Some(context.tick());
        context.spawn(Session { player, name: Text::truncated(name), kills: 0, respawn_at });
    }

    fn player_left(&self, context: &mut Context<'_, Starter>, player: PlayerId) {
        if let Some((session, _)) = context.world().owned_by::<Session>(player) {
            context.despawn(session);
        }
    }

    fn tick(&self, context: &mut Context<'_, Starter>, this: &mut Session) {
        if this.respawn_at.take_if(|tick| *tick <= context.tick()).is_some() {
            let side = Angle::from_turns(context.random().range(0.0..1.0));
            context.spawn(Fighter {
                player: this.player,
                session: context.id_of(this),
                position: side.direction() * (HALF_ARENA - 1.0),
                facing: Angle::default(),
                health: MAX_HEALTH,
                next_shot: context.tick(),
            });
        }
    }
}

struct Movement;

impl Behaviour<Starter> for Movement {
    type Object = Fighter;

    fn tick(&self, context: &mut Context<'_, Starter>, this: &mut Fighter) {
        let input = context.input(this.player);
        let heading = Vec2::new(input.right.value(), input.down.value()).clamp_length_max(1.0);
        let limit = HALF_ARENA - FIGHTER_RADIUS;
        this.position = (this.position + heading * SPEED * context.dt()).clamp(-limit, limit);
        for pillar in PILLARS {
            let (offset, clearance) = (this.position - pillar, PILLAR_RADIUS + FIGHTER_RADIUS);
            if offset.length() < clearance {
                this.position = pillar + offset.normalize_or(Vec2::X) * clearance;
            }
        }
        this.facing = Angle::of(input.aim - this.position);
    }
}

struct Gun;

impl Behaviour<Starter> for Gun {
    type Object = Fighter;

    fn tick(&self, context: &mut Context<'_, Starter>, this: &mut Fighter) {
        if !context.input(this.player).fire.is_active() || context.tick() < this.next_shot {
            return;
        }
        this.next_shot = context.after(RELOAD_SECONDS);

        let direction = this.facing.direction();
        let to_wall = ((HALF_ARENA.copysign(direction) - this.position) / direction).min_element();
        let mut ray = Ray::new(this.position, direction, to_wall);
        for pillar in PILLARS {
            ray.length = HitShape::circle(pillar, PILLAR_RADIUS).cast(ray).unwrap_or(ray.length);
        }
        let hit = context.raycast(this.player, ray, |_, _| true);
        context.emit(Shot {
            shooter: this.session,
            from: ray.origin,
            to: hit.map_or(ray.point_at(ray.length), |hit| hit.point),
            target: hit.and_then(|hit| context.world().cast(hit.object)),
        });
    }
}

struct Damage;

impl Behaviour<Starter> for Damage {
    type Object = Fighter;

    fn tick(&self, context: &mut Context<'_, Starter>, this: &mut Fighter) {
        let id = context.id_of(this);
        let mut last_shooter = None;
        for shot in context.events::<Shot>().filter(|shot| shot.target == Some(id)) {
            this.health = this.health.saturating_sub(1);
            last_shooter = Some(shot.shooter);
        }
        let (0, Some(shooter)) = (this.health, last_shooter) else { return };

        let respawn_at = context.after(RESPAWN_SECONDS);
        if let Some(victim) = context.get_mut(this.session) {
            victim.respawn_at = Some(respawn_at);
        }
        if let Some(killer) = context.get_mut(shooter) {
            killer.kills += 1;
        }
        context.emit(Kill { killer: shooter, victim: this.session });
        context.despawn(id);
    }
}

pub struct Starter;

impl Game for Starter {
    const NAME: &'static str = "starter 1";
    type Input = Input;
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.object::<Session>();
        schema
            .object::<Fighter>()
            .predicted_by(Prediction::Owner)
            .hit_shape(|fighter| Some(HitShape::circle(fighter.position, FIGHTER_RADIUS)));
        schema.event::<Shot>();
        schema.event::<Kill>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new().authority_at(-100, Sessions).at(0, Movement).at(10, Gun).authority_at(20, Damage)
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self)
    }
}
