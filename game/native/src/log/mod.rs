//! The log: one line for each event, whatever text a call site gives it.

mod line;
mod losses;
#[cfg(test)]
mod tests;

use line::Fields;
use losses::LostLines;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};
use std::sync::{Arc, LazyLock};
use tracing::{Event, Level, Subscriber, span};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::{Layer, filter::Targets, fmt::MakeWriter, registry::LookupSpan};

static LOSSES: LazyLock<Arc<LostLines>> = LazyLock::new(Arc::default);

/// What is logged, and how.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct LogFlags {
    /// The least that is worth a line
    #[arg(long, value_name = "LEVEL", value_enum, ignore_case = true, default_value_t)]
    #[serde(deserialize_with = "any_case")]
    log_level: LogLevel,

    /// Lines for people, or one JSON object a line
    #[arg(long, value_name = "FORMAT", value_enum, ignore_case = true, default_value_t)]
    #[serde(deserialize_with = "any_case")]
    log_format: Format,
}

fn any_case<'de, D: serde::Deserializer<'de>, T: clap::ValueEnum>(input: D) -> Result<T, D::Error> {
    crate::flags::deserialize_text(input, |text| T::from_str(text, true))
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default)]
enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default)]
enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    fn line(self, fields: &Fields, level: Level) -> String {
        match self {
            Self::Text => fields.to_text(level) + "\n",
            Self::Json => fields.to_json(level) + "\n",
        }
    }
}

/// Logs events and panics to standard error from a thread of its own, until the result is dropped.
/// Lines that nobody reads are lost and counted, so that a full pipe or a paused terminal cannot stop a match.
#[must_use]
pub fn start_log(flags: &LogFlags) -> impl Sized + use<> {
    let (writer, flush_on_drop) = losses::queue(io::stderr(), flags.log_format, &LOSSES);
    tracing::subscriber::set_global_default(subscriber(flags, writer)).expect("a program has one log");
    panic::set_hook(Box::new(log_panic));
    flush_on_drop
}

/// How many lines the log has lost, because nobody read it or it could not be written.
pub fn lost_log_lines() -> u64 {
    LOSSES.count()
}

fn subscriber<W>(flags: &LogFlags, writer: W) -> impl Subscriber + use<W>
where
    W: for<'a> MakeWriter<'a> + 'static,
{
    let level = match flags.log_level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    // Libraries stay at `info`, since at `debug` they log every packet.
    let targets = Targets::new().with_default(level.min(Level::INFO)).with_target("cinderkeep", level);
    // Spans pass at any level, so that a warning still says which room it is about.
    let filter = tracing_subscriber::filter::filter_fn(move |it| {
        (it.is_span() && it.target().starts_with("cinderkeep"))
            || targets.would_enable(it.target(), it.level())
    });
    let filter = filter.with_max_level_hint(level.max(Level::INFO));
    tracing_subscriber::registry().with(LineLayer { format: flags.log_format, writer }).with(filter)
}

/// Replaces the default hook, which prints the message unescaped although it may quote a player.
fn log_panic(panic: &PanicHookInfo<'_>) {
    let (thread, at) = (std::thread::current(), panic.location().map(tracing::field::display));
    tracing::error!(cause = panic.payload_as_str(), thread = thread.name(), at, "panicked");
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        backtrace.to_string().lines().for_each(|frame| tracing::error!("{frame}"));
    }
}

struct LineLayer<W> {
    format: Format,
    writer: W,
}

impl<S, W> Layer<S> for LineLayer<W>
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    W: for<'a> MakeWriter<'a> + 'static,
{
    fn on_new_span(&self, attributes: &span::Attributes<'_>, id: &span::Id, context: Context<'_, S>) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(fields);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        for span in context.event_scope(event).into_iter().flatten() {
            span.extensions().get().into_iter().for_each(|outer| fields.inherit(outer));
        }
        let line = self.format.line(&fields, *event.metadata().level());
        // A single write, so that a line is queued or dropped whole.
        let _ = self.writer.make_writer().write_all(line.as_bytes());
    }
}
