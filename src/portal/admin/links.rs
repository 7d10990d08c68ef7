use crate::portal::platform::link::DeskLink;

pub const HOME: DeskLink = DeskLink::new("");
pub const STAFF: DeskLink = DeskLink::new("/staff");
pub const TOKENS: DeskLink = DeskLink::new("/tokens");
pub const PERSONAL_DATA: DeskLink = DeskLink::new("/personal-data");
pub const AUDIT: DeskLink = DeskLink::new("/audit");
pub const ACCOUNT: DeskLink = DeskLink::new("/account");
pub const SIGN_IN: DeskLink = DeskLink::new("/sign-in");
pub const SIGN_OUT: DeskLink = DeskLink::new("/sign-out");
pub const PASSWORD: DeskLink<1> = DeskLink::new("/password/{secret}");
