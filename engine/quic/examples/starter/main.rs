//! A top-down shooter to copy. WASD moves, the mouse aims and fires, and Escape quits.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod connection;
mod rules;
#[cfg(test)]
mod tests;
mod view;

use cinderkeep_engine::{Axis, Button};
use connection::Connection;
use macroquad::prelude::*;
use rules::{Input, Starter};
use view::View;

fn main() {
    let connection = Connection::from_command_line(Starter);
    let window =
        Conf { window_title: "Starter".into(), window_width: 960, window_height: 540, ..Conf::default() };
    macroquad::Window::from_config(window, play(connection));
}

async fn play(mut connection: Connection<Starter>) {
    let (mut watch, mut view) = (view::callbacks(), View::default());
    // Leaving the loop drops the connection, which says goodbye.
    prevent_quit();
    while !is_quit_requested() && !is_key_pressed(KeyCode::Escape) {
        clear_background(BLACK);
        if let Some(scene) = connection.remote.frame(&read_input()) {
            watch.dispatch(scene, &mut view);
            view.draw(scene);
        }
        let status = wrap_text(&connection.status(), None, 20, 1.0, screen_width() - 20.0);
        draw_multiline_text(&status, 10.0, 20.0, 20.0, None, WHITE);
        next_frame().await;
    }
}

fn read_input() -> Input {
    Input {
        right: Axis::from_keys(is_key_down(KeyCode::A), is_key_down(KeyCode::D)),
        down: Axis::from_keys(is_key_down(KeyCode::W), is_key_down(KeyCode::S)),
        fire: Button {
            held: is_mouse_button_down(MouseButton::Left),
            pressed: is_mouse_button_pressed(MouseButton::Left),
        },
        aim: view::cursor_in_arena(),
    }
}
