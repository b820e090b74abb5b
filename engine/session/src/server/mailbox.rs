//! A queue between threads that needs no runtime. Unlike a channel, it lets a sender take a message back.

use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Waker;

/// Its clones share one queue. It has no bound of its own: a connection or an operator has one message in it at a time.
pub(super) struct Mailbox<T>(Arc<Mutex<MailboxState<T>>>);

struct MailboxState<T> {
    messages: VecDeque<T>,
    waker: Waker,
    is_closed: bool,
}

impl<T> Mailbox<T> {
    pub fn new() -> Self {
        let state =
            MailboxState { messages: VecDeque::new(), waker: Waker::noop().clone(), is_closed: false };
        Self(Arc::new(Mutex::new(state)))
    }

    /// `waker` is woken by each later message.
    pub fn set_waker(&self, waker: Waker) {
        self.0.lock().waker = waker;
    }

    /// Gives the message back if the mailbox is closed.
    pub fn send(&self, message: T) -> Result<(), T> {
        let mut state = self.0.lock();
        if state.is_closed {
            return Err(message);
        }
        state.messages.push_back(message);
        state.waker.wake_by_ref();
        Ok(())
    }

    /// The messages that are waiting now, taken one by one, so that those not yet taken can still be withdrawn.
    pub fn receive(&self) -> impl Iterator<Item = T> + use<T> {
        let (mailbox, waiting) = (self.clone(), self.0.lock().messages.len());
        (0..waiting).map_while(move |_| mailbox.0.lock().messages.pop_front())
    }

    pub fn withdraw(&self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let messages = &mut self.0.lock().messages;
        messages.iter().position(is_wanted).and_then(|index| messages.remove(index))
    }

    /// Refuses later messages.
    pub fn close(&self) {
        self.0.lock().is_closed = true;
    }
}

impl<T> Clone for Mailbox<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
