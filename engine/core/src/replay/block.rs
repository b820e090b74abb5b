//! Up to a second of ticks, which can be decoded given only the replay's header.

use super::chunks::take_u32;
use super::error::Reason;
use super::models::WeightLimit;
use super::range::BinaryDecoder;
use super::states::StatesModel;
use crate::state::state_list::StateList;

const MAX_TICKS: u32 = 128;
pub(super) const MAX_RPC_JSON_BYTES: usize = 1 << 20;

/// An RPC's tick within its block, its name, and its fields.
pub(super) type StoredRpc = (u32, String, serde_json::Value);

pub(super) struct Block<'a> {
    pub first_tick: u32,
    pub ticks: u32,
    pub states: &'a [u8],
    pub events: &'a [u8],
    /// A JSON array of [`StoredRpc`], or nothing.
    pub rpcs: &'a [u8],
}

impl<'a> Block<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = [self.first_tick, self.ticks, self.states.len() as u32, self.events.len() as u32];
        [numbers.map(u32::to_le_bytes).as_flattened(), self.states, self.events, self.rpcs].concat()
    }

    pub fn parse(mut bytes: &'a [u8]) -> Result<Self, Reason> {
        let mut parse = || {
            let (first_tick, ticks) = (take_u32(&mut bytes)?, take_u32(&mut bytes)?);
            let (state_bytes, event_bytes) = (take_u32(&mut bytes)?, take_u32(&mut bytes)?);
            let (states, rest) = bytes.split_at_checked(state_bytes as usize)?;
            let (events, rpcs) = rest.split_at_checked(event_bytes as usize)?;
            first_tick.checked_add(ticks)?;
            let fits = (1..=MAX_TICKS).contains(&ticks) && rpcs.len() <= MAX_RPC_JSON_BYTES;
            fits.then_some(Self { first_tick, ticks, states, events, rpcs })
        };
        parse().ok_or("a block's sizes make no sense")
    }

    /// The tick after its last.
    pub fn end(&self) -> u32 {
        self.first_tick + self.ticks
    }

    pub fn read_states(&self, widths: &[Vec<u8>]) -> Result<Vec<StateList>, Reason> {
        let (mut decoder, mut limit) = (BinaryDecoder::new(self.states), WeightLimit::default());
        let mut states = StatesModel::new(widths.len());
        (0..self.ticks).map(|_| states.read(&mut decoder, widths, &mut limit)).collect()
    }

    pub fn read_rpcs(&self) -> Result<Vec<StoredRpc>, Reason> {
        match self.rpcs {
            [] => Ok(Vec::new()),
            json => serde_json::from_slice(json).map_err(|_| "a block's calls make no sense"),
        }
    }
}
