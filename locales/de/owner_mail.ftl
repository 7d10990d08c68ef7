## Instructions, for the mail and for passing on
instructions-dns =
    Bitte leg diesen DNS-Eintrag für { $domain } an. Er zeigt { $operator }, dass ein Auftrag vom Inhaber der Domain stammt.

    Typ: TXT
    Name: { $short }
    Wert: { $value }

    Der volle Name lautet { $name }. Die meisten Anbieter hängen „.{ $zone }“ selbst an. Gibst du dort den vollen Namen ein, steht die Domain doppelt darin, und wir finden den Eintrag nicht.
instructions-file =
    Bitte leg diese Textdatei auf { $domain } ab. Sie zeigt { $operator }, dass ein Auftrag vom Inhaber der Website stammt.

    Adresse: { $url }
    Inhalt: { $value }
instructions-effects = { $count ->
        [0] Solange der Nachweis veröffentlicht ist, kann die Person, die ihn angefordert hat, die Website entfernen, aussetzen oder wieder zulassen lassen.
       *[other]
            Die Veröffentlichung bewirkt Folgendes:

            { $effects }

            Solange der Nachweis veröffentlicht ist, kann die Person, die ihn angefordert hat, auch weitere solche Aufträge erteilen.
    }

## Mail. A link stands alone on its line, so that mail programs do not add to it.
mail-claim-link =
    Hallo,

    { $changed ->
        [yes] dein Auftrag für { $domain } bei { $operator } wurde geändert. Diese E-Mail ersetzt deshalb unsere frühere.
       *[no] jemand, vermutlich du, hat bei { $operator } einen Auftrag für { $domain } erteilt.
    } Dieser private Link zeigt den Stand. Dort kannst du auch deine Adresse bestätigen:

    { $link }

    { $instructions }

    Wir suchen bis zum { $until } nach dem Nachweis. Falls du das nicht warst, veröffentliche nichts und ignoriere diese E-Mail.

    { $operator }
    .subject = { $changed ->
        [yes] Geändert: dein Auftrag für { $domain }
       *[no] Dein Link für { $domain }
    }
mail-claim-link-only =
    Hallo,

    dieser private Link zeigt deine Aufträge für { $domain }. Dort kannst du auch deine Adresse bestätigen:

    { $link }

    { $operator }
    .subject = Dein Link für { $domain }
mail-request-done =
    Hallo,

    wir haben deinen Nachweis gefunden und deinen Auftrag am { $time } ausgeführt.

    { $request }

    Den Eintrag oder die Datei darfst du jetzt löschen, dadurch wird nichts aufgehoben. Dein Aktenzeichen ist { $reference }. Dein privater Link zeigt, was bisher bestätigt ist:

    { $link }

    { $operator }
    .subject = { $caveats ->
        [0] Erledigt: dein Auftrag für { $domain }
       *[other] Bitte prüfen: Dein Auftrag für { $domain } gilt nicht vollständig
    }
mail-overtaken = Inzwischen ist dieser Auftrag ganz oder teilweise abgelaufen, aufgehoben oder ersetzt.
mail-now = Diese Einträge gelten jetzt:
mail-request-refused =
    Hallo,

    wir haben deinen Auftrag für { $domain } nicht ausgeführt, weil er Websites anderer Leute beträfe. Antworte auf diese E-Mail, wenn du darüber sprechen möchtest. Dein privater Link:

    { $link }

    { $operator }
    .subject = Abgelehnt: dein Auftrag für { $domain }
mail-lifted-by-other =
    Hallo,

    jemand hat die Kontrolle über { $domain } oder einen Teil davon nachgewiesen und aufgehoben, was du für diesen Teil veranlasst hattest. Dein alter Nachweis zählt nicht mehr. Hat dieser Teil einen anderen Inhaber, ist das in Ordnung. Falls nicht, prüfe, wer dein DNS und deine Website ändern kann. Dein privater Link zeigt, was noch gilt, und dort kannst du den Auftrag neu erteilen:

    { $link }

    { $operator }
    .subject = Dein Auftrag für { $domain } wurde ganz oder teilweise aufgehoben
mail-retired =
    Hallo,

    jemand hat die Kontrolle über { $domain } nachgewiesen und deinen Code stillgelegt. Dein alter Nachweis zählt nicht mehr, deine Aufträge bleiben bestehen. Hat die Domain den Inhaber gewechselt, ist das in Ordnung. Falls nicht, prüfe, wer dein DNS ändern kann. Dein privater Link:

    { $link }

    { $operator }
    .subject = Dein Code für { $domain } wurde stillgelegt
mail-expired =
    Hallo,

    wir haben den Nachweis für { $domain } nicht innerhalb von 14 Tagen gefunden. Dein Auftrag ist verfallen und wurde nicht ausgeführt. Wenn du ihn noch möchtest, erteile ihn über deinen privaten Link neu:

    { $link }

    { $operator }
    .subject = Verfallen: dein Auftrag für { $domain }
