//! Packets on their way from the network's thread to the next frame.

use cinderkeep_engine::Packet;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::time::Duration;

/// Half a second of the largest bursts at 60 Hz. When frames stall for longer, the newest matter.
const MAX_DATAGRAMS: usize = 512;
/// Messages cannot be dropped, so more than this ends the connection.
const MAX_MESSAGES: usize = 1024;

#[derive(Debug, PartialEq)]
pub(super) struct Overflow;

#[derive(Default)]
pub(super) struct Inbox(Mutex<InboxQueue>);

#[derive(Default)]
struct InboxQueue {
    packets: VecDeque<(Duration, Packet)>,
    datagrams: usize,
}

impl Inbox {
    /// A close always fits.
    pub fn push(&self, arrived_at: Duration, packet: Packet) -> Result<(), Overflow> {
        let mut queue = self.0.lock();
        match packet {
            Packet::Datagram(_) if queue.datagrams < MAX_DATAGRAMS => queue.datagrams += 1,
            Packet::Datagram(_) => {
                if let Some(oldest) =
                    queue.packets.iter().position(|(_, it)| matches!(it, Packet::Datagram(_)))
                {
                    queue.packets.remove(oldest);
                }
            }
            Packet::Message(_) if queue.packets.len() - queue.datagrams >= MAX_MESSAGES => {
                return Err(Overflow);
            }
            Packet::Message(_) | Packet::Close(_) | Packet::Lost(_) => {}
        }
        queue.packets.push_back((arrived_at, packet));
        Ok(())
    }

    /// Everything since the last call, in order of arrival.
    pub fn take(&self) -> VecDeque<(Duration, Packet)> {
        std::mem::take(&mut *self.0.lock()).packets
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bytes::Bytes;

    #[test]
    fn stalled_frames_lose_the_oldest_datagrams_and_no_message() {
        let inbox = Inbox::default();
        inbox.push(Duration::ZERO, Packet::Message(Bytes::new())).unwrap();
        for second in 1..=MAX_DATAGRAMS as u64 + 100 {
            inbox.push(Duration::from_secs(second), Packet::Datagram(Bytes::new())).unwrap();
        }
        let kept: Vec<u64> = inbox.take().iter().map(|(at, _)| at.as_secs()).collect();
        assert_eq!(kept, [0].into_iter().chain(101..=MAX_DATAGRAMS as u64 + 100).collect::<Vec<_>>());
        assert!(inbox.take().is_empty());
    }

    #[test]
    fn too_many_messages_overflow_but_the_close_still_fits() {
        let inbox = Inbox::default();
        let push = |packet| inbox.push(Duration::ZERO, packet);
        assert!((0..MAX_MESSAGES).all(|_| push(Packet::Message(Bytes::new())).is_ok()));
        assert_eq!(push(Packet::Message(Bytes::new())), Err(Overflow));
        assert_eq!(push(Packet::Close(String::new())), Ok(()));
    }
}
