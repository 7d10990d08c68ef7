use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use crate::portal::{
    bots::{
        addresses::{Address, AddressBook},
        rentals::{self, Rental},
    },
    links,
    platform::Result,
    web::{Admin, Form, FormState, Frame, Next},
};

#[derive(Template)]
#[template(path = "bots/desk.html")]
struct AddressesPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: RentalForm,
    addresses: Vec<Address>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RentalForm {
    network: String,
    label: String,
    from: String,
    until: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    None,
    Add,
    Retire(String),
}

impl Form for RentalForm {
    type Context = Admin;
    type Action = Action;

    async fn show(self, Admin(desk): Admin, form: FormState) -> Result<Response> {
        form.render(&AddressesPage {
            addresses: AddressBook::load(&desk.page.web).await?.addresses,
            page: &desk.page,
            form: &form,
            fields: self,
        })
    }

    async fn act(&mut self, Admin(desk): &Admin, action: Action) -> Result<Next> {
        let (portal, actor) = (&desk.page.web, desk.staff.actor());
        match action {
            Action::None => return Ok(Next::Stay),
            Action::Add => {
                let rental = Rental {
                    network: self.network.clone(),
                    label: Some(self.label.clone()),
                    from: Some(self.from.clone()),
                    until: Some(self.until.clone()),
                };
                rentals::add(portal, &actor, &rental).await?;
            }
            Action::Retire(network) => {
                let rental = Rental {
                    network,
                    ..Rental::default()
                };
                rentals::retire(portal, &actor, &rental).await?;
            }
        }
        Ok(Next::to(desk.page.path()))
    }
}
