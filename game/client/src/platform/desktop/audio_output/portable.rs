//! Plays through cpal, which pulls the samples on a thread of its own.

use super::STEADY_AFTER;
use crate::platform::AudioStream;
use anyhow::anyhow;
use rodio::cpal::BufferSize;
use rodio::{CpalError, CpalErrorKind, DeviceSinkBuilder, MixerDeviceSink};
use std::sync::mpsc::{self, Receiver};

/// About 10 ms, where rodio's default is 50.
const BUFFER_FRAMES: u32 = 512;

pub struct AudioDevice {
    sink: MixerDeviceSink,
    losses: Receiver<CpalError>,
}

impl AudioDevice {
    pub fn open() -> anyhow::Result<Self> {
        let (report, losses) = mpsc::sync_channel(1);
        let on_error = move |error: CpalError| {
            // The stream survives other errors, such as underruns.
            if matches!(error.kind(), CpalErrorKind::DeviceNotAvailable | CpalErrorKind::StreamInvalidated) {
                let _ = report.try_send(error);
            }
        };
        let builder = DeviceSinkBuilder::from_default_device()?.with_error_callback(on_error);
        let mut sink = builder.with_buffer_size(BufferSize::Fixed(BUFFER_FRAMES)).open_sink_or_fallback()?;
        sink.log_on_drop(false);
        Ok(Self { sink, losses })
    }

    pub fn play(self, output: AudioStream, on_steady: impl FnOnce()) -> anyhow::Error {
        self.sink.mixer().add(output);
        let loss = self.losses.recv_timeout(STEADY_AFTER).or_else(|_| {
            on_steady();
            self.losses.recv()
        });
        loss.map_or_else(|error| anyhow!(error), |error| anyhow!(error)).context("the sound device was lost")
    }
}
