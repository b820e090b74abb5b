//! Takes the place of `connection.rs` in a browser, and joins the server that served the page.

use cinderkeep_engine::{ClientStatus, Game, JoinRequest};
use cinderkeep_web::{ConnectOptions, Remote, url_parameter};

pub struct Connection<G: Game> {
    pub remote: Remote<G>,
}

impl<G: Game> Connection<G> {
    /// A page's command line is its URL, such as `/?name=Ada`.
    pub fn from_command_line(_game: G) -> Self {
        let name = url_parameter("name").unwrap_or("Player".into());
        Self { remote: Remote::connect(ConnectOptions::new(JoinRequest::new(&name))) }
    }

    pub fn status(&self) -> String {
        match self.remote.client().status() {
            ClientStatus::Closed(reason) => format!("Disconnected: {reason}"),
            _ => format!("Ping {} ms", self.remote.client().stats().round_trip.as_millis()),
        }
    }
}
