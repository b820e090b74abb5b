//! The smallest game, for tests of transports and downloads.

use bytes::Bytes;
use cinderkeep_engine::{Game, Schedule, Schema, Server, ServerConfig};

/// A game with no rules, whose attachment is these bytes.
pub struct EmptyGame(pub Bytes);

impl EmptyGame {
    /// A server with the default settings.
    pub fn server(attachment: Bytes) -> Server<Self> {
        Server::new(Self(attachment), ServerConfig::default()).expect("the attachment fits")
    }
}

impl Game for EmptyGame {
    const NAME: &'static str = "empty";
    type Input = ();
    type Setup = ();

    fn schema(_: &mut Schema) {}

    fn schedule() -> Schedule<Self> {
        Schedule::new()
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Err("the attachment is missing".into())
    }

    fn attachment(&self) -> Option<Bytes> {
        Some(self.0.clone())
    }

    fn from_setup_and_attachment((): (), attachment: Bytes) -> Result<Self, String> {
        Ok(Self(attachment))
    }
}
