//! The portal as its users meet it: pages, API and commands, against real servers on loopback.

mod harness;

mod access;
mod accessibility;
mod accounts;
mod addresses;
mod bot_page;
mod browser;
mod checker_fetching;
mod checker_page;
mod claims;
mod commands;
mod contact;
mod database;
mod deployment;
mod desk;
mod dns_proof;
mod feed;
mod imports;
mod mail_in;
mod mail_out;
mod mail_tls;
mod mailbox;
mod operators;
mod other_crawlers;
mod outages;
mod personal_data;
mod purges;
mod real_dns;
mod requests;
mod settings;
mod staff;
mod translations;
mod upkeep;
mod walk;
mod worker;
