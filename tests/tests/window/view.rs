//! The field of view, display scales and the chat's scrollback, read from the screen.

use crate::desktop::{Desktop, DesktopConfig, WINDOW};
use crate::menus::{PLAY, QUICK_START};
use crate::observer::Observer;
use crate::{ENDLESS, NAME, until};
use cinderkeep_engine::Vec2;
use cinderkeep_tests::{Player, ServerProcess};
use image::{Rgb, RgbImage};
use std::fs;
use tempfile::TempDir;

/// Smaller than the view, and so in its middle.
const MAP_TILES: Vec2 = Vec2::new(24.0, 14.0);
const ART_PIXELS_PER_TILE: f32 = 16.0;
/// So that no hints cover the picture.
const HAS_PLAYED: Option<&str> = Some("version = 1\nhas_played = true\n");

/// Behind this map, every other column of art pixels is red and every other row green. All of it is blue.
fn serve_stripes() -> (ServerProcess, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let stripe = |at: u32| if at.is_multiple_of(2) { 255 } else { 0 };
    let stripes = RgbImage::from_fn(256, 256, |x, y| Rgb([stripe(x), stripe(y), 255]));
    stripes.save(folder.path().join("stripes.png")).unwrap();
    let extent = format!(r#"width="{}" height="{}""#, MAP_TILES.x, MAP_TILES.y);
    let cells = vec!["0"; MAP_TILES.element_product() as usize].join(",");
    let text = format!(
        r#"<map version="1.10" orientation="orthogonal" {extent} tilewidth="16" tileheight="16">
        <properties><property name="edges" value="solid"/></properties>
        <imagelayer name="stripes" repeatx="1" repeaty="1"><image source="stripes.png"/></imagelayer>
        <layer name="solid" {extent}><data encoding="csv">{cells}</data></layer>
        <objectgroup><object id="1" type="spawn" x="64" y="224"><point/></object></objectgroup></map>"#
    );
    let path = folder.path().join("stripes.tmx");
    fs::write(&path, text).unwrap();
    (ServerProcess::start(&[ENDLESS, &["--map", path.to_str().unwrap()]].concat()), folder)
}

fn resize(desktop: &Desktop, window: Vec2) {
    desktop.xdotool(&format!("search --sync --name Cinderkeep windowsize {} {}", window.x, window.y));
}

/// How many tiles a line of pixels across the stripes shows. `None` unless all between the bars is stripes, each
/// `scale` pixels wide in sum and with at most one blended pixel at an edge.
fn tiles_along(line: &[[u8; 3]], channel: usize, scale: f32) -> Option<f32> {
    let start = line.iter().position(|pixel| pixel[2] == 255)?;
    let inside = &line[start..=line.iter().rposition(|pixel| pixel[2] == 255)?];
    let values = Vec::from_iter(inside.iter().map(|pixel| f32::from(pixel[channel]) / 255.0));
    let stripes = Vec::from_iter(values.split(|&value| value < 0.01).filter(|it| !it.is_empty()));
    let is_even = |stripe: &&[f32]| {
        let blended = stripe.iter().filter(|&&value| value < 0.99).count();
        (stripe.iter().sum::<f32>() - scale).abs() < 0.05 && blended <= 2
    };
    let is_crisp = stripes.get(1..stripes.len().checked_sub(1)?)?.iter().all(is_even);
    (is_crisp && inside.iter().all(|pixel| pixel[2] == 255))
        .then_some(2.0 * stripes.len() as f32 / ART_PIXELS_PER_TILE)
}

/// Waits until a row and a column that miss the HUD show `tiles`, crisply.
fn until_in_view(desktop: &Desktop, window: Vec2, tiles: Vec2) {
    let scale = (window / tiles).min_element() / ART_PIXELS_PER_TILE;
    until(&format!("{tiles} crisp tiles in a window of {window}"), || {
        // The crosshair starts in the middle, and only a move within the window takes it away.
        [10.0, 11.0].into_iter().for_each(|at| desktop.point_at(Vec2::splat(at)));
        let (screenshot, through) = (desktop.screenshot(), (window * Vec2::new(0.66, 0.45)).as_uvec2());
        let row = Vec::from_iter((0..window.x as usize).map(|x| screenshot.at(x, through.y as usize)));
        let column = Vec::from_iter((0..window.y as usize).map(|y| screenshot.at(through.x as usize, y)));
        let shown = tiles_along(&row, 0, scale).zip(tiles_along(&column, 1, scale));
        // A stripe may be cut at either end.
        shown.is_some_and(|shown| Vec2::from(shown).abs_diff_eq(tiles, 0.15))
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn windows_of_one_shape_show_the_same_tiles_with_even_pixels_and_wider_ones_more() {
    let (server, _folder) = serve_stripes();
    let config =
        DesktopConfig { screen: Vec2::new(2560.0, 1500.0), settings: HAS_PLAYED, ..DesktopConfig::default() };
    let desktop = Desktop::start_on(&config, &["--connect", &server.address().to_string()]);
    for (width, height, tiles_across) in [
        (1280.0, 720.0, 40.0),
        (1600.0, 900.0, 40.0),
        (1366.0, 768.0, 40.0),
        (1248.0, 702.0, 40.0),
        (2560.0, 1080.0, 53.33),
        (2560.0, 810.0, 54.0),
        (1440.0, 900.0, 40.0),
        (1300.0, 1500.0, 40.0),
    ] {
        resize(&desktop, Vec2::new(width, height));
        until_in_view(&desktop, Vec2::new(width, height), Vec2::new(tiles_across, 22.5));
    }
}

/// The window opens at `WINDOW` in the desktop's own units, which fills the screen.
fn at_display_scale(scale: f32, flags: &[&str]) -> Desktop {
    let dpi = format!("Xft.dpi: {}", 96.0 * scale);
    let set = ["xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", &dpi];
    let config = DesktopConfig {
        screen: WINDOW * scale,
        before: &[&set],
        settings: HAS_PLAYED,
        ..DesktopConfig::default()
    };
    Desktop::start_on(&config, flags)
}

#[test]
#[ignore = "needs Xvfb, xdotool and xprop"]
fn at_display_scales_1_1_5_and_2_buttons_are_hit_where_they_are_drawn() {
    for scale in [1.0, 1.5, 2.0] {
        let desktop = at_display_scale(scale, &[]);
        for button in [PLAY, QUICK_START] {
            until("the button under the pointer to light up", || {
                [1.0, 0.0].into_iter().for_each(|nudge| desktop.point_at(button * scale + nudge));
                desktop.screenshot().is_highlighted(button * scale)
            });
        }
        desktop.xdotool("click 1");
        until("the match to start", || desktop.log().contains("playing on"));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xprop"]
fn at_display_scales_1_1_5_and_2_the_view_is_the_same_and_the_aim_is_at_the_pointer() {
    for scale in [1.0, 1.5, 2.0] {
        let (server, _folder) = serve_stripes();
        let desktop = at_display_scale(scale, &["--connect", &server.address().to_string(), "--name", NAME]);
        until_in_view(&desktop, WINDOW * scale, Vec2::new(40.0, 22.5));
        let mut observer = Observer::join(server.address(), NAME);
        for target in [Vec2::new(9.0, 10.0), Vec2::new(1.0, 7.0)] {
            desktop.point_at((WINDOW / 2.0 + (target - MAP_TILES / 2.0) * 32.0) * scale);
            until("the aim to follow", || {
                observer.watch_for(0.1);
                observer
                    .subject()
                    .is_some_and(|it| it.aim.direction().angle_to(target - it.muzzle()).abs() < 0.01)
            });
        }
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn page_keys_and_the_wheel_scroll_the_open_chat() {
    let server = ServerProcess::start(ENDLESS);
    let desktop = Desktop::start(&["--connect", &server.address().to_string(), "--name", NAME]);
    until("the match to start", || desktop.log().contains("playing on"));
    desktop.point_at(WINDOW / 2.0);
    desktop.xdotool("key Return");
    // Only the note of newer lines, right above the box, is in this colour.
    let is_scrolled = || desktop.screenshot().accent_share(Vec2::new(12.0, 574.0), 150.0) > 0.05;
    until("enough joins and leaves to scroll through", || {
        Player::join(server.address(), "Guest").see_players(&[NAME, "Guest"]);
        desktop.xdotool("key Prior sleep 0.2");
        is_scrolled()
    });
    for (input, is_back) in [("key Next", false), ("click 4", true), ("click 5", false)] {
        until(input, || {
            desktop.xdotool(&format!("{input} sleep 0.2"));
            is_scrolled() == is_back
        });
    }
}

#[test]
#[ignore = "needs Xvfb and xrandr"]
fn the_client_learns_the_displays_rate_and_follows_its_changes() {
    let desktop = Desktop::start(&["--log-level", "debug"]);
    for hz in [110, 220, 260] {
        // A frame of a million pixels, so that the clock in MHz is the rate.
        let commands = [
            format!("--newmode mode{hz} {hz} 1280 1280 1280 1280 720 720 720 781"),
            format!("--addmode screen mode{hz}"),
            format!("--output screen --mode mode{hz}"),
        ];
        commands
            .iter()
            .for_each(|it| _ = desktop.run(&Vec::from_iter(["xrandr"].into_iter().chain(it.split(' ')))));
        until("the new rate", || desktop.log().contains(&format!("runs at {hz} Hz")));
    }
}
