use crate::portal::platform::link::DeskLink;

pub const ENTRY: DeskLink<1> = DeskLink::new("/entries/{id}");
pub const WORKERS: DeskLink = DeskLink::new("/workers");
