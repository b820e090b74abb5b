//! The command line.

#[cfg(test)]
mod tests;

use crate::launch::{Launch, Listen, Role, replays_folder};
use crate::menu::Start;
use crate::{settings::Settings, shelf::Shelf};
use cinderkeep_engine::LinkProfile;
use cinderkeep_host::{HostError, MatchFlags, MatchSettings, NetcodeFlags, excess_bots, fresh_seed};
use cinderkeep_host::{program::LogFlags, recording::Recording};
use cinderkeep_quic::DEFAULT_PORT;
use cinderkeep_quic::internal::{Destination, ServerAddress};
use cinderkeep_sim::{Map, Mode};
use clap::{ArgGroup, Parser};
use std::{net::SocketAddr, path::PathBuf};

const MAX_SEATS: u32 = 256;
/// The sandbox seats two people.
const MAX_BOTS: i64 = MAX_SEATS as i64 - 2;

/// A fast 2D platformer shooter. With no arguments it opens the menu.
#[derive(Debug, Parser)]
#[command(name = "cinderkeep", version, group = ArgGroup::new("start").args(["solo", "host", "connect", "sandbox", "replay"]))]
#[command(group = ArgGroup::new("watchable").args(["solo", "host", "connect"]))]
pub struct Options {
    /// Play against bots at once, without a socket
    #[arg(long)]
    solo: bool,
    /// Host a match and play in it [default: port 7777, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = cinderkeep_quic::parse_listen_address)]
    host: Option<Option<SocketAddr>>,
    /// Join a server (port 7777 unless given)
    #[arg(long, value_name = "HOST[:PORT]", conflicts_with_all = ["MatchFlags", "NetcodeFlags"])]
    connect: Option<ServerAddress>,
    /// With --connect: the room to join
    #[arg(long, value_name = "NAME", requires = "connect")]
    #[arg(conflicts_with_all = ["solo", "host", "sandbox", "replay"])]
    room: Option<String>,
    /// Be matched with others, in any pool or in this one: on the best known server, or on that of --connect
    #[arg(long, value_name = "POOL", conflicts_with_all = ["solo", "host", "sandbox", "replay", "room", "spectate"])]
    #[arg(conflicts_with_all = ["MatchFlags", "NetcodeFlags", "bots", "map", "reported_hits", "upnp"])]
    quick_match: Option<Option<String>>,
    /// When hosting, ask the router to open the port, and close it again afterwards [default: as in the settings]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(conflicts_with_all = ["solo", "connect", "sandbox", "replay"])]
    upnp: Option<bool>,
    /// When hosting, announce the match on the local network; --lan=false does not
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, action = clap::ArgAction::Set)]
    #[arg(default_value_t = true, default_missing_value = "true")]
    lan: bool,
    /// Show a server and two of its clients side by side, with links that can be changed live
    #[arg(long)]
    sandbox: bool,
    /// Watch a recorded match
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["MatchFlags", "NetcodeFlags", "bots", "map", "reported_hits", "spectate"])]
    pub replay: Option<PathBuf>,
    /// With --connect, --host or --solo: watch without taking a seat
    #[arg(long, requires = "watchable", conflicts_with = "sandbox")]
    spectate: bool,
    /// The password to give when joining, or to ask for when hosting
    #[arg(long, value_name = "TEXT")]
    password: Option<String>,
    /// The name that other players see [default: the one in the settings]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// Bots in your own match, up to 254 [default: 3, or 0 with --host or --sandbox]
    #[arg(long, value_name = "N", conflicts_with = "connect", value_parser = clap::value_parser!(u32).range(..=MAX_BOTS))]
    bots: Option<u32>,
    /// The map of your own match: a built-in one or a Tiled file [default: keep, or court in goals]
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "connect")]
    map: Option<PathBuf>,
    #[command(flatten)]
    terms: MatchFlags,
    #[command(flatten)]
    netcode: NetcodeFlags,
    /// In your own match, let shooters report their hits. For friends who trust each other
    #[arg(long, conflicts_with = "connect")]
    reported_hits: bool,
    /// Feel a bad network, such as rtt=150,jitter=20,loss=5
    #[arg(long, value_name = "LINK")]
    link: Option<LinkProfile>,
    /// Where settings, maps, replays, known servers and your hosting certificate are kept [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    #[command(flatten)]
    pub log: LogFlags,
}

impl Options {
    /// The match to start without the menu, if any.
    pub fn role(&self) -> Option<Role> {
        let local = self.solo.then_some(Role::Solo).or(self.sandbox.then_some(Role::Sandbox));
        let host = self.host.map(|address| address.map_or(Listen::Everywhere(DEFAULT_PORT), Listen::At));
        local.or(host.map(Role::Host)).or(self.connect.as_ref().map(|it| Role::Join(it.to_string())))
    }

    pub fn start(&self) -> Option<Start> {
        let room = self.room.clone().map(Destination::Room);
        let destination = room.or(self.quick_match.clone().map(Destination::QuickMatch)).unwrap_or_default();
        Some(Start { role: self.role()?, password: self.password(), spectate: self.spectate, destination })
    }

    /// The pool, or any, to look for among the known servers.
    pub fn search(&self) -> Option<Option<String>> {
        self.quick_match.clone().filter(|_| self.connect.is_none())
    }

    /// Reads the maps that the flags name, and gives the key of the first if they name it.
    pub fn bring_maps(&self, shelf: &mut Shelf) -> Result<Option<String>, HostError> {
        let first = self.map.as_deref().map(|map| shelf.bring(map)).transpose()?;
        // A match that starts at once reads them itself.
        if self.role().is_none() {
            self.terms.rotation.iter().try_for_each(|map| Map::find(map).map(drop))?;
        }
        Ok(first)
    }

    /// Finds flags that are out of range or do not go together.
    pub fn check(&self) -> Result<(), HostError> {
        MatchSettings {
            server: self.netcode.config()?,
            reported_hits: self.reported_hits,
            ..MatchSettings::default()
        }
        .check()
    }

    /// Empty for none.
    pub fn password(&self) -> String {
        self.password.clone().unwrap_or_default()
    }

    /// Lays the flags over the settings. A match that flags start owes nothing to the menu's last one.
    /// `map` is the key of the one that they name.
    pub fn preset(&self, settings: &mut Settings, shelf: &Shelf, map: Option<String>) {
        let base = match self.role() {
            Some(Role::Solo | Role::Host(_) | Role::Sandbox) => Settings::default(),
            Some(Role::Join(_)) | None => settings.clone(),
        };
        settings.name = self.name.as_ref().unwrap_or(&settings.name).clone();
        settings.has_chosen_name |= self.name.is_some();
        settings.map = map.unwrap_or(base.map);
        settings.bots = self.bots.unwrap_or(base.bots);
        settings.bots_when_hosting = self.bots.unwrap_or(base.bots_when_hosting);
        settings.mode = self.terms.mode.unwrap_or(base.mode);
        settings.sides = self.terms.sides.or(base.sides);
        // Of a mode and a map that do not go together, the one that no flag asked for gives way.
        match (&self.map, self.terms.mode) {
            _ if shelf
                .get(&settings.map)
                .and_then(|it| it.wait_for_map().ok())
                .is_none_or(|map| settings.mode.suits(map)) => {}
            (None, _) => settings.map = settings.mode.usual_map().into(),
            (Some(_), None) => settings.mode = Mode::default(),
            (Some(_), Some(_)) => {}
        }
        settings.upnp = self.upnp.unwrap_or(base.upnp);
        settings.skill = self.terms.skill.unwrap_or(base.skill);
        settings.score_limit = self.terms.score_limit.or(base.score_limit);
        settings.time_limit = self.terms.time_limit.or(base.time_limit);
        settings.max_players = self.bots.map_or(base.max_players, |bots| base.max_players.max(bots + 1));
        settings.netcode = self.netcode.netcode.map_or(base.netcode, |netcode| netcode.name().into());
    }

    /// The match of `settings`, with what only flags can ask for.
    pub fn launch(&self, settings: &Settings, shelf: &Shelf, start: &Start) -> Launch {
        let Start { role, password, spectate, destination } = start;
        let flags = MatchFlags {
            warm_up: self.terms.warm_up,
            rotation: self.terms.rotation.clone(),
            ..settings.match_flags()
        };
        // The Host page may have chosen another netcode than the flags are for.
        let chosen = Some(settings.netcode())
            .filter(|it| matches!(role, Role::Host(_)) && *it != self.netcode.netcode.unwrap_or_default());
        let mut own_match = MatchSettings {
            server: chosen
                .map_or_else(|| self.netcode.config().unwrap_or_default(), MatchSettings::usual_server),
            map: shelf.get(&settings.map).map_or(settings.map.clone().into(), |it| it.source.clone()),
            record: self.recording(settings).filter(|_| *role != Role::Sandbox),
            bots: if *role == Role::Solo { settings.bots } else { settings.bots_when_hosting },
            reported_hits: self.reported_hits,
            ..flags.settings()
        };
        own_match.server.password = Some(password.clone()).filter(|password| !password.is_empty());
        own_match.server.seed = fresh_seed();
        own_match.server.max_players = match role {
            Role::Host(_) => settings.max_players,
            _ => own_match.bots.saturating_add(2).clamp(own_match.server.max_players, MAX_SEATS),
        };
        bots_warning(role, &own_match).inspect(|warning| tracing::warn!("{warning}"));
        Launch {
            name: settings.name.clone(),
            own_match,
            spectate: *spectate,
            destination: destination.clone(),
            lan: self.lan,
            upnp: settings.upnp,
            link: self.link,
            data_dir: self.data_dir.clone(),
            recordings: Default::default(),
        }
    }

    fn recording(&self, settings: &Settings) -> Option<Recording> {
        let dir = replays_folder(self.data_dir.clone()).ok().filter(|_| settings.record)?;
        Some(Recording::capped(dir, settings.record_max_mb))
    }
}

/// `--bots` brings its own seats, but the Host page and the settings' file can ask for more bots than seats.
fn bots_warning(role: &Role, own_match: &MatchSettings) -> Option<String> {
    excess_bots(own_match.bots, own_match.server.max_players).filter(|_| !matches!(role, Role::Join(_)))
}
