//! quinn's statistics as the session layer takes them.

use cinderkeep_session::TransportStats;
use quinn::{ConnectionStats, FrameStats};

pub(crate) fn transport_stats(stats: &ConnectionStats) -> TransportStats {
    TransportStats {
        round_trip: stats.path.rtt,
        bytes_sent: stats.udp_tx.bytes,
        bytes_received: stats.udp_rx.bytes,
        packets_sent: stats.path.sent_packets,
        packets_lost: stats.path.lost_packets,
        frames_received: count_frames(&stats.frame_rx),
    }
}

fn count_frames(it: &FrameStats) -> u64 {
    let data = it.datagram + it.stream + it.crypto + it.reset_stream + it.stop_sending;
    let acks = it.acks + it.ping + it.immediate_ack + it.ack_frequency;
    let credit = it.max_data + it.max_stream_data + it.max_streams_bidi + it.max_streams_uni;
    let blocked = it.data_blocked + it.stream_data_blocked + it.streams_blocked_bidi + it.streams_blocked_uni;
    let paths = it.path_challenge + it.path_response + it.new_connection_id + it.retire_connection_id;
    data + acks + credit + blocked + paths
}
