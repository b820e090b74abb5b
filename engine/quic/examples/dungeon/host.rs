//! The host's side: logins, saving, and the next level. It runs only on the server.

use crate::database::{Database, DatabaseThread};
use crate::state::*;
use cinderkeep_engine::diagnostics::is_unprintable;
use cinderkeep_engine::host::{Host, HostContext, Login};
use cinderkeep_engine::{PlayerId, Server, ServerConfig, Stage, Text};
use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::sync::{Arc, Weak};

/// Goes on from the world that was saved in the database at `path`, if there is one.
pub fn start_server(path: &Path, config: ServerConfig) -> Result<Server<Dungeon>, Box<dyn Error>> {
    let database = Database::open(path)?;
    let mut server = match database.saved_world()? {
        (game, Some(saved)) => Server::restore(game, config, &saved)?,
        (game, None) => Server::new(game, config)?,
    };
    let (database, online, seated) = (DatabaseThread::start(database), Vec::new(), BTreeMap::new());
    server.set_host(DungeonHost { database, online, seated, is_cleared: false });
    Ok(server)
}

struct Account {
    name: Arc<str>,
    progress: Progress,
}

struct DungeonHost {
    database: DatabaseThread,
    /// The names of the accounts that exist. The engine drops each account when its owner has gone.
    online: Vec<Weak<str>>,
    seated: BTreeMap<PlayerId, Arc<str>>,
    is_cleared: bool,
}

impl DungeonHost {
    fn save_progress(&self, context: &HostContext<'_, Dungeon>, player: PlayerId) -> Option<Progress> {
        let (name, progress) = (
            self.seated.get(&player)?.to_string(),
            context.world().owned_by::<Adventurer>(player)?.1.progress,
        );
        self.database.run(move |database| database.save_progress(&name, progress));
        Some(progress)
    }
}

impl Host<Dungeon> for DungeonHost {
    type Account = Account;

    fn log_in(&mut self, login: Login<Account>) {
        let name = Arc::<str>::from(login.name());
        self.online.retain(|it| it.strong_count() > 0);
        if name.is_empty() || Text::<16>::new(&name).is_none() || name.chars().any(is_unprintable) {
            return login.refuse("a name is 1 to 16 bytes of plain text");
        } else if login.credentials().is_empty() {
            return login.refuse("this server needs a token");
        } else if self.online.iter().any(|it| it.upgrade().as_ref() == Some(&name)) {
            // Otherwise two players would load the same gold, and the last to leave would overwrite the other's.
            return login.refuse("someone is playing under that name; try again in a minute");
        }
        self.online.push(Arc::downgrade(&name));
        // If the database fails, the login is dropped, which refuses it.
        self.database.run(move |database| {
            match database.log_in(&name, login.credentials())? {
                Some(progress) => login.accept(Account { name, progress }),
                None => {
                    drop(name);
                    login.refuse("that name has another token");
                }
            }
            Ok(())
        });
    }

    fn player_joined(
        &mut self,
        context: &mut HostContext<'_, Dungeon>,
        player: PlayerId,
        account: &mut Account,
    ) {
        self.seated.insert(player, account.name.clone());
        context.command(&LoadProgress(player, account.progress)).expect("it is a few bytes");
    }

    fn player_leaving(
        &mut self,
        context: &mut HostContext<'_, Dungeon>,
        player: PlayerId,
        account: &mut Account,
    ) {
        // They may stay as a spectator, and take a seat again.
        account.progress = self.save_progress(context, player).unwrap_or(account.progress);
        self.seated.remove(&player);
    }

    fn after_tick(&mut self, context: &mut HostContext<'_, Dungeon>) {
        if context.events::<LevelCleared>().next().is_some() {
            self.is_cleared = true;
            // A crash then costs at most one level's gold.
            self.seated.keys().for_each(|player| _ = self.save_progress(context, *player));
        }
    }

    fn before_tick(&mut self, stage: &mut Stage<'_, Dungeon>) {
        if std::mem::take(&mut self.is_cleared) {
            stage.load(stage.game().next()).expect("the setup is one byte");
        }
    }

    fn shutting_down(&mut self, context: &mut HostContext<'_, Dungeon>) {
        let (game, saved) = if self.is_cleared {
            (context.game().next(), None)
        } else {
            (*context.game(), Some(context.save()))
        };
        self.database.run(move |database| database.save_world(game, saved));
    }
}
