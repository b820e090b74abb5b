//! Loads a running directory with listed servers and relayed players.

mod latency;
mod peers;

use crate::stopwatch::{quantile, time};
use crate::{FRAMES_PER_SECOND, Progress, ratio};
use anyhow::{Context, ensure};
use cinderkeep_directory::ListQuery;
use cinderkeep_quic::address::{DirectoryUrl, ServerAddress};
use cinderkeep_quic::directory::list_servers;
use peers::{Client, Hosts, INPUT};
use serde::Serialize;
use std::net::SocketAddr;
use std::time::{Duration, Instant};
use std::{fs, thread};

const SET_UP_TIMEOUT: Duration = Duration::from_secs(60);
const SERVERS_PER_SOCKET: usize = 20;
const PLAYERS_PER_HOST: usize = 16;
/// More at once would pass the default limit on look-ups.
const MAX_CONNECTING: usize = 128;
const STEP: Duration = Duration::from_millis(1);
/// A client's socket is read once in this many inputs, which spares the load a third of its system calls.
const INPUTS_PER_READ: u64 = 30;
const LIST_SAMPLES: usize = 21;
/// Linux's `USER_HZ`.
const CLOCK_TICKS_PER_SECOND: f64 = 100.0;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// A directory on this machine's loopback, which is exempt from the limits on one address
    #[arg(long, value_name = "URL")]
    pub directory: DirectoryUrl,
    /// Its process, to report its CPU time and memory (Linux only)
    #[arg(long, value_name = "N")]
    pub pid: Option<u32>,
    /// Listed servers, which only send heartbeats
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub servers: u32,
    /// Relayed players, 16 to a host. Each sends 60 inputs a second, and gets as many snapshots
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=4096))]
    pub players: u32,
    /// How long they play
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    pub seconds: u32,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub listed: usize,
    /// The median for a search that all servers match, with its handshake.
    pub list_ms: f64,
    pub relayed_players: usize,
    /// What the load really sent, which is less than 60 if it had too little CPU.
    pub inputs_per_player_per_s: f64,
    /// The inputs whose snapshots came back.
    pub echoed_share: f64,
    pub relayed_round_trip_ms: f64,
    pub direct_round_trip_ms: f64,
    pub cores: Option<f64>,
    pub peak_memory_mib: Option<f64>,
}

struct Load {
    directory: SocketAddr,
    began: Instant,
    listed: Vec<Hosts>,
    hosts: Vec<Hosts>,
    clients: Vec<Client>,
    steps: usize,
    inputs: u64,
    snapshots: u64,
}

impl Load {
    fn step_hosts(&mut self) {
        let now = self.began.elapsed();
        self.steps += 1;
        // Each socket of listed servers has its turn once in 100 steps, which also spreads their registrations.
        for hosts in self.listed.iter_mut().skip(self.steps % 100).step_by(100).chain(&mut self.hosts) {
            while hosts.answer_one(now) {}
            hosts.send_heartbeats(now);
        }
    }

    fn set_up(&mut self, players: usize) -> anyhow::Result<()> {
        while !self.listed.iter().chain(&self.hosts).all(Hosts::are_registered) {
            ensure!(self.began.elapsed() < SET_UP_TIMEOUT, "the directory does not take all the servers");
            self.step_hosts();
            thread::sleep(STEP);
        }
        while self.clients.iter().filter(|it| it.is_relayed()).count() < players {
            let (now, count) = (self.began.elapsed(), self.clients.len());
            if count < players && self.clients.iter().filter(|it| !it.is_relayed()).count() < MAX_CONNECTING {
                self.clients.push(Client::new(
                    self.directory,
                    self.hosts[count / PLAYERS_PER_HOST].first_code(),
                    now,
                )?);
            }
            self.clients.iter_mut().try_for_each(|it| it.connect(now))?;
            // It keeps the routes open.
            if let Some(client) = self.clients.get(self.steps % count.max(1)).filter(|it| it.is_relayed()) {
                client.socket.send_to(&INPUT, self.directory)?;
            }
            self.step_hosts();
            thread::sleep(STEP);
        }
        self.settle();
        Ok(())
    }

    /// Waits for the snapshots that are under way, and counts them.
    fn settle(&mut self) {
        for _ in 0..100 {
            self.step_hosts();
            thread::sleep(STEP);
        }
        self.snapshots += self.clients.iter().map(Client::drain).sum::<u64>();
    }

    /// Sends the inputs that are due `elapsed` after the first, but no more than a frame's.
    fn play(&mut self, elapsed: Duration) {
        let players = self.clients.len() as u64;
        let due = (elapsed.as_secs_f64() * f64::from(FRAMES_PER_SECOND) * players as f64) as u64;
        for input in self.inputs..due.min(self.inputs + players) {
            let (index, round) = (input % players, input / players);
            let client = &self.clients[index as usize];
            let _ = client.socket.send_to(&INPUT, self.directory);
            self.snapshots +=
                if (round + index).is_multiple_of(INPUTS_PER_READ) { client.drain() } else { 0 };
            self.inputs += 1;
        }
        self.step_hosts();
    }
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let directory = match *options.directory.server() {
        ServerAddress::Numeric(address) if address.ip().is_loopback() => address,
        _ => anyhow::bail!("name a directory on loopback, such as http://127.0.0.1:7778/"),
    };
    cinderkeep_native::web_bundle::raise_open_file_limit();
    let (numbers, players) = (Vec::from_iter(0..options.servers), options.players as usize);
    let listed = numbers.chunks(SERVERS_PER_SOCKET).map(|it| Hosts::new(directory, it.iter().copied(), true));
    let hosts = (0..players.div_ceil(PLAYERS_PER_HOST)).map(|_| Hosts::new(directory, 0..1, false));
    let (listed, hosts) = (listed.collect::<Result<_, _>>()?, hosts.collect::<Result<_, _>>()?);
    let mut load = Load {
        directory,
        began: Instant::now(),
        listed,
        hosts,
        clients: Vec::new(),
        steps: 0,
        inputs: 0,
        snapshots: 0,
    };
    load.set_up(players)?;
    load.snapshots = 0;

    let (length, began, cpu_before) =
        (Duration::from_secs(options.seconds.into()), Instant::now(), cpu_seconds(options.pid)?);
    let latency = thread::spawn(move || latency::measure(directory, length));
    while !latency.is_finished() {
        load.play(began.elapsed());
        progress(began.elapsed().div_duration_f64(length).min(1.0));
        thread::sleep(STEP / 2);
    }
    let (seconds, cpu_after) = (began.elapsed().as_secs_f64(), cpu_seconds(options.pid)?);
    let [relayed_round_trip_ms, direct_round_trip_ms] = latency.join().expect("it does not panic")?;
    load.settle();

    let (query, mut page) =
        (ListQuery { search: "keep".into(), limit: 200, ..Default::default() }, Ok(Default::default()));
    let mut list_times =
        [(); LIST_SAMPLES].map(|()| time(|| page = list_servers(&options.directory, &query)));
    Ok(Report {
        listed: page?.total,
        list_ms: quantile(&mut list_times, 0.5),
        relayed_players: load.clients.len(),
        inputs_per_player_per_s: ratio(load.inputs as f64, players as f64 * seconds),
        echoed_share: ratio(load.snapshots as f64, load.inputs as f64),
        relayed_round_trip_ms,
        direct_round_trip_ms,
        cores: cpu_before.zip(cpu_after).map(|(before, after)| (after - before) / seconds),
        peak_memory_mib: options.pid.map(peak_memory_mib).transpose()?,
    })
}

fn cpu_seconds(pid: Option<u32>) -> anyhow::Result<Option<f64>> {
    let Some(stat) = pid.map(|pid| read_process(pid, "stat")).transpose()? else { return Ok(None) };
    // The user and the system time follow the name, which may hold anything, by eleven fields.
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
    Ok(Some(fields.map(str::parse::<f64>).sum::<Result<f64, _>>()? / CLOCK_TICKS_PER_SECOND))
}

fn peak_memory_mib(pid: u32) -> anyhow::Result<f64> {
    let status = read_process(pid, "status")?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    Ok(kib.context("the process has no memory")?.parse::<f64>()? / 1024.0)
}

fn read_process(pid: u32, file: &str) -> anyhow::Result<String> {
    fs::read_to_string(format!("/proc/{pid}/{file}"))
        .with_context(|| format!("cannot read about process {pid}"))
}
