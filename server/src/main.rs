//! The headless Cinderkeep server.

mod commands;
mod config;
mod flags;
mod map_commands;
mod settings;
mod signals;
mod startup_log;

use anyhow::Context;
use cinderkeep_engine::Server;
use cinderkeep_host::program::{Failure, fail, fail_for, start_log};
use cinderkeep_quic::{Identity, Listener};
use cinderkeep_sim::Cinderkeep;
use config::Config;
use flags::Flags;
use std::io::{self, Write};

fn main() {
    let flags = Flags::of_this_process();
    if let Some(command) = &flags.command {
        return command.run();
    }
    let config = Config::load(flags.config.as_deref(), &flags.settings);
    let mut config = config.unwrap_or_else(|error| error.end_program(Failure::WrongUsage));
    config.room.server.seed = cinderkeep_host::fresh_seed();
    let server = config.room.start().unwrap_or_else(|error| fail_for(&error));
    if let Err(error) = serve(&config, server) {
        fail(Failure::Failed, format!("{error:#}"));
    }
}

fn serve(config: &Config, server: Server<Cinderkeep>) -> anyhow::Result<()> {
    let settings = &config.settings;
    let data_dir = cinderkeep_host::data_dir(settings.data_dir.clone())?;
    let identity = Identity::load_or_create(&data_dir)?;
    let listener = Listener::bind(settings.bind, &identity)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.context("cannot start the network")?.block_on(async {
        // Whoever reads the line below may signal at once.
        let signal = signals::watch().context("cannot watch for Ctrl-C")?;

        let _log = start_log(&settings.log);
        startup_log::write(config);
        tracing::info!(?data_dir, "certificate fingerprint {}", identity.fingerprint());
        let _ = writeln!(io::stdout(), "listening on {}", listener.local_addr());

        let stop = async {
            let name = signal.await;
            tracing::info!("stopping on {name}");
            "the server was shut down".to_owned()
        };
        Ok(listener.serve(server, stop).await?)
    })
}
