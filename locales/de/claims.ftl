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
remove-www-whole = Ja, { $domain } mit allen Subdomains
remove-www-only = Nein, nur { $domain }
remove-button = DNS-Eintrag anzeigen
remove-only-us = Das betrifft nur { $operator }. Bei Google, Bing und anderen Diensten ändert sich nichts.
no-dns-title = Kein Zugriff aufs DNS?
no-dns-write = Schreib uns, wir kümmern uns darum.
claim-domain-empty = Gib deine Domain ein.
claim-domain-malformed = Gib eine Domain ein, etwa example.org.
claim-domain-address = Eine IP-Adresse lässt sich nicht per DNS nachweisen. Gib eine Domain ein oder schreib uns.
claim-domain-page = Das ist die Adresse einer Seite. Sende nur die Domain und nenne die Seite in „targets“, wenn du nur sie meinst.

## The private page
claim-pending-title = Zeig, dass { $domain } dir gehört
record-title = Veröffentliche diesen DNS-Eintrag
file-title = Veröffentliche diese Datei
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
proof-no_underscore = Der Wert stimmt, aber am Anfang des Namens fehlt der Unterstrich. Ändere den Namen in { $short }.
proof-under_www = Der Wert stimmt, aber der Eintrag liegt unter www. Ändere seinen Namen in { $short }.
proof-code_cut = Der Eintrag ist da, aber sein Code ist abgeschnitten. Kopiere den ganzen Wert noch einmal.
proof-name_as_value = Der Eintrag ist da, aber als Wert steht darin sein Name. Der Wert muss der Text sein, der mit token= beginnt.
proof-other_code = Der Eintrag ist da, aber mit einem anderen Code, vielleicht aus einem früheren Auftrag. Leg einen Eintrag mit dem Wert oben an.
proof-alias = Der Eintrag ist noch nicht da. Für diesen Namen antwortet ein Alias (CNAME), oft ein Wildcard-Eintrag. Leg den TXT-Eintrag unter genau diesem Namen an und lösche einen gleichnamigen CNAME. Hast du den Alias mit Absicht gesetzt, leg den Eintrag stattdessen an seinem Ziel an.
proof-servers_disagree = Manche deiner Nameserver kennen den Eintrag, andere noch nicht. Das gibt sich meist in wenigen Minuten. Falls nicht, wende dich an deinen DNS-Anbieter.
proof-resolver_lags = Deine Nameserver kennen den Eintrag. Unser Resolver erinnert sich noch an eine ältere Antwort, die von selbst verfällt. Du musst nichts weiter tun.
proof-no_such_domain = Das DNS kennt { $registered } nicht. Prüfe die Schreibweise und fang neu an, falls sie falsch ist.
proof-server_failure = Die Nameserver der Domain haben mit einem Fehler oder gar nicht geantwortet. Wir versuchen es weiter. Bleibt es dabei, lass sie von deinem DNS-Anbieter prüfen, auch DNSSEC.
proof-file_missing = Die Datei ist noch nicht da: Die Website antwortet mit „nicht gefunden“.
proof-file_redirects = Die Adresse leitet weiter, die Datei muss aber von { $domain } selbst kommen. Liefere sie dort ohne Weiterleitung aus oder nutze einen DNS-Eintrag.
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
remove-more = Etwas anderes: nur ein Teil, nur manche Bots, eine Pause oder rückgängig
remembered-title = Deine Aufträge in diesem Browser
no-dns-file-later = Auf der nächsten Seite kannst du stattdessen eine Datei auf deiner Website nutzen. Beides geht nicht?

## Choosing a request
terms-what = Was soll passieren?
choice-remove = { $index ->
        [yes] Besuche stoppen und aus dem Index entfernen
       *[no] Besuche stoppen
    }
choice-pause = Besuche bis zu einem Datum aussetzen
choice-slow = Langsamer crawlen
choice-lift = Frühere Aufträge aufheben
terms-until = Besuche dürfen wieder beginnen am
terms-delay = Sekunden zwischen zwei Anfragen
choice-host = Einen Host, ohne Subdomains
choice-domain = Für alle
choice-prefix = Einzelne Pfade und alles darunter
choice-url = Einzelne Adressen
choice-proved = Für alle auf { $host }
choice-beyond-file = Für { $domain } mit allen Subdomains. Dafür brauchst du einen DNS-Eintrag
question-extent = Meinst du diese Seite oder die ganze Website?
extent-page = Nur diese Seite: { $page }
extent-folder = Diese Seite und alles darunter
extent-site = Die ganze Website { $domain }
question-www = Meinst du die ganze Domain?
question-kind = Was soll passieren?
question-until = Ab wann sind Besuche wieder erlaubt?
    .hint = Die Pause endet mit dem Beginn dieses Tages (UTC).
question-delay = Wie viele Sekunden sollen zwischen zwei Anfragen liegen?
    .hint = Zum Beispiel 30.
question-scope = Für welche Seiten?
question-targets = Welche Pfade?
    .hint = Einer pro Zeile, etwa /shop oder blog.{ $domain }/2024. Muster mit * gehören in deine robots.txt.
question-hosts = Welche Hosts?
    .hint = Einer pro Zeile, etwa shop.{ $domain }.
question-addresses = Welche Adressen?
    .hint = Eine pro Zeile, etwa /team.html oder https://{ $domain }/seite?id=7.
question-bots = Für welche Bots?
question-waiting = Was soll mit deinem früheren Auftrag passieren?
    .hint = Er wartet noch auf seinen Nachweis.
waiting-replace = Durch den neuen ersetzen
waiting-add = Behalten und den neuen hinzufügen
request-choose = Wähle eine der Antworten.
terms-bots = Für welche Bots?
wish-no-bot = Wähle mindestens einen Bot.
wish-stray-field = Nur eine Pause hat „until“, und nur eine Drosselung hat „delay“.
wish-outside-domain = „{ $target }“ gehört nicht zu { $domain }.
wish-outside-host = Eine Datei weist nur { $domain } nach, und „{ $target }“ geht darüber hinaus. Nutze dafür einen DNS-Eintrag.
wish-too-many = Ein Link fasst höchstens { $limit } Aufträge. Fang in einem anderen Browser neu an oder schreib uns.
wish-too-large-unproved = Bis zum Nachweis der Domain fasst ein Link höchstens { $limit } KiB an Adressen. Nenne jetzt weniger und den Rest nach dem Nachweis.
wish-too-large = Ein Link fasst höchstens { $limit } KiB an Adressen. Nenne einen Ordner, in dem diese Seiten liegen, oder fang in einem anderen Browser neu an.
wish-not-pending = Dieser Auftrag ist nicht mehr offen.
terms-remove = { $bots } { $count ->
        [one] bleibt
       *[other] bleiben
    } dauerhaft fern{ $index ->
        [yes] , und { $operator } löscht die Seiten aus dem Index
       *[no] {""}
    }. Das gilt für:
terms-pause = { $bots } { $count ->
        [one] bleibt fern und darf
       *[other] bleiben fern und dürfen
    } ab dem { $until } wiederkommen. Gelöscht wird nichts. Das gilt für:
terms-slow = { $bots } { $count ->
        [one] wartet
       *[other] warten
    } mindestens { $delay } zwischen zwei Anfragen. Das gilt für:
terms-lift = Ausschlüsse, Pausen und Drosselungen, die Inhaber für { $bots } veranlasst haben, enden. Besuche sind dann wieder möglich. Das gilt für:
terms-shared-name = Dieser Auftrag gilt nicht für { $bots }. { $count ->
        [one] Dieser Bot sendet
       *[other] Diese Bots senden
    } den User-Agent „{ $agent }“, der Name kann also weiter in deinem Log stehen.
wish-replace-needed = Das würde deinen Ausschluss beenden, es gäbe also wieder Besuche. Bestätige, dass es den Ausschluss ersetzen soll.
request-title = Neuer Auftrag für { $domain }
request-continue = Weiter
preview-title = Prüfe deinen Auftrag
preview-change-kind = Wirkung ändern
preview-change-place = Seiten ändern
preview-change-bots = Bots ändern
preview-change-start = Domain oder E-Mail-Adresse ändern
preview-deletes = { $operator } löscht jede Seite, für die das gilt, endgültig aus dem Index. Hebst du den Auftrag später auf, dürfen die Bots wiederkommen, zurückgeholt wird aber nichts.
preview-deletes-nothing = Gelöscht wird nichts, denn aus diesen Besuchen entsteht kein Index.
preview-covers = Das gilt zum Beispiel für
preview-leaves = Das gilt zum Beispiel nicht für
preview-ending = Diese Einträge enden damit
preview-remaining = Diese Einträge gelten weiter
preview-cancels = Dieser frühere Auftrag wird zurückgezogen
preview-deletes-claim = Sein privater Link und sein Code für { $domain } gelten dann nicht mehr, auch die aus unserer E-Mail.
preview-keeps = Dieser frühere Auftrag wird auch ausgeführt
preview-next = So geht es weiter
preview-first-proof = Sobald wir deinen DNS-Eintrag finden, führen wir deinen Auftrag aus. Die nächste Seite zeigt dir, was du veröffentlichen musst.
preview-email = E-Mails mit deinem privaten Link gehen an { $email }. Auf der nächsten Seite kannst du das ändern.
preview-replace = Meinen Ausschluss ersetzen. Mir ist klar, dass die Bots dann wiederkommen dürfen.
preview-proof = Ist dein Nachweis noch vorhanden, wirkt der Auftrag sofort. Fehlt er oder ist sein Code älter als 30 Tage, zeigt dir die nächste Seite, was du veröffentlichen musst.
preview-confirm = Bestätigen

## More on the private page
claim-again = Für deinen neuen Auftrag brauchen wir den Nachweis erneut.
record-wildcard = Funktioniert { $domain } nur über einen Wildcard-Eintrag (*.{ $zone })? Dann wäre die Seite mit diesem Eintrag nicht mehr erreichbar. Gib { $domain } vorher einen eigenen Adresseintrag oder weise stattdessen { $zone } nach.
record-forward = Ein Text für die Person, die deine Website betreut
file-lead = Leg eine Textdatei mit diesem Code auf deine Website. Sie weist nur { $domain } nach, ohne Subdomains.
file-address = Adresse
file-content = Inhalt
file-verify = Jetzt nach der Datei suchen
file-switch = Stattdessen eine Datei auf der Website nutzen
file-switch-hint = Eine Datei weist nur einen Host nach. Du siehst vorher, was dann von deinem Auftrag bleibt, und kannst zurückwechseln.
file-trouble = Du kannst keine Datei hochladen?
file-switch-back = Stattdessen einen DNS-Eintrag nutzen
file-too-narrow = Eine Datei auf { $domain } würde nichts von dem nachweisen, was du beauftragt hast. Nutze den DNS-Eintrag oder ändere deinen Auftrag.
file-narrows = Du hast mehr beauftragt. Eine Datei weist aber nur { $domain } nach, deshalb führen wir nur diesen Teil aus, wenn wir sie finden. Mit dem DNS-Eintrag gilt dein ganzer Auftrag.
file-www-text = Läuft deine Website unter { $domain }? Dann kann dieselbe Datei diesen Host nachweisen, und dein Auftrag gilt nur für ihn.
file-www = Stattdessen { $domain } nachweisen
request-narrowed = Du hattest mehr beauftragt, deine Datei hat aber nur { $host } nachgewiesen. Für den Rest von { $domain } brauchst du einen DNS-Eintrag.
claim-title = Der aktuelle Stand für { $domain }
claim-host-done-title = Nur { $domain } steht auf unserer Ausschlussliste, ohne weitere Hosts
claim-nothing-title = Auf { $domain } ist nichts ausgeschlossen
claim-expired-title = Dein Auftrag für { $domain } ist verfallen
claim-expired-text = Wir haben den Nachweis nicht innerhalb von 14 Tagen gefunden. Deshalb haben wir nichts ausgeführt, und der Code gilt nicht mehr. Bis 30 Tage nach dem Ablauf kannst du den Auftrag hier neu erteilen.
claim-other-request = Neuen Auftrag erteilen
claim-prove-again = Domain erneut nachweisen
claim-stop-looking = Nicht weiter nach dem Nachweis suchen
claim-retired = Am { $date } hat jemand anderes diese Domain oder einen Teil davon nachgewiesen und deinen Code stillgelegt. Dein alter Nachweis zählt nicht mehr, für einen neuen Auftrag brauchst du einen neuen.
claim-link-exchanged = Dieser Link ist neu: Der aus der E-Mail ist mit der Adresse erloschen.
claim-held-title = Wir prüfen deinen Auftrag für { $domain }
claim-request-done-title = Dein Auftrag für { $domain } gilt
claim-record-not-needed = Den Eintrag oder die Datei darfst du jetzt löschen. Dadurch wird nichts aufgehoben. Du brauchst den Nachweis erst für einen neuen Auftrag wieder.
claim-new-request = Ändern oder aufheben
claim-print = Beleg drucken
cancel-request = Auftrag zurückziehen
request-change = Ändern oder ergänzen
request-again = Diesen Auftrag neu erteilen
request-again-whole = Alles beauftragen, mit DNS-Eintrag
cancel-title = Auftrag für { $domain } zurückziehen?
cancel-text = Er ist hier der einzige, deshalb löschen wir auch deinen privaten Link und deine Adresse. Der Code gilt dann nicht mehr, auch wenn du ihn schon veröffentlicht hast.
cancel-confirm = Ja, zurückziehen und löschen
cancel-keep = Nein, behalten
request-pending = Sobald wir den Nachweis finden
request-held = Wartet auf unser Team
    .note = Wir haben deinen Nachweis gefunden. Unter diesem Namen liegen Websites anderer Leute, deshalb sieht sich zuerst ein Mensch den Auftrag an.
request-done = Ausgeführt
request-refused = Abgelehnt
    .note = Wir haben das nicht ausgeführt, weil es Websites anderer Leute beträfe.
request-cancelled = Zurückgezogen
request-expired = Verfallen
    .note = Wir haben den Nachweis nicht innerhalb von 14 Tagen gefunden und diesen Auftrag deshalb nicht ausgeführt.
timeline-lift = { $count ->
        [0] Es gab nichts, was dieser Auftrag aufheben konnte
        [one] 1 Eintrag aufgehoben
       *[other] { $count } Einträge aufgehoben
    }
timeline-lifted = Inzwischen aufgehoben
timeline-partly-lifted = Inzwischen teilweise aufgehoben oder ersetzt
timeline-replaced = Durch einen späteren Auftrag ersetzt
timeline-deletion-dropped = Nicht bestätigt, bevor dieser Auftrag endete.
history-title = Deine Aufträge und ihre Belege
receipt-asked-for = Der Auftrag lautete:
receipt-ended = Beendet am { $date }
receipt-lifted = Aufgehoben am { $date }
receipt-replaced = Ersetzt am { $date }
still-applies-operator = Ein Eintrag unseres Teams gilt weiter. Nur das Team kann ihn aufheben, schreib uns also.
still-applies-wider = Ein Inhaber-Eintrag, der mehr Seiten oder Bots umfasst als dieser Auftrag, gilt weiter. Heb ihn als Ganzes auf oder frag den Inhaber der übergeordneten Domain.
still-applies-needs_dns = Ein per DNS nachgewiesener Eintrag gilt weiter. Aufheben lässt er sich nur mit einem DNS-Eintrag.
still-applies-stricter = Ein Inhaber-Eintrag, der mehr verlangt, gilt für einige oder alle dieser Seiten weiter. Wo sich Einträge überschneiden, zählt der strengste.
email-confirm-text = Sollen wir { $email } zu dieser Domain auf dem Laufenden halten?
email-confirm = Adresse bestätigen
email-confirmed = Bestätigt.
email-unconfirmed = Nicht bestätigt. Für weitere E-Mails nutze den Knopf hinter dem Link, den wir dir geschickt haben.
email-bounced = Unsere E-Mail an { $email } ließ sich nicht zustellen.
email-correct = Adresse ändern
email-add = E-Mail-Adresse angeben
email-new = E-Mail-Adresse
    .hint = Dorthin schicken wir einen Link. Links an eine andere Adresse funktionieren dann nicht mehr.
email-save = Speichern und Link senden
data-title = Deine Daten
erase-email = Meine Adresse löschen
erase-email-hint = Die Links, die wir dorthin geschickt haben, funktionieren dann nicht mehr.
stray-links = Andere Links ungültig machen
stray-links-hint = Ein Link, der aus einer früheren E-Mail stammt, öffnet diese Seite noch.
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

## What applies now
now-title = Was jetzt gilt
now-lead = Das ist die Vorgabe an unsere Bots für { $site }.
now-may-visit = Darf besuchen, soweit deine robots.txt es erlaubt
now-removed = Keine Besuche
now-paused = Keine Besuche bis zum { $until }
now-slowed = Mindestens { $delay } zwischen zwei Anfragen
now-except = { $effect }. Für manche Teile verlangt ein Eintrag unten mehr.
now-entries = Einträge auf unserer Liste
now-entry = { $effect }, für { $bots }
now-all-bots = alle Bots
now-yours = Von dir beauftragt.
now-not-yours = Nicht über diesen Link beauftragt.
now-another-proof = Mit einem anderen Nachweis beauftragt.
now-staff = Von unserem Team eingetragen.
now-outdone = Er wirkt derzeit nicht, weil ein strengerer Eintrag gilt.
now-too-many = Für Teile der Website gibt es mehr Einträge, als diese Seite zeigt.
now-vanished = Wir mussten eine Sicherung einspielen. Dabei ging ein neuerer Eintrag für diese Website verloren. Einige unserer Server halten sich noch daran, und unser Team ist aufgefordert, ihn wiederherzustellen. Um sicherzugehen, erteile deinen Auftrag noch einmal.
now-needs-proof = Einträge anderer für Teile der Website siehst du nur mit einem aktuellen Nachweis.
others-text = Als wir deinen Nachweis fanden, { $count ->
        [one] stand in deinem DNS auch der Eintrag eines anderen Auftrags. Wer dessen Link hat,
       *[other] standen in deinem DNS auch { $count } Einträge anderer Aufträge. Wer einen ihrer Links hat,
    } kann Seiten entfernen lassen oder deine Einträge aufheben. Ist das ein früherer Inhaber oder eine frühere Agentur, leg die alten Codes still. An der Ausschlussliste ändert das nichts.
others-retire = Andere Codes stilllegen
others-need-proof = Dafür muss dein eigener Eintrag vorhanden sein, mit einem Code aus den letzten 30 Tagen. Weise die Domain erneut nach oder lösche die anderen Einträge aus deinem DNS.
