//! The methods by which a host queries and controls a [`Server`].

use super::clients::{ClientState, ConnectedClient};
use super::director::Stage;
use super::downloads::{self, ClientTraffic};
use super::host::{CommandQueue, CommandSender, Host, Peer, Proof};
use super::ids::{AddressGroup, ConnectionId, JoinOrigin};
use super::seating::MAX_SHARE;
use super::simulation::{HostState, LAST_TICK, NextWorld, SyncTest, attachment_of};
use super::{OverloadMeasures, Participant, PressCounts, Server, ServerEvent};
use crate::config::match_info::MatchInfo;
use crate::replay::Frame;
use crate::replay::saved_world::{RestoreError, SavedWorld};
use crate::rpc::Recipients;
use crate::simulation::attachment::Attachment;
use crate::{ConfigError, Context, Desync, Game, Packet, PlayerId, Rpc, RpcError};
use crate::{Scene, ServerConfig, Tick, World};
use core::net::IpAddr;
use std::{any::Any, time::Duration};

/// Connections.
impl<G: Game> Server<G> {
    /// Takes a new connection from the transport. It has 5 s to ask for a seat.
    pub fn connect(&mut self, now: Duration) -> ConnectionId {
        self.handshakes.begin(now, JoinOrigin::default())
    }

    /// As [`Self::connect`], for a client that may take a place from an address that holds more than its share,
    /// or from `displaces`.
    #[doc(hidden)]
    pub fn connect_from(
        &mut self,
        now: Duration,
        address: AddressGroup,
        displaces: Option<AddressGroup>,
    ) -> ConnectionId {
        self.handshakes.begin(now, JoinOrigin { address: Some(address), displaces, has_reservation: false })
    }

    /// Gives the [login](crate::host::Login) of a new connection what its transport knows of it.
    #[doc(hidden)]
    pub fn describe_peer(&mut self, connection: ConnectionId, address: IpAddr, proof: Option<Proof>) {
        self.handshakes.describe_peer(connection, Peer { address: Some(address), proof });
    }

    /// Call it before handling a tick's packets.
    #[doc(hidden)]
    pub fn prefetch_clients(&self) {
        self.clients.connected.values().for_each(ConnectedClient::prefetch);
    }

    /// It holds until the next call.
    #[doc(hidden)]
    pub fn set_overload_measures(&mut self, measures: OverloadMeasures) {
        self.netcode.set_overload_measures(measures);
    }

    /// When [`Self::advance`] next has work.
    pub fn deadline(&self) -> Duration {
        self.sim.clock.time_of(self.sim.tick_count() + 1)
    }

    /// The next packet to send.
    pub fn poll_transmit(&mut self) -> Option<(ConnectionId, Packet)> {
        self.clients.outbox.packets.pop_front()
    }

    /// The next event to log.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.clients.outbox.events.pop_front()
    }

    /// Ends a connection, and tells its client why. RPCs to it are sent first. No place is held for it.
    pub fn close(&mut self, connection: ConnectionId, reason: &str) {
        match self.player_of(connection) {
            Some(player) => _ = self.kick(player, reason),
            None => self.handshakes.close(connection, reason, &mut self.clients.outbox),
        }
    }

    /// Removes a player or spectator and holds no place for them. They are told why, now or when they try to
    /// reconnect. Returns whether anyone had that id.
    pub fn kick(&mut self, player: PlayerId, reason: &str) -> bool {
        let was_present = self.clients.kick(player, reason, &self.sim);
        self.netcode.forget_departed(&self.clients);
        was_present
    }

    /// Ends every connection, gives up every held place, and tells the clients why. The match goes on.
    pub fn kick_everyone(&mut self, reason: &str) {
        let admitted = self.clients.by_connection.keys().copied();
        let mut open: Vec<_> = self.handshakes.connections().chain(admitted).collect();
        open.sort_unstable();
        open.into_iter().for_each(|connection| self.close(connection, reason));
        let held: Vec<_> = self.clients.states().map(|it| it.player).collect();
        held.into_iter().for_each(|player| _ = self.kick(player, reason));
    }

    /// Kicks everyone, and tells them and any later clients why.
    /// With a [host](Self::set_host) or a [command sender](Self::command_sender), it then runs one last tick for them.
    pub fn shut_down(&mut self, reason: &str) {
        self.refuse_newcomers(reason);
        self.kick_everyone(reason);
        if self.sim.host.is_some() || self.command_queue.is_some() {
            self.clients.commands.extend(self.command_queue.take().iter().flat_map(CommandQueue::take));
            self.clients.collect_inputs(self.sim.state_mut());
            self.simulate_tick();
            self.sim.with_host(|host, context| host.shutting_down(context));
            self._finished_host = self.sim.host.take();
        }
    }

    /// From now on admits only clients that reconnect, and tells the others `reason`.
    pub fn refuse_newcomers(&mut self, reason: &str) {
        self.handshakes.newcomer_refusal = Some(reason.to_owned());
    }

    /// Undoes [`Self::refuse_newcomers`].
    pub fn admit_newcomers(&mut self) {
        self.handshakes.newcomer_refusal = None;
    }

    /// Changes what newcomers must give to join. Whoever is there stays, and can still reconnect.
    ///
    /// # Errors
    /// If it is too long. Nothing has changed then.
    pub fn set_password(&mut self, password: Option<String>) -> Result<(), ConfigError> {
        let config = ServerConfig { password, ..self.config.clone() };
        config.validate()?;
        self.seating.fair_share.is_enforced = config.password.is_none();
        self.handshakes.password.clone_from(&config.password);
        self.config = config;
        Ok(())
    }

    /// Lets clients that join from now on reconnect within the [window](ServerConfig::reconnect_window),
    /// and makes players [away](crate::Behaviour::player_away) after 3 s of silence.
    ///
    /// Their tickets are made from `secret`, which must be random and new for each server. The engine cannot
    /// make one, since clients know its seed.
    pub fn issue_tickets(&mut self, secret: [u8; 32]) {
        self.clients.reconnection.enable(secret, self.config.reconnect_window);
    }

    /// Whether a client whose first message is `hello` would get back a place that it has here, or be told
    /// why it was removed.
    pub fn is_returning(&self, hello: &[u8]) -> bool {
        let ticket = self.handshakes.read_hello(hello).ok().and_then(|request| request.ticket);
        self.clients.reconnection.verify(ticket).is_some_and(|player| {
            self.clients.state_of(player).is_some_and(ClientState::has_arrived)
                || self.clients.reconnection.kick_reason(player).is_some()
        })
    }

    /// Whether there is no connection, no held place, and no leaver that the host has yet to hear of. Such a server may go without
    /// [`Self::advance`] for any time, and then goes on from the tick at which it stopped.
    pub fn is_empty(&self) -> bool {
        self.handshakes.connections().next().is_none()
            && self.clients.states().next().is_none()
            && self.sim.host.as_ref().is_none_or(|it| it.accounts.is_empty())
    }
}

/// Players and seats.
impl<G: Game> Server<G> {
    /// The player or spectator on `connection`, once it has been admitted.
    pub fn player_of(&self, connection: ConnectionId) -> Option<PlayerId> {
        self.clients.by_connection.get(&connection).copied()
    }

    /// Everyone but the bots: first those who are connected, then those whose place is held.
    pub fn people(&self) -> impl Iterator<Item = Participant<'_>> {
        self.clients.people(self.sim.rate())
    }

    /// How many bots play.
    pub fn bots(&self) -> u32 {
        self.clients.bots.len() as u32
    }

    /// The seats that are neither taken by a person nor held for one.
    pub fn free_seats(&self) -> u32 {
        self.seating.free_seats(&self.clients)
    }

    /// How many newcomers want a seat and wait for the host's answer to their login.
    #[doc(hidden)]
    pub fn logins_for_seats(&self) -> u32 {
        self.handshakes.logins_for_seats()
    }

    /// Whether a client of [`Self::connect_from`] would get a seat, either a free one or another player's.
    #[doc(hidden)]
    pub fn has_seat_for(&self, address: AddressGroup, displaces: Option<AddressGroup>) -> bool {
        let origin = JoinOrigin { address: Some(address), displaces, has_reservation: false };
        self.seating.find_place(origin, false, &self.clients).is_some()
    }

    /// Lets an address keep the largest [fair share](super::fair_share) of seats even if the match is small.
    /// This suits a match that is one of many which a newcomer could join instead.
    #[doc(hidden)]
    pub fn use_max_fair_share(&mut self) {
        self.seating.fair_share.seats = MAX_SHARE;
    }

    /// How many of a connected client's button presses were applied and dropped.
    #[doc(hidden)]
    pub fn press_counts(&self, player: PlayerId) -> Option<PressCounts> {
        self.clients.connected.get(&player).map(|client| client.inputs.press_counts())
    }
}

/// The match.
impl<G: Game> Server<G> {
    /// The authoritative state.
    pub fn world(&self) -> &World {
        &self.sim.state().world
    }

    /// The game value.
    pub fn game(&self) -> &G {
        &self.sim.state().game
    }

    /// The last tick simulated.
    pub fn tick(&self) -> Tick {
        self.sim.tick()
    }

    /// The settings.
    pub fn config(&self) -> &ServerConfig {
        &self.config
    }

    /// The settings that clients are told.
    pub fn info(&self) -> MatchInfo {
        self.sim.info
    }

    /// The last tick, for a [`Watch`](crate::Watch) on the server: it reports what changed since the
    /// previous call, with the events of up to 2 s since.
    pub fn scene(&mut self) -> &Scene {
        self.sim.scene()
    }

    /// Changes the world at once, for tests and tools. Clients see it as part of the next tick,
    /// for which the input-only netcodes send a full state.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Context<'_, G>)) {
        self.sim.edit(edit);
    }

    /// Runs `director` before every tick, to play bots and pick the next map. Within a world it acts
    /// only as people do, by joining, leaving and giving input, and so may keep any state that it likes.
    pub fn set_director(&mut self, director: impl FnMut(&mut Stage<'_, G>) + Send + 'static) {
        self.director = Some(Box::new(director));
    }

    /// Hands `observer` a copy of every later tick for a replay, along with the game value and the world.
    /// It runs within the tick, so it should only pass the frame on.
    pub fn observe(&mut self, observer: impl FnMut(&G, &World, Frame) + Send + 'static) {
        self.sim.observer = Some(Box::new(observer));
    }

    /// Sends an RPC to every client, spectators too, with the next tick.
    ///
    /// # Errors
    /// If it is too large.
    ///
    /// # Panics
    /// If [`Schema::rpc`](crate::Schema::rpc) does not declare `R`.
    pub fn broadcast<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        self.sim.state_mut().send(Recipients::All, rpc)
    }

    /// As [`Self::broadcast`], but once to each of `players`. Bots and those who have left are skipped.
    ///
    /// # Errors
    /// If it is too large.
    pub fn send<R: Rpc>(
        &mut self,
        players: impl IntoIterator<Item = PlayerId>,
        rpc: &R,
    ) -> Result<(), RpcError> {
        self.sim.state_mut().send(Recipients::some(players), rpc)
    }

    /// Plays `ticks` ticks with the director's bots. After each it restores the world of 8 ticks
    /// before from its networked state, resimulates, and compares every field.
    ///
    /// # Errors
    /// At the first difference. Its cause is state outside the networked objects: a `Cell` or a
    /// static, the clock, unseeded randomness, or a hash map's order.
    pub fn sync_test(mut self, ticks: u32) -> Result<(), Desync> {
        let mut test = SyncTest::new(self.tick());
        // The first tick only records the world to start from.
        (0..=ticks).try_for_each(|_| {
            self.prepare_tick();
            test.step(&mut self.sim, std::mem::take(&mut self.clients.commands))?;
            self.finish_host_tick();
            Ok(())
        })
    }
}

/// Around the match.
impl<G: Game> Server<G> {
    /// Lets `host` decide on logins, and tells it what happens.
    ///
    /// # Panics
    /// If anyone has connected already.
    pub fn set_host(&mut self, host: impl Host<G>) {
        assert!(self.is_empty(), "set the host before anyone connects");
        let (accounts, requests) = Default::default();
        self.sim.host = Some(HostState { host: Box::new(host), accounts, requests });
    }

    /// Calls `work` with the [host](Self::set_host) now, as if before a tick, such as for an operator's command.
    /// It gives `None` if the host is not an `H`, or the server has shut down.
    pub fn with_host<H: Host<G>, T>(
        &mut self,
        work: impl FnOnce(&mut H, &mut Stage<'_, G>) -> T,
    ) -> Option<T> {
        self.with_stage(|host, stage| Some(work((host? as &mut dyn Any).downcast_mut()?, stage)))
    }

    /// A handle for sending the rules commands while the server runs on another thread.
    pub fn command_sender(&mut self) -> CommandSender {
        self.command_queue.get_or_insert_with(|| CommandQueue::new(self.sim.schema().clone())).sender.clone()
    }

    /// Every object and the tick, for [`Self::restore`] in this or any later build of the game. The game value is not
    /// included, so store beside it what you need to make that again.
    pub fn save(&self) -> Vec<u8> {
        SavedWorld::write(self.sim.state(), &self.sim.roster)
    }

    /// As [`Self::new`], but it goes on from a [saved](Self::save) world, with its ids and its tick, so references and timers
    /// hold. No `world_loaded` or `start` runs. The players and bots who were in it leave in the first tick.
    ///
    /// Types, fields and variants are matched by name. A new field is zero, and what this build lacks is left out.
    /// [`Game::NAME`] must be the same up to any slash, so version it as in `dungeon/2`.
    ///
    /// # Errors
    /// If `saved` is damaged, of another game or of another tick rate, or as [`Self::new`].
    pub fn restore(game: G, config: ServerConfig, saved: &[u8]) -> Result<Self, RestoreError> {
        let saved = SavedWorld::read::<G>(saved, config.tick_rate.hz())?;
        if saved.tick >= LAST_TICK.0 {
            return Err(RestoreError::Damaged("it has run out of ticks".into()));
        }
        Ok(Self::start(game, config, Some(saved))?)
    }
}

/// The next world, and downloads.
impl<G: Game> Server<G> {
    /// Goes on with another game value, such as the next map. Players keep their seats and ids.
    ///
    /// Every object is despawned, except those of [lasting](crate::Declared::lasting) types, and the
    /// world-loaded hooks run again. Each client has no scene for about a round trip, or until it has the
    /// [attachment](Game::attachment), and then a [first](Scene::is_first) one.
    ///
    /// # Errors
    /// If the game's setup or attachment is too large. Nothing has changed then.
    pub fn load(&mut self, game: G) -> Result<(), ConfigError> {
        NextWorld::new(game).map(|world| self.begin_world(world))
    }

    /// Lets clients download the [attachment](Game::attachment) of `game` while they play on, so that they have
    /// it, or part of it, when it is [loaded](Self::load). Call it once, such as when a match's result appears.
    ///
    /// # Errors
    /// If the attachment is too large.
    pub fn preload(&mut self, game: &G) -> Result<(), ConfigError> {
        attachment_of(game).map(|next| self.downloads.set_upcoming(next))
    }

    /// Limits each client's downloads to the bytes a second that `rate_for` gives for its address. What the limit
    /// delays is sent by a later [`Self::advance`] or [`Self::send_downloads`].
    #[doc(hidden)]
    pub fn limit_downloads(&mut self, rate_for: impl Fn(Option<AddressGroup>) -> f64) {
        for client in self.clients.connected.values_mut() {
            client.transfers.rate_limit = Some(rate_for(client.state.address));
        }
    }

    /// Sends what is due of each download. Calling it between ticks makes the bursts smaller.
    #[doc(hidden)]
    pub fn send_downloads(&mut self, now: Duration) {
        let clients = &mut self.clients;
        clients.connected.values_mut().for_each(|it| downloads::send_parts(it, now, &mut clients.outbox));
    }

    /// The connections that are being sent an attachment.
    #[doc(hidden)]
    pub fn downloading(&self) -> impl Iterator<Item = ConnectionId> {
        self.clients.connected.values().filter(|it| it.transfers.sender().is_some()).map(|it| it.connection)
    }

    /// Each client's address and traffic. Clients that are loading or silent are left out.
    #[doc(hidden)]
    pub fn client_traffic(
        &self,
        now: Duration,
    ) -> impl Iterator<Item = (Option<AddressGroup>, ClientTraffic)> {
        let clients = self.clients.connected.values();
        clients.filter_map(move |it| Some((it.state.address, ClientTraffic::of(it, now, &self.sim)?)))
    }

    /// The world's attachment, and the next world's.
    pub(crate) fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.downloads.attachments()
    }
}
