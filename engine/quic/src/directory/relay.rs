//! The directory's state machine on its socket.

use crate::network::{Intercepted, Interceptor, Udp};
use bytes::Bytes;
use cinderkeep_directory::{Delivery, Directory, FourTuple, RelayedClient};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::{sync::Arc, time::Duration};
use tokio::sync::mpsc;

pub(super) struct Relay {
    pub directory: Mutex<Directory>,
    /// Where hosts' packets for each browser go.
    pub browsers: Mutex<HashMap<RelayedClient, mpsc::Sender<Bytes>>>,
    pub udp: Arc<Udp>,
}

impl Interceptor for Relay {
    fn receive<'a>(&self, from: FourTuple, datagram: &'a [u8], now: Duration) -> Intercepted<'a> {
        let delivery =
            self.directory.lock().handle(from, datagram, now, &mut |to, bytes| self.udp.send(to, bytes));
        match delivery {
            Delivery::Unrouted => return Intercepted::Everything,
            Delivery::ToBrowser(client, packet) => {
                if let Some(browser) = self.browsers.lock().get(&client) {
                    let _ = browser.try_send(Bytes::copy_from_slice(packet));
                }
            }
            Delivery::Done => {}
        }
        Intercepted::Nothing
    }
}
