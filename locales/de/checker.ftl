## The form
check-title = robots.txt testen
check-lead = Sieh, was unsere Bots von deiner Website abrufen dürfen, wofür sie es nutzen dürfen und welche Zeile darüber entscheidet. Der Test nutzt denselben Code wie die Bots.
check-url = Website oder Seite
    .hint = Zum Beispiel example.org oder example.org/shop/. Mehrere Adressen kommen in je eine eigene Zeile.
check-paste = Einen Text testen, der noch nicht online ist
check-text = Inhalt der robots.txt
    .hint = Lass das Feld leer, um die veröffentlichte Datei zu testen.
check-button = Testen
check-live-again = Veröffentlichte Datei testen
check-share = Link zu diesem Test
check-no-url = Gib eine Website oder Seite ein, die du testen willst.
check-url-error-empty = Eine der Adressen ist leer.
check-url-error-too_long = „{ $url }“ ist länger als die erlaubten 8 KiB.
check-url-error-scheme = „{ $url }“ muss mit http:// oder https:// beginnen.
check-url-error-malformed = „{ $url }“ ist keine Webadresse. Schreib sie wie example.org/seite.
check-too-many-urls = Ein Test umfasst höchstens { $limit } Adressen.
check-too-many-sites = Ein Test umfasst Adressen von höchstens { $limit } Websites.
check-text-too-large = Der Text ist größer als die erlaubten 2 MiB.
check-too-slow = Bei so vielen Platzhalter-Regeln dauert der Abgleich dieser Adressen zu lange. Teste weniger auf einmal.
check-bad-bot = Der Name eines Bots darf nur Buchstaben, Ziffern, „-“ und „_“ enthalten.

## The result
result-live = Ergebnis
result-pasted = Ergebnis für deinen Text, sobald du ihn veröffentlichst
summary-allowed = { $bot } darf { $total ->
        [one] diese Adresse
       *[other] alle { $total } Adressen
    } abrufen.
summary-blocked = { $bot } darf { $total ->
        [one] diese Adresse nicht
       *[other] keine der { $total } Adressen
    } abrufen.
summary-mixed = { $bot } darf { $count } von { $total } Adressen abrufen.
summary-excluded = { $bot } bleibt fern: { $total ->
        [one] Diese Adresse steht
       *[other] Diese Adressen stehen
    } auf unserer Ausschlussliste.
summary-unreachable = { $bot } bleibt vorerst fern, weil die robots.txt nicht lesbar ist.
summary-delay = Zwischen zwei Anfragen wartet er mindestens { $delay }.
group-own = Er hat eine eigene Gruppe. Die Regeln für * gelten deshalb nicht für ihn.
group-fallback = Er hat keine eigene Gruppe und befolgt die für { $group }. Die Regeln für * gelten nicht für ihn.
group-former = Er befolgt die Gruppe für { $group }, denn so hieß er früher. Die Regeln für * gelten für ihn nicht.
group-wildcard = Keine Gruppe nennt ihn, also befolgt er die Regeln für *.
result-address = Adresse
result-allowed = Erlaubt
result-blocked = Gesperrt
result-excluded = Auf der Ausschlussliste
result-reserved = Wird nicht abgerufen
result-reserved-why = Ihm bleibt keine Nutzung
summary-reserved = { $bot } bleibt fern, weil deine Signale ihm keine Nutzung lassen.
summary-limited = Signale schließen { $total ->
        [one] für diese Seite
       *[other] für { $count } davon
    } Nutzungen aus.
use-left = { $use }: ja
use-denied = { $use }: nein
signal-place-robots_txt = robots.txt, Zeile { $line }:
signal-place-tdm_file = Datei:
signal-place-header = Header:
signal-place-meta_tag = Meta-Tag:
page-nofollow = Ihren Links soll nicht gefolgt werden.
page-snippet = { $count ->
        [0] Es darf kein Auszug gezeigt werden.
       *[other] Ein Auszug darf höchstens { $count } Zeichen haben.
    }
page-not-fetched = Die Seite selbst wurde nicht gelesen und kann mehr ausschließen. Ein Live-Test liest bis zu { $limit } Seiten.
page-status = Die Seite antwortete mit Status { $status }. Deshalb wurden nur ihre Header gelesen.
page-failed = Die Seite ließ sich nicht lesen. Ihre eigenen Signale sind deshalb unbekannt.
page-redirect = Die Seite leitet weiter. Teste ihr Ziel:
finding-signal_misspelt = Ein Wort in diesem Signal ist falsch geschrieben oder hat keinen gültigen Wert. Dieser Teil sagt also nichts.
    .fix = Vergleiche es mit den Signalen im Überblick.
finding-signal_unreadable = Dieses Signal ist nicht lesbar und sagt deshalb nichts.
    .fix = Content-Usage braucht Kleinbuchstaben, etwa train-ai=n. tdm-reservation nimmt 0 oder 1, max-snippet eine Zahl und unavailable_after ein Datum wie 2027-03-31.
finding-signal_misplaced = Dieses Signal gilt an dieser Stelle nicht.
    .fix = Content-Signal gehört in die robots.txt, Content-Usage dorthin oder in einen Header. tdm-reservation und Wörter wie noindex gehören in einen Header oder ein Meta-Tag.
finding-signal_contradiction = Das widerspricht einem anderen Signal. Unsere Bots folgen dem Nein.
    .fix = Entferne das Signal, das du nicht meinst.
finding-signal_outside_group = Dieses Signal steht über der ersten User-agent-Zeile. Unsere Bots befolgen es, fremde Crawler übersehen es aber.
    .fix = Verschiebe es unter User-agent: *.
finding-signal_lost_by_group = Dieses Signal steht unter *, und ein Bot hat eine eigene Gruppe. Unsere Bots befolgen es trotzdem, fremde Crawler mit eigener Gruppe übersehen es aber.
    .fix = Wiederhole die Zeile in jeder Gruppe.
finding-license_not_evaluated = Unsere Bots werten keine RSL-Lizenz aus.
    .fix = Um eine Nutzung auszuschließen, ergänze eine Content-Signal-Zeile.
finding-noindex_hidden = Die robots.txt hält einen Bot von dieser Seite fern, also sieht er dieses Signal nie. Eine Kopie, die schon im Index steht, bleibt dort.
    .fix = Erlaube die Seite, bis sie verschwunden ist, oder lass sie bei uns entfernen.
finding-tdm_file_unreadable = Diese Datei enthält keine lesbare Regel und behält deshalb nichts vor.
    .fix = Sie muss eine JSON-Liste sein, und jeder Eintrag braucht eine location und eine tdm-reservation von 0 oder 1.
reason-allow_rule = Allow in Zeile { $line }
reason-disallow_rule = Disallow in Zeile { $line }
reason-no_matching_rule = Keine Regel der robots.txt passt
reason-no_group = Die robots.txt hat keine Gruppe für diesen Bot
reason-robots_txt_itself = Die robots.txt selbst ist immer erlaubt
reason-no_file = Keine robots.txt ausgeliefert
reason-unreachable = Die robots.txt ist nicht lesbar

## What was served
served-to = So ausgeliefert an { $bots }.
served-status = Status
served-no-answer = Keine Antwort
served-size = Größe
served-over-limit = Über 500 KiB
served-time = Dauer
served-redirects = Weiterleitungen
served-no-file = Die Website hat keine robots.txt ausgeliefert. Es gilt also keine Einschränkung.
served-empty = Die Datei ist leer. Es gilt also keine Einschränkung.
served-closed = Solange die Datei nicht lesbar ist, behandeln unsere Bots die ganze Website als gesperrt.
pasted-title = Dein Text
listing-allows = erlaubt { $bots }
listing-blocks = sperrt { $bots }
listing-legend = Der Balken links markiert die Gruppen, die für unsere Bots gelten.
listing-shortened = Von { $count } Zeilen siehst du die ersten und die, auf die es hier ankommt.
failure-not_public = Die Adresse liegt nicht im öffentlichen Internet, deshalb rufen wir sie nicht auf. Du kannst stattdessen den Text der Datei einfügen.
failure-port = Wir rufen nur die Ports 80, 443, 8080 und 8443 auf.
failure-no_such_host = Im DNS gibt es keine Adresse zu diesem Namen. Prüfe die Schreibweise.
failure-dns = Die DNS-Abfrage ist fehlgeschlagen. Versuch es noch einmal und prüfe sonst die Nameserver der Domain.
failure-connection = Der Server hat die Verbindung abgelehnt oder abgebrochen.
failure-timeout = Der Server hat nicht rechtzeitig geantwortet.
failure-certificate_issuer = Das Zertifikat der Website lässt sich keiner bekannten Zertifizierungsstelle zuordnen. Entweder ist es selbst signiert, oder der Server schickt ein Zwischenzertifikat nicht mit, was Browser oft verzeihen. Installiere die vollständige Kette.
failure-certificate_date = Das Zertifikat der Website ist abgelaufen oder noch nicht gültig.
failure-certificate_name = Das Zertifikat der Website ist auf einen anderen Namen ausgestellt.
failure-tls = Es kam keine verschlüsselte Verbindung zustande. Hat die Website kein HTTPS, beginne die Adresse mit http://.
failure-bad_answer = Die Antwort des Servers ist kein gültiges HTTP oder hat mehr als 1000 Header.
failure-broken_body = Die Datei ist abgebrochen oder anders komprimiert, als ihre Header angeben.
failure-bad_redirect = Eine Weiterleitung führt zu keiner gültigen Webadresse.
failure-too_many_redirects = Es gibt mehr als fünf Weiterleitungen, vielleicht im Kreis.
failure-excluded_redirect = Eine Weiterleitung führt zu einer Adresse auf unserer Ausschlussliste.
failure-too_many_requests = Der Server hat mit 429 geantwortet und bittet damit um weniger Anfragen.
failure-server_error = Der Server hat mit einem Fehler geantwortet.

## Findings: what a line causes, and its fix
severity-problem = Problem
severity-warning = Warnung
severity-note = Hinweis
finding-line = Zeile { $line }
finding-bot_refused = Der Server verweigert unserem Bot die Datei. Laut Standard gilt das als „keine Regeln“. Was in der Datei steht, bleibt also wirkungslos.
    .fix = Nimm /robots.txt von deiner Firewall oder deinem Passwortschutz aus.
finding-html_page = Das ist eine Webseite, in der keine Regeln stehen. Es ist also alles erlaubt.
    .fix = Leg unter /robots.txt eine reine Textdatei ab.
finding-utf16 = Die Datei ist als UTF-16 gespeichert. Wir lesen sie, aber die meisten Crawler finden darin keine Regeln.
    .fix = Speichere sie als UTF-8.
finding-not_utf8 = Diese Regel enthält ein Zeichen, das kein UTF-8 ist. Sie trifft deshalb vermutlich nicht die gemeinte Adresse.
    .fix = Speichere die Datei als UTF-8.
finding-too_large = Nur die ersten 500 KiB zählen. Diese und alle folgenden Zeilen werden ignoriert.
    .fix = Kürze die Datei, etwa mit Platzhaltern, und stell die wichtigen Regeln an den Anfang.
finding-escaped_line_breaks = In dieser Zeile steht „\n“ oder „<br>“ als Text, wo eine neue Zeile beginnen sollte. Die Regeln dahinter wirken deshalb nicht.
    .fix = Schreib echte Zeilenumbrüche:
finding-group_on_one_line = Eine ganze Gruppe steht in einer Zeile. Wir verstehen das, aber andere Crawler sperren dann nichts.
    .fix = Gib jedem Teil eine eigene Zeile:
finding-group_runs_on = Die Gruppe darüber hat keine Allow- oder Disallow-Zeile und endet deshalb nicht: Die Regeln darunter gelten auch für die Bots darüber.
    .fix = Beende die obere Gruppe mit einer leeren Regel:
finding-similar_name = Das sieht aus wie der Name unseres Bots, spricht ihn aber nicht an. Der Bot ignoriert diese Gruppe deshalb.
    .fix = Falls du unseren Bot meinst, ergänze diese Zeile:
finding-misspelt_key = Das Schlüsselwort ist falsch geschrieben. Wir verstehen es, aber andere Crawler überspringen die Zeile vielleicht.
    .fix = Schreib es so:
finding-unreadable_key = Das Schlüsselwort ist falsch geschrieben oder enthält ein unsichtbares Zeichen. Die Zeile wird deshalb ignoriert.
    .fix = Vermutlich meinst du:
finding-missing_colon = Der Doppelpunkt fehlt. Wir verstehen die Zeile, aber andere Crawler überspringen sie vielleicht.
    .fix = Schreib sie so:
finding-outside_group = Diese Zeile steht vor der ersten User-agent-Zeile und gilt deshalb für keinen Bot.
    .fix = Verschiebe sie in eine Gruppe, etwa unter „User-agent: *“.
finding-path_without_slash = Der Pfad beginnt nicht mit einem Schrägstrich und passt deshalb auf keine Adresse.
    .fix = Beginne ihn mit „/“.
finding-full_url = Eine Regel erwartet einen Pfad. Mit einer vollständigen Adresse passt sie auf nichts.
    .fix = Lass die Domain weg:
finding-several_paths = Mehrere Pfade oder Regeln in einer Zeile werden als ein langer Pfad gelesen, der auf keinen davon passt.
    .fix = Gib jedem Pfad eine eigene Zeile.
finding-invalid_delay = Die Wartezeit ist keine Zahl und wird deshalb ignoriert.
    .fix = Gib Sekunden an, mit Punkt statt Komma, etwa „Crawl-delay: 1.5“.
finding-relative_sitemap = Eine Sitemap braucht ihre vollständige Adresse, sonst übergehen Crawler sie womöglich.
    .fix = Beginne sie mit „https://“ und deiner Domain.
finding-noindex = Noindex gehört nicht zur robots.txt. Diese Zeile sperrt und entfernt also nichts.
    .fix = Nutze Disallow, um Besuche zu stoppen, oder lass die Seiten bei uns entfernen.
finding-unknown_line = Unsere Bots kennen diese Zeile nicht und überspringen sie.
    .fix = Falls sie ein Kommentar ist, beginne sie mit „#“.

## The second reading
second-title = Wie andere Crawler die Datei lesen
second-title-differs = Andere Crawler lesen diese Datei womöglich anders
second-intro = Wir fragen zusätzlich texting_robots, einen Parser, den andere Crawler nutzen.
second-agrees = Er kommt zum selben Ergebnis.
second-too-large = Für diese Gegenprobe ist die Datei zu groß.
second-failed = Er kann diese Datei gar nicht lesen.
second-differs = Er kommt hier zu einem anderen Ergebnis. Für unsere Bots gilt das Ergebnis oben.
second-it-allows = Er würde { $bot } zulassen.
second-it-blocks = Er würde { $bot } sperren.

## Editing
editor-title = Text bearbeiten und erneut testen
editor-alone = Diese Website allein testen, um ihre Datei zu bearbeiten
editor-text = Inhalt der robots.txt
    .hint = Änderungen hier sind nur ein Test. Sie gelten erst, wenn du die Datei auf deiner Website veröffentlichst.
editor-cut = Das ist nur der Teil deiner Datei, der zählt: die ersten 500 KiB.
editor-test = Diesen Text testen
editor-download = robots.txt herunterladen
suggest-title = Schreib die Regel für mich
suggest-unknown-file = Wir konnten deine Datei nicht lesen. Füge sie in den Editor ein und teste sie. Dann können wir eine Regel schreiben, die die übrigen erhält.
suggest-bots = Diese Bots sperren
suggest-paths = Diese Pfade sperren
    .hint = Einer pro Zeile, etwa /shop/. Lass das Feld leer, um die ganze Website zu sperren.
suggest-button = Regel schreiben
suggest-result = Die Änderung an deiner robots.txt
suggest-change = Andere Bots oder Pfade wählen
suggest-new-file = Die neue Datei
suggest-unchanged = Du musst nichts ändern: Die Datei sagt das bereits.
suggest-kept-apart = { $bots } würde der neuen Regel ebenfalls folgen. Deshalb nennt die Datei diesen Namen jetzt eigens, mit den bisherigen Regeln.
suggest-padding = Die zusätzlichen Sterne erfassen nichts Weiteres. Sie machen die Regel länger als eine Allow-Regel, die im Weg steht, und die längere Regel gewinnt.
suggest-next = Ersetze die robots.txt auf deiner Website durch die vollständige neue Datei. Wir haben geprüft, dass sich sonst nichts ändert, weder für unsere Bots noch für fremde Crawler.
suggest-no-bot = Wähle mindestens einen Bot, den du sperren willst.
suggest-no-path = Nenne mindestens einen Pfad, oder / für die ganze Website.
suggest-several-sites = Jede Website hat ihre eigene robots.txt. Nenne eine einzige Website, um eine Regel schreiben zu lassen.
suggest-too-many-paths = Gib höchstens { $limit } Pfade mit zusammen 64 KiB ein.
suggest-path-other-site = „{ $typed }“ liegt auf einer anderen Website, und die hat ihre eigene robots.txt.
suggest-path-other-line = „{ $typed }“ nennt keinen Pfad zum Sperren. Gib nur den Pfad ein, etwa /shop/.
suggest-path-unclear = Es ist unklar, welchen Pfad „{ $typed }“ meint. Schreib jeden Pfad in eine eigene Zeile, beginne ihn mit / und schreib ein Leerzeichen darin als %20.
suggest-error-path = Ein Pfad darf kein „#“ enthalten. Lass diesen Teil weg.
suggest-error-web_page = Dieser Text ist eine Webseite und keine robots.txt. Wenn deine Website noch keine hat, beginne mit einem leeren Text.
suggest-error-too_large = Die Datei wäre größer als die 500 KiB, die zählen. Kürze sie zuerst.
suggest-error-unsafe = Keine Regel sperrt genau das, deshalb haben wir nichts geschrieben. Eine Allow-Regel mit Platzhalter würde gegen einen Pfad gewinnen, der auf $ endet. Lass das $ weg oder kürze jene Regel.
suggest-error-signal_in_the_way = Eine Content-Signal-Zeile in deiner Datei erlaubt KI für einen Teil dieser Pfade und lässt sich nicht sicher ersetzen. Ändere ihr yes von Hand in no.
suggest-no-ai = „Suche ja, KI nein“ schreiben
suggest-no-ai-text = Oder sperre niemanden und sag allen Crawlern, dass sie diese Pfade nicht für KI-Antworten oder KI-Training nutzen sollen.
suggest-no-ai-next = Ersetze die robots.txt auf deiner Website durch die vollständige neue Datei. Keine Allow- oder Disallow-Regel ändert sich. Unsere Bots befolgen die neuen Zeilen; fremde Crawler entscheiden selbst.
suggest-no-ai-bots = „Suche ja, KI nein“ wird für alle Crawler geschrieben. Nenne deshalb keine Bots.
