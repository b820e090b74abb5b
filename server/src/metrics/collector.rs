//! The metrics. Only open rooms have series and no label holds a player's name, so their number is bounded.

use super::exposition::Exposition;
use cinderkeep_native::Host;
use cinderkeep_native::log::lost_log_lines;
use cinderkeep_session::{AccessControl, RoomCounters, RoomStatus};
use prometheus_client::collector::Collector;
use prometheus_client::encoding::DescriptorEncoder;
use prometheus_client::metrics::MetricType;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Debug)]
pub struct ServerCollector {
    pub host: Host,
    pub access: AccessControl,
    pub has_unsaved_bans: Arc<AtomicBool>,
}

impl ServerCollector {
    /// These have names of their own, since a label on the totals would change what queries of those return.
    fn encode_rooms(&self, out: &mut Exposition, rooms: &[RoomCounters]) -> fmt::Result {
        use MetricType::{Counter, Gauge};
        let mut by_room = |name, help, kind, value: &dyn Fn(&RoomCounters) -> u64| {
            out.write(name, help, kind, |mut family| {
                // A room's name holds nothing that a label would have to escape.
                rooms.iter().try_for_each(|room| {
                    family.encode_family(&[("room", room.name.as_str())])?.encode_gauge(&value(room))
                })
            })
        };
        by_room("room_ticks_total", "A room's ticks", Counter, &|room| room.ticks)?;
        by_room("room_late_ticks_total", "A room's ticks that ran late", Counter, &|room| room.late_ticks)?;
        let help = "1 while a room keeps missing its ticks or shedding snapshots";
        by_room("room_overloaded", help, Gauge, &|room| room.is_overloaded.into())?;
        let (help, stopped) = ("1 while a room's recording has stopped", self.host.recordings().stopped());
        by_room("room_recording_stopped", help, Gauge, &|room| stopped.contains_key(&room.name).into())
    }
}

impl Collector for ServerCollector {
    fn encode(&self, encoder: DescriptorEncoder) -> fmt::Result {
        let control = self.host.control();
        let (status, counters, mut out) = (control.status(), control.counters(), Exposition(encoder));
        let sum = |count: fn(&RoomStatus) -> u32| status.rooms.iter().map(count).sum::<u32>();
        out.gauge("players", "People who have a seat", sum(|room| room.players))?;
        out.gauge("bots", "Bots that have a seat", sum(|room| room.bots))?;
        out.gauge("spectators", "People who watch", sum(|room| room.spectators))?;
        out.gauge("rooms", "Rooms that are open", sum(|_| 1))?;
        out.gauge("rooms_awake", "Rooms that are ticking", sum(|room| u32::from(!room.asleep)))?;
        out.gauge("connections", "Game connections that are open", self.access.connections() as u64)?;
        out.gauge("draining", "1 once newcomers are refused", status.draining)?;
        out.gauge("healthy", "1 while /health succeeds", control.is_healthy())?;
        let help = "1 while the bans' file cannot be written or read";
        out.gauge("bans_unsaved", help, self.has_unsaved_bans.load(Relaxed))?;
        out.counter("lost_log_lines", "Lines that never reached the log", lost_log_lines())?;

        out.counter("ticks", "Ticks of all rooms", counters.ticks)?;
        out.counter("late_ticks", "Ticks that ran late", counters.late_ticks)?;
        out.counter("shed_ticks", "Ticks in which a room shed snapshots", counters.shed_ticks)?;
        out.histogram("tick_seconds", "The time that a tick takes", &counters.tick_time)?;
        out.counter("rooms_opened", "Rooms that were opened", counters.rooms_opened)?;
        out.counter("room_failures", "Rooms that a panic ended", counters.room_failures)?;
        self.encode_rooms(&mut out, &counters.rooms)?;

        out.counter("sent_bytes", "UDP payload sent to clients", counters.bytes_sent)?;
        out.counter("received_bytes", "UDP payload received from clients", counters.bytes_received)?;
        out.counter("sent_packets", "Packets sent to clients", counters.packets_sent)?;
        out.counter("lost_packets", "Packets to clients that were lost", counters.packets_lost)?;
        out.histogram("round_trip_seconds", "Samples of the clients' round trips", &counters.round_trip)?;

        let causes = self.access.refusals().map(|(cause, count)| (cause.name(), count));
        out.refusals("refusals", "Clients that were refused or dropped", causes)
    }
}
