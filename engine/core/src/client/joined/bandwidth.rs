//! Counts what each type and field costs of the bytes that a client receives.

use crate::Schema;
use crate::networked::layout::Layout;
use crate::primitives::bits::BitWriter;
use crate::rpc::{EncodedRpc, RpcInfo};
use crate::simulation::game::Command;
use crate::wire::turn::{Inputs, Turn, baseline};
use std::collections::BTreeMap;

/// One line of [`Client::bandwidth`](crate::Client::bandwidth).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BandwidthUse {
    /// The name of a type of object, event or RPC, or `Input` for inputs. `(protocol)` has all the rest: headers, ids, entropy
    /// models, downloads, full states and repeated turns.
    pub type_name: &'static str,
    /// Such as `weapon.heat`. It is empty for an RPC and for the protocol. One in brackets is the engine's own.
    pub field: String,
    /// Without the transport's headers. It has fractions, since a field often takes less than a bit.
    pub bytes: f64,
}

/// All counts are in bits.
#[derive(Clone)]
pub(crate) struct BandwidthMeter {
    pub total: f64,
    /// For each type: each of its words, and last its flags for unchanged groups of words.
    pub objects: Vec<Vec<f64>>,
    pub events: Vec<Vec<f64>>,
    input: Vec<f64>,
    rpcs: BTreeMap<&'static str, f64>,
}

impl BandwidthMeter {
    pub fn new(schema: &Schema) -> Self {
        let zeros = |layout: &Layout| vec![0.0; layout.words.len() + 1];
        let [objects, events] =
            [&schema.objects, &schema.events].map(|types| types.iter().map(|it| zeros(&it.layout)).collect());
        Self { total: 0.0, objects, events, input: zeros(&schema.input), rpcs: BTreeMap::new() }
    }

    pub fn count_rpc(&mut self, rpc: &EncodedRpc, declared: &[RpcInfo]) {
        *self.rpcs.entry(declared[usize::from(rpc.kind)].name).or_default() += 8.0 * rpc.payload.len() as f64;
    }

    /// Counts the differences of its inputs from those `before`, as they were coded.
    pub fn count_turn(&mut self, turn: &Turn, before: &Inputs, schema: &Schema) {
        for command in &turn.commands {
            if let Command::Rpc { rpc, .. } = command {
                self.count_rpc(rpc, &schema.server_rpcs);
            }
        }
        let (layout, mut writer) = (&schema.input, BitWriter::default());
        for (player, words) in &turn.inputs {
            let last = baseline(before, *player);
            let change = |at: usize| layout.words[at].kind.difference(words[at], last.map_or(0, |it| it[at]));
            for field in layout.fields.iter().filter(|it| it.range.clone().any(|at| change(at) != 0)) {
                writer.truncate(0);
                field.range.clone().for_each(|at| writer.signed(change(at)));
                self.input[field.range.start] += writer.len() as f64;
            }
        }
    }

    /// The largest first, and none that is zero.
    pub fn report(&self, schema: &Schema) -> Vec<BandwidthUse> {
        let line = |type_name, field: &str, bits: f64| BandwidthUse {
            type_name,
            field: field.to_owned(),
            bytes: bits / 8.0,
        };
        let mut lines = Vec::from_iter(self.rpcs.iter().map(|(name, bits)| line(*name, "", *bits)));
        let types = schema.objects.iter().zip(&self.objects).chain(schema.events.iter().zip(&self.events));
        let types = types.map(|(info, bits)| (info.name, &info.layout, bits));
        for (name, layout, bits) in types.chain([("Input", &schema.input, &self.input)]) {
            for field in &layout.fields {
                lines.push(line(name, &field.name, bits[field.range.clone()].iter().sum()));
            }
            lines.push(line(name, "(change flags)", bits[layout.words.len()]));
        }
        let counted: f64 = lines.iter().map(|it| it.bytes * 8.0).sum();
        lines.push(line("(protocol)", "", self.total - counted));
        lines.retain(|it| it.bytes > 0.0);
        lines.sort_by(|first, second| second.bytes.total_cmp(&first.bytes));
        lines
    }
}
