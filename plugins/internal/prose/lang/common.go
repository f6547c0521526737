package lang

// telltale gives the language of a word that is frequent in it and rare in the others.
func telltale(word string) (ID, bool) {
	switch word {
	case "the", "and", "of", "to", "you", "your", "is", "at", "for", "with", "we", "our", "be", "this", "pm",
		"from", "it", "are", "by", "tomorrow", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
		"tue", "wed", "thu", "fri", "sat", "sun", "january", "february", "march", "may", "june", "july", "october", "december",
		"time", "when", "where", "room", "day", "school":
		return English, true
	case "der", "die", "das", "und", "ist", "wir", "sie", "ihr", "ihre", "uhr", "um", "mit", "fur", "den", "im", "bis",
		"januar", "februar", "marz", "juni", "juli", "oktober", "dezember", "morgen", "heute", "termin",
		"zum", "nicht", "ich", "liebe", "montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag":
		return German, true
	case "le", "les", "et", "vous", "votre", "nous", "du", "au", "pour", "une", "dans", "avec", "l'", "d'", "bonjour",
		"janvier", "fevrier", "avril", "juin", "juillet", "aout", "septembre", "octobre", "novembre", "decembre", "ce", "sur",
		"aujourd'hui", "heures", "soir", "je", "demain", "lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche":
		return French, true
	case "el", "los", "las", "y", "del", "para", "por", "con", "una", "su", "hola", "gracias", "cita", "fecha",
		"enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto", "septiembre", "octubre", "noviembre", "diciembre",
		"hoy", "manana", "lunes", "martes", "miercoles", "jueves", "viernes", "sabado", "domingo":
		return Spanish, true
	}
	return 0, false
}

// Zones lists, for each value of the ZONE slot, its IANA name and then the ways to write it.
// A question mark follows the name if, to some readers, those words mean a zone of their own.
const Zones = `UTC UTC
	| Europe/London GMT BST uk_time london_time london british_summer_time greenwich_mean_time
	| America/New_York ET EST EDT eastern eastern_time eastern_standard_time eastern_daylight_time us_eastern
		new_york_time new_york nyc_time ny_time boston_time toronto_time east_coast_time hora_del_este heure_de_montréal
	| America/Chicago CT CST CDT central_time central_standard_time central_daylight_time us_central chicago_time
	| America/Denver MDT mountain_daylight_time denver_time
	| America/Denver? MT MST mountain_time mountain_standard_time
	| America/Phoenix arizona_time phoenix_time
	| America/Los_Angeles PT PST PDT pacific pacific_time pacific_standard_time pacific_daylight_time us_pacific
		california_time la_time los_angeles_time seattle_time san_francisco_time vancouver_time west_coast_time
	| America/Anchorage AKST AKDT alaska_time
	| Pacific/Honolulu HST hawaii_time
	| America/Halifax AST ADT atlantic_time
	| America/Mexico_City mexico_city_time hora_de_méxico hora_de_ciudad_de_méxico hora_de_la_ciudad_de_méxico CDMX
	| America/Bogota hora_de_colombia hora_de_bogotá
	| America/Argentina/Buenos_Aires hora_de_argentina hora_de_buenos_aires
	| America/Sao_Paulo BRT são_paulo_time brasília_time
	| Europe/Dublin irish_time dublin_time
	| Europe/Lisbon lisbon_time WET
	| Atlantic/Canary hora_canaria
	| Europe/Berlin CET CEST MEZ MESZ berlin_time german_time munich_time central_european_time central_european_summer_time
		deutscher_zeit berliner_zeit amsterdam_time zurich_time swiss_time vienna_time rome_time stockholm_time
		copenhagen_time oslo_time warsaw_time prague_time brussels_time
	| Europe/Paris paris_time french_time heure_de_paris heure_française
	| Europe/Madrid madrid_time hora_de_madrid hora_peninsular hora_española hora_de_españa
	| Europe/Athens EET EEST OEZ OESZ athens_time helsinki_time
	| Africa/Johannesburg SAST south_african_time
	| Asia/Dubai dubai_time gulf_standard_time
	| Asia/Kolkata india_time india_standard_time
	| Asia/Kolkata? IST
	| Asia/Singapore SGT singapore_time
	| Asia/Hong_Kong HKT hong_kong_time
	| Asia/Shanghai beijing_time china_time shanghai_time china_standard_time
	| Asia/Tokyo JST tokyo_time japan_time japan_standard_time
	| Asia/Seoul KST seoul_time korea_time
	| Australia/Perth AWST perth_time
	| Australia/Adelaide ACST ACDT adelaide_time
	| Australia/Brisbane brisbane_time queensland_time
	| Australia/Sydney AEDT sydney_time melbourne_time canberra_time
	| Australia/Sydney? AEST AET australian_eastern_time
	| Pacific/Auckland NZST NZDT NZT nz_time new_zealand_time auckland_time`

// common holds what all languages write alike. Each must add the rules
// calendar, relative, ordinal, to, and, repeat, length, amount and week.
func common() Table {
	return Table{
		Terms: []Terms{{"ZONE", 0, Zones}},
		Grammar: []Rule{
			{"days", `
				<day> <until>|<more>?
				<head> <upto>|<heads>`},
			{"upto", `<to> =thru <day>`},
			{"until", `
				<to> =thru <day>
				<to> =thru <tail> $ <year>?
				~- =thru ~<tail> <year>?`},
			{"more", `,|<and> !<loose> =also <tail> $ <more>|<year>?`},
			{"heads", `
				,|<and> =also <head> <heads>
				,|<and> =also <day>`},
			{"head", `<near>? DAY <ordinal>?`},
			{"tail", `<near>? !<times> !<calendar> DAY <ordinal>? !~/`},
			{"day", `
				<near>? <calendar> <aside>?
				<relative> <aside>?`},
			{"near", `
				<relative> ,|-|:|(|BAR?
				WD ,|-?`},
			{"aside", `( <relative>|WD )`},
			{"relative", `
				OFFSET PART?
				OFFSET PART? ,? WEEKDAY|WD
				WEEKDAY PART?
				WD =weak`},
			{"calendar", `
				YYYY ~-|/|. ~MM ~-|/|. ~DAY
				A ~/ ~B ~/ ~YYYY|YY
				A ~- ~B ~- ~YYYY|YY
				A ~. ~B ~. ~YYYY|YY
				A ~/ ~B =weak
				DAY ~-|/ ~MONTH !~-
				DAY ~-|/ ~MONTH ~-|/ ~YYYY|YY
				MONTH ~- ~DAY ~- ~YYYY|YY`},
			{"year", `
				,? YYYY !~:
				, OLD $
				,? ' ~YY`},
			{"to", `
				- ~-?
				TILDE
				→`},
			{"times", `
				<clock> <zone>? <closing>?
				<hour> <to> =thru <clock> <zone>?`},
			{"closing", `
				<to> =thru <clock> <zone>?
				<to> =thru <hour> $ <zone>?`},
			{"clock", `HOUR ~: ~MINUTE <seconds>? MERIDIEM?`},
			{"seconds", `~: ~SECOND`},
			{"hour", `
				HOUR
				HOUR ~. ~MINUTE`},
			{"loose", `
				<hour> <to> =thru <hour> $ =weak
				HOUR ~. ~MINUTE =weak
				MILITARY <to> =thru MILITARY $ =weak`},
			{"zone", `
				,? ZONE <shift>?
				( ZONE <shift>? )
				~/ ~ZONE
				( gmt|utc ~+|- ~SECOND <sharp> ) ZONE`},
			{"shift", `
				~+ ~EAST <sharp>?
				~- ~WEST <sharp>?`},
			{"sharp", `~: ~00`},
			{"weekdays", `WEEKDAY|WEEKDAYS|WD <otherdays>?`},
			{"otherdays", `,|/|<and> <weekdays>`},
			{"amount", `COUNT|SPELT -? UNIT`},
			{"repeat", `WEEKDAYS <otherdays>?`},
		},
		Cues: []Words{
			{And, "& +"},
			{At, "@"},
			{Measure, "% ° $ km kg cm mm ml gb mb eur usd gbp chf euro euros"},
			{Numbered, "# $ tel fax iban"},
			{Clerical, "© copyright"},
			{Indoor | Venue, "zoom google_meet microsoft_teams webex skype"},
		},
	}
}
