use crate::arena::*;
use cinderkeep_engine::*;

fn hit_logs() -> Logs<bool> {
    Logs::new(|watch| watch.on_event(|log, shot: &Shot, _| log.push(shot.struck.is_some())))
}

/// Client 0 fires `shots` at where it draws the running client 1, `offset` to the side.
/// Returns how many the server counted as hits.
fn hits(sandbox: &mut Sandbox<Arena>, shots: u32, offset: f32) -> usize {
    let mut logs = hit_logs();
    for shot in 0..shots {
        let run = running(if shot / 8 % 2 == 0 { 1.0 } else { -1.0 });
        logs.play(sandbox, 2, 5, |client, _| if client == 1 { run.clone() } else { Input::default() });
        let (from, target) = (drawn(sandbox, 0, 0).position, drawn(sandbox, 0, 1).position);
        let aim = target + (target - from).normalize().perp() * offset;
        logs.play(sandbox, 2, 1, |client, _| if client == 1 { run.clone() } else { firing_at(aim) });
    }
    logs.idle(sandbox, 2, 60);
    assert_eq!(logs.server.len(), shots as usize);
    logs.server.iter().filter(|struck| **struck).count()
}

#[test]
fn without_rewind_a_shot_at_a_drawn_runner_mostly_misses() {
    let mut sandbox = started(Arena, config(|it| it.max_rewind = seconds(0.0)), &["rtt=150"; 2]);
    assert!(hits(&mut sandbox, 100, 0.0) < 30);
}

#[test]
fn a_resting_target_is_hit_with_or_without_rewind() {
    let mut sandbox = arena(&["rtt=150"; 2]);
    let mut logs = hit_logs();
    let target = drawn(&sandbox, 0, 1).position;
    logs.play(&mut sandbox, 2, 60, once(firing_at(target)));
    assert_eq!(logs.server, [true]);
    assert_eq!(logs.clients, [[true], [true]]);
}

#[test]
fn a_trace_shows_the_shape_that_was_seen_beside_the_one_that_was_tested() {
    let mut sandbox = arena(&["rtt=150"; 2]);
    sandbox.client_mut(0).trace_shots(true);
    sandbox.run(seconds(1.0), |client, _| running(client as f32));
    let target = drawn(&sandbox, 0, 1).position;
    sandbox.run(seconds(0.01), |client, _| if client == 0 { firing_at(target) } else { running(1.0) });
    sandbox.run(seconds(0.5), |client, _| running(client as f32));
    let trace = sandbox.client(0).last_shot().unwrap();
    assert_eq!(trace.seen.centre(), target);
    let apart = trace.tested.unwrap().centre().distance(target);
    assert!(if LAG_COMPENSATION { apart < 1e-4 } else { apart > 1.5 }, "{apart} tiles");
}

#[test]
fn shapes_are_hit_up_to_their_edges_at_any_range() {
    let turned = HitShape::rectangle(Vec2::ZERO, Vec2::new(2.0, 0.5)).rotated(Angle::from_degrees(90.0));
    for (shape, half_height, half_width) in [
        (HitShape::circle(Vec2::ZERO, 0.5), 0.5, 0.5),
        (HitShape::capsule(Vec2::ZERO, 1.0, 0.4), 1.0, 0.4),
        (turned, 2.0, 0.5),
    ] {
        for range in [3.0, 500.0] {
            let cast = |y: f32, length: f32| shape.cast(Ray::new(Vec2::new(-range, y), Vec2::X, length));
            assert!((cast(0.0, 1e3).unwrap() - (range - half_width)).abs() < 1e-3);
            assert!(cast(half_height - 0.005, 1e3).is_some());
            assert_eq!(cast(half_height + 0.005, 1e3), None);
            assert_eq!(cast(0.0, range - half_width - 0.01), None);
            assert_eq!(cast(f32::NAN, 1e3), None);
        }
        assert_eq!(shape.cast(Ray::new(Vec2::ZERO, Vec2::X, 1.0)), Some(0.0));
    }
}

#[cfg(not(feature = "lag-compensation"))]
#[test]
fn asking_for_a_rewind_without_the_feature_says_how_to_build_with_it() {
    let error = Server::new(Arena, config(|it| it.max_rewind = seconds(0.1))).err().unwrap();
    assert!(error.to_string().contains("--features lag-compensation"));
}

#[cfg(feature = "lag-compensation")]
mod rewound {
    use super::*;

    #[test]
    fn the_server_agrees_with_the_shooter_to_a_hundredth_of_a_tile_whatever_snapshots_it_had() {
        for snapshot_rate in [60, 20] {
            let config = config(|it| (it.snapshot_rate, it.max_rewind) = (Some(snapshot_rate), seconds(0.7)));
            let mut sandbox = started(Arena, config, &["rtt=150,jitter=20,loss=10"; 2]);
            assert_eq!(hits(&mut sandbox, 200, RADIUS - 0.01), 200, "{snapshot_rate} Hz");
            assert_eq!(hits(&mut sandbox, 200, RADIUS + 0.01), 0, "{snapshot_rate} Hz");
        }
    }

    #[test]
    fn a_view_older_than_the_limit_is_clamped() {
        let mut sandbox = started(Arena, config(|it| it.max_rewind = seconds(0.1)), &["rtt=300"; 2]);
        assert!(hits(&mut sandbox, 100, 0.0) < 30);
    }

    #[test]
    fn a_shot_at_where_a_target_was_before_it_teleported_or_respawned_misses() {
        for respawn in [false, true] {
            let mut sandbox = arena(&["rtt=200"; 2]);
            let target = drawn(&sandbox, 0, 1).position;
            sandbox.server_mut().edit(|context| {
                let (id, pawn) = context.world().owned_by::<Pawn>(player(1)).unwrap();
                let moved = Pawn { position: Vec2::splat(50.0), warps: 1, ..pawn.clone() };
                if respawn {
                    context.despawn(id);
                    context.spawn(moved);
                } else {
                    *context.get_mut(id).unwrap() = moved;
                }
            });
            let mut logs = hit_logs();
            logs.play(&mut sandbox, 1, 60, once(firing_at(target)));
            assert_eq!((logs.clients[0].clone(), logs.server), (vec![true], vec![false]));
        }
    }
}
