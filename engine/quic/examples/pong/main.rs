//! Pong for two, with a ball that clients predict and the server rules over. Further players wait
//! their turn. W and S or the arrows move, and Escape quits.
//!
//! ```sh
//! cargo run -p cinderkeep-quic --example pong -- host --name Ada
//! cargo run -p cinderkeep-quic --example pong -- join 127.0.0.1 --link rtt=150,jitter=20,loss=5
//! ```

mod ball_clock;
#[path = "../starter/connection.rs"]
mod connection;
mod rules;
#[cfg(test)]
mod tests;
mod view;

use cinderkeep_engine::Axis;
use connection::Connection;
use macroquad::prelude::*;
use rules::{Input, Pong};
use view::View;

fn main() {
    let connection = Connection::from_command_line(Pong);
    let window =
        Conf { window_title: "Pong".into(), window_width: 960, window_height: 600, ..Conf::default() };
    macroquad::Window::from_config(window, play(connection));
}

async fn play(mut connection: Connection<Pong>) {
    let (mut watch, mut view) = (view::callbacks(), View::default());
    // Leaving the loop drops the connection, which says goodbye.
    prevent_quit();
    while !is_quit_requested() && !is_key_pressed(KeyCode::Escape) {
        clear_background(BLACK);
        let [up, down] = [[KeyCode::W, KeyCode::Up], [KeyCode::S, KeyCode::Down]]
            .map(|keys| keys.into_iter().any(is_key_down));
        if let Some(scene) = connection.remote.frame(&Input { down: Axis::from_keys(up, down) }) {
            watch.dispatch(scene, &mut view);
            view.draw(scene);
        }
        let status = wrap_text(&connection.status(), None, 20, 1.0, screen_width() - 20.0);
        draw_multiline_text(&status, 10.0, 20.0, 20.0, None, WHITE);
        next_frame().await;
    }
}
