//! The subcommand `directory`.

use crate::metrics;
use crate::settings::{WebSettings, parse_metrics_address};
use anyhow::Context;
use cinderkeep_directory::DirectoryLimits;
use cinderkeep_native::exit::{Failure, fail};
use cinderkeep_native::flags::InRange;
use cinderkeep_native::log::{LogFlags, start_log};
use cinderkeep_native::signals::watch_for_stop;
use cinderkeep_native::web_bundle::{WebBundle, raise_open_file_limit};
use cinderkeep_quic::Identity;
use cinderkeep_quic::address::{AddressError, DEFAULT_DIRECTORY_PORT, ParsedAddress};
use cinderkeep_quic::directory::{DirectoryOptions, DirectoryServer};
use std::io::{self, Write};
use std::{net::SocketAddr, path::PathBuf};

#[derive(clap::Args)]
pub struct DirectoryCommand {
    /// Where to listen, by UDP and by TCP, as IP or IP:PORT; port 0 picks one [default: port 7778, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    bind: Option<SocketAddr>,

    /// Where it keeps its self-signed certificate [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Browsers")]
    web: WebSettings,

    #[command(flatten, next_help_heading = "Logs and metrics")]
    log: LogFlags,

    /// Serves /metrics for Prometheus and /health over HTTP at this IP:PORT, to anyone who can reach it
    #[arg(long, value_name = "ADDR", value_parser = parse_metrics_address)]
    metrics: Option<SocketAddr>,

    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitFlags,
}

/// Makes a flag of each number in [`DirectoryLimits`].
macro_rules! limits {
    ($(#[doc = $help:literal] $field:ident;)*) => {
        #[derive(clap::Args)]
        struct LimitFlags {
            $(
                #[doc = $help]
                #[arg(long, value_name = "N", default_value_t = InRange(DirectoryLimits::default().$field))]
                $field: InRange<1, 1_000_000>,
            )*

            /// Spares this machine's own hosts and clients the limits on one address
            #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set)]
            exempt_loopback: bool,
        }

        impl LimitFlags {
            fn limits(&self) -> DirectoryLimits {
                DirectoryLimits { $($field: self.$field.0,)* exempt_loopback: self.exempt_loopback }
            }
        }
    };
}

limits! {
    /// Registered servers in all
    servers;
    /// Registered servers at one address
    servers_per_address;
    /// Registrations a second in all
    registrations_per_second;
    /// Registrations a minute from one address
    registrations_per_minute_per_address;
    /// Look-ups of codes a second in all; a join takes about five
    lookups_per_second;
    /// Look-ups a second from one address
    lookups_per_second_per_address;
    /// Requests for the list a second in all
    lists_per_second;
    /// Requests for the list a second from one address
    lists_per_second_per_address;
    /// Relayed players in all
    relayed_players;
    /// Relayed players at one address, and of the hosts at one address
    relayed_players_per_address;
    /// Kilobytes relayed a second in all
    relay_kb_per_second;
    /// Kilobytes relayed a second from one address
    relay_kb_per_second_per_address;
    /// Kilobytes relayed a second to and from one player
    relay_kb_per_second_per_player;
}

impl DirectoryCommand {
    pub fn run(&self) -> anyhow::Result<()> {
        let tls = self.web.tls().unwrap_or_else(|error| fail(Failure::WrongUsage, error));
        let _log = start_log(&self.log);
        let identity = Identity::load_or_create(&cinderkeep_native::data_dir(self.data_dir.clone())?)?;
        let bundle = WebBundle::find(self.web.web.as_deref()).map(|it| it.options.bundle);
        if bundle.is_none() && self.web.web.is_none() {
            tracing::warn!(
                "there is no folder web beside the program, so links will not play in a browser: name it with --web"
            );
        }
        raise_open_file_limit();
        let (proxies, limits) = (self.web.web_proxy.clone(), self.limits.limits());
        let directory = DirectoryServer::bind(
            DirectoryOptions { address: self.bind, bundle, tls, proxies, limits },
            &identity,
        )?;
        let serve_metrics = |address| metrics::serve_directory(metrics::bind(address)?, directory.counters());
        let metrics = self.metrics.map(serve_metrics).transpose()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.context("cannot start the network")?.block_on(async {
            let signal = watch_for_stop().context("cannot watch for Ctrl-C")?;
            tracing::info!("cinderkeep-server {}, as a directory", env!("CARGO_PKG_VERSION"));
            let _ = writeln!(io::stdout(), "directory on {}", directory.url());
            if let Some(address) = metrics {
                let _ = writeln!(io::stdout(), "metrics on {address}");
            }
            let stop = async {
                let name = signal.await;
                tracing::info!("stopping on {name}");
            };
            Ok(directory.serve(stop).await?)
        })
    }
}

fn parse_address(text: &str) -> Result<SocketAddr, AddressError> {
    text.parse::<ParsedAddress>()?.socket_address(Some(DEFAULT_DIRECTORY_PORT))
}
