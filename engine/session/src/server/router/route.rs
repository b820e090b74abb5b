//! The rooms that a client is offered to, in order. It is decided from the server's status alone.

use super::fair_share::seat_to_take;
use crate::server::command::IfFull;
use crate::server::joining::JoiningClient;
use crate::{Destination, RoomStatus, ServerStatus};
use std::cmp::Reverse;
use std::collections::VecDeque;

/// Leaves room for the rest of a refusal.
const MAX_NAMES_LISTED: usize = 5;

pub(super) type Route = VecDeque<RouteStep>;

/// A pool is given by its index in the status.
pub(super) enum RouteStep {
    Offer(String, IfFull),
    QueueInPool(usize),
    OpenRoomInPool(usize),
    Refuse(String),
}

/// `default_rooms` are those that a client who names no room may go to.
pub(super) fn route(client: &JoiningClient, status: &ServerStatus, default_rooms: &[String]) -> Route {
    match &client.destination {
        Destination::Room(name) => route_to_room(client, status, name),
        Destination::QuickMatch(pool) => route_to_pool(status, pool.as_deref()),
        Destination::Any => {
            // A room may have gained or lost its password since the start.
            let is_like_first = |room: &&RoomStatus| room.needs_password == status.needs_password;
            let rooms =
                || status.rooms.iter().filter(|it| default_rooms.contains(&it.name)).filter(is_like_first);
            let Some(first) = rooms().next() else { return route_to_pool(status, None) };
            let with_free_seat =
                rooms().filter(|it| it.players < it.seats).map(|it| offer(it, IfFull::PassOn));
            let by_displacing = rooms().map(|it| offer(it, IfFull::DisplaceOrPassOn(None)));
            let for_players = with_free_seat.chain(by_displacing).filter(|_| !client.is_spectator);
            for_players.chain([offer(first, IfFull::DisplaceOrRefuse)]).collect()
        }
    }
}

fn route_to_room(client: &JoiningClient, status: &ServerStatus, name: &str) -> Route {
    let room = status.rooms.iter().find(|it| it.name == name);
    let pool_name = name.rsplit_once('-').filter(|(_, number)| number.parse::<u64>().is_ok()).map(|it| it.0);
    let pool = status.pools.iter().position(|it| Some(&*it.name) == pool_name);
    match (room, pool) {
        // After a restart, the pool's room that a client reconnects to is gone, or may be full of others.
        (_, Some(pool)) if client.has_ticket && room.is_none_or(|it| it.pool.is_some()) => {
            [RouteStep::Offer(name.into(), IfFull::PassOn), RouteStep::QueueInPool(pool)].into()
        }
        (Some(room), _) => [offer(room, IfFull::DisplaceOrRefuse)].into(),
        (None, _) => [no_such("room", name, status.rooms.iter().map(|it| &*it.name))].into(),
    }
}

fn route_to_pool(status: &ServerStatus, name: Option<&str>) -> Route {
    let pool = status.pools.iter().position(|it| name.is_none_or(|name| name == it.name));
    [match (pool, name) {
        (Some(pool), _) => RouteStep::QueueInPool(pool),
        (None, Some(name)) => no_such("pool", name, status.pools.iter().map(|it| &*it.name)),
        (None, None) => RouteStep::Refuse("the server has no quick match".into()),
    }]
    .into()
}

/// Quick match: the fullest room with a seat, then a seat of an address that is over its share, then a new room.
pub(super) fn route_within_pool(
    client: &JoiningClient,
    status: &ServerStatus,
    pool: usize,
    max_rooms: usize,
) -> Route {
    let name = &status.pools[pool].name;
    let rooms = status.rooms.iter().filter(|it| it.pool.as_ref() == Some(name));
    let mut open: Vec<_> = rooms.filter(|it| it.players < it.seats || client.is_spectator).collect();
    open.sort_by_key(|it| Reverse(it.players));
    let mut route: Route = open.iter().map(|it| offer(it, IfFull::PassOn)).collect();
    if status.rooms.len() >= max_rooms
        && !client.is_spectator
        && let Some((room, from)) = seat_to_take(&status.rooms, name, client.connection.address_group())
    {
        route.push_back(RouteStep::Offer(room.into(), IfFull::DisplaceOrPassOn(Some(from))));
    }
    route.push_back(RouteStep::OpenRoomInPool(pool));
    route
}

fn offer(room: &RoomStatus, if_full: IfFull) -> RouteStep {
    RouteStep::Offer(room.name.clone(), if_full)
}

fn no_such<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str>) -> RouteStep {
    let names: Vec<_> = names.collect();
    let listed = names[..names.len().min(MAX_NAMES_LISTED)].join(", ");
    let others = match names.len() {
        0 => String::new(),
        1..=MAX_NAMES_LISTED => format!("; it has {listed}"),
        all => format!("; it has {listed} and {} more", all - MAX_NAMES_LISTED),
    };
    RouteStep::Refuse(format!("the server has no {kind} {wanted:?}{others}"))
}
