//! Control messages: all that an admitted client and the server exchange besides snapshots and inputs.
//!
//! A reliable one goes on the stream. An unreliable one is a datagram whose first bit is 1, where
//! snapshots and inputs have a 0, with a sequence number to catch duplicates.

use super::acks::Acks;
use super::handshake::WorldInfo;
use crate::primitives::message;
use crate::rpc::EncodedRpc;
use crate::simulation::attachment::AttachmentId;
use crate::wire::spectating::{SeatLoss, SeatRefusal, SpectatorTarget};
use crate::{NetId, Packet, Tick};
use bytes::{BufMut, BytesMut};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ControlMessage {
    /// The server holds a client's RPC until it has simulated `after`.
    Rpc { rpc: EncodedRpc, after: Tick },
    /// The hit shapes nearest to a ray of `tick`, as the server tested them.
    TestedShapes { tick: Tick, shapes: Vec<(NetId, [f32; 6])> },
    /// The server has loaded another world. It sends no snapshot until the client answers `Loaded`.
    LoadWorld(WorldInfo),
    /// The client has loaded the world whose first tick is `begins`, or the full state of that tick.
    Loaded { begins: Tick },
    /// Asks for a full state: the client is too far behind, or its hash of the `disputed` tick differs.
    WantState { disputed: Option<Tick> },
    /// The next bytes of a full state.
    StatePart(Vec<u8>),
    /// The parts sent so far are the state to continue from.
    EndOfState,
    /// The parts sent so far are the server's state at the disputed tick, to compare with.
    EndOfDisputedState,
    /// The first difference that the client found in the disputed state.
    Desynced(String),
    /// The client's progress in downloading the attachment of that world.
    Download { world: u32, step: DownloadStep },
    /// The rest of the message is the next bytes of the attachment.
    AttachmentPart,
    /// The client wants to give up its seat, or take one.
    WantSwitch { to_spectator: bool },
    /// The client has switched. `loss` says why, if the server forced it.
    Switched { to_spectator: bool, loss: Option<SeatLoss> },
    /// The server refuses the switch.
    SwitchRefused(SeatRefusal),
    /// Sent to spectators whenever it changes.
    FreeSeats(u32),
    /// What a spectator looks at.
    SpectatorTarget(SpectatorTarget),
    /// The next world's attachment, which the client may download while it keeps playing.
    PreloadOffer { offer: u32, attachment: AttachmentId },
    /// The client's progress in downloading the attachment of that offer.
    Preload { offer: u32, step: DownloadStep },
    /// The seconds until the player loses their seat for giving no input, or `None` to cancel.
    InactivityWarning(Option<u32>),
    /// The player has done something that their input does not show.
    Active,
    /// Replaces the name that the client joined with.
    Name(String),
}

/// The steps of a download, in order. A client that already has the attachment sends only `Done`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum DownloadStep {
    /// Requests the bytes from this offset on. A client may ask once for each world.
    Wanted { from: u32 },
    /// This many of the requested bytes have arrived.
    Received { bytes: u32 },
    /// The client has the whole attachment.
    Done,
}

/// Appends the bytes raw, since serde would encode them one by one.
pub(crate) fn pack_attachment_part(part: &[u8]) -> Packet {
    let prefix = message::encode(&ControlMessage::AttachmentPart).expect("it is one byte");
    Packet::Message([&prefix, part].concat().into())
}

/// Encodes and decodes one connection's control messages.
#[derive(Default)]
pub(crate) struct ControlChannel {
    next_sequence: u16,
    received: Acks,
    /// Datagrams are split off it, and it reuses their memory once they are dropped.
    buffer: BytesMut,
}

impl ControlChannel {
    pub fn carries(datagram: &[u8]) -> bool {
        datagram.first().is_some_and(|byte| byte & 1 == 1)
    }

    pub fn pack(&mut self, control: &ControlMessage, reliable: bool) -> Packet {
        const FITS: &str = "an RPC's size is checked when it is made";
        if reliable {
            return Packet::Message(message::encode(control).expect(FITS).into());
        }
        self.next_sequence = self.next_sequence.wrapping_add(1);
        self.buffer.reserve(Packet::MAX_DATAGRAM_BYTES);
        let datagram = (1u8, self.next_sequence, control);
        message::encode_into(&datagram, &mut (&mut self.buffer).writer()).expect(FITS);
        Packet::Datagram(self.buffer.split().freeze())
    }

    /// `None` if it is malformed, or may be a duplicate.
    pub fn unpack_datagram(&mut self, datagram: &[u8]) -> Option<ControlMessage> {
        let (_, sequence, control): (u8, u16, ControlMessage) = message::decode(datagram)?;
        self.received.receive(sequence)?;
        self.received.since(Acks::default()).any(|received| received == sequence).then_some(control)
    }
}
