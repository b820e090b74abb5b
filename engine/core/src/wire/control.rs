//! What travels beside snapshots and inputs once a client is let in: calls, shot traces, the
//! change of worlds and seats, attachments, and whole states.
//!
//! A reliable aside is a message. An unreliable one is a datagram whose first bit is 1, where
//! snapshots and inputs have a 0, with a sequence number to catch duplicates.

use super::Packet;
use super::acks::Acks;
use super::handshake::WorldNotice;
use super::message;
use crate::attachment::AttachmentId;
use crate::rpc::Call;
use crate::spectating::{SeatLoss, SeatRefusal, Vantage};
use crate::{NetId, Tick};
use bytes::{BufMut, BytesMut};
use serde::{Deserialize, Serialize};

/// Unreliable, then reliable. Each leaves room for the envelope.
pub(crate) const MAX_CALL_BYTES: [usize; 2] = [1_000, 16_000];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Aside {
    /// The server holds a client's call until it has simulated `after`.
    Call { call: Call, after: Tick },
    /// The hit shapes nearest to a ray of `tick`, as the server tested them.
    Tested { tick: Tick, shapes: Vec<(NetId, [f32; 6])> },
    /// Another world begins. No snapshot follows until it is `Loaded`.
    Load(WorldNotice),
    /// The client has the game value of the world that `begins` then, or the whole state of that tick.
    Loaded { begins: Tick },
    /// The client is too far behind, or did not arrive at the hash of a `disputed` tick.
    WantState { disputed: Option<Tick> },
    /// The next bytes of a whole state.
    StatePart(Vec<u8>),
    /// The parts make the state to go on from.
    EndOfState,
    /// They make that of the disputed tick, for comparing.
    EndOfDisputedState,
    /// What the client found by comparing.
    Desynced(String),
    /// How far the client is with the attachment of the world of that number.
    Fetching { world: u32, step: Fetching },
    /// The rest of the message is the next bytes of the attachment.
    AttachmentPart,
    /// The client wants to give up its seat, or take one.
    WantSwitch { to_spectator: bool },
    /// It has, or has been made to.
    Switched { to_spectator: bool, loss: Option<SeatLoss> },
    /// It may not.
    SwitchRefused(SeatRefusal),
    /// Told to spectators whenever it changes.
    FreeSeats(u32),
    /// What a spectator looks at.
    Vantage(Vantage),
    /// The next world's attachment, which the client may fetch while it plays on.
    Upcoming { offer: u32, attachment: AttachmentId },
    /// How far the client is with the attachment of that offer.
    Prefetching { offer: u32, step: Fetching },
    /// The seconds until the player loses their seat for giving no input, or `None` once they will not.
    InactivityWarning(Option<u32>),
    /// The player has done something that their input does not show.
    Active,
    /// Replaces the name that the client joined with.
    Name(String),
}

/// The steps of a fetch, in order. A client that has the attachment says only the last.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Fetching {
    /// It lacks the bytes from this offset on. It may ask once for each world.
    Wanted {
        from: u32,
    },
    /// So many of those have arrived.
    Received {
        bytes: u32,
    },
    Done,
}

/// The bytes go as they are, since serde would take them one by one.
pub(crate) fn pack_attachment_part(part: &[u8]) -> Packet {
    let opening = message::encode(&Aside::AttachmentPart).expect("it is one byte");
    Packet::Message([&opening, part].concat().into())
}

/// One connection's asides, both ways.
#[derive(Default)]
pub(crate) struct AsideChannel {
    next_sequence: u16,
    received: Acks,
    /// Datagrams are cut from it, and it has their memory back once they are dropped.
    spool: BytesMut,
}

impl AsideChannel {
    pub fn carries(datagram: &[u8]) -> bool {
        datagram.first().is_some_and(|byte| byte & 1 == 1)
    }

    pub fn pack(&mut self, aside: &Aside, reliable: bool) -> Packet {
        const FITS: &str = "calls are checked against MAX_CALL_BYTES when they are made";
        if reliable {
            return Packet::Message(message::encode(aside).expect(FITS).into());
        }
        self.next_sequence = self.next_sequence.wrapping_add(1);
        self.spool.reserve(Packet::MAX_DATAGRAM_BYTES);
        message::encode_into(&(1u8, self.next_sequence, aside), &mut (&mut self.spool).writer()).expect(FITS);
        Packet::Datagram(self.spool.split().freeze())
    }

    /// `None` if it is malformed, or may have arrived before.
    pub fn unpack_datagram(&mut self, datagram: &[u8]) -> Option<Aside> {
        let (_, sequence, aside): (u8, u16, Aside) = message::decode(datagram)?;
        self.received.receive(sequence)?;
        self.received.since(Acks::default()).any(|noted| noted == sequence).then_some(aside)
    }
}
