#[cfg(test)]
mod tests;

use super::directory;
use super::launch::{LaunchMode, LaunchOptions, Listen, StartRequest};
use crate::session::MapList;
use crate::settings::Settings;
use cinderkeep_directory::Code;
use cinderkeep_engine::LinkProfile;
use cinderkeep_host::{HostError, MatchSettings, RuleChoices, excess_bots, ignored_rules};
use cinderkeep_native::flags::{MatchFlags, NetcodeFlags};
use cinderkeep_native::log::LogFlags;
use cinderkeep_native::random_seed;
use cinderkeep_quic::DEFAULT_PORT;
use cinderkeep_quic::address::{AddressError, DirectoryUrl, JoinTarget};
use cinderkeep_session::Destination;
use cinderkeep_sim::{Map, Mode};
use clap::{ArgGroup, Parser};
use std::{net::SocketAddr, path::PathBuf};

const MAX_SEATS: u32 = cinderkeep_engine::ServerConfig::MAX_PLAYERS;
/// Leaves seats for the sandbox's two clients.
const MAX_BOTS: i64 = MAX_SEATS as i64 - 2;

/// A fast 2D platformer shooter. With no arguments it opens the menu.
#[derive(Debug, Parser)]
#[command(name = "cinderkeep", version, group = ArgGroup::new("start").args(["solo", "host", "connect", "sandbox", "replay", "training"]))]
#[command(group = ArgGroup::new("watchable").args(["solo", "host", "connect"]))]
pub struct Options {
    /// Play against bots at once, without a socket
    #[arg(long)]
    solo: bool,
    /// Host a match and play in it [default: port 7777, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = cinderkeep_quic::parse_listen_address)]
    host: Option<Option<SocketAddr>>,
    /// Join a server (port 7777 unless given), or a host by its link, or by its code if a directory is set
    #[arg(long, value_name = "HOST[:PORT]|LINK", value_parser = parse_target, conflicts_with_all = ["MatchFlags", "NetcodeFlags"])]
    connect: Option<String>,
    /// The directory that lists servers, and that gives a match you host a link [default: as in the settings]
    #[arg(long, value_name = "URL")]
    directory: Option<DirectoryUrl>,
    /// When hosting, appear in the directory's list, for anyone to join
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    listed: Option<bool>,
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
    /// When hosting, the browser client's folder to serve, or off [default: the folder web beside the program, if there is one]
    #[arg(long, value_name = "DIR")]
    web: Option<PathBuf>,
    /// Show a server and two of its clients side by side, with links that can be changed live
    #[arg(long)]
    sandbox: bool,
    /// Learn the moves, in about a minute
    #[arg(long, conflicts_with_all = ["MatchFlags", "NetcodeFlags", "bots", "map", "reported_hits", "quick_match", "link"])]
    training: bool,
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
    /// Bots in your own match, up to 1022 [default: 3, or 0 with --host or --sandbox]
    #[arg(long, value_name = "N", conflicts_with = "connect", value_parser = clap::value_parser!(u32).range(..=MAX_BOTS))]
    bots: Option<u32>,
    /// The map of your own match: a built-in one or a Tiled file [default: keep; court in goals; ramparts in ctf]
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "connect")]
    map: Option<PathBuf>,
    #[command(flatten)]
    rules: MatchFlags,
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
    pub fn launch_mode(&self) -> Option<LaunchMode> {
        let local = self.solo.then_some(LaunchMode::Solo).or(self.sandbox.then_some(LaunchMode::Sandbox));
        let local = local.or(self.training.then_some(LaunchMode::Training));
        let host = self.host.map(|address| address.map_or(Listen::Everywhere(DEFAULT_PORT), Listen::At));
        local.or(host.map(LaunchMode::Host)).or(self.connect.clone().map(LaunchMode::Join))
    }

    pub fn start(&self) -> Option<StartRequest> {
        let room = self.room.clone().map(Destination::Room);
        let destination = room.or(self.quick_match.clone().map(Destination::QuickMatch)).unwrap_or_default();
        Some(StartRequest {
            launch_mode: self.launch_mode()?,
            password: self.password(),
            spectate: self.spectate,
            destination,
        })
    }

    /// `Some` if `--quick-match` asks to search the known servers. The inner value is the pool, or `None` for any.
    pub fn search(&self) -> Option<Option<String>> {
        self.quick_match.clone().filter(|_| self.connect.is_none())
    }

    /// Loads the maps that the flags name, and returns the key of `--map` if it was given.
    pub fn load_flag_maps(&self, map_list: &mut MapList) -> Result<Option<String>, HostError> {
        let first = self.map.as_deref().map(|map| map_list.add_from_flag(map)).transpose()?;
        // A match that starts at once reads them itself.
        if self.launch_mode().is_none() {
            self.rules.rotation.iter().try_for_each(|map| Map::find(map).map(drop))?;
        } else if matches!(self.launch_mode(), Some(LaunchMode::Solo | LaunchMode::Host(_))) {
            map_list.extra_maps().for_each(|it| _ = it.wait_for_map());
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

    /// Empty if there is no password.
    pub fn password(&self) -> String {
        self.password.clone().unwrap_or_default()
    }

    /// Overrides the settings with the flags. A match started by flags begins from the defaults, not from the menu's
    /// last choices. `map` is the key of `--map`.
    pub fn apply_to_settings(&self, settings: &mut Settings, map_list: &MapList, map: Option<String>) {
        let base = match self.launch_mode() {
            Some(LaunchMode::Solo | LaunchMode::Host(_) | LaunchMode::Sandbox) => Settings::default(),
            Some(LaunchMode::Join(_) | LaunchMode::Training) | None => settings.clone(),
        };
        settings.name = self.name.as_ref().unwrap_or(&settings.name).clone();
        settings.has_chosen_name |= self.name.is_some();
        settings.map = map.unwrap_or(base.map);
        settings.bots = self.bots.unwrap_or(base.bots);
        settings.bots_when_hosting = self.bots.unwrap_or(base.bots_when_hosting);
        settings.mode = self.rules.mode.unwrap_or(base.mode);
        settings.sides = self.rules.sides.or(base.sides);
        settings.instagib = self.rules.instagib || base.instagib;
        // If the mode cannot be played on the map, change whichever of the two no flag set.
        match (&self.map, self.rules.mode) {
            _ if map_list
                .get(&settings.map)
                .and_then(|it| it.wait_for_map().ok())
                .is_none_or(|map| settings.mode.is_playable_on(map)) => {}
            (None, _) => settings.map = settings.mode.default_map().into(),
            (Some(_), None) => settings.mode = Mode::default(),
            (Some(_), Some(_)) => {}
        }
        settings.upnp = self.upnp.unwrap_or(base.upnp);
        settings.directory = self.directory.as_ref().map_or(settings.directory.clone(), ToString::to_string);
        settings.listed = self.listed.unwrap_or(base.listed);
        settings.skill = self.rules.skill.unwrap_or(base.skill);
        settings.score_limit = self.rules.score_limit.or(base.score_limit);
        settings.time_limit = self.rules.time_limit.or(base.time_limit);
        settings.max_players = self.bots.map_or(base.max_players, |bots| base.max_players.max(bots + 1));
        settings.netcode = self.netcode.netcode.map_or(base.netcode, |netcode| netcode.name().into());
    }

    /// Combines `settings` with the options that only flags can set.
    pub fn launch(&self, settings: &Settings, map_list: &MapList, start: &StartRequest) -> LaunchOptions {
        let StartRequest { launch_mode, password, spectate, destination } = start;
        // The Host page may have chosen another netcode than the flags are for.
        let chosen = Some(settings.netcode()).filter(|it| {
            matches!(launch_mode, LaunchMode::Host(_)) && *it != self.netcode.netcode.unwrap_or_default()
        });
        let mut own_match = MatchSettings {
            server: chosen.map_or_else(
                || self.netcode.config().unwrap_or_default(),
                MatchSettings::default_server_config,
            ),
            map: map_list.get(&settings.map).map_or(settings.map.clone().into(), |it| it.source.clone()),
            extra_maps: map_list.extra_maps().filter_map(|it| it.map()?.ok().cloned()).collect(),
            record: super::replay_files::settings(settings, self.data_dir.clone())
                .filter(|_| *launch_mode != LaunchMode::Sandbox),
            bots: if *launch_mode == LaunchMode::Solo { settings.bots } else { settings.bots_when_hosting },
            reported_hits: self.reported_hits,
            rules: RuleChoices {
                warm_up: self.rules.warm_up,
                people_against_bots: self.rules.people_against_bots,
                ..settings.rule_choices()
            }
            .rules(),
            rotation: self.rules.rotation.clone(),
            skill: settings.skill,
            owner_token: Some(crate::platform::random_secret()),
            ..MatchSettings::default()
        };
        own_match.server.password = Some(password.clone()).filter(|password| !password.is_empty());
        own_match.server.seed = random_seed();
        own_match.server.max_players = match launch_mode {
            LaunchMode::Host(_) => settings.max_players,
            _ => own_match.bots.saturating_add(2).clamp(own_match.server.max_players, MAX_SEATS),
        };
        warnings(launch_mode, &own_match).iter().for_each(|warning| tracing::warn!("{warning}"));
        LaunchOptions {
            name: settings.name.clone(),
            own_match,
            spectate: *spectate,
            destination: destination.clone(),
            lan: self.lan,
            upnp: settings.upnp,
            directory: directory::of(settings),
            listed: settings.listed,
            web: self.web.clone(),
            link: self.link,
            data_dir: self.data_dir.clone(),
            recordings: Default::default(),
        }
    }
}

/// In its one spelling. A code's directory may be in the settings, which have not been read yet.
fn parse_target(text: &str) -> Result<String, AddressError> {
    text.parse()
        .map(|code: Code| code.to_string())
        .or_else(|_| text.parse().map(|it: JoinTarget| it.to_string()))
}

fn warnings(launch_mode: &LaunchMode, own_match: &MatchSettings) -> Vec<String> {
    if matches!(launch_mode, LaunchMode::Join(_)) {
        return Vec::new();
    }
    // `--bots` raises the seat count to fit, but the Host page and `settings.toml` can ask for more bots than seats.
    let bots = excess_bots(own_match.bots, own_match.server.max_players);
    bots.into_iter().chain(ignored_rules(own_match.rules)).collect()
}
