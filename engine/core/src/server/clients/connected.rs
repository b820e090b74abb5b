//! A player or spectator who has a connection.

use super::inactivity::Inactivity;
use super::input_buffer::InputBuffer;
use super::state::{ClientState, Presence};
use super::transfers::Transfers;
use crate::input::{InputFrame, input_words};
use crate::primitives::prefetch::prefetch;
use crate::primitives::text::excerpt;
use crate::rpc::RpcSender;
use crate::server::ids::ConnectionId;
use crate::server::outbox::{Outbox, ServerEvent};
use crate::server::round_trip::RoundTrip;
use crate::server::simulation::ServerSim;
use crate::simulation::game::Command;
use crate::wire::acks::{Acks, LossMeter};
use crate::wire::control::{ControlChannel, ControlMessage};
use crate::wire::inputs::{self, InputHeader};
use crate::wire::snapshot::Echo;
use crate::wire::spectating::SeatLoss;
use crate::{Game, Tick};
use arrayvec::ArrayVec;
use std::time::Duration;

/// A client is loading a new world or a full state. It gets no snapshots meanwhile, and no tick waits for it.
#[derive(Clone, Copy)]
pub(in crate::server) struct Loading {
    /// The tick that its `Loaded` message must name. `None` until it has been sent what to load.
    pub tick: Option<Tick>,
    /// The tick count at which it began, or at which its download last made progress.
    pub since: Tick,
}

/// What an input datagram says of the snapshots, and the tick after which it came.
#[derive(Clone, Copy)]
pub(in crate::server) struct AckReport {
    pub acks: Acks,
    pub queueing: f64,
    pub tick: Tick,
}

/// All but `state` starts afresh when the client reconnects.
pub(in crate::server) struct ConnectedClient {
    pub connection: ConnectionId,
    pub state: ClientState,
    pub channel: ControlChannel,
    pub inputs: InputBuffer,
    pub loading: Option<Loading>,
    pub transfers: Transfers,
    /// The netcode measures it.
    pub round_trip: RoundTrip,
    /// The seconds for which the client says that its snapshots wait in queues.
    pub queueing: f64,
    /// Whether the client wants to be told what its rays were tested against.
    pub traces_shots: bool,
    /// Whether a netcode may wait for this player's input. It is cleared by loading, silence and a change of
    /// seat, and set by the next new input.
    pub is_in_step: bool,
    /// The clock ticks in a row at which a netcode found the input missing.
    pub missed_inputs: u32,
    /// The sequence number and arrival time of the last datagram, until they have been echoed.
    pub unechoed: Option<(u16, Duration)>,
    /// They are applied with the next snapshot, for cache locality.
    pub unread_acks: ArrayVec<AckReport, 4>,
    received: Acks,
    loss: LossMeter,
}

impl ConnectedClient {
    pub fn new<G: Game>(connection: ConnectionId, mut state: ClientState, sim: &ServerSim<G>) -> Self {
        state.begin_connection(sim.tick_count());
        let words = input_words(&G::Input::default(), &mut Vec::new());
        let mut client = Self {
            connection,
            state,
            channel: ControlChannel::default(),
            inputs: InputBuffer::new(InputFrame { tick: sim.tick(), words, ..InputFrame::default() }),
            loading: None,
            transfers: Transfers::default(),
            round_trip: RoundTrip::new(sim.rate()),
            queueing: 0.0,
            traces_shots: false,
            is_in_step: false,
            missed_inputs: 0,
            unechoed: None,
            unread_acks: ArrayVec::new(),
            received: Acks::default(),
            loss: LossMeter::default(),
        };
        if sim.world_info.attachment.is_some() {
            client.begin_world(sim);
        }
        client
    }

    pub fn prefetch(&self) {
        prefetch(self);
        self.inputs.prefetch();
    }

    /// Sends a reliable message.
    pub fn send(&mut self, message: &ControlMessage, outbox: &mut Outbox) {
        outbox.send(self.connection, self.channel.pack(message, true));
    }

    /// Tells the rules and the log what has come of any change to the client's seat, download or silence.
    pub fn update_presence(&mut self, commands: &mut Vec<Command>, outbox: &mut Outbox) {
        let (connection, state) = (self.connection, &mut self.state);
        let (player, had_joined) = (state.player, state.has_joined());
        let presence = match (self.transfers.is_blocking() || state.is_silent, state.is_spectator) {
            (true, _) if !had_joined => return,
            (_, true) => Presence::Spectating,
            (true, false) => Presence::Away,
            (false, false) => Presence::Playing,
        };
        if presence == state.presence {
            return;
        } else if presence == Presence::Spectating {
            state.leave(true, commands);
            outbox.report(ServerEvent::Spectating { connection, player, name: excerpt(&state.name) });
        } else if had_joined {
            commands.push(Command::Away { player, is_away: presence == Presence::Away });
        } else {
            commands.push(Command::Join { player, name: state.name.clone(), is_bot: false });
            outbox.report(ServerEvent::Joined { connection, player, name: excerpt(&state.name) });
        }
        state.presence = presence;
    }

    /// Notes that a packet has come, which ends any silence.
    pub fn note_packet(&mut self, tick_count: Tick, commands: &mut Vec<Command>, outbox: &mut Outbox) {
        self.state.last_packet_at = tick_count;
        if std::mem::take(&mut self.state.is_silent) {
            self.update_presence(commands, outbox);
        }
    }

    /// Moves the client to or from the spectators, and tells it. Follow it with [`Self::update_presence`].
    pub fn switch_place(
        &mut self,
        to_spectator: bool,
        loss: Option<SeatLoss>,
        now: Tick,
        outbox: &mut Outbox,
    ) {
        let state = &mut self.state;
        (state.is_spectator, state.placed_at, state.inactivity) = (to_spectator, now, Inactivity::default());
        (state.wants_seat, state.can_displace) = (loss == Some(SeatLoss::OverShare), false);
        (self.is_in_step, self.missed_inputs) = (false, 0);
        self.send(&ControlMessage::Switched { to_spectator, loss }, outbox);
    }

    /// Snapshots stop until the client has loaded the world. They could overtake the message that announces it,
    /// and the new objects mean nothing with the old game value.
    pub fn begin_world<G: Game>(&mut self, sim: &ServerSim<G>) {
        self.begin_loading(Some(sim.world_info.begins), sim.tick_count());
        self.transfers.begin_world(sim.world_info.attachment.is_some());
    }

    /// The time limit runs from the first load that the client has not answered.
    pub fn begin_loading(&mut self, tick: Option<Tick>, tick_count: Tick) {
        self.loading = Some(Loading { tick, since: self.loading.map_or(tick_count, |it| it.since) });
        self.is_in_step = false;
    }

    pub fn finish_loading(&mut self, tick: Tick) {
        self.loading.take_if(|loading| loading.tick == Some(tick) && !self.transfers.is_blocking());
    }

    /// Returns the datagram's header. A malformed datagram counts as lost.
    pub fn receive_inputs<G: Game>(
        &mut self,
        bytes: &[u8],
        now: Duration,
        sim: &ServerSim<G>,
        frames: &mut Vec<InputFrame>,
        outbox: &mut Outbox,
    ) -> Option<InputHeader> {
        let layout = &sim.schema().input;
        let header = inputs::read(bytes, sim.tick(), layout, frames)?;
        let ahead = self.received.receive(header.sequence);
        if let Some(ahead) = ahead {
            self.loss.count(ahead);
            self.unechoed = Some((header.sequence, now));
            (self.queueing, self.traces_shots) = (header.queueing, header.traces_shots);
        }
        let (newest_before, mut has_moved) = (self.inputs.newest, false);
        for frame in frames.iter().filter(|frame| frame.tick > newest_before) {
            self.inputs.receive(frame, sim.tick(), sim.rate());
            has_moved |= self.state.inactivity.note_input(frame, layout);
        }
        if self.inputs.newest > newest_before {
            (self.is_in_step, self.missed_inputs) = (self.loading.is_none() && !self.state.is_spectator, 0);
        }
        if has_moved {
            self.note_activity(outbox);
        }
        // Turns are acknowledged cumulatively, so only the newest datagram counts.
        Some(InputHeader { turn_ack: header.turn_ack.filter(|_| ahead > Some(0)), ..header })
    }

    /// Ignores any message that is not an RPC.
    pub fn receive_rpc<G: Game>(
        &mut self,
        message: ControlMessage,
        reliable: bool,
        now: Duration,
        sim: &ServerSim<G>,
        outbox: &mut Outbox,
    ) {
        let (state, ControlMessage::Rpc { rpc, after }) = (&mut self.state, message) else { return };
        let by_spectator = state.presence == Presence::Spectating;
        let info = sim.schema().server_rpcs.get(usize::from(rpc.kind));
        if !state.has_arrived() || info.is_some_and(|it| it.sender != RpcSender::client(by_spectator)) {
            return;
        }
        // A spectator's name is added only after the rate limit, since its client does not count those bytes.
        if info.is_some_and(|it| it.reliable == reliable && state.rpcs.check_limits(&rpc, it, now)) {
            let rpc = if by_spectator { rpc.with_sender_name(&state.name) } else { rpc };
            state.rpcs.push(rpc, after, sim.tick(), sim.rate());
        }
        self.note_activity(outbox);
    }

    pub fn note_activity(&mut self, outbox: &mut Outbox) {
        if self.state.inactivity.reset() {
            self.send(&ControlMessage::InactivityWarning(None), outbox);
        }
    }

    /// The echo for clock sync, to go in a datagram whose tick was `due` then.
    pub fn echo(&self, due: Duration) -> Option<Echo> {
        self.unechoed.map(|(sequence, arrived)| Echo {
            sequence,
            held: due.as_secs_f64() - arrived.as_secs_f64(),
            loss: self.loss.fraction(),
        })
    }
}
