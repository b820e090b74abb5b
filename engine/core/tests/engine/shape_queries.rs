use crate::arena::*;
use cinderkeep_engine::*;

const BLAST: f32 = 1.5;

#[derive(Clone, Networked)]
struct Struck {
    by_blast: bool,
    by_bolt: bool,
}

/// A jump sets off a blast at the aim, and sends a bolt as wide straight up through it.
struct Attack;

impl Behaviour<Melee> for Attack {
    type Object = Pawn;

    fn tick(&self, context: &mut Context<'_, Melee>, this: &mut Pawn) {
        let input = context.input(this.owner);
        if input.jump.pressed {
            let by_blast =
                !context.overlap(this.owner, HitShape::circle(input.aim, BLAST), |_, _| true).is_empty();
            let bolt = HitShape::rectangle(input.aim - Vec2::Y * 5.0, Vec2::new(BLAST, 0.2));
            let by_bolt = context.shape_cast(this.owner, bolt, Vec2::Y * 10.0, |_, _| true).is_some();
            context.emit(Struck { by_blast, by_bolt });
        }
    }
}

game!(
    Melee,
    |schema| {
        declare(schema);
        schema.event::<Struck>();
    },
    schedule().at(1, Attack)
);

/// Of 100 attacks `offset` behind where client 0 draws a runner, how many blasts and bolts the server counts as hits.
fn hits(sandbox: &mut Sandbox<Melee>, offset: f32) -> [usize; 2] {
    let mut logs =
        Logs::new(|watch| watch.on_event(|log, it: &Struck, _| log.push([it.by_blast, it.by_bolt])));
    for _ in 0..100 {
        logs.play(sandbox, 2, 5, |client, _| running(client as f32));
        let aim = drawn(sandbox, 0, 1).position - Vec2::X * offset;
        logs.play(
            sandbox,
            2,
            1,
            |client, _| if client == 1 { running(1.0) } else { Input { aim, ..jumping() } },
        );
    }
    logs.play(sandbox, 2, 60, |client, _| running(client as f32));
    assert_eq!(logs.server.len(), 100);
    [0, 1].map(|query| logs.server.iter().filter(|it| it[query]).count())
}

#[test]
fn a_blast_and_a_bolt_that_graze_a_drawn_runner_hit_only_with_lag_compensation() {
    for snapshot_rate in [60, 20] {
        let rewind = seconds(if LAG_COMPENSATION { 0.7 } else { 0.0 });
        let config = config(|it| (it.snapshot_rate, it.max_rewind) = (Some(snapshot_rate), rewind));
        let mut sandbox = started(Melee, config, &["rtt=150,jitter=20,loss=10"; 2]);
        sandbox.run(seconds(1.0), |client, _| running(client as f32));
        assert_eq!(hits(&mut sandbox, BLAST + RADIUS - 0.01), [if LAG_COMPENSATION { 100 } else { 0 }; 2]);
        assert_eq!(hits(&mut sandbox, BLAST + RADIUS + 0.01), [0; 2]);
    }
}

fn random_shape(random: &mut Random, origin: Vec2) -> HitShape {
    let [x, y] = [(); 2].map(|()| random.range(-6.0..6.0));
    let ([first, second], centre) = ([(); 2].map(|()| random.range(0.2..2.0)), origin + Vec2::new(x, y));
    let shape = match random.below(3) {
        0 => HitShape::circle(centre, first),
        1 => HitShape::capsule(centre, first + second, first),
        _ => HitShape::rectangle(centre, Vec2::new(first, second)),
    };
    shape.rotated(Angle::from_turns(random.range(0.0..1.0)))
}

/// The widest gap between the two along any direction, which is negative if they overlap.
fn gap(first: &HitShape, second: &HitShape, second_moved_by: Vec2) -> f32 {
    let along = |angle: Angle| {
        let nearest = second.furthest_point(angle + Angle::from_turns(0.5)) + second_moved_by;
        (nearest - first.furthest_point(angle)).dot(angle.direction())
    };
    (0..2048).map(|it| along(Angle::from_turns(it as f32 / 2048.0))).fold(f32::MIN, f32::max)
}

#[test]
fn any_two_shapes_overlap_and_meet_where_their_outlines_do() {
    let (mut random, mut meetings) = (Random::new(1), 0);
    for origin in [Vec2::ZERO, Vec2::splat(1000.0)].repeat(300) {
        let [fixed, moving] = [(); 2].map(|()| random_shape(&mut random, origin));
        let apart = gap(&fixed, &moving, Vec2::ZERO);
        assert!(apart.abs() < 0.02 || fixed.overlaps(&moving) == (apart < 0.0), "{fixed:?} {moving:?}");

        let motion = (fixed.centre() - moving.centre()) * 3.0;
        let (distance, point) = fixed.cast_shape(&moving, motion).expect("it passes through the centre");
        if apart > 0.02 {
            let left = gap(&fixed, &moving, motion.normalize() * distance);
            let off_outline = gap(&fixed, &HitShape::circle(point, 0.0), Vec2::ZERO);
            assert!(
                left.abs() < 0.02 && off_outline.abs() < 0.02,
                "{left} {off_outline} {fixed:?} {moving:?}"
            );
            assert_eq!(fixed.cast_shape(&moving, motion.normalize() * (distance - 0.02)), None);
            meetings += 1;
        } else if apart < -0.02 {
            assert_eq!(distance, 0.0);
        }
    }
    assert!(meetings > 300);
}

#[test]
fn a_shape_or_a_motion_that_is_not_finite_touches_nothing() {
    let unit = HitShape::capsule(Vec2::ZERO, 1.0, 0.5);
    for odd in [f32::NAN, f32::INFINITY] {
        for shape in
            [HitShape::circle(Vec2::splat(odd), 1.0), HitShape::rectangle(Vec2::ZERO, Vec2::splat(odd))]
        {
            assert!(!unit.overlaps(&shape) && !shape.overlaps(&unit));
            assert_eq!([unit.cast_shape(&shape, Vec2::X), shape.cast_shape(&unit, Vec2::X)], [None; 2]);
        }
    }
    assert_eq!(unit.cast_shape(&unit, Vec2::NAN), None);
    assert_eq!(unit.cast_shape(&unit, Vec2::ZERO).map(|it| it.0), Some(0.0));
}

#[test]
fn queries_in_a_crowd_find_what_testing_every_shape_finds() {
    let (mut sandbox, mut random) = (arena(&["rtt=0"]), Random::new(2));
    sandbox.server_mut().edit(|context| {
        let first = pawn(context.world(), 0).clone();
        for _ in 0..300 {
            let position = Vec2::new(random.range(-30.0..30.0), random.range(-30.0..30.0));
            context.spawn(Pawn { position, ..first.clone() });
        }
    });
    sandbox.server_mut().edit(|context| {
        let pawns = context.world().iter::<Pawn>();
        let all = Vec::from_iter(pawns.map(|(id, it)| (id.id(), HitShape::circle(it.position, RADIUS))));
        for _ in 0..300 {
            let [origin, motion] =
                [(); 2].map(|()| Vec2::new(random.range(-30.0..30.0), random.range(-30.0..30.0)));
            let shape = random_shape(&mut random, origin);
            let found = context.overlap(player(9), shape, |_, _| true);
            assert!(
                found
                    .iter()
                    .map(|it| it.object)
                    .eq(all.iter().filter(|it| it.1.overlaps(&shape)).map(|it| it.0))
            );
            let nearest =
                all.iter().filter_map(|it| Some(it.1.cast_shape(&shape, motion)?.0)).reduce(f32::min);
            assert_eq!(
                context.shape_cast(player(9), shape, motion, |_, _| true).map(|it| it.distance),
                nearest
            );
        }
    });
}
