use axum::routing::{get, post};

use super::{account, audit_page, home, links, privacy, sign_in, team};
use crate::portal::web::{Area, Routes, Web, forms};

pub const AREA: Area = Area {
    routes,

    ..Area::EMPTY
};

fn routes(_: &Web, routes: Routes) -> anyhow::Result<Routes> {
    Ok(routes
        .desk(links::HOME, forms::route::<home::RetryForm>())
        .desk(links::STAFF, forms::route::<team::StaffForm>())
        .desk(links::TOKENS, forms::route::<team::TokenForm>())
        .desk(links::PERSONAL_DATA, forms::route::<privacy::PrivacyForm>())
        .desk(links::ACCOUNT, forms::route::<account::AccountForm>())
        .desk(links::SIGN_IN, forms::route::<sign_in::SignInForm>())
        .desk(links::PASSWORD, forms::route::<sign_in::PasswordForm>())
        .desk(links::AUDIT, get(audit_page::list))
        .desk(links::SIGN_OUT, post(sign_in::sign_out)))
}
