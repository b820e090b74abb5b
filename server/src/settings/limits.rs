//! The limits on what strangers may do.

use cinderkeep_native::flags::InRange;
use cinderkeep_quic::Limits;

/// Makes a setting of each field of [`Limits`], given the field's largest value.
macro_rules! limits {
    ($(#[doc = $help:literal] $field:ident, up to $most:literal;)*) => {
        #[derive(clap::Args, Debug, serde::Deserialize)]
        #[serde(default = "super::defaults")]
        pub struct LimitSettings {
            $(
                #[doc = $help]
                #[arg(long, value_name = "N", default_value_t = InRange(Limits::default().$field))]
                $field: InRange<1, $most>,
            )*

            /// Spares this machine's own clients the limits on one address. Turn it off behind a local proxy
            #[arg(long, default_value_t = Limits::default().exempt_loopback)]
            exempt_loopback: bool,
        }

        impl LimitSettings {
            pub fn limits(&self) -> Limits {
                let mut limits = Limits::default();
                $(limits.$field = self.$field.0;)*
                limits.exempt_loopback = self.exempt_loopback;
                limits
            }
        }
    };
}

limits! {
    /// Connections in all
    connections, up to 65_536;
    /// Connections from one address
    connections_per_address, up to 65_536;
    /// New connections a second from one address
    new_connections_per_second, up to 100_000;
    /// Joins and reconnections a minute from one address
    joins_per_minute, up to 100_000;
    /// Requests for the server's status a second from one address
    queries_per_second, up to 100_000;
    /// Wrong passwords a minute from one address
    wrong_passwords_per_minute, up to 100_000;
    /// Wrong admin secrets a minute from one address
    wrong_secrets_per_minute, up to 100_000;
    /// Megabytes of maps an hour to one address
    download_mb_per_hour, up to 1_000_000;
    /// Packets a second from one client
    packets_per_second, up to 100_000;
    /// Seconds that a client may take to introduce itself
    handshake_seconds, up to 60;
    /// Seconds that a client may stay connected without sending the game anything
    idle_seconds, up to 86_400;
}
