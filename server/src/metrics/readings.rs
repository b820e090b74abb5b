//! The metrics. No label holds a room's or a player's name, so their number is fixed.

use cinderkeep_quic::internal::{Control, Gate, Histogram, RoomStatus};
use cinderkeep_sim::Cinderkeep;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, MetricEncoder, NoLabelSet};
use prometheus_client::metrics::MetricType;
use std::fmt;

pub struct Readings {
    pub control: Control<Cinderkeep>,
    pub gate: Gate,
}

impl fmt::Debug for Readings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Readings")
    }
}

impl Collector for Readings {
    fn encode(&self, encoder: DescriptorEncoder) -> fmt::Result {
        let (status, counters, mut page) = (self.control.status(), self.control.counters(), Page(encoder));
        let sum = |count: fn(&RoomStatus) -> u32| status.rooms.iter().map(count).sum::<u32>();
        page.gauge("players", "People who have a seat", sum(|room| room.players))?;
        page.gauge("bots", "Bots that have a seat", sum(|room| room.bots))?;
        page.gauge("spectators", "People who watch", sum(|room| room.spectators))?;
        page.gauge("rooms", "Rooms that are open", sum(|_| 1))?;
        page.gauge("rooms_awake", "Rooms that are ticking", sum(|room| u32::from(!room.asleep)))?;
        page.gauge("connections", "Game connections that are open", self.gate.connections() as u64)?;
        page.gauge("draining", "1 once newcomers are refused", status.draining)?;
        page.gauge("healthy", "1 while /health succeeds", self.control.is_healthy())?;

        page.counter("ticks", "Ticks of all rooms", counters.ticks)?;
        page.counter("late_ticks", "Ticks that ran late", counters.late_ticks)?;
        page.histogram("tick_seconds", "The time that a tick takes", &counters.tick_time)?;
        page.counter("rooms_opened", "Rooms that were opened", counters.rooms_opened)?;
        page.counter("room_failures", "Rooms that a panic ended", counters.room_failures)?;

        page.counter("sent_bytes", "UDP payload sent to clients", counters.bytes_sent)?;
        page.counter("received_bytes", "UDP payload received from clients", counters.bytes_received)?;
        page.counter("sent_packets", "Packets sent to clients", counters.packets_sent)?;
        page.counter("lost_packets", "Packets to clients that were lost", counters.packets_lost)?;
        page.histogram("round_trip_seconds", "Samples of the clients' round trips", &counters.round_trip)?;

        let help = "Clients that were refused or dropped";
        page.write("refusals_total", help, MetricType::Counter, |mut family| {
            let mut causes = self.gate.refusals();
            causes.try_for_each(|(cause, count)| {
                family.encode_family(&[("cause", cause.name())])?.encode_gauge(&count)
            })
        })
    }
}

struct Page<'a>(DescriptorEncoder<'a>);

impl Page<'_> {
    fn gauge(&mut self, name: &str, help: &str, value: impl Into<u64>) -> fmt::Result {
        self.write(name, help, MetricType::Gauge, |mut sample| sample.encode_gauge(&value.into()))
    }

    /// `encode_counter` would put `_total` on the sample alone, as OpenMetrics does. Prometheus' own
    /// format, which every scraper reads, has it on the description too.
    fn counter(&mut self, name: &str, help: &str, value: u64) -> fmt::Result {
        self.write(&format!("{name}_total"), help, MetricType::Counter, |mut sample| {
            sample.encode_gauge(&value)
        })
    }

    fn histogram(&mut self, name: &str, help: &str, times: &Histogram) -> fmt::Result {
        self.write(name, help, MetricType::Histogram, |mut samples| {
            samples.encode_histogram::<NoLabelSet>(times.sum, times.count, &times.buckets, None)
        })
    }

    fn write(
        &mut self,
        name: &str,
        help: &str,
        kind: MetricType,
        samples: impl FnOnce(MetricEncoder) -> fmt::Result,
    ) -> fmt::Result {
        samples(self.0.encode_descriptor(&format!("cinderkeep_{name}"), help, None, kind)?)
    }
}
