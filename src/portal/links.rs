//! The links of all areas. Pages link in every direction, so this is the one module that any area may import.

use super::platform::link::DeskLink;
pub use super::{
    admin::links::*, bots::links::*, checker::links::*, claims::links::*, entries::links::*,
    fleet::links::*, inbox::links::*, web::links::*,
};

/// The pages for admins alone, each with the key of its name.
pub const ADMIN_PAGES: [(DeskLink, &str); 6] = [
    (STAFF, "staff"),
    (TOKENS, "tokens"),
    (IMPORTS, "imports"),
    (ADDRESSES, "addresses"),
    (PERSONAL_DATA, "personal-data"),
    (AUDIT, "audit"),
];
