//! Looking objects up by ray or by owner finds what going through them all would, whatever the rules
//! have just done to them.

use cinderkeep_engine::*;
use std::sync::atomic::{AtomicU32, Ordering};

const OWNERS: u32 = 40;

#[derive(Clone, Networked)]
struct Block {
    #[net(owner)]
    owner: Option<PlayerId>,
    #[net(precision = 0.01)]
    centre: Vec2,
    #[net(precision = 0.01)]
    size: f32,
}

impl Block {
    fn random(random: &mut Random) -> Self {
        let owner = Some(PlayerId(random.below(OWNERS))).filter(|it| it.0 > 0);
        let largest = if random.chance(0.02) { 30.0 } else { 2.0 };
        Self { owner, centre: any_point(random), size: random.range(-0.2..largest) }
    }

    fn hit_shape(&self, is_round: bool) -> Option<HitShape> {
        let plank = HitShape::rectangle(self.centre, Vec2::new(self.size, 0.3));
        let turned = plank.rotated(Angle::from_radians(self.size));
        (self.size > 0.0).then(|| if is_round { HitShape::circle(self.centre, self.size) } else { turned })
    }
}

#[derive(Clone, Networked)]
struct Disc {
    block: Block,
}

#[derive(Clone, Networked)]
struct Plank {
    block: Block,
}

fn any_point(random: &mut Random) -> Vec2 {
    let reach = if random.chance(0.002) { 5_000.0 } else { 80.0 };
    Vec2::new(random.range(-reach..reach), random.range(-reach..reach))
}

#[derive(Default)]
struct BlockGame {
    hits: AtomicU32,
}

impl Game for BlockGame {
    const NAME: &'static str = "blocks";
    type Input = ();
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.object::<Disc>().hit_shape(|it| it.block.hit_shape(true));
        schema.object::<Plank>().hit_shape(|it| it.block.hit_shape(false));
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new().at(0, Mutate(|block| Disc { block })).at(1, Mutate(|block| Plank { block }))
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self::default())
    }
}

struct Mutate<T>(fn(Block) -> T);

impl<T: Networked> Behaviour<BlockGame> for Mutate<T> {
    type Object = T;

    fn world_loaded(&self, context: &mut Context<'_, BlockGame>) {
        for _ in 0..100 {
            let block = self.0(Block::random(context.random()));
            context.spawn(block);
        }
    }

    fn start(&self, context: &mut Context<'_, BlockGame>, _: &mut Self::Object) {
        cast_a_ray(context);
    }

    fn destroy(&self, context: &mut Context<'_, BlockGame>, _: &mut Self::Object) {
        cast_a_ray(context);
    }

    fn tick(&self, context: &mut Context<'_, BlockGame>, this: &mut Self::Object) {
        let (new, other) = (self.0(Block::random(context.random())), context.random().below(99) as usize);
        let other = context.world().iter::<Self::Object>().nth(other).unwrap().0;
        match context.random().below(100) {
            0..10 => *this = new,
            10..20 => *context.get_mut(other).unwrap() = new,
            20 => context.for_each_mut(|_, Disc { block }| block.centre = block.centre.perp()),
            21 => {
                context.despawn(context.id_of(this));
                context.spawn(new);
            }
            _ => {}
        }
        cast_a_ray(context);
    }
}

fn cast_a_ray(context: &mut Context<'_, BlockGame>) {
    let random = context.random();
    let direction = [Vec2::X, Vec2::NEG_Y, any_point(random), any_point(random)][random.below(4) as usize];
    let length = [0.0, 5.0, 60.0, f32::INFINITY][random.below(4) as usize];
    let ray = Ray::new(any_point(random), direction, length);
    let discs = context.world().iter::<Disc>().map(|(id, it)| (id.id(), it.block.hit_shape(true)));
    let planks = context.world().iter::<Plank>().map(|(id, it)| (id.id(), it.block.hit_shape(false)));
    let all = discs.chain(planks).filter_map(|(id, shape)| Some((id, shape?.cast(ray)?)));
    let nearest = all.min_by(|first, second| first.1.total_cmp(&second.1));
    let found = context.raycast(PlayerId(1), ray, |_, _| true).map(|hit| (hit.object, hit.distance));
    assert_eq!(found, nearest, "{ray:?}");
    context.game().hits.fetch_add(found.is_some().into(), Ordering::Relaxed);
}

#[test]
fn rays_and_owners_find_what_a_search_of_everything_finds() {
    let mut server = Server::new(BlockGame::default(), ServerConfig::default()).unwrap();
    while server.tick() < Tick(200) {
        server.advance(server.deadline());
        let world = server.world();
        for player in (0..=OWNERS).map(PlayerId) {
            let first = world.iter::<Disc>().find(|(_, it)| it.block.owner == Some(player));
            assert_eq!(world.owned_by::<Disc>(player).map(|it| it.0), first.map(|it| it.0));
        }
    }
    assert!(server.game().hits.load(Ordering::Relaxed) > 10_000);
}
