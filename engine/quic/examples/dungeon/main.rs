//! A co-op dungeon with logins, and with progress that is saved in SQLite. WASD moves, the mouse swings, and Escape quits.
//!
//! ```sh
//! cargo run -p cinderkeep-quic --example dungeon --features lag-compensation -- --host dungeon.db --name Ada --token A
//! cargo run -p cinderkeep-quic --example dungeon -- --name Bob --token B --link rtt=150,jitter=20,loss=5
//! ```

mod database;
mod host;
mod rules;
mod state;
#[cfg(test)]
mod tests;
mod view;

use cinderkeep_engine::{
    Angle, Axis, Button, ClientStatus, JoinRequest, LinkProfile, Netcode, ServerConfig, Vec2,
};
use cinderkeep_quic::{ConnectOptions, Hosted, Identity, Listener, Remote, Trust, parse_listen_address};
use clap::Parser;
use macroquad::prelude::*;
use state::{Dungeon, Hero, Input};
use std::error::Error;
use std::path::PathBuf;

#[derive(Parser)]
struct Arguments {
    /// Hosts the match, with its accounts and its world in this SQLite file
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
    /// The server to join, or where to listen; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    address: String,
    #[arg(long)]
    name: String,
    /// Any secret of yours. The first to use a name sets its token
    #[arg(long)]
    token: String,
    /// Where a host keeps its certificate, and a guest those that it has seen
    #[arg(long, value_name = "DIR", default_value = "dungeon-data")]
    data_dir: PathBuf,
    /// The host's netcode
    #[arg(long, default_value = "snapshots")]
    netcode: Netcode,
    /// A bad link to simulate, such as rtt=150,loss=5
    #[arg(long)]
    link: Option<LinkProfile>,
}

fn main() {
    let (remote, hosted) = connect(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        std::process::exit(1)
    });
    let window =
        Conf { window_title: "Dungeon".into(), window_width: 960, window_height: 540, ..Conf::default() };
    macroquad::Window::from_config(window, async move {
        play(remote).await;
        // It shuts the server down, which saves.
        drop(hosted);
    });
}

fn connect(arguments: Arguments) -> Result<(Remote<Dungeon>, Option<Hosted>), Box<dyn Error>> {
    let Arguments { host, address, name, token, data_dir, netcode, link } = arguments;
    let request = JoinRequest::new(&name).with_credentials(token);
    // A token must go only to the server that it is meant for, so this is never `Trust::Any`.
    let (mut options, mut hosted) =
        (ConnectOptions::new(&address, request, Trust::Remember(data_dir.clone())), None);
    if let Some(database) = host {
        let identity = Identity::load_or_create(&data_dir)?;
        let listener = Listener::bind(parse_listen_address(&address)?, &identity)?;
        let server =
            hosted.insert(listener.spawn(host::start_server(&database, ServerConfig::new(netcode))?)?);
        (options.address, options.trust) =
            (server.local_addr().to_string(), Trust::Only(identity.fingerprint()));
    }
    options.link = link;
    Ok((Remote::connect(options), hosted))
}

async fn play(mut remote: Remote<Dungeon>) {
    let (mut watch, mut view) = (view::callbacks(), view::View::default());
    prevent_quit();
    while !is_quit_requested() && !is_key_pressed(KeyCode::Escape) {
        clear_background(BLACK);
        let has_scene = remote.frame(&read_input(&remote)).is_some();
        let client = remote.client();
        if let Some((scene, game)) = client.scene().zip(client.game()).filter(|_| has_scene) {
            watch.dispatch(scene, &mut view);
            view.draw(scene, *game);
        } else if let ClientStatus::Closed(reason) = client.status() {
            let text = wrap_text(&format!("Disconnected: {reason}"), None, 24, 1.0, screen_width() - 20.0);
            draw_multiline_text(&text, 10.0, 24.0, 24.0, None, WHITE);
        }
        next_frame().await;
    }
}

fn read_input(remote: &Remote<Dungeon>) -> Input {
    let hero = remote.client().scene().and_then(|it| it.world().owned_by::<Hero>(it.local_player()?));
    let on_screen = view::to_screen(hero.map_or(Vec2::ZERO, |(_, hero)| hero.position));
    Input {
        right: Axis::from_keys(is_key_down(KeyCode::A), is_key_down(KeyCode::D)),
        down: Axis::from_keys(is_key_down(KeyCode::W), is_key_down(KeyCode::S)),
        swing: Button {
            held: is_mouse_button_down(MouseButton::Left),
            pressed: is_mouse_button_pressed(MouseButton::Left),
        },
        facing: Angle::of(Vec2::from(mouse_position()) - on_screen),
    }
}
