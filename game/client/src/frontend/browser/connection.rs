//! A match on the server that served the page.

use crate::platform::browser::page::{self, Request};
use crate::session::RemoteConnection;
use cinderkeep_engine::Client;
use cinderkeep_sim::{Cinderkeep, Input};
use cinderkeep_web::{ConnectOptions, Remote};

const NO_UDP: &str = "UDP seems to be blocked, so the game runs over TCP and may stutter. \
    Try another network, or ask whoever runs the server to open its UDP port.";

pub struct BrowserConnection {
    remote: Remote<Cinderkeep>,
    /// As last logged.
    transport: Option<&'static str>,
}

impl BrowserConnection {
    pub fn open(options: ConnectOptions) -> Self {
        Self { remote: Remote::connect(options), transport: None }
    }
}

impl RemoteConnection for BrowserConnection {
    fn frame(&mut self, input: &Input) {
        self.remote.frame(input);
        if let Some(transport) = self.remote.transport().filter(|&it| self.transport.replace(it) != Some(it))
        {
            tracing::info!("connected by {transport}");
            if let Some(cause) = self.remote.fallback_reason() {
                tracing::warn!(cause, "WebTransport failed");
                page::tell(&Request::ShowNotice { text: NO_UDP });
            }
        }
    }

    fn client(&self) -> &Client<Cinderkeep> {
        self.remote.client()
    }

    fn client_mut(&mut self) -> &mut Client<Cinderkeep> {
        self.remote.client_mut()
    }

    fn is_reconnecting(&self) -> bool {
        self.remote.is_reconnecting()
    }

    fn path(&self) -> &'static str {
        if self.remote.is_relayed() { "relay" } else { "direct" }
    }
}
