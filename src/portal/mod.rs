//! The portal: pages, API and jobs on top of the database.
//!
//! Each module imports only those listed after it.

pub(crate) mod app;

mod admin;

pub(crate) mod inbox;

pub(crate) mod claims;

pub(crate) mod checker;

pub(crate) mod fleet;

pub(crate) mod entries;

pub(crate) mod bots;

mod web;

pub(crate) mod auth;

pub(crate) mod links;

pub(crate) mod platform;
