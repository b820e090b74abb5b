//! The rules. They know nothing of logins or databases.

use crate::state::*;
use cinderkeep_engine::*;

const HERO_SPEED: f32 = 6.0;
const MONSTER_SPEED: f32 = 2.5;
const MONSTER_HEALTH: u8 = 2;
const SWING_SECONDS: f32 = 0.4;
const BITE_SECONDS: f32 = 1.0;
const FERRY_ROUND_TRIP_SECONDS: f32 = 6.0;
pub const BOUNTY: u32 = 5;

type Context<'a> = cinderkeep_engine::Context<'a, Dungeon>;

impl Game for Dungeon {
    // Saved worlds go by the part before the slash.
    const NAME: &'static str = "dungeon/1";
    type Input = Input;
    type Setup = Self;

    fn schema(schema: &mut Schema) {
        schema.object::<Adventurer>().lasting();
        // Everyone predicts the ferry, so that they can stand on it, and draws the others relative to it.
        schema.object::<Ferry>().predicted_by(Prediction::Everyone);
        schema.object::<Hero>().predicted_by(Prediction::Owner).relative_to(
            Hero::POSITION,
            |hero| hero.ferry,
            |ferry| ferry.position,
        );
        schema.object::<Monster>().hit_shape(|it| Some(HitShape::circle(it.position, BODY_RADIUS)));
        schema.event::<Swing>();
        schema.event::<LevelCleared>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new()
            .on_command(load_progress)
            .authority_at(0, Party)
            .at(10, Sailing)
            .at(20, Walking)
            .at(30, Hunting)
            .at(40, Swinging)
            .authority_at(50, Fighting)
            .authority_at(60, Respawning)
            .authority_at(70, Levels)
    }

    fn setup(&self) -> Self {
        *self
    }

    fn from_setup(setup: Self) -> Result<Self, String> {
        Ok(setup)
    }
}

fn load_progress(context: &mut Context<'_>, LoadProgress(player, progress): LoadProgress) {
    let adventurer = context.world().owned_by::<Adventurer>(player).map(|(id, _)| id);
    if let Some(adventurer) = adventurer.and_then(|id| context.get_mut(id)) {
        adventurer.progress = progress;
    }
}

struct Party;

impl Behaviour<Dungeon> for Party {
    type Object = Adventurer;

    fn player_joined(&self, context: &mut Context<'_>, player: PlayerId, name: &str) {
        context.spawn(Adventurer { player, name: Text::truncated(name), progress: Progress::default() });
    }

    fn player_left(&self, context: &mut Context<'_>, player: PlayerId) {
        if let Some((adventurer, _)) = context.world().owned_by::<Adventurer>(player) {
            context.despawn(adventurer);
        }
    }

    fn tick(&self, context: &mut Context<'_>, this: &mut Adventurer) {
        if context.world().owned_by::<Hero>(this.player).is_none() {
            let position = ENTRANCE + Vec2::Y * context.random().range(-3.0..3.0);
            let (player, adventurer, next_swing) = (this.player, context.id_of(this), context.tick());
            context.spawn(Hero {
                player,
                adventurer,
                position,
                respawns: 0,
                ferry: None,
                health: MAX_HEALTH,
                next_swing,
            });
        }
    }
}

struct Sailing;

impl Behaviour<Dungeon> for Sailing {
    type Object = Ferry;

    fn tick(&self, context: &mut Context<'_>, this: &mut Ferry) {
        let period = context.rate().ticks(FERRY_ROUND_TRIP_SECONDS);
        let phase = Angle::from_turns((context.tick().0 % period) as f32 / period as f32);
        // It waits a while at each side.
        let position = Vec2::X * (phase.direction().x * 1.5).clamp(-1.0, 1.0) * CHASM_HALF_WIDTH;
        (this.position, this.step) = (position, position - this.position);
    }
}

struct Walking;

impl Behaviour<Dungeon> for Walking {
    type Object = Hero;

    fn tick(&self, context: &mut Context<'_>, this: &mut Hero) {
        let (input, world) = (context.input(this.player), context.world());
        let heading = Vec2::new(input.right.value(), input.down.value()).clamp_length_max(1.0);
        let carried = this.ferry.and_then(|it| world.get(it)).map_or(Vec2::ZERO, |ferry| ferry.step);
        let limit = HALF_ROOM - BODY_RADIUS;
        this.position = (this.position + carried + heading * HERO_SPEED * context.dt()).clamp(-limit, limit);
        let is_underfoot =
            |ferry: &Ferry| (ferry.position - this.position).abs().max_element() <= FERRY_HALF_SIZE;
        this.ferry = world.iter::<Ferry>().find(|(_, ferry)| is_underfoot(ferry)).map(|(id, _)| id);
    }
}

/// Nobody predicts monsters, so under `snapshots` only the server runs this. It is still added with `at`, because under
/// `rollback` clients must predict whatever moves.
struct Hunting;

impl Behaviour<Dungeon> for Hunting {
    type Object = Monster;

    fn tick(&self, context: &mut Context<'_>, this: &mut Monster) {
        let heroes = context.world().iter::<Hero>().map(|(_, hero)| hero.position);
        let distance = |it: &Vec2| it.distance(this.position);
        let prey = heroes
            .filter(|it| it.x > CHASM_HALF_WIDTH)
            .min_by(|first, second| distance(first).total_cmp(&distance(second)));
        if let Some(prey) = prey.filter(|it| distance(it) > 2.0 * BODY_RADIUS) {
            this.position = this.position.move_towards(prey, MONSTER_SPEED * context.dt());
        }
    }
}

struct Swinging;

impl Behaviour<Dungeon> for Swinging {
    type Object = Hero;

    fn tick(&self, context: &mut Context<'_>, this: &mut Hero) {
        let input = context.input(this.player);
        if input.swing.is_active() && context.tick() >= this.next_swing {
            this.next_swing = context.after(SWING_SECONDS);
            let centre = this.position + input.facing.direction();
            // With lag compensation, this finds the monsters where the player saw them.
            let touched = context.overlap(this.player, HitShape::circle(centre, SWING_RADIUS), |_, _| true);
            let struck = List::truncated(touched.iter().filter_map(|it| context.world().cast(it.object)));
            context.emit(Swing { by: this.adventurer, centre, struck });
        }
    }
}

struct Fighting;

impl Behaviour<Dungeon> for Fighting {
    type Object = Monster;

    fn tick(&self, context: &mut Context<'_>, this: &mut Monster) {
        let id = context.id_of(this);
        let swings = Vec::from_iter(context.events::<Swing>().filter(|swing| swing.struck.contains(&id)));
        this.health = this.health.saturating_sub(swings.len() as u8);
        if let (0, Some(last)) = (this.health, swings.last()) {
            context
                .get_mut(last.by)
                .into_iter()
                .for_each(|it| it.progress.gold = it.progress.gold.saturating_add(BOUNTY));
            return context.despawn(id);
        }
        let is_near = |hero: &Hero| hero.position.distance(this.position) < 2.5 * BODY_RADIUS;
        let prey = context.world().iter::<Hero>().find(|(_, hero)| is_near(hero)).map(|(id, _)| id);
        if let Some(prey) = prey.filter(|_| context.tick() >= this.next_bite) {
            this.next_bite = context.after(BITE_SECONDS);
            context.get_mut(prey).into_iter().for_each(|hero| hero.health = hero.health.saturating_sub(1));
        }
    }
}

struct Respawning;

impl Behaviour<Dungeon> for Respawning {
    type Object = Hero;

    fn tick(&self, context: &mut Context<'_>, this: &mut Hero) {
        let has_fallen =
            !context.game().is_lobby() && this.position.x.abs() < CHASM_HALF_WIDTH && this.ferry.is_none();
        if has_fallen || this.health == 0 {
            (this.position, this.ferry, this.health) = (ENTRANCE, None, MAX_HEALTH);
            this.respawns = this.respawns.wrapping_add(1);
        }
    }
}

struct Levels;

impl Behaviour<Dungeon> for Levels {
    type Object = ();

    fn world_loaded(&self, context: &mut Context<'_>) {
        if !context.game().is_lobby() {
            context.spawn(Ferry { position: Vec2::ZERO, step: Vec2::ZERO });
        }
        for _ in 0..2 * context.game().level.min(Dungeon::LAST_LEVEL) {
            let position = Vec2::new(context.random().range(8.0..14.0), context.random().range(-7.0..7.0));
            context.spawn(Monster { position, health: MONSTER_HEALTH, next_bite: Tick(0) });
        }
    }

    fn tick(&self, context: &mut Context<'_>, (): &mut ()) {
        let world = context.world();
        let is_on_stairs =
            world.iter::<Hero>().map(|(_, hero)| hero.position.distance(STAIRS) < STAIRS_RADIUS);
        if is_on_stairs.reduce(|all, one| all && one) == Some(true)
            && world.iter::<Monster>().next().is_none()
        {
            let is_won = context.game().level == Dungeon::LAST_LEVEL;
            context.for_each_mut(|_, it: &mut Adventurer| {
                it.progress.wins = it.progress.wins.saturating_add(is_won.into())
            });
            context.emit(LevelCleared);
        }
    }
}
