## Formats. Times follow strftime.
language-name = Deutsch
format-time = %d.%m.%Y, %H:%M:%S UTC
format-date = %d.%m.%Y
format-list = { $first } und { $last }
unit-hours = { $count } { $count ->
        [one] Stunde
       *[other] Stunden
    }
unit-minutes = { $count } { $count ->
        [one] Minute
       *[other] Minuten
    }
unit-seconds = { $count } { $count ->
        [one] Sekunde
       *[other] Sekunden
    }
unit-milliseconds = { $count } ms
unit-bytes = { $count } Byte

## The page frame. $index says whether the operator keeps a search index.
skip-to-content = Zum Inhalt springen
nav-main = Hauptmenü
nav-language = Sprache
nav-bots = Überblick
nav-check = Testen
nav-remove = { $index ->
        [yes] Entfernen
       *[no] Stoppen
    }
nav-contact = Kontakt
copy = Kopieren
copied = Kopiert
older = Ältere anzeigen
to-bot-page = Zur Bot-Seite
to-desk = Zur Startseite

## Errors
error-prefix = Fehler:
error-summary = Das hat nicht geklappt
error-title = Das hat nicht geklappt
not-found-title = Seite nicht gefunden
error-not-found = Unter dieser Adresse gibt es nichts. Falls der Link von uns stammt, ist er vielleicht unvollständig, schon benutzt oder abgelaufen.
error-unauthorized = Das Token oder der Schlüssel fehlt, ist falsch oder wurde widerrufen. Sende den Wert als „Authorization: Bearer …“.
error-forbidden = Deine Rolle erlaubt das nicht.
error-too-many = In kurzer Zeit kamen zu viele Anfragen, deshalb haben wir diese nicht ausgeführt. Versuch es in { $minutes ->
        [one] einer Minute
       *[other] { $minutes } Minuten
    } noch einmal.
error-stale = Die Ausschlussliste ist gerade nicht lesbar. Versuch es gleich noch einmal.
error-internal = Bei uns ist etwas schiefgegangen. Versuch es gleich noch einmal.
error-too-large = Deine Eingabe ist zu groß für dieses Formular. Geh zurück und kürze sie: Eine robots.txt darf 2 MiB haben, ein Log 10.000 Zeilen, eine Nachricht 20.000 Zeichen und eine Adresse 8 KiB.
error-cross-site = Dieses Formular wurde von einer fremden Website abgeschickt. Deshalb haben wir es nicht angenommen.
error-bad-request = Diese Anfrage haben wir nicht verstanden.
form-expired = Diese Seite ist abgelaufen, ihr Inhalt ist nicht mehr da. Falls du ein Formular ausgefüllt hast, fang bitte neu an.
form-sent-already = Das hast du schon einmal abgeschickt, deshalb haben wir diesmal nichts getan. Prüfe, ob es gewirkt hat. Soll es wirklich noch einmal geschehen, schick es erneut ab.

## Input
input-email-empty = Gib eine E-Mail-Adresse ein.
input-email = Gib eine E-Mail-Adresse ein, etwa name@example.org.
input-text-empty = Gib einen Text ein.
input-too-long = Kürze den Text auf höchstens { $limit } Zeichen.
target-no_address = „{ $typed }“ ist keine Domain oder Webadresse. Schreib sie wie example.org oder example.org/shop.
target-too_long = Die Zeile, die mit „{ $typed }“ beginnt, ist länger als die erlaubten 8 KiB.
target-scheme = „{ $typed }“ muss mit http:// oder https:// beginnen.
target-query_in_prefix = Ein Pfad kann keine Parameter enthalten, „{ $typed }“ hat aber welche. Wähle einzelne Adressen oder lass den Teil ab dem Fragezeichen weg.
target-pattern = „{ $typed }“ ist ein Muster, die Liste kennt aber nur Hosts, Ordner und einzelne Adressen. Gib einen Ordner wie /shop ein oder schreib das Muster in die robots.txt der Website.
target-fragment = Den Teil nach dem # in „{ $typed }“ sehen Crawler nie, deshalb lässt er sich nicht einzeln ausschließen. Lass ihn weg, wenn du alles meinst, was übrig bleibt.
target-path_in_name = „{ $typed }“ ist ein Pfad, du hast aber einen ganzen Host oder eine Domain gewählt. Gib einen Namen wie shop.example.org ein oder wähle Pfade.
target-path_without_site = „{ $typed }“ ist ein Pfad ohne Website. Schreib ihn wie example.org/shop.
target-unclear = Es ist unklar, was „{ $typed }“ meint. Schreib jede Adresse in eine eigene Zeile, beginne Pfade mit / und schreib ein Leerzeichen darin als %20.
targets-count = Gib zwischen 1 und { $limit } Hosts, Pfade oder Adressen ein.
name-error-empty = Gib eine Domain oder Webadresse ein.
name-error-too_long = Die Adresse ist länger als die erlaubten 8 KiB.
name-error-scheme = Die Adresse muss mit http:// oder https:// beginnen.
name-error-malformed = Gib eine Domain oder Webadresse ein, etwa example.org.
bot-unknown = Einen Bot namens „{ $name }“ gibt es nicht.
input-date = Gib ein Datum wie 31.03.2027 oder 2027-03-31 ein.
unit-pages = { $count } { $count ->
        [one] Seite
       *[other] Seiten
    }
back = Zurück
search = Suchen
nothing-found = Nichts gefunden.
save = Speichern
delete = Löschen
undo = Rückgängig machen
imprint = Impressum
privacy = Datenschutz

## By these words, a mail's language is recognised.
