//! Counts a WebSocket's bytes as they are read. Its library reports only whole messages, which a flood need never finish.

use super::transport::SharedSocket;
use std::task::{Context, Poll};
use std::{io, pin::Pin};
use tokio::io::{AsyncRead, ReadBuf};

pub(super) struct MeteredReader<'a, R>(pub R, pub &'a SharedSocket);

impl<R: AsyncRead + Unpin> AsyncRead for MeteredReader<'_, R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let polled = Pin::new(&mut self.0).poll_read(context, buffer);
        self.1.state.lock().stats.bytes_received += (buffer.filled().len() - before) as u64;
        polled
    }
}
