//! Profiles for tests, as TOML.

/// A profile of one search bot that does not pause, with more of its keys.
pub fn quick_profile(keys: &str) -> String {
    let pause = if keys.contains("pause") {
        ""
    } else {
        "pause = '0s'"
    };
    let uses = if keys.contains("uses") {
        ""
    } else {
        "uses = ['search']"
    };
    format!(
        "[operator]\nname = 'Test'\ncontact = 'bot@example.net'\nabout = {{ en = 'e', de = 'd' }}\n\
         [[bots]]\nname = 'ExampleBot'\npurpose = {{ en = 'e', de = 'd' }}\nkeeps_index = true\n{pause}\n{uses}\n{keys}"
    )
}

/// The same with more keys for the operator.
pub fn operator_profile(keys: &str) -> String {
    quick_profile("").replace("[[bots]]", &format!("{keys}\n[[bots]]"))
}

/// A search bot and a bot without an index. Each part is TOML: the operator's further keys, and each bot's names.
pub fn two_bots(operator: &str, search: &str, other: &str) -> String {
    let bot = |names: &str, keeps_index: bool| {
        format!(
            "[[bots]]\n{names}\npurpose = {{ en = 'e', de = 'd' }}\nkeeps_index = {keeps_index}\n"
        )
    };
    format!(
        "feed.purge_grace = '0s'\n[operator]\nname = 'Test'\ncontact = 'bot@example.net'\nabout = {{ en = 'e', de = 'd' }}\n{operator}\n{}{}",
        bot(search, true),
        bot(other, false)
    )
}
