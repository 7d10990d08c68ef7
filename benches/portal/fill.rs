//! The large installation.

use botportal::internals::{Db, Portal, incoming, sql};

use crate::{names, scene::Scene};

pub async fn fill(scene: &Scene, portal: &Portal) {
    let mut random = fastrand::Rng::with_seed(8);
    fill_inbox(portal, &mut random).await;
    for (count, option) in [(900_000, "--json"), (100_000, "--purge")] {
        scene.write("list.txt", list_of_names(count, &mut random));
        scene
            .site
            .run(&["exclusions", "import", "list.txt", option]);
    }
    for statement in [
"INSERT INTO purges (entry_id, indexer_id, confirmed_at) SELECT entries.id, stores.id, added_at FROM entries, stores
    WHERE batch_id IS NOT NULL AND purge_after IS NOT NULL",
"INSERT INTO claims (reference, domain, method, proof_code, code_issued_at, language, email, is_scripted, created_at, proved_at)
    SELECT 'old' || id, 'n' || id || '.example', 'dns', 'code', 0, 'en', sender, 0, created_at, created_at FROM conversations",
"INSERT INTO claim_requests (claim_id, wish, state, created_at)
    SELECT id, (SELECT min(wish) FROM claim_requests), 'done', created_at FROM claims WHERE reference LIKE 'old%'",
] {
portal.db.write(sql(statement)).await.unwrap();
}
    // As autovacuum would have, long before an installation grows this large.
    if let Db::Postgres(pool) = &portal.db {
        sqlx::raw_sql("VACUUM ANALYZE").execute(pool).await.unwrap();
    }
}

/// Takes in mail until there are 782 conversations, and doubles them seven times in SQL. Word frequencies follow Zipf's law.
async fn fill_inbox(portal: &Portal, random: &mut fastrand::Rng) {
    let present = sql("SELECT count(*) FROM conversations")
        .number(&portal.db)
        .await
        .unwrap();
    for number in present..782 {
        let words: Vec<_> = (0..80)
            .map(|_| format!("w{}", 20_000_f64.powf(random.f64()) as u32))
            .collect();
        let (domain, words) = (names::domain(random), words.join(" "));
        let mail = format!(
            "From: web@{domain}\r\nSubject: Request {number}\r\n\r\nRemove {domain}, from 192.0.2.5. {words}"
        );
        incoming::ingest(portal, mail.as_bytes()).await.unwrap();
    }
    let run = async |statement: String| portal.db.write(sql(statement)).await.unwrap();
    for offset in (0..7).map(|round| 782_i64 << round) {
        let age = offset * 300_000;
        run(format!("INSERT INTO conversations (subject, sender, language, state, created_at, updated_at)
            SELECT subject, sender, language, state, created_at - {age}, updated_at - {age} FROM conversations ORDER BY id")).await;
        run(format!("INSERT INTO messages (conversation_id, kind, author, text, attachments, created_at)
            SELECT conversation_id + {offset}, kind, author, text, attachments, created_at FROM messages")).await;
        run(format!("INSERT INTO search_words (word, conversation_id) SELECT word, conversation_id + {offset} FROM search_words")).await;
    }
    run("UPDATE conversations SET state = CASE id % 10 WHEN 0 THEN 'open' WHEN 1 THEN 'waiting' WHEN 2 THEN 'spam' ELSE 'closed' END,
        assignee_id = CASE id % 7 WHEN 0 THEN 1 END, due_at = CASE id % 53 WHEN 0 THEN created_at END".into()).await;
}

pub fn list_of_names(count: usize, random: &mut fastrand::Rng) -> String {
    (0..count).map(|_| names::domain(random) + "\n").collect()
}
