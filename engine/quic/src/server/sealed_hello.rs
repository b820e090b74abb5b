//! Decrypts the hello of a browser that a directory passes on. The page has sealed it for this host.

use cinderkeep_directory::{SEALED_MESSAGE, SecretKey};
use cinderkeep_engine::Packet;
use std::time::Duration;

pub(super) struct HelloUnsealer {
    key: SecretKey,
    messages_received: usize,
}

impl HelloUnsealer {
    pub fn new(key: SecretKey) -> Self {
        Self { key, messages_received: 0 }
    }

    /// It must be given each of the connection's packets once, in order.
    pub fn unseal(&mut self, arrivals: &mut [(Duration, Packet)]) {
        for (_, packet) in arrivals {
            let Packet::Message(message) = packet else { continue };
            if self.messages_received == SEALED_MESSAGE {
                // One that does not open is refused like any other that is no hello.
                *message = self.key.unseal(message).unwrap_or_default().into();
            }
            self.messages_received += 1;
        }
    }
}
