use crate::portal::platform::link::{DeskLink, PublicLink};

pub const REMOVE: PublicLink = PublicLink::new("/remove");
pub const CLAIM: PublicLink<1> = PublicLink::new("/claim/{secret}");
pub const NEW_REQUEST: PublicLink<1> = PublicLink::new("/claim/{secret}/request");
pub const ERASED: PublicLink = PublicLink::new("/erased");
pub const CLAIMS: DeskLink = DeskLink::new("/claims");
