package lang

func german() Table {
	return Table{
		DayFirst: true, Clock24: true, Compounds: true,
		Sooner: []string{"fruher", "eher", "vor", "vorverlegt", "vorgezogen", "vorverlegen", "vorziehen", "vorne", "vorher", "davor"},
		Due:    "Frist",
		Terms: []Terms{
			{"MONTH", 1, `januar jänner jan. | februar feb. | märz maerz mär. mrz. | april apr. | mai | juni jun. | juli jul.
				| august aug. | september sept. sep. | oktober okt. | november nov. | dezember dez.`},
			{"WEEKDAY", 1, `montag montagabend | dienstag dienstagabend | mittwoch mittwochabend | donnerstag donnerstagabend
				| freitag freitagabend | samstag sonnabend samstagabend | sonntag sonntagabend`},
			{"WD", 1, "Mo. | Di. | Mi. | Do. | Fr. | Sa. | So."},
			{"WEEKDAYS", 1, "montags | dienstags | mittwochs | donnerstags | freitags | samstags | sonntags"},
			{"OFFSET", -1, "gestern | heute heutige heutigen | morgen morgige morgigen | übermorgen"},
			{"WHICH", -1, `letzten letzte letzter vergangenen vergangene | diesen diese dieser diesem kommenden kommender
				| nächsten nächste nächster kommende`},
			{"PART", 1, "früh morgen vormittag | mittag nachmittag | abend nacht"},
			{"MERIDIEM", 1, "morgens vormittags früh | nachmittags abends mittags"},
			{"NTH", 1, "ersten erster | zweiten zweiter | dritten dritter | vierten vierter | letzten letzter"},
			{"SPELT", 1, "eins ein eine einer | zwei | drei | vier | fünf | sechs | sieben | acht | neun | zehn | elf | zwölf"},
			{"ORDINAL", 1, `ersten | zweiten | dritten | vierten | fünften | sechsten | siebten | achten | neunten | zehnten | elften | zwölften`},
			{"UNIT", 1, "minuten min. | stunde stunden std. | tag tage tagen | woche wochen | monat monate"},
		},
		Grammar: []Rule{
			{"ordinal", `~.`},
			{"to", `bis zum|einschließlich?`},
			{"and", `und|&|/`},
			{"near", `<relative>|WD ,? den|dem|der`},
			{"calendar", `
				DAY ~.? MONTH <year>?
				ORDINAL MONTH <year>?
				DAY ~. MM ~. YYYY?
				DAY ~. ~MM ~. ~YY
				an|am|zu <holiday> =holiday`},
			{"holiday", `
				heiligabend =month:12 =day:24
				silvester =month:12 =day:31
				neujahr =month:1 =day:1
				karfreitag =easter =offset:-2
				ostersonntag =easter
				ostermontag =easter =offset:1
				christi? himmelfahrt =easter =offset:39
				pfingstsonntag =easter =offset:49
				pfingstmontag =easter =offset:50`},
			{"day", `
				<near> DAY ~. ~MM !uhr
				<near> DAY ~. $`},
			{"relative", `
				WHICH WEEKDAY PART?
				WHICH woche am? WEEKDAY =inweek
				WEEKDAY WHICH woche =inweek
				OFFSET|WEEKDAY in <span>
				in <span> =offset:0 =weak
				am nachsten|folgenden tag|PART =offset:1 =onward =weak
				am tag danach|darauf =offset:1 =onward =weak`},
			{"span", `
				COUNT|SPELT tagen =unit:3
				COUNT|SPELT woche|wochen =unit:4`},
			{"week", `
				WHICH woche
				WHICH wochenende =weekday:6
				woche vom|ab <calendar>`},
			{"clock", `
				<hour>|<spelt> uhr MERIDIEM?
				<hour> h
				HOUR ~: ~MINUTE uhr|h MERIDIEM?
				HOUR uhr MINUTE $
				halb HOUR|<spelt> =minute:-30 MERIDIEM?
				viertel nach HOUR|<spelt> =minute:15
				viertel vor HOUR|<spelt> =minute:-15
				mitternacht =hour:0`},
			{"spelt", `=ashour SPELT`},
			{"times", `zwischen <clock>|<hour> und =thru <clock>|<hour>`},
			{"loose", `
				um|gegen <hour>|<spelt> !UNIT $ MERIDIEM?
				von <hour> <to> =thru <hour> $`},
			{"repeat", `
				jeden|immer|jeweils|wochentlich am? <weekdays>
				jeden zweiten WEEKDAY =every:2
				alle zwei|2 wochen am? <weekdays> =every:2
				jeden|am NTH WEEKDAY im|des|jedes monat|monats =unit:5
				jedes jahr am =unit:7
				jahrlich am =unit:7
				wochentlich =weak`},
			{"amount", `
				einen tag =count:1 =unit:3
				halbe stunde =count:30 =unit:1
				viertelstunde =count:15 =unit:1
				anderthalb|eineinhalb stunden =count:90 =unit:1
				folgetag =count:1 =unit:3
				folgewoche =count:1 =unit:4
				tag danach|darauf|davor =count:1 =unit:3
				woche danach|darauf|davor =count:1 =unit:4`},
			{"length", `
				dauer|dauert :? ca|etwa? .? COUNT|SPELT UNIT
				COUNT|SPELT termine|einheiten|mal|wochen =unit:6`},
		},
		Cues: []Words{
			{Article, `der die das den dem des ein eine einen einem einer unser unsere unseren unserem unserer ihr ihre ihren
				ihrem ihrer euer eure dein deine deinen mein meine meinen meinem dieser diese dieses diesem diesen alle
				seine seiner seinem seinen`},
			{Pronoun, "ich wir sie du er es uns euch ihnen dich dir mich mir man sich"},
			{Verb, `ist sind war waren wird werden wurde wurden hat haben habe hatte findet finden statt laden lade lädt möchten
				möchte können kann könnt muss müssen soll beginnt beginnen startet endet treffen trifft feiern feiere kommen kommt
				komm gibt geht gehen fahren fährt bringen bestätigen erinnern freuen bleibt fällt entfällt sehen machen verschoben
				verlegt abgesagt geplant gebucht reserviert bestätigt eingeladen einladen stattfinden veranstaltet passt`},
			{Prep, "am um an auf aus bei nach von vom vor über ab gegen seit zu zur zum zwischen"},
			{Prep | Clause, "wegen aufgrund"},
			{And, "und sowie"},
			{Or, "oder entweder alternativ"},
			{Clause, "aber dass weil wenn falls da denn dann deshalb daher damit sondern"},
			{Filler, `bitte auch noch schon herzlich leider nicht nur wieder gerne gern hiermit nun jetzt ja nein nächste
				nächsten nächster bereits ganz sehr ca jeweils wie pünktlich`},
			{At, "im in ins auf beim bei am an"},
			{Joins, "mit für der des bei gegen zum zur ins"},
			{Until | End, "bis"},
			{Abbrev, "dr prof str nr ca hr fr st ggf bzw inkl evtl med"},
			{Person, "dr prof herr herrn frau"},
			{Presents, "feiern feiert veranstaltet veranstalten laden lade lädt einladung karten angemeldet anmeldung"},
			{Deed, "fahren fährt gehen geht feiern kommt"},
			{Greeting, `liebe lieber liebes hallo geehrte geehrter grüße grüßen gruß guten_tag guten_morgen moin servus danke`},
			{Occasion, `termin treffen abend fest feier party konzert probe training spiel turnier kurs unterricht workshop
				seminar webinar vortrag konferenz besprechung sitzung versammlung gespräch essen frühstück brunch kaffee ausflug
				fahrt reise wanderung lauf tag ferien aufführung vorstellung ausstellung markt basar umzug gottesdienst hochzeit
				geburtstag taufe untersuchung kontrolle impfung behandlung reinigung beratung prüfung klausur arbeit besichtigung
				führung lesung kino flug zug reservierung grillen meeting schulfrei geschlossen wartung inspektion ablesung
				einschulung spiele wettbewerb besuch nachmittag tag_der_offenen_tür fotograf veranstaltung einsatz stammtisch
				schwimmen kein_unterricht keine_schule unterrichtsfrei`},
			{Venue, `raum saal halle aula schule kirche haus heim zentrum park platz hof garten praxis klinik bad bahnhof hbf
				flughafen restaurant café gasthof hotel theater museum bibliothek bücherei mensa zimmer büro kita wiese zoo
				stadion schuppen`},
			{Street, "straße strasse str weg allee gasse platz ring damm ufer"},
			{Numbered, "raum zimmer klasse nr nummer seite gleis wagen platz gruppe kw größe stufe"},
			{Measure, "jahre jahren personen kinder minuten stunden tage wochen prozent stück grad"},
			{Generic, `erinnerung einladung termin termine datum wichtig wichtige info infos informationen newsletter elternbrief
				übersicht bestätigung terminbestätigung terminerinnerung aw wg re fwd betreff woche monat tag abend folgende
				folgenden kommende neu neuer reservierung buchung`},
			{Evening, `abend abendessen party kino konzert bier stammtisch montagabend dienstagabend mittwochabend
				donnerstagabend freitagabend samstagabend brauhaus kneipe`},
			{Morning, "frühstück"},
			{Outdoor, `wanderung wandertag ausflug grillen picknick park garten hof wiese sportplatz spielplatz lauf umzug
				sommerfest sportfest fußball zoo freibad draußen`},
			{Indoor, "raum saal halle aula praxis zimmer online restaurant museum"},
			{LabelWhat, "was veranstaltung thema titel anlass leistung behandlung kurs terminart grund"},
			{LabelWhen, "wann datum uhrzeit zeit termin beginn tag zeitraum neuer_termin"},
			{LabelWhere, "wo ort adresse treffpunkt raum veranstaltungsort anschrift standort"},
			{LabelFrom, "von"},
			{LabelTo, "nach"},
			{LabelOther, `wer kosten preis eintritt name patient telefon kontakt mitbringen personen referent dauer arzt
				behandler`},
			{Announce, `statt stattfinden einladung einladen laden lade eingeladen gebucht reserviert bestätigen bestätigt
				erinnern treffen feiern`},
			{Past, "war waren hatte hatten fand danke_für dank_für gewesen schrieb"},
			{Future, "wird werden findet ist sind"},
			{Deadline, `spätestens anmeldeschluss frist fällig rückmeldung abgeben abgabe bescheid anmeldung_bis anmeldungen_bis
				zusagen`},
			{Latest, "bis vor"},
			{Clerical, `rechnung zahlung abgebucht betrag gültig kontoauszug passwort bestellung bestelldatum rechnungsdatum
				geboren lastschrift verlängert überweisen`},
			{Parcel, "paket sendung lieferung zugestellt versandt zustellung geliefert"},
			{Sale, "rabatt gutschein angebot angebote sale sparen reduziert gutscheincode versandkostenfrei"},
			{Hours, `öffnungszeiten sprechzeiten sprechstunden bürozeiten geöffnet erreichbar geschäftsstelle geschäftszeiten
				sekretariat telefonzeiten ordinationszeiten`},
			{Routine, "täglich werktags normalerweise"},
			{Absence, "nicht_im_büro abwesend im_urlaub außer_haus"},
			{AutoReply, "automatische_antwort abwesenheitsnotiz abwesenheit"},
			{Deny | Agree, each("nicht", "abgesagt verschoben verlegt")},
			{Cancel, `absagen gestrichen abgesagt absage entfällt entfallen ausfallen fällt storniert leider_absagen nicht_statt
				nicht_stattfinden`},
			{Move, `verschoben verlegt verschieben verlegen neuer_termin stattdessen ersatztermin geändert nun jetzt
				nachgeholt`},
			{Delay, "verschoben verschieben"},
			{Former, "ursprünglich anstatt anstelle bisher bisheriger statt_am statt_um alter_termin vorher:"},
			{Deny, "nicht kein keine"},
			{None, "kein keine keinen"},
			{Condition, "falls wenn sollte sollten bei_regen bei_schlechtem_wetter ausweichtermin"},
			{Propose, `wie_wäre passt_dir passt_ihnen passt_es vorschlag vorschlagen anbieten vielleicht hättest hätten_sie ginge
				welcher`},
			{Agree, "passt gerne einverstanden perfekt super ja bis_dann abgemacht prima"},
			{Decline, "kann_nicht kann_ich_nicht kann_leider geht_nicht passt_nicht schaffe schaff"},
			{Tentative, "voraussichtlich vorläufig unter_vorbehalt"},
			{Except, "außer ausgenommen kein_kurs kein_training"},
			{Begin, "ab beginn beginnt beginnen start startet los anreise check-in erstmals"},
			{End, `ende endet abreise check-out rückkehr zurück abholung letzte_stunde letzter_termin letztes_treffen letzte_probe
				letztmals`},
			{Depart, "abfahrt abflug hinfahrt rückfahrt"},
			{Arrive, "ankunft"},
			{Aside, "einlass anschließend aufbau boarding"},
		},
	}
}
