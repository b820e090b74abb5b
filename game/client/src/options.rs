//! The command line.

use crate::connection::{Launch, Listen, Role};
use crate::settings::Settings;
use cinderkeep_engine::{LinkProfile, ServerConfig};
use cinderkeep_host::{HostError, MatchFlags, MatchSettings, NetcodeFlags, fresh_seed};
use cinderkeep_quic::DEFAULT_PORT;
use cinderkeep_sim::Mode;
use clap::{ArgGroup, Parser};
use std::{net::SocketAddr, path::PathBuf};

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
    #[arg(long, value_name = "HOST[:PORT]", conflicts_with_all = ["MatchFlags", "NetcodeFlags"])]
    connect: Option<String>,
    /// Show a server and two of its clients side by side, with links that can be changed live
    #[arg(long)]
    sandbox: bool,
    /// The password to give when joining, or to ask for when hosting
    #[arg(long, value_name = "TEXT")]
    password: Option<String>,
    /// The name that other players see [default: the one in the settings]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// Bots in your own match [default: 3, or 0 with --host or --sandbox]
    #[arg(long, value_name = "N", conflicts_with = "connect")]
    bots: Option<u32>,
    /// The map of your own match [default: keep, or court in goals]
    #[arg(long, value_name = "NAME", value_parser = cinderkeep_host::program::parse_map, conflicts_with = "connect")]
    map: Option<String>,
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
    /// Where settings, known servers and your hosting certificate are kept [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

impl Options {
    /// The match to start without the menu, if any.
    pub fn role(&self) -> Option<Role> {
        let local = self.solo.then_some(Role::Solo).or(self.sandbox.then_some(Role::Sandbox));
        let host = self.host.map(|address| address.map_or(Listen::Everywhere(DEFAULT_PORT), Listen::At));
        local.or(host.map(Role::Host)).or(self.connect.clone().map(Role::Join))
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
    pub fn preset(&self, settings: &mut Settings) {
        let base = match self.role() {
            Some(Role::Solo | Role::Host(_) | Role::Sandbox) => Settings::default(),
            Some(Role::Join(_)) | None => settings.clone(),
        };
        settings.name = self.name.as_ref().unwrap_or(&settings.name).clone();
        settings.map = self.map.clone().unwrap_or(base.map);
        settings.bots = self.bots.unwrap_or(base.bots);
        settings.bots_when_hosting = self.bots.unwrap_or(base.bots_when_hosting);
        settings.mode = self.terms.mode.unwrap_or(base.mode);
        settings.sides = self.terms.sides.or(base.sides);
        // Of a mode and a map that do not go together, the one that no flag asked for gives way.
        match (&self.map, self.terms.mode) {
            _ if settings.mode_suits_map() => {}
            (None, _) => settings.map = settings.mode.usual_map().into(),
            (Some(_), None) => settings.mode = Mode::default(),
            (Some(_), Some(_)) => {}
        }
        settings.skill = self.terms.skill.unwrap_or(base.skill);
        settings.score_limit = self.terms.score_limit.or(base.score_limit);
        settings.time_limit_seconds = self.terms.time_limit.or(base.time_limit_seconds);
        settings.seats = base.seats;
        settings.netcode = self.netcode.netcode.map_or(base.netcode, |netcode| netcode.name().into());
    }

    /// The match of `settings`, with what only flags can ask for.
    pub fn launch(&self, settings: &Settings, role: &Role, password: String) -> Launch {
        let flags = MatchFlags {
            warm_up: self.terms.warm_up,
            rotation: self.terms.rotation.clone(),
            ..settings.match_flags()
        };
        // The Host page may have chosen another netcode than the flags are for.
        let chosen = Some(settings.netcode())
            .filter(|it| matches!(role, Role::Host(_)) && *it != self.netcode.netcode.unwrap_or_default());
        let mut own_match = MatchSettings {
            server: chosen.map_or_else(|| self.netcode.config().unwrap_or_default(), ServerConfig::new),
            map: settings.map.clone(),
            bots: if *role == Role::Solo { settings.bots } else { settings.bots_when_hosting },
            reported_hits: self.reported_hits,
            ..flags.settings()
        };
        own_match.server.password = Some(password).filter(|password| !password.is_empty());
        own_match.server.seed = fresh_seed();
        if let Role::Host(_) = role {
            own_match.server.max_players = settings.seats;
        }
        Launch { name: settings.name.clone(), own_match, link: self.link, data_dir: self.data_dir.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_sim::{Skill, Terms};

    fn parse(flags: &str) -> Options {
        Options::parse_from(["cinderkeep"].into_iter().chain(flags.split_whitespace()))
    }

    #[test]
    fn flags_choose_how_the_match_starts() {
        assert_eq!(parse("").role(), None);
        assert_eq!(parse("--solo").role(), Some(Role::Solo));
        assert_eq!(parse("--sandbox").role(), Some(Role::Sandbox));
        assert_eq!(parse("--host").role(), Some(Role::Host(Listen::Everywhere(7777))));
        assert_eq!(
            parse("--host 127.0.0.1:0").role(),
            Some(Role::Host(Listen::At("127.0.0.1:0".parse().unwrap())))
        );
        assert_eq!(
            parse("--host 127.0.0.1").role(),
            Some(Role::Host(Listen::At("127.0.0.1:7777".parse().unwrap())))
        );
        assert_eq!(parse("--connect localhost").role(), Some(Role::Join("localhost".into())));
    }

    fn own_match(flags: &str, mut saved: Settings) -> MatchSettings {
        let options = parse(flags);
        options.preset(&mut saved);
        options.launch(&saved, &options.role().unwrap_or(Role::Solo), options.password()).own_match
    }

    fn last_choices() -> Settings {
        Settings {
            map: "spire".into(),
            bots: 9,
            bots_when_hosting: 8,
            mode: Mode::Teams,
            score_limit: Some(5),
            seats: 2,
            ..Settings::default()
        }
    }

    #[test]
    fn an_own_match_has_reported_hits_only_when_asked() {
        let reported =
            |flags| own_match(flags, Settings::default()).start().unwrap().game().has_reported_hits();
        assert!(reported("--host --reported-hits") && !reported("--host"));
    }

    #[test]
    fn the_saved_netcode_is_for_hosting_from_the_menu_and_a_flag_is_for_any_match() {
        let netcode = |flags: &str, role: Role| {
            let (options, mut saved) =
                (parse(flags), Settings { netcode: "paced".into(), ..Settings::default() });
            options.preset(&mut saved);
            options.launch(&saved, &role, String::new()).own_match.server.netcode()
        };
        let host = || Role::Host(Listen::Everywhere(1));
        let names =
            [netcode("", host()), netcode("", Role::Solo), netcode("--host", host())].map(|it| it.name());
        assert_eq!(names, ["paced", "snapshots", "snapshots"]);
        for role in [host(), Role::Solo] {
            let delay = std::time::Duration::from_millis(80);
            assert_eq!(
                netcode("--netcode lockstep --input-delay-ms 80", role),
                cinderkeep_engine::Netcode::Lockstep { delay }
            );
        }
        assert!(
            parse("--netcode paced --reported-hits").check().is_err() && parse("--easing 9").check().is_err()
        );
    }

    #[test]
    fn solo_play_has_bots_and_hosting_has_none_unless_asked() {
        let bots = ["--solo", "--host", "--host --bots 5"].map(|flags| own_match(flags, last_choices()).bots);
        assert_eq!(bots, [3, 0, 5]);
    }

    #[test]
    fn a_match_that_flags_start_ignores_the_last_choices() {
        let played = own_match("--host", last_choices());
        assert_eq!(
            (&*played.map, played.terms, played.server.max_players),
            ("keep", Terms::usual(Mode::Deathmatch), 16)
        );
    }

    #[test]
    fn goals_is_played_on_the_court_and_a_named_map_without_goals_ends_a_saved_choice_of_it() {
        let played = own_match("--solo --mode goals --sides 3", last_choices());
        assert_eq!((&*played.map, played.terms.sides), ("court", Some(3)));
        assert_eq!(own_match("--mode goals", last_choices()).map, "court");
        let saved = Settings { mode: Mode::Goals, map: "court".into(), ..Settings::default() };
        assert_eq!(own_match("--map spire", saved.clone()).terms.mode, Mode::Deathmatch);
        assert!(own_match("--solo --mode goals --map spire", saved).start().is_err());
    }

    #[test]
    fn flags_preset_the_menu_over_the_last_choices() {
        let played = own_match("--skill hard --time-limit 0 --warm-up 2 --bots 1", last_choices());
        let terms = Terms {
            mode: Mode::Teams,
            sides: None,
            score_limit: Some(5),
            time_limit_s: None,
            warm_up_s: Some(2),
        };
        assert_eq!((&*played.map, played.bots, played.skill, played.terms), ("spire", 1, Skill::Hard, terms));
    }
}
