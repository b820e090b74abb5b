//! The rooms and pools that the settings ask for.

use super::Config;
use super::checker::Checker;
use super::document::{Document, Table};
use super::layers::{Given, Merged};
use super::problem::{ConfigError, excerpt};
use crate::settings::{PoolSize, Settings};
use cinderkeep_host::{HostPlan, MatchSettings, PoolSettings};
use cinderkeep_quic::internal::check_room_name;
use std::{num::NonZeroUsize, path::Path};

const USUAL_LEAST: u32 = 2;

/// The plan, and the warnings about its maps.
pub fn of(
    document: &Document,
    flags: &[Given],
    settings: &Settings,
    file: &Path,
) -> Result<(HostPlan, Vec<String>), ConfigError> {
    let mut checker = Checker::default();
    let top = checker.check(&Merged::of(&[&document.top, flags]), None);
    let pools = document.pools.as_deref().unwrap_or_default();
    for (tables, kind) in [(&*document.rooms, "rooms"), (pools, "pools")] {
        for table in tables {
            if let Err(fault) = check_room_name(&excerpt(&table.name)) {
                checker.fault(Some(table.line), fault.to_string());
            }
        }
        if let Some(extra) = tables.get(settings.max_rooms as usize) {
            checker.fault(
                Some(extra.line),
                format!("there are more {kind} than max_rooms, {}", settings.max_rooms),
            );
        }
    }
    // Every table would repeat a fault of the top level.
    checker.verdict(file)?;

    let mut plan = HostPlan::usual(&settings.name, top.expect("it has no fault"));
    plan.max_rooms = settings.max_rooms;
    plan.threads = settings.threads.and_then(NonZeroUsize::new);
    if !document.rooms.is_empty() {
        let room = |table: &Table| {
            let merged = Merged::of(&[&document.top, flags, &table.given]);
            Some((table.name.clone(), checker.check(&merged, Some(table))?))
        };
        plan.rooms = document.rooms.iter().filter_map(room).collect();
        // It would know nothing of the rooms' passwords.
        plan.pools.clear();
    }
    if document.pools.is_some() {
        let pool =
            |table: &Table| pool(&mut checker, &Merged::of(&[&document.top, flags, &table.given]), table);
        plan.pools = pools.iter().filter_map(pool).collect();
    }
    let is_locked = |settings: &MatchSettings| settings.server.password.is_some();
    if document.rooms.is_empty() && !pools.is_empty() && plan.pools.iter().all(|it| is_locked(&it.settings)) {
        // A room that nobody asked for must not be the only way in without a password.
        plan.rooms.retain(|(_, settings)| is_locked(settings));
    }
    checker.verdict(file).map(|()| (plan, checker.map_warnings().collect()))
}

fn pool(checker: &mut Checker, merged: &Merged, table: &Table) -> Option<PoolSettings> {
    let (settings, size) = (checker.check(merged, Some(table))?, merged.parse::<PoolSize>());
    let most = size.most.unwrap_or(settings.server.max_players);
    let least = size.least.unwrap_or(USUAL_LEAST.min(most));
    if least > most {
        let line = merged.get("least").and_then(|given| given.line);
        checker.fault(line, format!("least = {least}: write a whole number from 1 to most, which is {most}"));
    }
    Some(PoolSettings { name: table.name.clone(), least, most, settings })
}

impl Config {
    /// The plan, with a fresh seed for each room and pool.
    pub fn seeded_plan(&self) -> HostPlan {
        let mut plan = self.plan.clone();
        let rooms = plan.rooms.iter_mut().map(|(_, settings)| settings);
        for settings in rooms.chain(plan.pools.iter_mut().map(|pool| &mut pool.settings)) {
            settings.server.seed = cinderkeep_host::fresh_seed();
        }
        plan
    }
}
