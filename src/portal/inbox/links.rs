use crate::portal::platform::link::{DeskLink, PublicLink};

pub const CONTACT: PublicLink = PublicLink::new("/contact");
pub const CONTACT_SENT: PublicLink = PublicLink::new("/contact/sent");
pub const INBOX: DeskLink = DeskLink::new("/inbox");
pub const CONVERSATION: DeskLink<1> = DeskLink::new("/inbox/{id}");
pub const EXCLUDE: DeskLink<1> = DeskLink::new("/inbox/{id}/exclude");
pub const ORIGINAL: DeskLink<1> = DeskLink::new("/mail/{id}");
pub const ATTACHMENT: DeskLink<2> = DeskLink::new("/mail/{id}/{index}");
pub const SAVED_REPLIES: DeskLink = DeskLink::new("/replies");
