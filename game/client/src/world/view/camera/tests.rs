use super::*;
use cinderkeep_engine::Random;
use cinderkeep_sim::tuning::view::SCREEN_HALF_TILES;

const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);
const MIDDLE: Vec2 = Vec2::splat(0.5);

fn centre(camera: &Camera) -> Vec2 {
    camera.projection(WINDOW).to_world(WINDOW / 2.0)
}

#[test]
fn the_camera_follows_alike_at_any_frame_rate() {
    let after_a_fifth_of_a_second = |frames: u8| {
        let mut camera = Camera::new(Vec2::splat(200.0));
        camera.follow(Some(Vec2::splat(50.0)), MIDDLE, 0.0);
        camera.follow(Some(Vec2::splat(53.0)), MIDDLE, 0.0);
        (0..frames).for_each(|_| camera.follow(Some(Vec2::splat(53.0)), MIDDLE, 0.2 / f32::from(frames)));
        centre(&camera)
    };
    let (slow, fast) = (after_a_fifth_of_a_second(2), after_a_fifth_of_a_second(48));
    assert!(slow.distance(fast) < 0.05 && (51.5..52.9).contains(&slow.x), "{slow} and {fast}");
}

#[test]
fn a_runner_stays_on_one_pixel_of_the_window_however_uneven_the_frames() {
    let (mut camera, mut random) = (Camera::new(Vec2::splat(400.0)), Random::new(1));
    let mut position = Vec2::splat(50.0);
    let pixels = Vec::from_iter((0..400).map(|_| {
        let dt = random.range(0.004..0.04);
        position.x += 10.0 * dt;
        camera.follow(Some(position), Vec2::new(0.8, 0.4), dt);
        camera.projection(WINDOW).to_pixels(position).round()
    }));
    assert!(pixels[100..].iter().all(|pixel| *pixel == pixels[100]), "{pixels:?}");
}

#[test]
fn the_view_leads_toward_the_cursor() {
    let mut camera = Camera::new(Vec2::splat(200.0));
    camera.follow(Some(Vec2::splat(50.0)), Vec2::X, 0.0);
    let lead = centre(&camera) - 50.0;
    assert!(lead.x > 2.0 && lead.y < -1.0, "{lead}");
}

#[test]
fn away_from_the_edges_nothing_beyond_the_screen_that_the_server_assumes_is_ever_shown() {
    let mut random = Random::new(1);
    let mut within =
        |range: std::ops::Range<f32>| Vec2::new(random.range(range.clone()), random.range(range));
    let (mut camera, mut position) = (Camera::new(Vec2::splat(2000.0)), Vec2::ZERO);
    for frame in 0..20_000 {
        let respawns = frame % 50 == 0;
        position = if respawns { within(900.0..1100.0) } else { position + within(-1.0..1.0) };
        camera.shake(within(0.0..2.0).x);
        camera.kick(within(-2.0..2.0));
        camera.follow(Some(position), within(-1.0..2.0), within(0.0..0.05).x);
        let window = within(300.0..4000.0).round();
        let (min, max) = camera.projection(window).bounds();
        let reach = (position - min).max(max - position);
        assert!(reach.cmple(SCREEN_HALF_TILES).all(), "{reach} in a window of {window}");
    }
}

#[test]
fn the_view_stays_within_the_map_and_centres_a_small_one() {
    let mut camera = Camera::new(Vec2::new(60.0, 10.0));
    camera.follow(Some(Vec2::ONE), MIDDLE, 0.0);
    assert_eq!(camera.projection(WINDOW).bounds().0.x, 0.0);
    assert_eq!(centre(&camera).y, 5.0);
}

#[test]
fn a_free_camera_flies_alike_at_any_frame_rate_from_where_it_was() {
    let after_half_a_second = |frames: u8| {
        let mut camera = Camera::new(Vec2::splat(200.0));
        camera.follow(Some(Vec2::splat(50.0)), MIDDLE, 0.0);
        (0..frames).for_each(|_| camera.fly(Vec2::X, WINDOW, 0.5 / f32::from(frames)));
        centre(&camera)
    };
    let (slow, fast) = (after_half_a_second(3), after_half_a_second(120));
    assert!(slow.distance(fast) < 0.05 && slow.distance(Vec2::new(62.5, 50.0)) < 0.1, "{slow} and {fast}");
}

#[test]
fn a_free_camera_stops_at_the_edge_and_leaves_it_at_once() {
    let mut camera = Camera::new(Vec2::splat(200.0));
    (0..600).for_each(|_| camera.fly(Vec2::NEG_ONE, WINDOW, 0.1));
    assert_eq!(camera.projection(WINDOW).bounds().0, Vec2::ZERO);
    camera.fly(Vec2::X, WINDOW, 0.05);
    assert!(camera.projection(WINDOW).bounds().0.x > 0.2);
}

#[test]
fn after_a_cut_the_camera_is_on_its_character_at_once() {
    let mut camera = Camera::new(Vec2::splat(200.0));
    camera.follow(Some(Vec2::splat(50.0)), MIDDLE, 0.0);
    camera.cut();
    camera.follow(Some(Vec2::splat(90.0)), MIDDLE, 0.01);
    assert_eq!(centre(&camera), Vec2::splat(90.0));
}

#[test]
fn on_an_open_map_the_view_follows_out_at_the_top_and_sides_but_does_not_follow_a_fall() {
    for size in [Vec2::new(9.0, 6.0), Vec2::new(100.0, 60.0)] {
        let view_of = |place: Vec2| {
            let mut camera = Camera::new(size).with_open_edges(true);
            camera.follow(Some(place), MIDDLE, 0.0);
            camera.projection(WINDOW)
        };
        for place in [Vec2::new(-30.0, 1.0), Vec2::new(4.0, -20.0), Vec2::new(size.x + 30.0, 1.0)] {
            assert!(view_of(place).shows(place, -4.0), "{place} on {size}");
        }
        assert_eq!(view_of(Vec2::new(4.0, size.y + 3.0)).bounds().1.y, size.y);
    }
}
