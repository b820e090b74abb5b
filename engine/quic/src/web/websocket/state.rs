//! What a WebSocket's task and its room share. Time is an argument, and nothing here does I/O.

use super::pings::Pings;
use crate::wire::{MAX_QUEUED_MESSAGES, NOT_READING, settings::BROWSER_KEEP_ALIVE};
use bytes::Bytes;
use cinderkeep_engine::Packet;
use cinderkeep_session::{
    IDLE_TIMEOUT, KEEP_ALIVE_DATAGRAM, MAX_UNREAD_DATAGRAMS, TransportStats, close_message,
};
use std::collections::VecDeque;
use std::time::Duration;

const DATAGRAM: u8 = 0;
const MESSAGE: u8 = 1;
/// One tick's burst, as for QUIC.
const MAX_UNSENT_DATAGRAMS: usize = 16;
/// What a client may send between two reads. QUIC's flow control allows as much.
const MAX_UNREAD_MESSAGE_BYTES: usize = 128 << 10;
const MAX_UNREAD_MESSAGES: usize = 1024;
/// WebSocket's own header, at its smallest.
const FRAME_HEADER_BYTES: u64 = 2;

#[derive(Default)]
pub(super) struct SocketState {
    pub pings: Pings,
    pub stats: TransportStats,
    unsent_messages: VecDeque<Bytes>,
    unsent_datagrams: VecDeque<Bytes>,
    sent_at: Duration,
    heard_at: Duration,
    unread_messages: Vec<(Duration, Packet)>,
    unread_message_bytes: usize,
    unread_datagrams: VecDeque<(Duration, Packet)>,
    dropped_datagrams: usize,
    /// When either end closed it.
    pub closed_at: Option<Duration>,
}

impl SocketState {
    pub fn new(now: Duration) -> Self {
        Self { sent_at: now, heard_at: now, ..Self::default() }
    }

    pub fn send(&mut self, packet: Packet, now: Duration) {
        match packet {
            _ if self.closed_at.is_some() => {}
            Packet::Datagram(bytes) => {
                self.stats.packets_sent += 1;
                // During a stall it would arrive late and delay every later one.
                let most = if self.pings.is_stalled(now) { 0 } else { MAX_UNSENT_DATAGRAMS };
                self.unsent_datagrams.push_back(bytes);
                let excess = self.unsent_datagrams.len().saturating_sub(most);
                self.stats.packets_lost += self.unsent_datagrams.drain(..excess).count() as u64;
            }
            Packet::Message(_) if self.unsent_messages.len() >= MAX_QUEUED_MESSAGES => {
                self.send(Packet::Close(NOT_READING.into()), now);
            }
            Packet::Message(bytes) => {
                self.stats.packets_sent += 1;
                self.unsent_messages.push_back(bytes);
            }
            Packet::Close(ref reason) | Packet::Lost(ref reason) => {
                self.unsent_datagrams.clear();
                self.unsent_messages
                    .push_back(close_message::encode(reason, matches!(packet, Packet::Lost(_))));
                self.end(packet, now);
            }
        }
    }

    /// The next binary message for the socket. A welcome goes before the snapshots that came with it.
    pub fn next_to_send(&mut self, now: Duration) -> Option<Bytes> {
        let is_quiet = now >= self.sent_at + BROWSER_KEEP_ALIVE && self.closed_at.is_none();
        let (kind, payload) = match self.unsent_messages.pop_front() {
            Some(message) => (MESSAGE, message),
            None => (
                DATAGRAM,
                self.unsent_datagrams.pop_front().or_else(|| is_quiet.then(|| KEEP_ALIVE_DATAGRAM.into()))?,
            ),
        };
        self.sent_at = now;
        self.stats.bytes_sent += FRAME_HEADER_BYTES + 1 + payload.len() as u64;
        Some([&[kind], &payload[..]].concat().into())
    }

    /// Call it for a frame of any kind.
    pub fn count_frame(&mut self, now: Duration) {
        self.heard_at = now;
        self.stats.frames_received += 1;
    }

    pub fn handle_binary(&mut self, bytes: &[u8], now: Duration) {
        // A copy, since a slice would keep the socket's whole buffer alive.
        match bytes {
            _ if self.closed_at.is_some() => {}
            [DATAGRAM, payload @ ..] if payload.len() <= Packet::MAX_DATAGRAM_BYTES => {
                if self.unread_datagrams.len() == MAX_UNREAD_DATAGRAMS {
                    self.unread_datagrams.pop_front();
                    self.dropped_datagrams += 1;
                }
                self.unread_datagrams.push_back((now, Packet::Datagram(Bytes::copy_from_slice(payload))));
            }
            [MESSAGE, payload @ ..] => {
                match close_message::decode_from_client(Bytes::copy_from_slice(payload)) {
                    close @ Packet::Close(_) => self.end(close, now),
                    message => {
                        self.unread_message_bytes += payload.len();
                        self.unread_messages.push((now, message));
                    }
                }
            }
            _ => self.send(Packet::Close("what was sent is not a packet of the game".into()), now),
        }
    }

    /// While this is false, TCP's flow control holds the client back.
    pub fn has_room_to_read(&self) -> bool {
        self.closed_at.is_some()
            || self.unread_messages.len() < MAX_UNREAD_MESSAGES
                && self.unread_message_bytes < MAX_UNREAD_MESSAGE_BYTES
    }

    /// Gives `last` to the game, unless the connection has ended already.
    pub fn end(&mut self, last: Packet, now: Duration) {
        if self.closed_at.is_none() {
            self.closed_at = Some(now);
            self.unread_messages.push((now, last));
        }
    }

    /// A socket that breaks is lost only now too, so that a held seat costs a full timeout, as it does over QUIC.
    pub fn check_timeout(&mut self, now: Duration) {
        if now >= self.heard_at + IDLE_TIMEOUT {
            self.send(Packet::Lost(crate::wire::describe(&quinn::ConnectionError::TimedOut)), now);
        }
    }

    /// As [`Transport::receive`](cinderkeep_session::Transport::receive).
    pub fn receive(&mut self, arrivals: &mut Vec<(Duration, Packet)>) -> usize {
        arrivals.extend(self.unread_datagrams.drain(..).chain(self.unread_messages.drain(..)));
        self.unread_message_bytes = 0;
        std::mem::take(&mut self.dropped_datagrams)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn sent(state: &mut SocketState, now: Duration) -> Vec<Bytes> {
        std::iter::from_fn(|| state.next_to_send(now)).collect()
    }

    fn received(state: &mut SocketState) -> Vec<Packet> {
        let mut arrivals = Vec::new();
        state.receive(&mut arrivals);
        arrivals.into_iter().map(|(_, packet)| packet).collect()
    }

    #[test]
    fn during_a_stall_snapshots_are_dropped_and_messages_are_kept() {
        let mut state = SocketState::new(ms(0));
        let ping = state.pings.start(ms(0)).unwrap();
        state.send(Packet::Datagram("stale".into()), ms(2_000));
        state.send(Packet::Message("chat".into()), ms(2_000));
        state.pings.handle_pong(&ping, ms(2_010));
        state.send(Packet::Datagram("fresh".into()), ms(2_020));
        assert_eq!(sent(&mut state, ms(2_020)), ["\x01chat", "\0fresh"]);
        assert_eq!(state.stats.packets_lost, 1);
    }

    #[test]
    fn a_quiet_connection_is_sent_an_empty_datagram_and_a_silent_one_is_lost_after_the_timeout() {
        let mut state = SocketState::new(ms(0));
        assert_eq!([399, 400, 401].map(|at| sent(&mut state, ms(at)).len()), [0, 1, 0]);
        state.check_timeout(IDLE_TIMEOUT - ms(1));
        assert_eq!(received(&mut state), []);
        state.check_timeout(IDLE_TIMEOUT);
        assert!(matches!(received(&mut state)[..], [Packet::Lost(_)]));
    }

    #[test]
    fn a_client_that_floods_or_stops_reading_holds_bounded_memory() {
        let mut state = SocketState::new(ms(0));
        (0..1_000).for_each(|_| state.handle_binary(b"\0input", ms(0)));
        for _ in 0..8 {
            assert!(state.has_room_to_read());
            state.handle_binary(&[MESSAGE; 1 + Packet::MAX_MESSAGE_BYTES], ms(0));
        }
        assert!(!state.has_room_to_read());
        assert_eq!(state.receive(&mut Vec::new()), 1_000 - MAX_UNREAD_DATAGRAMS);
        (0..1_000).for_each(|_| state.send(Packet::Message("part".into()), ms(0)));
        assert_eq!(received(&mut state), [Packet::Close(NOT_READING.into())]);
        assert_eq!(sent(&mut state, ms(0)).len(), MAX_QUEUED_MESSAGES + 1);
    }
}
