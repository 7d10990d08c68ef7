pub(crate) mod contact;
pub(crate) mod conversation;
pub(crate) mod downloads;
pub(crate) mod exclude;
pub(crate) mod list;
pub(crate) mod saved;
mod side_panel;
