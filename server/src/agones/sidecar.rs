//! The REST API of Agones' SDK server, which runs beside the game server in its pod.

use super::lifecycle::AgonesState;
use anyhow::Context;
use std::num::NonZeroU16;
use std::{env, time::Duration};
use ureq::Agent;

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const DEFAULT_PORT: u16 = 9358;
/// Short, so that a stuck call leaves room for a health report within Agones' default period of 5 s.
const TIMEOUT: Duration = Duration::from_secs(2);

pub struct Sidecar {
    agent: Agent,
    pub url: String,
}

impl Sidecar {
    pub fn from_environment() -> anyhow::Result<Self> {
        let port = match env::var_os(PORT_VARIABLE) {
            None => DEFAULT_PORT,
            Some(text) => {
                let port = text.to_str().and_then(|text| text.trim().parse::<NonZeroU16>().ok());
                port.with_context(|| format!("{PORT_VARIABLE} is {text:?}, and not a port from 1 to 65535"))?
                    .get()
            }
        };
        Ok(Self::at(port))
    }

    pub(super) fn at(port: u16) -> Self {
        // A cluster's proxy variables are for other hosts.
        let config = Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(TIMEOUT));
        // The sidecar binds localhost's IPv4 address, and a number needs no resolver in the image.
        Self { agent: config.build().into(), url: format!("http://127.0.0.1:{port}") }
    }

    /// For `ready`, `health`, `allocate` and `shutdown`.
    pub fn post(&self, path: &str) -> anyhow::Result<()> {
        let request = self.agent.post(format!("{}/{path}", self.url)).content_type("application/json");
        // A connection is used again only once its body has been read.
        let answer = request.send("{}").and_then(|mut answer| answer.body_mut().read_to_vec());
        answer.map(drop).with_context(|| format!("POST /{path}"))
    }

    pub fn state(&self) -> anyhow::Result<AgonesState> {
        let get = || {
            let body = self.agent.get(format!("{}/gameserver", self.url)).call()?.body_mut().read_to_vec()?;
            let game_server: serde_json::Value = serde_json::from_slice(&body)?;
            anyhow::Ok(AgonesState::named(game_server["status"]["state"].as_str().unwrap_or_default()))
        };
        get().context("GET /gameserver")
    }
}
