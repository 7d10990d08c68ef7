//! Files that count only where they were written. A copy, as in a machine image, reads as missing.

use std::{
    fs::{self, File},
    io::{self, Write},
    time::SystemTime,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Tells one file from its copies.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Seal {
    /// The kernel's boot id. A disk image keeps the other fields unchanged, but a machine started from it has a new id.
    boot: String,
    device_and_inode: (u64, u64),
    created: Option<SystemTime>,
}

impl Seal {
    fn of(file: &File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        #[cfg(unix)]
        let device_and_inode = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino())
        };
        #[cfg(not(unix))]
        let device_and_inode = (0, 0);
        Ok(Self {
            boot: fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default(),
            device_and_inode,
            created: metadata.created().ok(),
        })
    }
}

pub(super) fn write(mut file: &File, value: &impl Serialize) -> io::Result<()> {
    file.write_all(&serde_json::to_vec(&(Seal::of(file)?, value))?)
}

pub(super) fn read<T: DeserializeOwned>(file: &File) -> Option<T> {
    let (seal, value): (Seal, T) = serde_json::from_str(&io::read_to_string(file).ok()?).ok()?;
    (seal == Seal::of(file).ok()?).then_some(value)
}
