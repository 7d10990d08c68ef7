//! A member of staff's own settings.

use askama::Template;
use axum::{extract::Query, response::Response};
use serde::{Deserialize, Serialize};

use crate::portal::{
    auth::{
        credentials,
        second_factor::{self, Enrolment},
        staff::{self, Staff},
    },
    links,
    platform::{Result, limits::Visitor},
    web::{Desk, Form, FormState, Frame, Next},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AccountForm {
    notices: bool,
    /// Whether the form with the `notices` checkbox was sent. A browser sends nothing for an unticked checkbox.
    has_notices: bool,
    /// The key that the page offered for a second factor.
    secret: Option<String>,
    #[serde(skip_serializing)]
    code: String,
    #[serde(skip_serializing)]
    current: String,
    #[serde(skip_serializing)]
    confirm: String,
    #[serde(skip_serializing)]
    password: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    Notices,
    Password,
    Enrol,
    Unenrol,
}

#[derive(Deserialize)]
pub struct Arrival {
    saved: Option<bool>,
}

#[derive(Template)]
#[template(path = "admin/account.html")]
struct AccountPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    staff: &'a Staff,
    enrolment: Enrolment,
    wants_notices: bool,
    is_saved: bool,
}

impl Form for AccountForm {
    type Context = (Desk, Visitor, Query<Arrival>);
    type Action = Action;

    async fn show(self, (desk, _, arrival): Self::Context, form: FormState) -> Result<Response> {
        form.render(&AccountPage {
            enrolment: Enrolment::new(&desk.page.web, &desk.staff, self.secret.as_deref())?,
            wants_notices: match self.has_notices {
                true => self.notices,
                false => desk.staff.notice_language.is_some(),
            },
            is_saved: arrival.saved.is_some() && !form.is_filled,
            page: &desk.page,
            staff: &desk.staff,
            form: &form,
        })
    }

    async fn act(&mut self, (desk, visitor, _): &Self::Context, action: Action) -> Result<Next> {
        let (portal, staff) = (&desk.page.web, &desk.staff);
        let confirm = |field, password| {
            credentials::confirm_password(portal, *visitor, staff, field, password)
        };
        let saved = format!("{}?saved=true", desk.page.path());
        match action {
            Action::Notices => {
                let language = self.notices.then_some(desk.page.language);
                staff::set_notices(portal, staff, language).await?
            }
            Action::Password => {
                confirm("current", &self.current).await?;
                let changed = staff::change_password(portal, staff, &self.password).await?;
                return Ok(Next::signed_in(saved, &changed));
            }
            Action::Enrol => {
                confirm("confirm", &self.confirm).await?;
                let secret = self.secret.as_deref().unwrap_or_default();
                second_factor::enable(portal, staff, secret, &self.code).await?
            }
            Action::Unenrol => {
                confirm("confirm", &self.confirm).await?;
                second_factor::disable(portal, staff).await?
            }
        }
        Ok(Next::to(saved))
    }
}
