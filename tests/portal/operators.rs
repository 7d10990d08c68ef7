//! Holds the shipped profiles to what their operators have published.

use serde_json::{Value, json};

use crate::harness::App;

async fn address_list(app: &App) -> Value {
    serde_json::from_str(&app.visitor().get("/bot/ips.json").await.body).unwrap()
}

/// Each line of `facts` is `English | German`, or one text for both.
async fn assert_facts(app: &App, facts: &str) {
    let (english, german) = (
        app.visitor().get("/bot/en").await,
        app.visitor().get("/bot/de").await,
    );
    for fact in facts.lines().map(str::trim) {
        let (in_english, in_german) = fact.split_once(" | ").unwrap_or((fact, fact));
        english.assert_says(in_english);
        german.assert_says(in_german);
    }
    assert!(!english.body.contains("Example") && !german.body.contains("Example"));
}

#[tokio::test]
async fn polias_page_has_every_fact_and_no_other_promise() {
    let app = App::start_with(include_str!("../../profiles/polias.toml")).await;
    let facts = "European search engine from Germany | europäische Suchmaschine aus Deutschland
        hallo@polias.eu
        PoliasBot/0.1 (+https://polias.eu/bot; hallo@polias.eu)
        public pages for the search index, and sees them as any visitor | öffentliche Seiten für den Suchindex und sieht sie so wie alle anderen Besucher
        fits a question that someone asks in the Polias chat | zu einer Frage passt, die jemand im Polias-Chat stellt
        Keeps a search index | Führt einen Suchindex
        Keeps no search index | Führt keinen Suchindex
        Few pages per site, with pauses | Wenige Seiten pro Website, mit Pausen
        Submits forms | Formulare absenden
        Logs in | Sich anmelden
        162.55.103.77
        ips.json
        rent extra servers | mieten wir weitere Server
        out of the index completely | vollständig aus dem Index";
    assert_facts(&app, facts).await;
    let page = app.visitor().get("/bot/en").await;
    assert_eq!(
        page.texts("article:nth-of-type(2) code"),
        ["Polias-KI", "PoliasBot", "*"]
    );
    assert!(
        !page.text("article").contains("second") && !page.text("article").contains("JavaScript")
    );
    let list = address_list(&app).await;
    assert_eq!(
        list["prefixes"],
        json!([{"ipv4Prefix": "162.55.103.77/32", "services": ["PoliasBot", "Polias-KI"]}])
    );
    assert!(list["creationTime"].as_str().unwrap().ends_with('Z'));
}

#[tokio::test]
async fn pollyx_page_has_every_fact_and_no_other_promise() {
    let app = App::start_with(include_str!("../../profiles/pollyx.toml")).await;
    let facts = "brand sentiment reports and AI visibility checks | Stimmung rund um Marken und prüft deren Sichtbarkeit in KI-Antworten
        PollyXBot/1.0 (+https://pollyx.org/bot; contact@pollyx.org)
        name your domain | deine Domain
        customer ordered or scheduled, or one for a brand page | bestellt oder geplant, oder für eine Markenseite
        does not roam the web | streift nicht frei durchs Web
        Keeps no search index | Führt keinen Suchindex
        per site and report, a few at once | pro Website und Bericht, einige davon gleichzeitig
        within 20 seconds | 20 Sekunden
        news indexes, for their full text | Nachrichtenverzeichnissen verlinkt sind, für ihren Volltext
        AI assistants, for their publication date | KI-Assistenten zitieren, für ihr Veröffentlichungsdatum
        social accounts and to see how readable the site is for AI assistants | Social-Media-Konten und um zu sehen, wie gut KI-Assistenten die Website lesen können
        forum, blog, app store, marketplace and review | Foren, Blogs, App-Stores, Marktplätzen und Bewertungsportalen
        Logs in | Sich anmelden
        Fills in forms | Formulare ausfüllen
        paywalls or bot checks | Bezahlschranken oder Bot-Prüfungen
        RFC 9309
        Allow wins a tie | Gleichstand
        server error or a timeout closes the whole site | Serverfehler
        missing file restricts nothing | Fehlt die Datei
        24 hours at most | 24 Stunden
        Disallow: /account/
        YouTube Data API, Meta, GitHub, Stack Exchange
        titles and snippets | Titel und Textauszüge
        as a podcast app would | wie es eine Podcast-App tut
        data providers, who are named in our privacy policy | Datenanbietern erfasst, die in unserer Datenschutzerklärung
        methodology page | Methodik-Seite";
    assert_facts(&app, facts).await;
    let page = app.visitor().get("/bot/en").await;
    page.assert_says("Stop visits to your site");
    assert!(
        !page.text("article").contains("between two requests")
            && page.texts("#addresses").is_empty()
    );
    assert_eq!(address_list(&app).await["prefixes"], json!([]));
}
