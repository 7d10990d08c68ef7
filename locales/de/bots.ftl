## The bot page
bots-eyebrow = Du hast uns in deinen Logs entdeckt?
bots-title = { $bots } { $count ->
        [one] ist der Crawler
       *[other] sind die Crawler
    } von { $operator }
bots-lead = Was { $count ->
        [one] der Crawler von { $operator } tut und wie du ihn sperrst
       *[other] die Crawler von { $operator } tun und wie du sie sperrst
    }.
task-block = Per robots.txt sperren
task-block-text = Wir schreiben die Regel für dich, für die ganze Website oder einen Teil.
task-check = robots.txt testen
task-check-text = Sieh, was wir abrufen dürfen und welche Zeile entscheidet.
task-remove-text = Dauerhaft, mit einem DNS-Eintrag und ohne Konto.
bots-who = Wer dich besucht
bot-keeps-index = Führt einen Suchindex
bot-keeps-no-index = Führt keinen Suchindex
bot-when = Wann er kommt
bot-reads = Was er liest
bot-never = Was er nie tut
bot-user-agent = User-Agent
bot-shared-agent = Er sendet den User-Agent von { $bot }.
bot-groups = Befolgt die Gruppe
bot-groups-else = sonst
bot-pace = Tempo
bot-pause = Mindestens { $duration } zwischen zwei Anfragen.
bot-at-once = { $count ->
        [one] Immer nur eine Anfrage.
       *[other] Höchstens { $count } Anfragen gleichzeitig.
    }
bot-server-pause = Mindestens { $duration } zwischen zwei Anfragen an dieselbe IP-Adresse.
bot-pace-shared = Dieses Tempo halten alle unsere Server gemeinsam ein, für eine Domain mit allen Subdomains.
bot-pace-parts = Bilder, Skripte und andere Teile einer Seite laden ohne diese Pause.
bot-timeout = Zeitlimit
bot-timeout-text = Wartet höchstens { $duration } auf eine Seite.
bot-cache = Kopie der robots.txt
bot-cache-text = Wird höchstens { $duration } lang verwendet.
block-title = So sperrst du uns aus
block-intro = Nenne deine Website, und wir schreiben die Regel in eine Kopie deiner robots.txt. Alle deine anderen Regeln bleiben erhalten. Danach kannst du einzelne Bots und Pfade wählen. Jede Subdomain hat ihre eigene Datei.
block-site = Deine Website, etwa example.org
block-all = Von Hand: { $bots } für die ganze Website sperren
block-all-where = Setze diese Zeilen an den Anfang deiner robots.txt, direkt über die erste User-agent-Zeile. Weiter unten können sie Teil einer anderen Gruppe werden und auch fremde Crawler aussperren. Nennt die Datei schon einen unserer Bots, nutze das Feld oben.
block-path = Von Hand: einen Pfad sperren, etwa { $path }
block-path-where = Nimm diese Zeilen als ganze Datei, wenn deine Website noch keine robots.txt hat. Nutze sonst das Feld oben, denn mit eigener Gruppe befolgt ein Bot deine Regeln für * nicht mehr.
block-or-remove = { $index ->
        [yes] Die robots.txt stoppt Besuche. Seiten, die schon im Index stehen, entfernt sie nicht.
       *[no] Du kannst die Besuche auch ohne robots.txt stoppen, für eine Domain samt allen Subdomains.
    }
reading-title = So lesen wir die robots.txt
reading-standard = Wir halten uns an RFC 9309. Es gilt die Regel mit dem längsten passenden Pfad, bei Gleichstand Allow.
reading-missing = Fehlt die Datei, gilt keine Einschränkung.
reading-errors = Bei einem Serverfehler oder einer Zeitüberschreitung gilt die ganze Website als gesperrt, bis die Datei wieder lesbar ist.
reading-delay = Mit Crawl-delay legst du fest, wie viele Sekunden mindestens zwischen zwei Anfragen liegen.
reading-no-pause = Für den Abruf der robots.txt selbst gilt keine Pause. Die nächste Anfrage kann also sofort folgen.
reading-back-off = Antwortet ein Host mit 429 oder 503, lassen ihn alle unsere Server in Ruhe, auch die robots.txt: so lange, wie sein Retry-After verlangt, höchstens eine Woche. Auch nach wiederholten Fehlern oder Zeitüberschreitungen halten sie sich zurück.
reading-outage = Solange dieses Portal ausfällt, halten unsere Server das Tempo im Durchschnitt ein. Von einer Pause, um die ein Host einen von ihnen bittet, erfahren die anderen dann womöglich nicht.
bot-uses = Nutzt Seiten für
use-search = Suche
use-ai_input = KI-Antworten
use-ai_train = KI-Training
use-mining = Text und Data Mining
signals-title = So schränkst du die Nutzung ein
signals-intro = Die robots.txt sagt, was wir abrufen dürfen. Diese Signale sagen, was wir damit tun dürfen. Ein Nein genügt, und ein Bot, dem keine Nutzung bleibt, übernimmt die Seite nicht. Signale gelten ab unserem nächsten Besuch und löschen nichts, was wir schon haben.
signals-signal = Signal
signals-denies = Schließt aus
signals-binds = Gilt für
family-content_signal = Eine Zeile in der robots.txt
family-content_usage = Eine Zeile in der robots.txt oder ein Header
family-tdm = Ein Header, ein Meta-Tag oder /.well-known/tdmrep.json
family-robots_tag = Der Header X-Robots-Tag oder ein Meta-Tag namens robots oder mit dem Namen des Bots
signals-notes = unavailable_after gilt ab seinem Datum, noimageai nur bei einem Bild. Zeilen unter * gelten auch für einen Bot mit eigener Gruppe. Die tdmrep.json lesen wir wie die robots.txt: ohne Pause und auch dann, wenn eine Regel ihren Pfad erfasst.
signals-check = Teste eine Seite oder lass dir „Suche ja, KI nein“ schreiben
changes-link = Änderungen an dieser Seite abonnieren (Atom-Feed)
changes-title = Änderungen an den Bots von { $operator }
changes-first = Dieser Feed beginnt hier.
changes-bot-new = { $bot } ist neu.
changes-bot-gone = { $bot } ist nicht mehr aufgeführt.
changes-unset = nicht angegeben
topic-uses = { $who }, Nutzungen: { $new } (vorher: { $old })
topic-user_agent = { $who }, User-Agent: { $new } (vorher: { $old })
topic-groups = { $who }, Gruppen in der robots.txt: { $new } (vorher: { $old })
topic-pause = { $who }, Pause zwischen Anfragen: { $new } (vorher: { $old })
topic-requests_at_once = { $who }, gleichzeitige Anfragen: { $new } (vorher: { $old })
topic-server_pause = { $who }, Pause je IP-Adresse: { $new } (vorher: { $old })
topic-timeout = { $who }, Zeitlimit: { $new } (vorher: { $old })
topic-robots_cache = { $who }, Alter der Kopie der robots.txt: { $new } (vorher: { $old })
topic-addresses = { $who }, IP-Adressen: { $new } (vorher: { $old })
topic-description = Die Beschreibung von { $who } hat sich geändert.
caveats-title = Was eine Sperre nicht erfasst
addresses-title = Unsere IP-Adressen
addresses-list = Die ganze Liste samt gemieteten Servern, für Firewalls und Skripte:
addresses-complete = Unsere Bots kommen von keiner Adresse, die in der ganzen Liste fehlt.
addresses-reverse = Die Reverse-DNS-Namen unserer Adressen enden auf { $suffix }.
signed-title = Signierte Anfragen
signed-text = Wir signieren unsere Anfragen mit Web Bot Auth. So erkennt deine Firewall sie, egal von welcher Adresse sie kommen. Solange dieses Portal ausfällt, sind sie unsigniert. Eine fehlende Signatur beweist also keine Fälschung.
signed-keys = Unsere öffentlichen Schlüssel:
key-unknown = Kein Schlüssel hat die ID „{ $id }“.
bot-data = Was mit den Daten geschieht
bot-renders = Führt JavaScript aus wie ein Browser.
bot-renders-not = Führt kein JavaScript aus.
task-address-text = Prüfe eine IP-Adresse oder Zeilen aus deinem Zugriffslog.

## The address page
address-title = Waren das wirklich wir?
address-lead = Den Namen unseres Bots kann jeder mitschicken. Erst die IP-Adresse zeigt, ob ein Besuch von uns kam.
address-input = IP-Adresse oder Logzeilen
    .hint = Von deinem Webserver, Proxy, CDN oder Hosting-Panel, als Text oder JSON. Was du einfügst, speichern wir nicht in lesbarer Form.
address-button = Prüfen
address-none = Gib eine IP-Adresse wie 192.0.2.5 ein oder Logzeilen, die eine enthalten.
address-too-many = Füge höchstens { $limit } Zeilen ein.
address-summary = Anfragen von unseren Adressen: { $ours } von { $total }.
address-doubtful = Bei { $count } der übrigen können wir es nicht sagen.
address-summary-unknown = Wir können nicht sagen, ob diese { $total } Anfragen von uns kamen.
address-today = Wo kein Datum steht, gilt die Antwort für heute.
address-own-proxy = Gehört eine solche Adresse zu deinem eigenen Proxy oder CDN, zeigt das Log nicht, wer angefragt hat. Lass dann den Header X-Forwarded-For mitschreiben.
address-vague-times = Eine Uhrzeit ohne Zeitzone steht hier als UTC und wurde für jede Zeitzone geprüft.
address-forwarded = Weitergeleitet: Ein anderer Rechner hat sich verbunden und diese Adresse genannt. Darauf ist Verlass, wenn es dein eigener Proxy oder dein CDN ist.
address-no-date = Kein Datum
address-at = { $time }
address-span = Von { $first } bis { $last }
address-lines = { $count ->
        [one] Zeile { $lines }
       *[other] { $count } Zeilen: { $lines }
    }
address-unreadable = { $count ->
        [one] In Zeile { $lines } steht keine Client-Adresse.
       *[other] In diesen Zeilen steht keine Client-Adresse: { $lines }.
    }
address-incomplete = Wir veröffentlichen keine vollständige Liste. Eine hier unbekannte Adresse kann also trotzdem zu uns gehören. Frag im Zweifel nach.
standing-ours = Gehört zu uns
standing-other_time = Gehörte zu dieser Zeit nicht zu uns
standing-unknown = Uns nicht bekannt
standing-not_ours = Gehört nicht zu uns
standing-impostor = Gibt sich fälschlich als unser Bot aus
standing-doubt = Nicht feststellbar
doubt-private_address = Das ist eine private Adresse, vermutlich die deines Proxys. Lass im Log den Header X-Forwarded-For mitschreiben.
doubt-cdn_address = Diese Adresse gehört Cloudflare, das Anfragen für andere weiterreicht. Lass im Log den Header CF-Connecting-IP mitschreiben.
doubt-shortened_address = Die Adresse scheint aus Datenschutzgründen gekürzt zu sein und kann daher für viele stehen.
doubt-unreadable_date = In dieser Zeile können wir kein Datum lesen, und unsere Adressen ändern sich mit der Zeit.
doubt-vague_date = Die Adresse gehörte nur zu einigen der Zeiten zu uns, die dieses Datum bedeuten kann. Ihm fehlt die Zeitzone, oder Tag und Monat sind vertauschbar.
doubt-unclear_line = An anderer Stelle in dieser Zeile steht eine unserer Adressen. Wir erkennen nicht, ob ein Proxy sie weitergegeben oder der Absender sie nur hineingeschrieben hat.
reverse-confirmed = Reverse-DNS heute: { $name }, und der Name führt zu dieser Adresse zurück.
reverse-failed = Das Reverse-DNS ließ sich gerade nicht prüfen.
reverse-forward_differs = Reverse-DNS heute: { $name }, aber der Name führt nicht zu dieser Adresse zurück.
reverse-other_domain = Reverse-DNS heute: { $name }, das liegt nicht in unserer Domain.
reverse-no_name = Die Adresse hat keinen Reverse-DNS-Namen.

## Addresses, for staff
addresses = IP-Adressen
address-add = Gemieteten Server eintragen
address-add-button = Eintragen
address-network-field = Adresse oder Bereich
    .hint = Firewalls holen die Liste etwa täglich. Trag den Server also einen Tag vor dem ersten Einsatz ein.
address-label = Notiz (freiwillig, nicht öffentlich)
address-from = In Gebrauch ab
    .hint = Leer heißt ab sofort.
address-until = In Gebrauch bis
    .hint = Leer heißt, bis du sie stilllegst.
address-fixed = Aus dem Profil
address-retire = Jetzt stilllegen
address-network = Gib eine Adresse ein oder einen Bereich ab seinem Anfang wie 192.0.2.0/28, höchstens /16 groß (IPv6: /32).
address-order = Das Ende muss nach dem Beginn liegen.
address-not-rented = { $network } ist keine gemietete Adresse in Gebrauch. Feste Adressen änderst du im Profil.
