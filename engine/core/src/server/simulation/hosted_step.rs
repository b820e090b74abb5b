//! A tick on the server, where the host hears of each command in its turn and may add its own.

use super::ServerSim;
use crate::hits::Perspective;
use crate::server::host::{AnyAccount, AnyHost, Call, HostContext, HostRequests, PersonEvent};
use crate::simulation::game::Command;
use crate::{Game, PlayerId};
use std::collections::BTreeMap;

pub(in crate::server) struct HostState<G: Game> {
    pub host: Box<dyn AnyHost<G>>,
    /// Kept until the rules have applied their player's leave.
    pub accounts: BTreeMap<PlayerId, AnyAccount>,
    pub requests: HostRequests,
}

impl<G: Game> ServerSim<G> {
    /// Simulates the next tick. Follow it with [`Self::record`]. `commands` become those that the rules were given: with
    /// the host's own, and without the RPCs that were for it.
    pub fn step(&mut self, commands: &mut Vec<Command>, perspective: &mut dyn Perspective) {
        self.simulation.begin_step(commands, perspective);
        let (schema, mut index) = (self.schema().clone(), 0);
        while let Some(command) = commands.get(index) {
            match *command {
                Command::Rpc { sender, ref rpc } if schema.server_rpcs[usize::from(rpc.kind)].is_for_host => {
                    if let Some(call) =
                        Call::new(sender, &schema.server_rpcs[usize::from(rpc.kind)], &rpc.payload)
                    {
                        self.notify_host(sender, PersonEvent::Call(call));
                    }
                    commands.splice(index..=index, self.take_host_commands());
                    continue;
                }
                Command::Join { player, .. } => {
                    self.simulation.apply(index, command, perspective);
                    self.roster.players.insert(player);
                    self.roster.last_id = self.roster.last_id.max(player.0);
                    self.notify_host(player, PersonEvent::Joined);
                }
                Command::Leave { player, .. } => {
                    self.notify_host(player, PersonEvent::Leaving);
                    self.simulation.apply(index, command, perspective);
                    self.roster.players.remove(&player);
                }
                _ => self.simulation.apply(index, command, perspective),
            }
            index += 1;
            commands.splice(index..index, self.take_host_commands());
        }
        self.simulation.finish_step(perspective);
        self.with_host(|host, context| host.after_tick(context));
    }

    pub fn with_host(&mut self, call: impl FnOnce(&mut dyn AnyHost<G>, &mut HostContext<'_, G>)) {
        if let Some(HostState { host, requests, .. }) = &mut self.host {
            let (state, roster) = (&mut self.simulation.state, &self.roster);
            call(&mut **host, &mut HostContext { state, roster, requests });
        }
    }

    pub fn take_host_commands(&mut self) -> Vec<Command> {
        self.host.as_mut().map(|it| std::mem::take(&mut it.requests.commands)).unwrap_or_default()
    }

    /// Bots have no account, and neither have the players of a restored world.
    fn notify_host(&mut self, player: PlayerId, event: PersonEvent<'_>) {
        if let Some(HostState { host, accounts, requests }) = &mut self.host
            && let Some(account) = accounts.get_mut(&player)
        {
            let mut context =
                HostContext { state: &mut self.simulation.state, roster: &self.roster, requests };
            host.notify(&mut context, player, event, account);
        }
    }
}
