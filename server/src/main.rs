//! The headless Cinderkeep server.

mod admin;
mod agones;
mod bans;
mod commands;
mod config;
mod directory;
mod flags;
mod map_commands;
mod metrics;
mod records;
mod settings;
mod signals;
mod spelling;
mod startup_log;

use admin::{Administration, Dispatcher};
use agones::{Agones, Sidecar};
use anyhow::Context;
use bans::Bans;
use cinderkeep_native::exit::{Failure, fail, fail_for};
use cinderkeep_native::lan::Advertisement;
use cinderkeep_native::log::start_log;
use cinderkeep_native::signals::watch_for_stop_as_service;
use cinderkeep_native::upnp::PortMapping;
use cinderkeep_native::{Host, NativeServices, invitation};
use cinderkeep_quic::{DEFAULT_PORT, Identity, Listener};
use cinderkeep_session::SHUT_DOWN;
use config::{Config, ConfigSource};
use flags::Flags;
use records::Records;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

fn main() {
    let flags = Flags::from_process();
    if let Some(command) = &flags.command {
        return command.run(&flags.settings);
    }
    signals::block_sigttin();
    let config = Config::load(flags.config.as_deref(), &flags.settings, Failure::WrongUsage);
    let log = start_log(&config.settings.log);
    let served = serve(&config, ConfigSource::new(flags.config, flags.settings, &config));
    // Flush the log first, since exiting runs no destructors and its last lines may give the cause.
    drop(log);
    if let Err(error) = served {
        match error.downcast_ref::<cinderkeep_host::HostError>() {
            Some(error) => fail_for(error),
            None => fail(Failure::Failed, format!("{error:#}")),
        }
    }
}

fn serve(config: &Config, source: ConfigSource) -> anyhow::Result<()> {
    let settings = &config.settings;
    let sidecar = settings.agones.then(Sidecar::from_environment).transpose();
    let sidecar = sidecar.unwrap_or_else(|error| fail(Failure::WrongUsage, error));
    settings.web.tls().unwrap_or_else(|error| fail(Failure::WrongUsage, error));
    let data_dir = cinderkeep_native::data_dir(settings.data_dir.clone())?;
    let bans = Arc::new(Bans::load(&data_dir, SystemTime::now())?);
    let (records, _records_writer) = Records::start(bans.clone(), settings.match_log.clone())?;
    let services = NativeServices { records: Some(Arc::new(records)), ..NativeServices::default() };
    let (rooms, host) = Host::start_with(&config.with_random_seeds(), services)?;
    let identity = Identity::load_or_create(&data_dir)?;
    let listener = match settings.bind {
        Some(address) => Listener::bind(address, &identity),
        None => Listener::bind_everywhere(DEFAULT_PORT, &identity),
    };
    let mut listener = listener?.with_limits(settings.limits.limits());
    // Before the web server, since a bundle that nobody asked for must not take the port of the metrics.
    let metrics = settings.metrics.map(metrics::bind).transpose()?;
    settings.web.bundle()?.map_or(Ok(()), |bundle| bundle.serve_on(&mut listener))?;
    let dispatcher = Dispatcher::new(host.clone(), bans, source);
    let administration = Administration::start(
        dispatcher,
        &listener,
        (&data_dir, identity.fingerprint()),
        settings.remote_admin,
    )?;
    let serve_metrics =
        |socket| metrics::serve(socket, &host, listener.access(), administration.has_unsaved_bans());
    let metrics = metrics.map(serve_metrics).transpose()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.context("cannot start the network")?;
    let _advertisement = settings.lan.then(|| Advertisement::start(listener.local_addr()));
    let mapping = settings.upnp.then(|| PortMapping::request(listener.local_addr()));
    let router = mapping.as_ref().map(PortMapping::status);
    let port = settings.bind.map_or(DEFAULT_PORT, |it| it.port());
    let register = |directory| {
        invitation::register((&mut listener, port), (directory, settings.listed), router, &data_dir)
    };
    let (invitation, _link_lock) = settings.directory.clone().map(register).transpose()?.unzip();
    let served = runtime.block_on(async {
        // Catch signals first, since a script may send one as soon as it reads `listening on`.
        let signal = signals::catch_sigxfsz()
            .and_then(|()| watch_for_stop_as_service())
            .context("cannot watch for Ctrl-C")?;
        administration.reload_on_hang_up().context("cannot watch for SIGHUP")?;

        startup_log::write(&config.host);
        tracing::info!("{}", config.access());
        config.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        tracing::info!(
            data_dir = data_dir.display().to_string(),
            "certificate fingerprint {}",
            identity.fingerprint()
        );
        let _ = writeln!(io::stdout(), "listening on {}", listener.local_addr());
        if let Some(url) = listener.web_url() {
            let _ = writeln!(io::stdout(), "web on {url}");
        }
        if let Some(address) = metrics {
            let _ = writeln!(io::stdout(), "metrics on {address}");
        }
        if let Some(mut invitation) = invitation {
            tokio::spawn(async move {
                if invitation.registered().await {
                    let _ = writeln!(io::stdout(), "invite {}", invitation.link);
                }
            });
        }
        administration.read_console()?;
        // It reports the shutdown when it is dropped, which is after the replays are finished.
        let agones = sidecar.map(|sidecar| Agones::start(sidecar, host.control().clone()));
        let _agones = agones.transpose().context("cannot report to Agones")?;

        let stop = async {
            let name = signal.await;
            if settings.agones && name == "SIGTERM" {
                agones::drain(host.control(), Duration::from_secs(settings.agones_grace_seconds.0.into()))
                    .await;
                return SHUT_DOWN.to_owned();
            }
            tracing::info!("stopping on {name}");
            SHUT_DOWN.to_owned()
        };
        Ok(listener.serve_rooms(rooms, stop).await?)
    });
    // A task that blocks, such as an administrator's command, must not hold up the exit.
    runtime.shutdown_background();
    served
}
