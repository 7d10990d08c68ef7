//! What each kind of user does in one round. `name` is new in each.

use std::{fs::File, process::Command, time::Instant};

use serde_json::{Value, json};

use crate::{
    fill::list_of_names,
    scene::{CREDENTIALS, FORM, JSON, ROBOTS, Scene, bearer, form, header},
    servers::{BOTPORTAL, Server, get, post, timed},
    stopwatch::{Stopwatch, checked},
};

const LOG_LINE: &str = "192.0.2.5 - - [02/Jan/2027:09:00:00 +0100] \"GET / HTTP/1.1\" 200 5\n";

pub struct Round<'a> {
    pub scene: &'a Scene,
    pub server: &'a Server,
    pub stopwatch: &'a mut Stopwatch,
    pub name: String,
}

impl Round<'_> {
    fn get(&mut self, work: &str, path: &str, headers: &str) -> String {
        self.stopwatch.ask(self.server, work, &get(path, headers))
    }

    /// Times the POST together with the page that it leads to.
    fn send(&mut self, work: &str, path: &str, form: &str) -> String {
        let (session, started) = (&self.scene.session, Instant::now());
        let ask = |request: Vec<u8>| checked(work, self.server.ask(&request));
        let answer = ask(post(path, &format!("{FORM}{session}"), form));
        if answer[9..].starts_with("303") {
            ask(get(header(&answer, "location"), session));
        }
        self.stopwatch.note(work, started.elapsed().as_secs_f64());
        answer
    }

    fn call(&mut self, work: &str, route: &str, headers: &str, body: Value) -> Value {
        let request = post(
            &format!("/bot/api/v1/{route}"),
            &format!("{JSON}{headers}"),
            &body.to_string(),
        );
        let answer = self.stopwatch.ask(self.server, work, &request);
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn page_url(&self, label: &str) -> String {
        self.scene
            .target
            .url("/page")
            .replace("www", &format!("{label}-{}", self.name))
    }

    pub fn visitor(&mut self) {
        for path in "/bot/en/check /bot/en/remove /bot/en/contact /bot/en/address?ip=192.0.2.5 /bot/ips.json /bot/api/v1/profile /bot/api/v1/openapi.json".split(' ') {
self.get(&format!("`{path}`"), path, "");
}
        self.send(
            "Address page, 10,000 log lines",
            "/bot/en/address",
            &form(&[("ip", &LOG_LINE.repeat(10_000))]),
        );
        let log = json!({"log": LOG_LINE.repeat(10_000)});
        self.call("Address API, 10,000 log lines", "addresses/check", "", log);
        let order = json!({"robots_txt": "User-agent: *\nDisallow: /a", "bots": ["ExampleBot"], "paths": ["/b"]});
        self.call("Rule writer API, 2 lines", "robots/write", "", order);
        self.send(
            "Contact form",
            "/bot/en/contact",
            "email=a@example.com&message=Hello",
        );
        let urls: Vec<_> = (0..1000)
            .map(|number| format!("https://example.org/cart/{number}"))
            .collect();
        let rules = (0..19_000).map(|number| format!("Disallow: /a{number}/*.pdf\n"));
        let large = ROBOTS.to_owned() + &rules.collect::<String>();
        for (size, urls, text) in [
            ("1 URL", &urls[..1], ROBOTS),
            ("1,000 URLs and 480 KB", &urls, &large),
        ] {
            self.call(
                &format!("Robots API, {size}"),
                "robots/check",
                "",
                json!({"urls": urls, "robots_txt": text}),
            );
            let fields = form(&[("url", &urls.join("\n")), ("robots_txt", text)]);
            self.send(&format!("Checker page, {size}"), "/bot/en/check", &fields);
        }
        let fields = form(&[("url", &urls[0]), ("robots_txt", &large[..100_000])]);
        self.send(
            "Suggested rule, 100 KB",
            "/bot/en/check",
            &(fields + "&action=suggest&bot=ExampleBot&paths=/shop"),
        );
        let live = self.call(
            "Robots API, live file",
            "robots/check",
            "",
            json!({"urls": [self.page_url("api")]}),
        );
        assert_eq!(live["results"][0]["allowed"], true);
        self.get(
            "Checker page, live file",
            &format!("/bot/en/check?url={}", self.page_url("page")),
            "",
        );
    }

    pub async fn owner(&mut self) {
        let domain = format!("{}.example", self.name);
        let paths: String = (0..100).map(|number| format!("/p{number}%0A")).collect();
        let page = self.send(
            "Removal form",
            "/bot/en/remove",
            &format!("domain=form.{domain}&email=a@{domain}"),
        );
        self.send(
            "Page to check the answers, 100 paths",
            "/bot/en/remove",
            &format!("domain={domain}&step=bots&is_detailed=true&kind=remove&scope=prefix&targets={paths}"),
        );
        self.get("Claim page", header(&page, "location"), "");
        let claim = self.call(
            "Claims API, create",
            "claims",
            "",
            json!({"domain": domain, "request": {"kind": "remove"}}),
        );
        let text = |pointer| claim.pointer(pointer).unwrap().as_str().unwrap();
        let (route, secret) = (format!("claims/{}", text("/id")), bearer(text("/secret")));
        self.call(
            "Claims API, verify with no record",
            &format!("{route}/verify"),
            &secret,
            json!({}),
        );
        self.scene
            .dns
            .txt(text("/record/name"), text("/record/value"))
            .await;
        let verified = self.call(
            "Claims API, verify and remove",
            &format!("{route}/verify"),
            &secret,
            json!({}),
        );
        assert_eq!(verified["state"], "verified");
        self.call(
            "Claims API, lift",
            &format!("{route}/requests"),
            &secret,
            json!({"kind": "lift"}),
        );
        self.get("Claims API, show", &format!("/bot/api/v1/{route}"), &secret);
        let targets: Vec<_> = paths.split_terminator("%0A").collect();
        let request = json!({"kind": "remove", "targets": targets});
        self.call(
            "Claims API, remove 100 paths",
            &format!("{route}/requests"),
            &secret,
            request,
        );
        self.get(
            "Claim page, 100 entries",
            &format!("/bot/en/claim/{}", text("/secret")),
            "",
        );
        self.call(
            "Claims API, lift 100 paths",
            &format!("{route}/requests"),
            &secret,
            json!({"kind": "lift"}),
        );
    }

    pub fn crawler(&mut self) {
        let (gate, worker) = (
            format!("/bot/api/v1/gate?url={}", self.page_url("gate")),
            bearer(&self.scene.worker),
        );
        for work in ["Gate, new site", "Gate, known site"] {
            assert!(self.get(work, &gate, &worker).contains("\"allowed\":true"));
        }
        self.get("The whole list", "/bot/api/v1/exclusions", &worker);
        self.get(
            "Due purges",
            "/bot/api/v1/purges",
            &bearer(&self.scene.indexer),
        );
    }

    pub fn staff(&mut self) {
        let scene = self.scene;
        let pages = "|/inbox|/inbox?view=closed|/inbox?view=mine|/inbox?view=due|/inbox?search=w1|/inbox?search=w50+w60+w70+w80\
    |/inbox?search=exam|/inbox?search=xample\
    |/inbox/1|/entries|/entries?search=com|/entries?search=a.b.example.org|/entries/1|/claims|/claims?search=example.org\
    |/workers|/imports|/addresses|/staff|/tokens|/audit|/account|/replies|/entries/export?format=csv";
        for path in pages.split('|').map(|page| format!("/bot/admin{page}")) {
            self.get(&format!("`{path}`"), &path, &scene.session);
        }
        self.stopwatch.ask(
            self.server,
            "Sign-in",
            &post("/bot/admin/sign-in", FORM, CREDENTIALS),
        );
        self.send("Reply", "/bot/admin/inbox/1", "action=send&reply=Yes");
        self.send(
            "Personal data, search",
            "/bot/admin/personal-data",
            "email=a@example.org",
        );
        self.send(
            "Add an entry",
            "/bot/admin/entries",
            &format!("target=staff.{}.example&bot=ExampleBot", self.name),
        );
        let names = list_of_names(1000, &mut fastrand::Rng::new());
        let file = format!(
            "--end\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\n{names}\r\n--end--\r\n"
        );
        let headers = format!(
            "Content-Type: multipart/form-data; boundary=end\r\n{}",
            scene.session
        );
        let upload = self
            .server
            .ask(&post("/bot/admin/imports", &headers, &file));
        self.get(
            "Import of 1,000 names, preview",
            header(&upload, "location"),
            &scene.session,
        );
        self.send(
            "Import of 1,000 names",
            header(&upload, "location"),
            "action=import",
        );
    }

    pub fn operator(&mut self) {
        let scene = self.scene;
        let mail = format!("From: a@example.com\nSubject: {}\n\n", self.name);
        scene.write("robots.txt", ROBOTS);
        scene.write("small.eml", mail.clone() + "Hello");
        scene.write("10-MB.eml", mail + &"Many words here.\n".repeat(600_000));
        let backup = "backup FILE";
        let commands = [
            "robots check --file robots.txt URL",
            "robots check URL",
            "fetch URL",
            "purge -- true",
            "exclusions add NAME",
            "exclusions list",
            "mail ingest < small.eml",
            "mail ingest < 10-MB.eml",
            "inbox show 1",
            "inbox list",
            "token list",
            "doctor",
            backup,
        ];
        let is_postgres = std::env::var_os("BOTPORTAL_BENCH_POSTGRES").is_some();
        for shown in commands
            .into_iter()
            .filter(|shown| !is_postgres || *shown != backup)
        {
            let line = shown
                .replace("URL", &self.page_url("command"))
                .replace("NAME", &format!("command.{}.example", self.name))
                .replace("FILE", &self.name);
            let (arguments, input) = line.split_once(" < ").unwrap_or((&line, "robots.txt"));
            let mut command = scene.site.command(
                Command::new(BOTPORTAL),
                &arguments.split(' ').collect::<Vec<_>>(),
            );
            let token = if shown.starts_with("purge") {
                &scene.indexer
            } else {
                &scene.worker
            };
            command
                .env("BOTPORTAL_TOKEN", token)
                .stdin(File::open(scene.site.folder.path().join(input)).unwrap());
            self.stopwatch
                .note(&format!("`botportal {shown}`"), timed(&mut command).1);
        }
        _ = std::fs::remove_file(scene.site.folder.path().join(&self.name));
    }
}
