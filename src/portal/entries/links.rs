use crate::portal::platform::link::DeskLink;

pub const ENTRIES: DeskLink = DeskLink::new("/entries");
pub const EXPORT: DeskLink = DeskLink::new("/entries/export");
pub const IMPORTS: DeskLink = DeskLink::new("/imports");
pub const UPLOAD: DeskLink<1> = DeskLink::new("/imports/uploads/{id}");
