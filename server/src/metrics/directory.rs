//! A directory's metrics.

use super::exposition::Exposition;
use cinderkeep_directory::{Counters, Refusal};
use prometheus_client::{collector::Collector, encoding::DescriptorEncoder};
use std::fmt;

pub struct DirectoryCollector(pub Box<dyn Fn() -> Counters + Send + Sync>);

impl Collector for DirectoryCollector {
    fn encode(&self, encoder: DescriptorEncoder) -> fmt::Result {
        let (counters, mut out) = (self.0(), Exposition(encoder));
        out.gauge("directory_servers", "Servers that are registered", counters.servers as u64)?;
        out.gauge("directory_listed_servers", "Servers in the list", counters.listed_servers as u64)?;
        out.gauge("directory_relayed_players", "Routes of the relay", counters.relayed_players as u64)?;
        out.counter("directory_registrations", "Registrations that were accepted", counters.registrations)?;
        out.counter("directory_lookups", "Look-ups of codes", counters.lookups)?;
        out.counter("directory_lists", "Requests for the list", counters.lists)?;
        out.counter(
            "directory_relayed_bytes",
            "Bytes relayed, with IP and UDP headers",
            counters.relayed_bytes,
        )?;
        out.counter("directory_relayed_packets", "Packets relayed", counters.relayed_packets)?;
        out.counter(
            "directory_dropped_packets",
            "Packets over a limit of the relay",
            counters.dropped_packets,
        )?;
        let causes = Refusal::ALL.map(|it| (it.name(), counters.refusals.get(&it).copied().unwrap_or(0)));
        out.refusals("directory_refusals", "Requests that were refused", causes.into_iter())
    }
}

impl fmt::Debug for DirectoryCollector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("DirectoryCollector")
    }
}
