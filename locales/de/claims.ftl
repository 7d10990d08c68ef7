## Asking for removal
remove-title = { $index ->
        [yes] Website entfernen
       *[no] Besuche stoppen
    }
remove-lead = Du bekommst einen DNS-Eintrag, mit dem du zeigst, dass die Domain dir gehört. Den Rest erledigen wir. Ein Konto brauchst du nicht.
remove-domain = Deine Domain
    .hint = Zum Beispiel example.org.
remove-email = Deine E-Mail-Adresse (freiwillig)
    .hint = Wir schicken dir den Link zu deinem Auftrag und sagen Bescheid, wenn er erledigt ist.
remove-www = Meinst du die ganze Domain?
remove-www-whole = Ja, { $domain } mit allen Subdomains
remove-www-only = Nein, nur { $domain }
remove-button = DNS-Eintrag anzeigen
remove-only-us = Das betrifft nur { $operator }. Bei Google, Bing und anderen Diensten ändert sich nichts.
no-dns-title = Kein Zugriff aufs DNS?
no-dns-write = Schreib uns, wir kümmern uns darum.
claim-domain-empty = Gib deine Domain ein.
claim-domain-malformed = Gib eine Domain ein, etwa example.org.
claim-domain-address = Eine IP-Adresse lässt sich nicht per DNS nachweisen. Gib eine Domain ein oder schreib uns.

## The private page
claim-pending-title = Zeig, dass { $domain } dir gehört
claim-pending-lead = Leg diesen Eintrag dort an, wo du das DNS der Domain verwaltest, meist bei deinem Hoster oder Domain-Anbieter.
record-type = Typ
record-short-name = Name
record-value = Wert
record-full-name = Voller Name
record-full-name-hint = Nimm ihn nur, wenn dein Anbieter „.{ $zone }“ nicht selbst anhängt.
record-zone-file = Als Zeile für eine Zonendatei
claim-verify = Jetzt nach dem Eintrag suchen
claim-keeps-looking = Du kannst diese Seite schließen. Wir suchen bis zum { $date } von selbst weiter.
claim-looked = Zuletzt gesucht: { $time }.
claim-looked-server = Gefragt: { $server }.
claim-link-title = Dein privater Link
claim-link-text = Bewahre ihn auf, um hierher zurückzukommen. Wer ihn hat, kann deinen Auftrag sehen und ändern.
claim-reference = Dein Aktenzeichen:
claim-proved-title = { $domain } ist nachgewiesen
claim-done-title = { $domain } steht auf unserer Ausschlussliste
timeline-asked = Auftrag erteilt
timeline-proved = Nachweis gefunden
timeline-deleted = Aus dem Index gelöscht
timeline-deletion-open = Löschung aus dem Index
timeline-deletion-open-text = Noch nicht bestätigt. Sobald sie es ist, steht es hier.
timeline-listed = Auf der Ausschlussliste

## What the last look found
proof-found = Wir haben den Eintrag gefunden.
proof-not_yet = Der Eintrag ist noch nicht da. Falls du ihn gerade angelegt hast, gib deinem Anbieter ein paar Minuten.
proof-name_doubled = Im Namen des Eintrags steht die Domain doppelt, weil dein Anbieter sie selbst anhängt. Ändere den Namen in { $short }.
proof-on_domain_itself = Der Wert stimmt, aber der Eintrag liegt direkt auf { $domain }. Ändere seinen Namen in { $short }.
proof-other_code = Der Eintrag ist da, aber mit einem anderen Code, vielleicht aus einem früheren Auftrag. Leg einen Eintrag mit dem Wert oben an.
proof-alias = Der Eintrag ist noch nicht da. Für diesen Namen antwortet ein Alias (CNAME), oft ein Wildcard-Eintrag. Leg den TXT-Eintrag unter genau diesem Namen an und lösche einen gleichnamigen CNAME. Hast du den Alias mit Absicht gesetzt, leg den Eintrag stattdessen an seinem Ziel an.
proof-servers_disagree = Manche deiner Nameserver kennen den Eintrag, andere noch nicht. Das gibt sich meist in wenigen Minuten. Falls nicht, wende dich an deinen DNS-Anbieter.
proof-resolver_lags = Deine Nameserver kennen den Eintrag. Unser Resolver erinnert sich noch an eine ältere Antwort, die von selbst verfällt. Du musst nichts weiter tun.
proof-no_such_domain = Das DNS kennt { $zone } nicht. Prüfe die Schreibweise und fang neu an, falls sie falsch ist.
proof-server_failure = Die Nameserver der Domain haben mit einem Fehler oder gar nicht geantwortet. Wir versuchen es weiter. Bleibt es dabei, lass sie von deinem DNS-Anbieter prüfen, auch DNSSEC.
proof-file_missing = Die Datei ist noch nicht da: Die Website antwortet mit „nicht gefunden“.
proof-file_redirects = Die Adresse leitet weiter, die Datei muss aber von { $domain } selbst kommen. Läuft deine Website unter einem anderen Namen, etwa mit www, fang mit diesem Namen neu an.
proof-file_differs = Die Adresse antwortet, aber nicht mit dem Code. In der Datei darf nur der Code stehen.
proof-file_refused = Die Website lehnt die Anfrage ab oder meldet einen Fehler. Nimm diese Adresse von deiner Firewall oder deinem Passwortschutz aus.
proof-site_unreachable = Wir erreichen { $domain } weder per HTTPS noch per HTTP. Prüfe, ob die Website online und öffentlich ist.

## Around the first form
claim-domain-suffix = { $domain } gehört niemandem als Ganzes: Darunter liegen die Websites vieler Leute. Gib deine Domain ein, etwa deinname.{ $domain }.
claim-email-cap = Heute schicken wir keine weiteren E-Mails an diese Adresse oder für dich. Lass das Feld leer und bewahre den Link auf der nächsten Seite auf.
remove-covers-title = Gut zu wissen
remove-covers = { $index ->
        [yes] Wenn du nichts anderes wählst, besucht { $operator } die Domain und alle Subdomains nie wieder und löscht ihre Seiten aus dem Index.
       *[no] Wenn du nichts anderes wählst, besucht { $operator } die Domain und alle Subdomains nie wieder. Einen Suchindex gibt es nicht.
    }
remove-more = Nur ein Teil, nur manche Bots, eine Pause oder rückgängig
remembered-title = Deine Aufträge in diesem Browser
no-dns-file-later = Auf der nächsten Seite kannst du stattdessen eine Datei auf deiner Website nutzen. Beides geht nicht?

## Choosing a request
wish-what = Was soll passieren?
choice-remove = { $index ->
        [yes] Besuche stoppen und aus dem Index entfernen
       *[no] Besuche stoppen
    }
choice-pause = Besuche bis zu einem Datum aussetzen
choice-slow = Langsamer crawlen
choice-lift = Frühere Aufträge aufheben
wish-until = Besuche dürfen wieder beginnen am
wish-delay = Sekunden zwischen zwei Anfragen
wish-where = Für welche Seiten?
choice-everything = Für alle
choice-host = Einen Host, ohne Subdomains
choice-paths = Einzelne Pfade und alles darunter
choice-urls = Einzelne Adressen
wish-targets = Hosts, Pfade oder Adressen
    .hint = Eine Angabe pro Zeile, etwa /shop oder blog.example.org/2024.
wish-bots = Für welche Bots?
wish-no-bot = Wähle mindestens einen Bot.
wish-stray-field = Nur eine Pause hat „until“, und nur eine Drosselung hat „delay“.
wish-outside-domain = „{ $target }“ gehört nicht zu { $domain }.
wish-outside-host = Eine Datei weist nur { $domain } nach, und „{ $target }“ geht darüber hinaus. Nutze dafür einen DNS-Eintrag.
wish-too-many = Ein Link fasst höchstens { $limit } Aufträge. Fang in einem anderen Browser neu an oder schreib uns.
wish-not-pending = Dieser Auftrag ist nicht mehr offen.
wish-remove = { $bots } { $count ->
        [one] bleibt
       *[other] bleiben
    } dauerhaft fern{ $index ->
        [yes] , und { $operator } löscht die Seiten aus dem Index
       *[no] {""}
    }. Das gilt für:
wish-pause = { $bots } { $count ->
        [one] bleibt fern und darf
       *[other] bleiben fern und dürfen
    } ab dem { $until } wiederkommen. Gelöscht wird nichts. Das gilt für:
wish-slow = { $bots } { $count ->
        [one] wartet
       *[other] warten
    } mindestens { $delay } zwischen zwei Anfragen. Das gilt für:
wish-lift = Ausschlüsse, Pausen und Drosselungen, die Inhaber für { $bots } veranlasst haben, enden. Besuche sind dann wieder möglich. Das gilt für:
request-title = Neuer Auftrag für { $domain }
request-continue = Weiter
preview-title = Prüfe deinen Auftrag
preview-proof = Für jeden Auftrag muss dein Nachweis vorhanden sein. Fehlt er oder ist sein Code älter als 30 Tage, zeigt dir die nächste Seite, was du veröffentlichen musst.
preview-confirm = Bestätigen
preview-change = Ändern
preview-earlier = Frühere Aufträge ansehen

## More on the private page
claim-again = Für deinen neuen Auftrag brauchen wir den Nachweis erneut.
record-wildcard = Funktioniert { $domain } nur über einen Wildcard-Eintrag (*.{ $zone })? Dann wäre die Seite mit diesem Eintrag nicht mehr erreichbar. Gib { $domain } vorher einen eigenen Adresseintrag oder weise stattdessen { $zone } nach.
record-forward = Ein Text für die Person, die deine Website betreut
file-lead = Leg eine Textdatei mit diesem Code auf deine Website. Sie weist nur { $domain } nach, ohne Subdomains.
file-address = Adresse
file-content = Inhalt
file-verify = Jetzt nach der Datei suchen
file-switch = Stattdessen eine Datei auf der Website nutzen
file-switch-hint = Dein Auftrag gilt dann nur für { $domain }, ohne Subdomains.
file-trouble = Du kannst keine Datei hochladen?
file-switch-back = Stattdessen einen DNS-Eintrag nutzen
file-too-narrow = Eine Datei weist nur { $domain } nach, dein Auftrag betrifft aber andere Hosts. Fang mit dem gemeinten Host neu an.
claim-title = Deine Aufträge für { $domain }
claim-held-title = Wir prüfen deinen Auftrag für { $domain }
claim-request-done-title = Dein Auftrag für { $domain } gilt
claim-record-not-needed = Den Eintrag oder die Datei darfst du jetzt löschen. Dadurch wird nichts aufgehoben. Du brauchst den Nachweis erst für einen neuen Auftrag wieder.
claim-new-request = Ändern oder aufheben
claim-print = Beleg drucken
cancel-request = Auftrag zurückziehen
request-pending = Sobald wir den Nachweis finden
request-held = Wartet auf unser Team
    .note = Wir haben deinen Nachweis gefunden. Unter diesem Namen liegen Websites anderer Leute, deshalb sieht sich zuerst ein Mensch den Auftrag an.
request-done = Ausgeführt
request-refused = Abgelehnt
    .note = Wir haben das nicht ausgeführt, weil es Websites anderer Leute beträfe.
request-cancelled = Zurückgezogen
request-expired = Verfallen
    .note = Wir haben den Nachweis nicht innerhalb von 14 Tagen gefunden.
timeline-lift = { $count ->
        [0] Es gab nichts, was dieser Auftrag aufheben konnte
        [one] 1 Eintrag aufgehoben
       *[other] { $count } Einträge aufgehoben
    }
timeline-lifted = Inzwischen aufgehoben
timeline-partly-lifted = Inzwischen teilweise aufgehoben
still-applies-operator = Ein Eintrag unseres Teams gilt weiter. Nur das Team kann ihn aufheben, schreib uns also.
still-applies-wider = Ein Inhaber-Eintrag, der mehr Seiten oder Bots umfasst als dieser Auftrag, gilt weiter. Heb ihn als Ganzes auf oder frag den Inhaber der übergeordneten Domain.
still-applies-needs_dns = Ein per DNS nachgewiesener Eintrag gilt weiter. Aufheben lässt er sich nur mit einem DNS-Eintrag.
email-confirm-text = Sollen wir { $email } zu dieser Domain auf dem Laufenden halten?
email-confirm = Adresse bestätigen
email-confirmed = Bestätigt.
email-unconfirmed = Nicht bestätigt. Für weitere E-Mails nutze den Knopf hinter dem Link, den wir dir geschickt haben.
data-title = Deine Daten
erase-email = Meine Adresse löschen
erase-title = Diese Seite löschen
erase-text = Das löscht deine Adresse, deine Links und diesen Beleg und zieht offene Aufträge zurück. Was ausgeschlossen ist, bleibt ausgeschlossen.
erase-button = Endgültig löschen
erased-title = Deine Daten sind gelöscht
erased-text = Dein Link funktioniert nicht mehr. Was auf der Ausschlussliste stand, bleibt dort.

## For staff
claims = Nachweise
claims-search = Domain oder E-Mail-Adresse
claims-held = Wartet auf dich
claims-held-text = Der Nachweis liegt vor, aber der Auftrag betrifft Websites, die andere unter diesem Namen betreiben.
claims-approve = Freigeben
claims-refuse = Ablehnen
claims-waiting = Wartet auf Nachweis
claims-proved = Nachgewiesen
