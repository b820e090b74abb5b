//! Writes metrics in Prometheus' text format.

use cinderkeep_session::Histogram;
use prometheus_client::encoding::{DescriptorEncoder, MetricEncoder, NoLabelSet};
use prometheus_client::metrics::MetricType;
use std::fmt;

pub struct Exposition<'a>(pub DescriptorEncoder<'a>);

impl Exposition<'_> {
    pub fn gauge(&mut self, name: &str, help: &str, value: impl Into<u64>) -> fmt::Result {
        self.write(name, help, MetricType::Gauge, |mut sample| sample.encode_gauge(&value.into()))
    }

    /// `encode_counter` would put `_total` on the sample alone, as OpenMetrics does. Prometheus' own
    /// format, which every scraper reads, has it on the description too.
    pub fn counter(&mut self, name: &str, help: &str, value: u64) -> fmt::Result {
        self.write(&format!("{name}_total"), help, MetricType::Counter, |mut sample| {
            sample.encode_gauge(&value)
        })
    }

    /// A counter with a series for each cause.
    pub fn refusals(
        &mut self,
        name: &str,
        help: &str,
        mut causes: impl Iterator<Item = (&'static str, u64)>,
    ) -> fmt::Result {
        self.write(&format!("{name}_total"), help, MetricType::Counter, |mut family| {
            causes.try_for_each(|(cause, count)| {
                family.encode_family(&[("cause", cause)])?.encode_gauge(&count)
            })
        })
    }

    pub fn histogram(&mut self, name: &str, help: &str, times: &Histogram) -> fmt::Result {
        self.write(name, help, MetricType::Histogram, |mut samples| {
            samples.encode_histogram::<NoLabelSet>(times.sum, times.count, &times.buckets, None)
        })
    }

    pub fn write(
        &mut self,
        name: &str,
        help: &str,
        kind: MetricType,
        samples: impl FnOnce(MetricEncoder) -> fmt::Result,
    ) -> fmt::Result {
        samples(self.0.encode_descriptor(&format!("cinderkeep_{name}"), help, None, kind)?)
    }
}
