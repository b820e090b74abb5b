//! The five netcodes side by side.

mod plot;

use crate::sandbox_match::{self, PlayerReport};
use crate::{Progress, ratio};
use anyhow::Context;
use cinderkeep_engine::{LinkProfile, Netcode, TickRate};
use cinderkeep_native::flags::NetcodeFlags;
use cinderkeep_sim::Mode;
use serde::Serialize;
use std::{cell::Cell, fs, path::PathBuf, time::Duration};

const ROUND_TRIPS_MS: [u64; 9] = [0, 50, 100, 150, 200, 250, 300, 350, 400];

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// Every player's link. The plot keeps its faults and varies its round trip
    #[arg(long, default_value = "rtt=80,jitter=10,loss=1")]
    pub link: LinkProfile,
    /// The last player's link instead, in the table
    #[arg(long, value_name = "LINK")]
    pub worst_link: Option<LinkProfile>,
    /// How many clients play
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(2..=1024))]
    pub players: u32,
    /// Virtual seconds of each match
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=86_400))]
    pub seconds: u32,
    /// The same seed gives the same matches
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Where to write the SVG plot of delay and stalls against the round trip
    #[arg(long, value_name = "FILE", default_value = "netcodes.svg")]
    pub plot: PathBuf,
    /// Only print the table, which takes a tenth of the time
    #[arg(long, conflicts_with = "plot")]
    pub no_plot: bool,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub plot: Option<String>,
    pub netcodes: Vec<NetcodeReport>,
}

/// Means over all players but the last, whose own figures are the `last_` ones.
#[derive(Clone, Debug, Serialize)]
pub struct NetcodeReport {
    pub netcode: &'static str,
    pub input_delay_ms: f64,
    pub stalled_share: f64,
    pub last_input_delay_ms: f64,
    pub last_stalled_share: f64,
    pub corrections_per_s: f64,
    pub down_bytes_per_s: f64,
    pub desyncs: u64,
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let cannot_write = || format!("cannot write the plot to {:?}", options.plot);
    let round_trips = if options.no_plot { &[] } else { &ROUND_TRIPS_MS[..] };
    if !options.no_plot {
        // Fail early on a wrong path, without truncating an earlier plot.
        fs::File::options().append(true).create(true).open(&options.plot).with_context(cannot_write)?;
    }
    let (matches, played) = ((Netcode::ALL.len() * (1 + round_trips.len())) as f64, Cell::new(0.0));
    let play = |netcode, link, worst_link| {
        let done = played.replace(played.get() + 1.0);
        measure(options, netcode, (link, worst_link), &|share| progress((done + share) / matches))
    };
    let netcodes = Netcode::ALL.iter().map(|it| play(*it, options.link, options.worst_link));
    let netcodes = netcodes.collect::<anyhow::Result<_>>()?;
    if options.no_plot {
        return Ok(Report { plot: None, netcodes });
    }
    let mut curves = vec![plot::Curve::new(); Netcode::ALL.len()];
    for (netcode, curve) in Netcode::ALL.iter().zip(&mut curves) {
        for &ms in round_trips {
            let link = options.link.with_round_trip(Duration::from_millis(ms));
            curve.push((ms as f64, play(*netcode, link, None)?));
        }
    }
    fs::write(&options.plot, plot::draw(&curves)?).with_context(cannot_write)?;
    Ok(Report { plot: Some(options.plot.display().to_string()), netcodes })
}

fn measure(
    options: &Options,
    netcode: Netcode,
    (link, worst_link): (LinkProfile, Option<LinkProfile>),
    progress: Progress<'_>,
) -> anyhow::Result<NetcodeReport> {
    let Options { players, seconds, seed, .. } = *options;
    let flags = NetcodeFlags { netcode: Some(netcode), ..NetcodeFlags::default() };
    let game = sandbox_match::Options {
        netcode: flags,
        mode: Mode::Deathmatch,
        sides: None,
        instagib: false,
        map: None,
        players,
        seconds,
        seed,
        link,
        worst_link,
        outage: 0,
        scripted: false,
        record: None,
    };
    let report = sandbox_match::run(&game, progress).with_context(|| format!("under {netcode}"))?;

    let (others, last) = report.players.split_at(report.players.len() - 1);
    let mean = |players: &[PlayerReport], figure: fn(&PlayerReport) -> Option<f64>| {
        let figures = || players.iter().filter_map(figure);
        ratio(figures().sum(), figures().count() as f64)
    };
    let delay_ms =
        |players| mean(players, |it| it.input_delay_ticks) * 1e3 / f64::from(TickRate::default().hz());
    Ok(NetcodeReport {
        netcode: netcode.name(),
        input_delay_ms: delay_ms(others),
        stalled_share: mean(others, |it| Some(it.stalled_share)),
        last_input_delay_ms: delay_ms(last),
        last_stalled_share: mean(last, |it| Some(it.stalled_share)),
        corrections_per_s: mean(others, |it| Some(it.corrections as f64)) / f64::from(seconds),
        down_bytes_per_s: mean(others, |it| Some(it.down_bytes_per_s)),
        desyncs: report.desyncs,
    })
}
