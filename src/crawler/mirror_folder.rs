//! A mirror's copy on disk.
//!
//! The file `list` holds a head, its entries, and then each later batch of changes, one to a line.
//! The file `lease` is valid only for the cursor that it names, so a half-written list never passes for current.
//! The files `lease` and `name` are sealed: a copy of them reads as missing (see `sealed_file`).
//! So a copy of the folder gets a new worker name and no lease.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Clock, ListCopy, lease::Lease, mirror::State, sealed_file};
use crate::exclusions::{Changes, Cursor, EntrySet, Head, Listed, export};

const LIST: &str = "list";
const NAME: &str = "name";
const LEASE: &str = "lease";
const VANISHED: &str = "vanished";
/// The vanished entries as CSV, for staff to import. If staff delete this file, the worker discards the entries.
const VANISHED_CSV: &str = "vanished.csv";

#[derive(Serialize, Deserialize)]
struct SavedLease {
    /// The fingerprint of the portal that gave it.
    portal: u64,
    cursor: Cursor,
    lease: Lease,
}

pub(super) struct MirrorFolder {
    path: PathBuf,
    /// Keeps other processes out of the folder. The portal would take two processes in one folder for one worker.
    _lock: File,
    /// What the portal calls the worker that uses this folder.
    name: String,
    is_name_saved: bool,
    portal: u64,
    /// Kept open, so that the lease can still be voided when the folder takes no more changes.
    lease_file: Option<File>,
    /// How many changes were appended to `list` after its entries. `None` if the file must be written anew.
    appended: Option<usize>,
    saved_vanished: Arc<EntrySet>,
}

pub(super) fn fresh_name() -> io::Result<String> {
    let number = getrandom::u64().map_err(io::Error::other)?;
    Ok(format!("{number:016x}"))
}

impl MirrorFolder {
    /// Fails for a folder that cannot be written, since its list may have fallen behind.
    pub fn open(path: &Path, portal: u64) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        let lock = File::create(path.join("lock"))?;
        lock.try_lock()
            .map_err(|_| io::Error::other("another worker uses this folder"))?;
        let name = File::open(path.join(NAME)).ok();
        let lease_file = match File::options()
            .read(true)
            .write(true)
            .open(path.join(LEASE))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened?),
        };
        let mut folder = Self {
            path: path.to_owned(),
            _lock: lock,
            name: (name.as_ref().and_then(sealed_file::read)).map_or_else(fresh_name, Ok)?,
            is_name_saved: false,
            portal,
            lease_file,
            appended: None,
            saved_vanished: Arc::default(),
        };
        folder.save_name()?;
        Ok(folder)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn save_name(&mut self) -> io::Result<()> {
        if !self.is_name_saved {
            self.replace(NAME, |file| sealed_file::write(file.get_ref(), &self.name))?;
            self.is_name_saved = true;
        }
        Ok(())
    }

    /// What was saved, as far as it is intact.
    pub fn load(&mut self, clock: &Clock) -> State {
        let mut state = self.load_list().unwrap_or_default();
        let saved = self.lease_file.as_ref().and_then(sealed_file::read);
        let counts = |saved: &SavedLease| {
            (saved.portal, Some(saved.cursor)) == (self.portal, state.cursor)
                && saved.lease.has_started(clock)
        };
        state.lease = saved.filter(counts).map(|saved| saved.lease);
        let vanished = Arc::make_mut(&mut state.vanished);
        for Listed { entry, provenance } in self.read::<Vec<_>>(VANISHED).unwrap_or_default() {
            vanished.add(&entry, provenance);
        }
        self.saved_vanished = state.vanished.clone();
        state
    }

    fn load_list(&mut self) -> Option<State> {
        let file = File::open(self.path.join(LIST)).ok()?;
        let modified = file.metadata().and_then(|about| about.modified()).ok();
        let mut lines = BufReader::new(file).lines().map_while(Result::ok);
        let head: Head = serde_json::from_str(&lines.next()?).ok()?;
        let mut copy = ListCopy::expecting(head.tally);
        for line in lines.by_ref().take(usize::try_from(head.tally.size).ok()?) {
            copy.add(&line.parse().ok()?);
        }
        copy.shrink();
        (copy.tally() == head.tally).then_some(())?;
        let mut cursor = head.cursor;
        for changes in lines.map_while(|line| serde_json::from_str::<Changes>(&line).ok()) {
            copy.fits(&changes).then(|| copy.apply(&changes))?;
            cursor = changes.head.cursor;
        }
        Some(State {
            copy: Arc::new(copy),
            cursor: Some(cursor),
            changed_at: modified.and_then(|time| time.try_into().ok()),
            ..State::default()
        })
    }

    /// Saves the state that `changes` led to, or that a reload brought.
    pub fn save(&mut self, state: &State, changes: Option<&Changes>) -> io::Result<()> {
        let saved = self.try_save(state, changes);
        if saved.is_err() {
            // The worker is about to confirm changes that are not on disk, so a restart must not trust the saved list.
            self.appended = None;
            self.void_lease()?;
        }
        saved
    }

    fn try_save(&mut self, state: &State, changes: Option<&Changes>) -> io::Result<()> {
        let Some(cursor) = state.cursor else {
            return Ok(());
        };
        // The vanished entries are saved before the list is replaced.
        // Otherwise a crash in between would lose them, since only the old list holds them.
        if !Arc::ptr_eq(&self.saved_vanished, &state.vanished) {
            self.save_vanished(&state.vanished)?;
        }
        self.appended = Some(match (changes, self.appended) {
            (Some(changes), Some(appended)) if changes.changes.is_empty() => appended,
            (Some(changes), Some(appended)) if appended < state.copy.entries().len() + 1000 => {
                let mut file = OpenOptions::new().append(true).open(self.path.join(LIST))?;
                file.write_all((serde_json::to_string(changes)? + "\n").as_bytes())?;
                file.sync_data()?;
                appended + changes.changes.len()
            }
            _ => {
                self.replace(LIST, |file| {
                    let head = Head {
                        cursor,
                        tally: state.copy.tally(),
                    };
                    writeln!(file, "{}", serde_json::to_string(&head)?)?;
                    state
                        .copy
                        .entries()
                        .listed()
                        .try_for_each(|listed| writeln!(file, "{listed}"))
                })?;
                0
            }
        });
        self.save_lease(state)
    }

    pub fn save_lease(&mut self, state: &State) -> io::Result<()> {
        let Some((cursor, lease)) = state.cursor.zip(state.lease) else {
            return self.void_lease();
        };
        self.save_name()?;
        let saved = SavedLease {
            portal: self.portal,
            cursor,
            lease,
        };
        let file = self.put_in_place(LEASE, |file| sealed_file::write(file.get_ref(), &saved))?;
        self.lease_file = Some(file);
        self.sync_names()
    }

    /// Empties the lease file. If that fails, a restart may still use the lease. The worker then takes a new name,
    /// so that the portal counts the old name as behind until that lease ends.
    pub fn void_lease(&mut self) -> io::Result<()> {
        if let Some(file) = &self.lease_file
            && file.set_len(0).and_then(|()| file.sync_data()).is_err()
        {
            (self.name, self.is_name_saved) = (fresh_name()?, false);
        }
        self.lease_file = None;
        Ok(())
    }

    fn save_vanished(&mut self, vanished: &Arc<EntrySet>) -> io::Result<()> {
        let entries: Vec<_> = vanished.listed().collect();
        if entries.is_empty() {
            self.remove(VANISHED)?;
            self.remove(VANISHED_CSV)?;
        } else {
            self.replace(VANISHED_CSV, |file| {
                file.write_all(export::csv_with_provenance(&entries).as_bytes())
            })?;
            self.write(VANISHED, &entries)?;
            let file = self.path.join(VANISHED_CSV);
            tracing::warn!(
                ?file,
                "put the vanished entries back on the desk, or import this file; deleting it discards them here"
            );
        }
        self.saved_vanished = vanished.clone();
        Ok(())
    }

    /// Whether staff have deleted the file that holds exactly these entries.
    pub fn is_discarded(&self, vanished: &Arc<EntrySet>) -> bool {
        !vanished.is_empty()
            && Arc::ptr_eq(&self.saved_vanished, vanished)
            && self
                .path
                .join(VANISHED_CSV)
                .try_exists()
                .is_ok_and(|exists| !exists)
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path.join(name)).ok()?).ok()
    }

    pub fn write(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.replace(name, |file| Ok(serde_json::to_writer(file, value)?))
    }

    fn replace(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<()> {
        self.put_in_place(name, fill)?;
        self.sync_names()
    }

    fn put_in_place(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<File> {
        let draft = self.path.join("draft");
        let mut file = BufWriter::new(File::create(&draft)?);
        fill(&mut file)?;
        let file = file.into_inner()?;
        file.sync_data()?;
        fs::rename(draft, self.path.join(name))?;
        Ok(file)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        match fs::remove_file(self.path.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.and_then(|()| self.sync_names()),
        }
    }

    fn sync_names(&self) -> io::Result<()> {
        if cfg!(unix) {
            File::open(&self.path)?.sync_all()
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_that_cannot_void_its_lease_takes_a_new_name() {
        let place = tempfile::tempdir().unwrap();
        let mut folder = MirrorFolder::open(place.path(), 0).unwrap();
        let first = folder.name().to_owned();
        folder.lease_file = Some(File::open(place.path().join(NAME)).unwrap());
        folder.void_lease().unwrap();
        assert_ne!(folder.name(), first);
    }
}
