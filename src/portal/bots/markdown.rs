use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

/// The operator's Markdown as HTML. Raw HTML stays text, and headings start at `top`.
pub fn to_html(markdown: &str, top: HeadingLevel) -> String {
    let events: Vec<_> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let levels = events.iter().filter_map(|event| match event {
        Event::Start(Tag::Heading { level, .. }) => Some(*level as usize),
        _ => None,
    });
    let highest = levels.min().unwrap_or_default();
    let shifted = |level: HeadingLevel| {
        (level as usize - highest + top as usize)
            .try_into()
            .unwrap_or(HeadingLevel::H6)
    };
    let safe = events.into_iter().map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::Heading {
            level,
            id,
            classes,
            attrs,
        }) => Event::Start(Tag::Heading {
            level: shifted(level),
            id,
            classes,
            attrs,
        }),
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(shifted(level))),
        Event::Start(Tag::Table(columns)) => Event::Start(Tag::Table(vec![
                pulldown_cmark::Alignment::None;
                columns.len()
            ])),
        other => other,
    });
    let mut page = String::new();
    html::push_html(&mut page, safe);
    // A wide table scrolls by itself, and the keyboard can reach it. The operator's own `<` is escaped by now.
    page.replace("<table>", "<table class=\"scrolling\" tabindex=\"0\">")
}
