pub mod entry;
pub mod import;
pub mod list;
pub mod workers;
