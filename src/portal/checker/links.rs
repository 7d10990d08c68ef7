use crate::portal::platform::link::PublicLink;

pub const CHECK: PublicLink = PublicLink::new("/check");
