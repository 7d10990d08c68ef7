use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};

use crate::portal::{
    bots::{
        addresses::{Address, AddressBook},
        rentals::{self, Rental},
    },
    platform::Result,
    web::{Admin, Desk, Fields, FormState, Frame},
};

#[derive(Template)]
#[template(path = "bots/desk.html")]
struct AddressesPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a Fields,
    addresses: Vec<Address>,
}

async fn addresses_page(page: &Frame, form: &FormState, fields: &Fields) -> Result<Response> {
    form.render(&AddressesPage {
        addresses: AddressBook::load(&page.web).await?.addresses,
        page,
        form,
        fields,
    })
}

pub async fn list(Admin(Desk { page, .. }): Admin) -> Result<Response> {
    addresses_page(&page, &FormState::default(), &Fields::default()).await
}

pub async fn change(Admin(Desk { page, staff }): Admin, fields: Fields) -> Result<Response> {
    let field = |name| Some(fields.get(name).to_owned());
    let rental = Rental {
        network: fields.get("network").to_owned(),
        label: field("label"),
        from: field("from"),
        until: field("until"),
    };
    let done = match fields.has("retire") {
        true => rentals::retire(&page.web, &staff.actor(), &rental)
            .await
            .map(drop),
        false => rentals::add(&page.web, &staff.actor(), &rental)
            .await
            .map(drop),
    };
    match done {
        Ok(()) => Ok(Redirect::to(page.path()).into_response()),
        Err(error) => addresses_page(&page, &FormState::refused(error)?, &fields).await,
    }
}
