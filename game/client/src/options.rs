//! The command line.

use crate::connection::{Launch, Role};
use cinderkeep_engine::LinkProfile;
use cinderkeep_host::MatchFlags;
use cinderkeep_sim::DEFAULT_MAP;
use clap::{ArgGroup, Parser};
use std::{net::SocketAddr, path::PathBuf};

/// The bots that the menu offers and `--solo` plays against.
const DEFAULT_BOTS: u32 = 3;

/// A fast 2D platformer shooter. With no arguments it opens the menu.
#[derive(Debug, Parser)]
#[command(name = "cinderkeep", version, group = ArgGroup::new("start").args(["solo", "host", "connect", "sandbox"]))]
pub struct Options {
    /// Play against bots at once, without a socket
    #[arg(long)]
    solo: bool,
    /// Host a match and play in it [default: port 7777, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = cinderkeep_quic::parse_listen_address)]
    host: Option<Option<SocketAddr>>,
    /// Join a server (port 7777 unless given)
    #[arg(long, value_name = "HOST[:PORT]")]
    connect: Option<String>,
    /// Show a server and two of its clients side by side, with links that can be changed live
    #[arg(long)]
    sandbox: bool,
    /// The password to give when joining, or to ask for when hosting
    #[arg(long, value_name = "TEXT")]
    password: Option<String>,
    /// The name that other players see
    #[arg(long, value_name = "TEXT", default_value = "Player")]
    name: String,
    /// Bots in your own match [default: 3, or 0 with --host or --sandbox]
    #[arg(long, value_name = "N", conflicts_with = "connect")]
    bots: Option<u32>,
    /// The map of your own match
    #[arg(long, value_name = "NAME", default_value = DEFAULT_MAP, value_parser = cinderkeep_host::program::parse_map, conflicts_with = "connect")]
    map: String,
    #[command(flatten)]
    terms: MatchFlags,
    /// In your own match, let shooters report their hits. For friends who trust each other
    #[arg(long, conflicts_with = "connect")]
    reported_hits: bool,
    /// Feel a bad network, such as rtt=150,jitter=20,loss=5
    #[arg(long, value_name = "LINK")]
    link: Option<LinkProfile>,
    /// Where known servers and your hosting certificate are kept [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl Options {
    /// The match to start without the menu, if any.
    pub fn role(&self) -> Option<Role> {
        let local = self.solo.then_some(Role::Solo).or(self.sandbox.then_some(Role::Sandbox));
        local.or(self.host.map(Role::Host)).or(self.connect.clone().map(Role::Join))
    }

    pub fn launch(&self) -> Launch {
        Launch {
            name: self.name.clone(),
            password: self.password.clone().unwrap_or_default(),
            bots: self.bots.unwrap_or(if self.host.is_some() || self.sandbox { 0 } else { DEFAULT_BOTS }),
            map: self.map.clone(),
            terms: self.terms.clone(),
            reported_hits: self.reported_hits,
            link: self.link,
            data_dir: self.data_dir.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(flags: &str) -> Options {
        Options::parse_from(["cinderkeep"].into_iter().chain(flags.split_whitespace()))
    }

    #[test]
    fn flags_choose_how_the_match_starts() {
        assert_eq!(parse("").role(), None);
        assert_eq!(parse("--solo").role(), Some(Role::Solo));
        assert_eq!(parse("--sandbox").role(), Some(Role::Sandbox));
        assert_eq!(parse("--host").role(), Some(Role::Host(None)));
        assert_eq!(parse("--host 127.0.0.1:0").role(), Some(Role::Host("127.0.0.1:0".parse().ok())));
        assert_eq!(parse("--host 127.0.0.1").role(), Some(Role::Host("127.0.0.1:7777".parse().ok())));
        assert_eq!(parse("--connect localhost").role(), Some(Role::Join("localhost".into())));
    }

    #[test]
    fn an_own_match_has_reported_hits_only_when_asked() {
        let reported = |flags| parse(flags).launch().server().unwrap().game().has_reported_hits();
        assert!(reported("--host --reported-hits") && !reported("--host"));
    }

    #[test]
    fn solo_play_has_bots_and_hosting_has_none_unless_asked() {
        assert_eq!(parse("--solo").launch().bots, 3);
        assert_eq!(parse("--host").launch().bots, 0);
        assert_eq!(parse("--host --bots 5").launch().bots, 5);
    }
}
