## The exclusion list
entries = Ausschlüsse
entries-empty = Noch ist nichts ausgeschlossen.
entry-pause-past = Die Pause muss in der Zukunft enden.
entry-delay-range = Gib eine ganze Zahl von 1 bis { $limit } Sekunden ein.
scope-domain = Domain mit Subdomains
scope-host = Nur dieser Host
scope-prefix = Dieser Pfad und alles darunter
scope-url = Genau diese Adresse
source-claim = Inhaber
source-staff = Team
source-import = Import

## Imports
import-unknown = Einen geltenden Import mit der Nummer { $id } gibt es nicht.
import-overtaken = Inzwischen wurde ein anderer Import ausgeführt oder rückgängig gemacht, daher hat dieser nichts geändert. Versuche es noch einmal.
import-refusal-empty = Die Datei enthält keinen Eintrag. Die Liste bleibt, wie sie ist.
import-refusal-web_page = Das ist eine Webseite oder XML und keine Liste. Vielleicht ist der Download fehlgeschlagen.
import-refusal-not_text = Das ist weder Text noch gzip noch eine .xlsx-Arbeitsmappe. Speichere die Datei als CSV oder als Text in UTF-8.
import-refusal-too_large = Entpackt ist die Datei größer als die Grenze von 1 GiB. Importiere sie in Teilen.
import-refusal-damaged = Die Datei ist gepackt und beschädigt oder unvollständig. Lade sie noch einmal herunter oder speichere sie neu.
import-refusal-too_many = Ein Import und die gesamte Liste fassen höchstens 10 Millionen Einträge.
import-refusal-long_line = Zeile { $line } ist länger als die erlaubten 256 KiB. Schreib jeden Eintrag in eine eigene Zeile.
import-refusal-several_columns = Mehrere Spalten enthalten Adressen: { $columns }. Gib an, welche Spalte importiert werden soll (--column).
import-refusal-several_sheets = Mehrere Blätter enthalten Adressen: { $sheets }. Speichere das gewünschte Blatt als eigene Datei.
import-refusal-unknown_column = Die Tabelle hat keine Spalte mit dieser Überschrift oder Nummer.
import-refusal-unclear_separator = Die Trennzeichen in dieser Datei könnten zu den Adressen gehören oder eine neue Spalte beginnen. Ist es eine Tabelle, gib die Spalte an (--column 1). Sonst setze die Zeile „url“ an den Anfang und jede Adresse in Anführungszeichen.
import-refusal-open_quote = Ein Anführungszeichen in Zeile { $line } wird nicht geschlossen. Spätere Zeilen gingen dadurch verloren.
import-skip-no_address = Keine Domain oder Webadresse.
import-skip-too_long = Länger als die erlaubten 8 KiB.
import-skip-not_utf8 = Kein UTF-8. Speichere die Datei als UTF-8.
import-skip-public_suffix = Ein öffentliches Suffix, das die Websites vieler Leute träfe. Füge es einzeln hinzu, wenn du das willst.
import-skip-pattern = Ein Muster, das die Liste nicht aufnehmen kann. Sie kennt entweder *.example.org oder example.org/shop/*; andere Muster gehören in die robots.txt.
import-skip-fragment = Den Teil nach # sehen Crawler nie. Der Eintrag träfe also mehr als eine Seite.
import-skip-adblock_rule = Diese Adblock-Regel sperrt keine ganze Domain.
import-skip-dns_rule = Diese DNS-Regel sperrt den Namen nicht.
import-skip-exception = Eine Überschrift darüber oder eine andere Zelle der Zeile sagt „allow“ oder Ähnliches. Um jede Zeile einer Tabelle zu importieren, nenne die Spalte (--column).
import-skip-local_name = Ein Name des Rechners selbst.
import-skip-ambiguous = Es ist unklar, was diese Wörter bedeuten. Schreib eine Adresse pro Zeile und # vor eine Notiz.
import-skip-bad_terms = Umfang, Bots, Wirkung, Ende (als 2027-03-31T00:00:00Z) oder Wartezeit ist ungültig.
import-skip-repeated = Steht schon weiter oben in der Datei.

## Workers and purges
workers = Worker
workers-title = Worker und Index
workers-empty = Noch folgt kein Spiegel der Liste. Worker, die nur einzeln nachfragen oder einen Export laden, erscheinen hier nicht.
workers-confirmed = { $count ->
        [0] Es lief kein Spiegel
        [one] Von 1 Worker bestätigt
       *[other] Von { $count } Workern bestätigt
    }
workers-awaited = Wartet auf die Bestätigung der Worker
worker-name = Der Name eines Workers hat 1 bis 100 druckbare Zeichen.
turn-unknown = Sende „turn“ genau so, wie du es bekommen hast.
batch-too-large = Sende höchstens { $limit } auf einmal.
worker-current = Aktuell
worker-no-profile = Bekannt ist nur der Stand seiner Liste. Ein Worker der Version 0.1.0 stimmt sein Tempo nicht mit den anderen ab und behält sein Profil bis zum Neustart.
worker-old-profile = Altes Profil
worker-behind = { $count } { $count ->
        [one] Änderung
       *[other] Änderungen
    } im Rückstand
worker-expired = Stumm; Frist abgelaufen
worker-stopped = Beendet
worker-revoked = Token widerrufen
worker-silent = Meldet sich nicht
worker-release = Läuft nicht mehr: freigeben
worker-release-hint = Löschungen warten auf ihn, bis seine Frist abläuft. Ist nur die Verbindung weg, crawlt er vielleicht noch.
worker-not-gone = Dieser Worker hat sich wieder gemeldet oder darf ohnehin nicht mehr crawlen.
column-name = Name
column-seen = Zuletzt gemeldet
column-lease = Darf crawlen bis
column-index = Index
purges-open = Offene Löschungen
purges-empty = Nichts wartet darauf, aus dem Index gelöscht zu werden.
purges-no-indexer = Kein Indexer hat ein API-Token. Lösche diese Seiten selbst aus dem Index und bestätige es hier.
purge-due = Fällig
purge-due-at = Fällig am { $time }
purge-confirm = Ich habe sie gelöscht
purge-by-hand = Von Hand bestätigt
purge-unconfirmed = noch nicht bestätigt
purge-store-retired = nicht bestätigt; außer Betrieb seit dem { $date }
purge-not-due = Diese Löschung ist nicht fällig oder schon bestätigt.
purge-has-indexer = Es gibt einen Indexer. Er muss die Löschung bestätigen.

## Sources and coverage
source-file_claim = Inhaber, per Datei
covers-domain = { $host } mit allen Subdomains
covers-host = nur { $host }, ohne Subdomains
covers-prefix = { $host }{ $path } und alles darunter, also { $path }/a, aber nicht { $path }-a
covers-url = nur die Adresse { $host }{ $path }

## Entries on the desk
entry-public-suffix = { $domain } ist ein öffentliches Suffix. Das würde die Websites vieler Leute ausschließen. Wenn du das willst, bestätige es im Formular der Liste.
    .command = Auf der Kommandozeile geht das mit --force.
entry-conversation = Unterhaltung #{ $id }
entries-search = Nach Domain suchen
entries-not-found = Auf, unter und über dieser Domain gibt und gab es keinen Eintrag.
entries-cut = Es gibt noch mehr. Such nach einer Subdomain, um die Liste einzugrenzen.
entries-with-star = Manche Einträge haben ein * im Pfad. Die Liste kennt keine Platzhalter, deshalb schließen sie vermutlich nichts aus. Trag den gemeinten Ordner ein und heb sie auf.
entries-with-star-link = Diese Einträge anzeigen
entries-unknown-bots = { $count ->
        [one] Einige Einträge gelten für { $bots }, aber im Profil gibt es keinen Bot mit diesem Namen.
       *[other] Einige Einträge gelten für { $bots }, aber im Profil gibt es keine Bots mit diesen Namen.
    } Darum binden diese Einträge jeden Bot. Trage jeden Namen bei einem Bot unter former_names oder unter operator.retired_bots ein und starte das Portal neu.
entry-star = Das * ist hier kein Platzhalter, es passt nur auf ein * in der Adresse.
entry-unknown-bot = Angelegt für { $bots }. Der Eintrag bindet jeden Bot, bis das Profil jeden Namen erklärt.
column-effect = Wirkung
effect-removed = Entfernt
effect-paused = Pausiert bis { $until }
effect-ended = Pause endete am { $until }
effect-slowed = Gedrosselt auf { $delay } s
entry-add = Eintrag hinzufügen
entry-add-button = Auf die Liste setzen
entry-target = Domain oder Adresse
entry-scope-implied = Wie eingegeben: Name samt Subdomains, Pfad samt allem darunter
entry-reason = Grund
    .hint = Fürs Protokoll, wo er dauerhaft bleibt. Lass personenbezogene Daten weg.
entry-reason-needed = Begründe, warum du aufhebst, was der Inhaber veranlasst hat.
entry-now = Sofort aus dem Index löschen, nicht erst nach einer Stunde. Das lässt sich nicht rückgängig machen.
entry-force = Ich meine wirklich ein öffentliches Suffix
entry-lift = Eintrag aufheben
entry-lifted = Aufgehoben
entry-owners = Der Inhaber hat die Domain nachgewiesen und das veranlasst. Nur ein Admin kann es mit Begründung aufheben.
entry-purged-already = Die Seiten sind schon aus dem Index gelöscht, das lässt sich nicht rückgängig machen. Den Eintrag kannst du trotzdem aufheben.
entry-history = Verlauf von { $domain }
export-title = Exportieren
export-format = Format
export-partial = Weglassen, was das Format nicht ausdrücken kann. Die Datei sperrt dann weniger als die Liste.
export-button = Herunterladen
export-inexpressible = Das Format { $format } kann { $count } der Einträge nicht ausdrücken, etwa { $example }. Wähle ein anderes Format oder erlaube einen unvollständigen Export.
    .command = Auf der Kommandozeile geht das mit --partial, in der API mit partial=true.
imports = Importe
import-title = Eine Datei importieren
import-file = Datei
    .hint = Namen, URLs, eine hosts-Datei, Sperrregeln, CSV oder .xlsx, auch mit gzip gepackt, bis 64 MiB. Du siehst zuerst eine Vorschau.
import-no-file = Wähle eine Datei mit höchstens 64 MiB. Für größere nutze „botportal exclusions import“.
import-preview = Vorschau anzeigen
import-new = Neu
import-known = Schon importiert
import-purged = Mit Löschung aus dem Index
import-skipped = Übersprungene Zeilen
import-more-skipped = Das sind die ersten 1000. „botportal exclusions import --dry-run“ nennt alle.
import-purge = Diese Websites auch aus dem Index löschen. Das lässt sich nicht rückgängig machen.
import-button = Importieren
import-scope = Ein Name ohne Pfad bedeutet
import-column = Spalte (freiwillig)
    .hint = Überschrift oder Nummer, falls eine Tabelle mehrere Spalten mit Adressen hat.

## After a restore
vanished-title = Beim Einspielen einer Sicherung verloren
vanished-notice = { $count ->
        [one] Spiegel kennen noch 1 Eintrag, der beim Einspielen einer Sicherung von der Liste verschwunden ist.
       *[other] Spiegel kennen noch { $count } Einträge, die beim Einspielen einer Sicherung von der Liste verschwunden sind.
    } Nur diese Spiegel halten sich noch daran.
vanished-link = Prüfen und wiederherstellen
vanished-ask-admin = Ein Admin kann das auf der Seite der Importe beheben.
vanished-choice = Das Wiederherstellen legt einen Import an und startet die hier genannten Löschungen. Nach dem Verwerfen dürfen die Bots diese Websites wieder besuchen.
vanished-cut = Das sind die ersten { $count }.
vanished-put-back = Alle wieder auf die Liste setzen
vanished-discard = Alle verwerfen
vanished-changed = Die verlorenen Einträge haben sich geändert, seit du diese Seite geöffnet hast. Sieh sie dir noch einmal an.
vanished-cursor = Dieser Cursor gehört nicht zum Verlauf der Liste. Lade zuerst die ganze Liste.
vanished-malformed = Ein Eintrag hat nicht die Form, die der Feed liefert.
