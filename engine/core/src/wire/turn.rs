//! A turn: all that one tick depends on besides the state before it.
//!
//! The input-only netcodes send turns as one stream of bytes, the same for every client. Each turn
//! is its length and then its bits, with inputs as differences from the turn before.

use super::delta;
use crate::PlayerId;
use crate::input::InputWords;
use crate::networked::layout::Layout;
use crate::primitives::bits::{BitReader, BitWriter};
use crate::rpc::EncodedRpc;
use crate::simulation::game::Command;

/// The most that a client buffers of the stream, and so the limit on one turn.
pub(crate) const MAX_STREAM_BYTES: usize = 8 << 20;
/// Bounds what a server can make a client store. It leaves room for 1,024 people and many bots.
const MAX_INPUTS_PER_TURN: u32 = 4_096;

/// Everyone's input, in player order.
pub(crate) type Inputs = Vec<(PlayerId, InputWords)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Turn {
    /// The server changed its world from outside the rules. A full state replaces this turn.
    pub is_resync: bool,
    pub commands: Vec<Command>,
    pub inputs: Inputs,
    /// The world's hash after the tick, on the ticks that are checked.
    pub hash: Option<u64>,
}

impl Turn {
    pub fn append_to(&self, stream: &mut impl Extend<u8>, layout: &Layout, before: &Inputs) {
        let writer = &mut BitWriter::default();
        writer.flag(self.is_resync);
        writer.flag(self.hash.is_some());
        if let Some(hash) = self.hash {
            [hash as u32, (hash >> 32) as u32].into_iter().for_each(|half| writer.bits(half, 32));
        }
        writer.number(self.commands.len() as u32);
        self.commands.iter().for_each(|command| write_command(writer, command));
        write_inputs(writer, layout, &self.inputs, before);

        let mut length = BitWriter::default();
        length.number(writer.as_bytes().len() as u32);
        stream.extend(length.as_bytes().iter().chain(writer.as_bytes()).copied());
    }

    /// The bytes of the turn that `stream` begins with, and the rest. `None` until it is all there.
    pub fn split_first(stream: &[u8]) -> Option<(&[u8], &[u8])> {
        let mut reader = BitReader::new(stream);
        let length = reader.number()?;
        reader.rest().split_at_checked(length as usize)
    }

    /// `rpc_types` is how many types of RPC the game has.
    pub fn read(bytes: &[u8], layout: &Layout, rpc_types: usize, before: &Inputs) -> Option<Self> {
        let reader = &mut BitReader::new(bytes);
        let is_resync = reader.flag()?;
        let hash = match reader.flag()? {
            true => Some(u64::from(reader.bits(32)?) | u64::from(reader.bits(32)?) << 32),
            false => None,
        };
        let commands =
            (0..reader.number()?).map(|_| read_command(reader, rpc_types)).collect::<Option<_>>()?;
        Some(Self { is_resync, commands, inputs: read_inputs(reader, layout, before)?, hash })
    }
}

fn write_command(writer: &mut BitWriter, command: &Command) {
    let (tag, player, bytes) = match command {
        Command::Leave { player, is_spectating } => (if *is_spectating { 5 } else { 0 }, player, &[][..]),
        Command::Join { player, name, is_bot } => (1 + u32::from(*is_bot), player, name.as_bytes()),
        Command::Away { player, is_away } => (3 + u32::from(*is_away), player, &[][..]),
        Command::Rpc { sender, rpc } => (7 + u32::from(rpc.kind), sender, &rpc.payload[..]),
        Command::ResetPeerStates => (6, &PlayerId(0), &[][..]),
    };
    [tag, player.0, bytes.len() as u32].into_iter().for_each(|number| writer.number(number));
    bytes.iter().for_each(|byte| writer.bits((*byte).into(), 8));
}

fn read_command(reader: &mut BitReader<'_>, rpc_types: usize) -> Option<Command> {
    let (tag, player) = (reader.number()?, PlayerId(reader.number()?));
    let bytes = (0..reader.number()?).map(|_| Some(reader.bits(8)? as u8)).collect::<Option<Vec<u8>>>()?;
    Some(match tag {
        0 | 5 => Command::Leave { player, is_spectating: tag == 5 },
        1 | 2 => Command::Join { player, name: String::from_utf8(bytes).ok()?, is_bot: tag == 2 },
        3 | 4 => Command::Away { player, is_away: tag == 4 },
        6 => Command::ResetPeerStates,
        _ => {
            let kind = u16::try_from(tag - 7).ok().filter(|kind| usize::from(*kind) < rpc_types)?;
            Command::Rpc { sender: player, rpc: EncodedRpc { kind, payload: bytes } }
        }
    })
}

pub(crate) fn baseline(before: &Inputs, player: PlayerId) -> Option<&[i32]> {
    let at = before.binary_search_by_key(&player, |(player, _)| *player).ok()?;
    Some(&before[at].1[..])
}

pub(crate) fn write_inputs(writer: &mut BitWriter, layout: &Layout, inputs: &Inputs, before: &Inputs) {
    let players_changed =
        !inputs.iter().map(|(player, _)| player).eq(before.iter().map(|(player, _)| player));
    writer.flag(players_changed);
    if players_changed {
        writer.number(inputs.len() as u32);
        inputs.iter().for_each(|(player, _)| writer.number(player.0));
    }
    for (player, words) in inputs {
        let baseline = baseline(before, *player);
        let changed = baseline.is_none_or(|it| it != &words[..]);
        writer.flag(changed);
        if changed {
            delta::write(writer, layout, words, baseline);
        }
    }
}

pub(crate) fn read_inputs(reader: &mut BitReader<'_>, layout: &Layout, before: &Inputs) -> Option<Inputs> {
    let players: Vec<PlayerId> = match reader.flag()? {
        true => {
            let count = reader.number().filter(|count| *count <= MAX_INPUTS_PER_TURN)?;
            (0..count).map(|_| reader.number().map(PlayerId)).collect::<Option<_>>()?
        }
        false => before.iter().map(|(player, _)| *player).collect(),
    };
    let mut read = |player: PlayerId| {
        let baseline = baseline(before, player);
        let words = match reader.flag()? {
            true => delta::read(reader, layout, baseline)?,
            false => baseline?.iter().copied().collect(),
        };
        Some((player, words))
    };
    let is_sorted = players.is_sorted_by(|first, second| first < second);
    is_sorted.then(|| players.into_iter().map(&mut read).collect())?
}
