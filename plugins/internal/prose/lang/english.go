package lang

func english() Table {
	return Table{
		PastEnding: "ed",
		Sooner:     []string{"earlier", "early", "sooner", "forward", "forwards", "before", "up", "preponed", "advanced", "previous"},
		Due:        "Deadline",
		Terms: []Terms{
			{"MONTH", 1, `january jan. | february feb. | march mar. | april apr. | May | june jun. | july jul. | august aug.
				| september sept. sep. | october oct. | november nov. | december dec.`},
			{"WEEKDAY", 1, `monday monday's | tuesday tuesday's tues. | wednesday wednesday's weds. | thursday thursday's thurs. thur.
				| friday friday's fri. | saturday saturday's | sunday sunday's`},
			{"WD", 1, "mon. | tue. | wed. | thu. | fri. | sat. | sun."},
			{"WEEKDAYS", 1, "mondays | tuesdays | wednesdays | thursdays | fridays | saturdays | sundays"},
			{"OFFSET", -1, "yesterday | today today's | tomorrow tomorrow's tmrw tmw tomorow tommorow | day_after_tomorrow day_after_tmrw"},
			{"WHICH", -1, "last this_past | this this_coming coming upcoming | next following"},
			{"PART", 1, "morning | afternoon lunchtime arvo | evening night eve"},
			{"MERIDIEM", 1, "am a.m. in_the_morning | pm p.m. in_the_afternoon in_the_arvo in_the_evening at_night"},
			{"NTH", 1, "first 1st | second 2nd | third 3rd | fourth 4th | last"},
			{"SPELT", 1, "one | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve"},
			{"UNIT", 1, "minute minutes min mins | hour hours hr hrs | day days | week weeks | month months"},
			{"ORDINAL", 1, `first | second | third | fourth | fifth | sixth | seventh | eighth | ninth | tenth | eleventh | twelfth
				| thirteenth | fourteenth | fifteenth | sixteenth | seventeenth | eighteenth | nineteenth | twentieth
				| twenty-first | twenty-second | twenty-third | twenty-fourth | twenty-fifth | twenty-sixth | twenty-seventh
				| twenty-eighth | twenty-ninth | thirtieth | thirty-first`},
		},
		Grammar: []Rule{
			{"ordinal", `~st|nd|rd|th`},
			{"to", `
				to|through|thru|until|till|til
				' til|till`},
			{"and", `,? and|&`},
			{"days", `
				between <day> and =thru <day>|<tail>
				<day> or =or =also <tail> $
				<head> or =or =also <day>`},
			{"head", `<near>? the DAY <ordinal>`},
			{"tail", `<near>? the DAY <ordinal> !of`},
			{"calendar", `
				MONTH the? !<clock> DAY <ordinal>? <year>?
				may =month:5 DAY <ordinal>? $ <year>?
				MONTH the? ORDINAL $ <year>?
				the? DAY <ordinal>? of? MONTH <year>?
				the? DAY <ordinal> day of MONTH <year>?
				the? DAY <ordinal>? of? may =month:5 !be|have|not <year>?
				the? ORDINAL day? of MONTH <year>?
				the? NTH WEEKDAY of|in MONTH <year>?
				the DAY <ordinal> $ !of
				the DAY <ordinal> onward|onwards
				the DAY <ordinal> of this month
				MONTH ~/ ~DAY
				on <holiday> !weekend|week|break =holiday
				christmas eve =month:12 =day:24 =holiday =weak
				christmas day =month:12 =day:25 =holiday =weak
				new year's eve =month:12 =day:31 =holiday =weak
				new year's day =month:1 =day:1 =holiday =weak`},
			{"holiday", `
				christmas eve =month:12 =day:24
				christmas day|morning =month:12 =day:25
				boxing day =month:12 =day:26
				new year's eve =month:12 =day:31
				new year's day =month:1 =day:1
				valentine's day =month:2 =day:14
				halloween night? =month:10 =day:31
				thanksgiving day? =month:11 =nth:4 =weekday:4
				memorial day =month:5 =nth:5 =weekday:1
				labor day =month:9 =nth:1 =weekday:1
				good friday =easter =offset:-2
				easter sunday|day|morning =easter
				easter monday =easter =offset:1`},
			{"day", `
				<span> after <calendar>
				<near> DAY <ordinal> !grade|graders|floor|annual|period
				WEEKDAY|WD !<times> !<loose> !<calendar> DAY $ =weak`},
			{"relative", `
				WHICH WEEKDAY|WD PART?
				WD PART
				WEEKDAY|WD PART? of? WHICH week =inweek
				WHICH week ,? on? WEEKDAY PART? =inweek
				the? WEEKDAY after next =which:1 =inweek =count:1 =unit:4
				this PART =offset:0
				tonight|tonite|tonight's =offset:0 =part:3
				last night =offset:-1
				the next|following day|PART =offset:1 =onward =weak
				the day|PART after =offset:1 =onward =weak
				the|that same day|PART =offset:0 =onward =weak
				<span> from|on|after? OFFSET|WEEKDAY
				<span> from this|next WEEKDAY
				<span> from now =offset:0
				in <span> =offset:0 =weak
				WEEKDAY week =count:1 =unit:4`},
			{"span", `
				COUNT|SPELT days =unit:3
				COUNT|SPELT weeks|week =unit:4
				a week =count:1 =unit:4
				a fortnight =count:2 =unit:4`},
			{"week", `
				WHICH week|week's
				WHICH weekend|weekend's =weekday:6
				week of|beginning|commencing|starting <calendar>
				w / c <calendar>`},
			{"clock", `
				HOUR|<spelt> MERIDIEM
				HOUR ~. ~MINUTE MERIDIEM
				HHMM MERIDIEM
				HHMM hrs|hours
				<digital> ~a =meridiem:1 =weak
				<hour>|<digital> ~p =meridiem:2
				HOUR|<spelt>|<digital> o'clock|oclock MERIDIEM?
				<twelve>? noon|midday =hour:12 =meridiem:2
				<twelve>? midnight =hour:12 =meridiem:1
				half past HOUR|<spelt> =minute:30 MERIDIEM?
				half <spelt> =minute:30 $
				quarter past|after HOUR|<spelt> =minute:15 MERIDIEM?
				quarter to HOUR|<spelt> =minute:-15 MERIDIEM?`},
			{"digital", `HOUR ~: ~MINUTE`},
			{"twelve", `12 <sharp>?`},
			{"spelt", `
				=ashour SPELT
				=ashour SPELT -? thirty =minute:30
				=ashour SPELT -? fifteen =minute:15`},
			{"zone", `central =zone:3 $`},
			{"times", `between <thehours>? <clock>|<hour> and|- =thru <clock>|<hour> <zone>?`},
			{"thehours", `the hours of`},
			{"loose", `
				at|@|around|about|say <hour>|<spelt> $ !of <zone>?
				at|@|around|about|from? <hour>|<digital> -? ish
				HOUR sharp
				make it|that !<times> <hour>|<spelt> $ !of
				from <hour>|<spelt> <to> =thru <hour>|<spelt> $ <zone>?
				from|until|till|by <hour> $ !of =weak`},
			{"repeat", `
				every|each <interval>? <weekdays> PART?
				weekly on <weekdays>
				days :|BAR <weekdays>|<initials>
				alternate|alternating <weekdays> =every:2
				fortnightly|biweekly on <weekdays> =every:2
				every|each <interval>? week|weeks on <weekdays>
				every|each NTH <nths>? WEEKDAY <monthly>?
				the? NTH <nths>? WEEKDAY|WEEKDAYS <monthly>
				monthly on the NTH WEEKDAY
				the DAY <ordinal> <monthly>
				WEEKDAY <otherdays>? mornings =part:1
				WEEKDAY <otherdays>? afternoons =part:2
				WEEKDAY <otherdays>? evenings|nights =part:3
				every|each weekday =weekday:1 =weekday:2 =weekday:3 =weekday:4 =weekday:5
				every|each <interval>? week|weeks =weak
				every|each year on =unit:7
				annually|yearly on =unit:7
				weekly =weak
				fortnightly|biweekly =every:2 =weak`},
			{"initials", `<initial> ,|/|<and>? <initials>?`},
			{"initial", `
				m|mo =weekday:1
				t|tu =weekday:2
				w|we =weekday:3
				th =weekday:4
				f|fr =weekday:5
				sa =weekday:6
				su =weekday:7`},
			{"nths", `<and> NTH`},
			{"monthly", `of|in? every|each|the month =unit:5`},
			{"interval", `
				other =every:2
				two|2 =every:2
				three|3 =every:3
				four|4 =every:4`},
			{"amount", `
				a|an full|whole? UNIT =count:1
				a fortnight =count:2 =unit:4
				a couple of? UNIT =count:2
				half an|a? -? hour|hr =count:30 =unit:1
				quarter of an hour =count:15 =unit:1
				an|one hour and a half =count:90 =unit:1
				fifteen UNIT =count:15
				twenty UNIT =count:20
				thirty UNIT =count:30
				forty -? five UNIT =count:45
				ninety UNIT =count:90
				following|next|previous day|morning|evening|night =count:1 =unit:3
				following|next|previous week|weekend =count:1 =unit:4
				the day|morning|evening|night after|before =count:1 =unit:3
				the week|weekend after|before =count:1 =unit:4`},
			{"length", `
				for|lasts|last|takes|take|duration|allow|length :|BAR? about|approximately|around? COUNT|SPELT UNIT
				for|lasts|last|takes|take about|approximately|around? an hour =count:1 =unit:2
				( COUNT UNIT )
				blocked|booked|still COUNT UNIT
				, half an hour =count:30 =unit:1
				COUNT|SPELT ~- ~UNIT
				COUNT|SPELT weekly? sessions|lessons|classes|weeks =unit:6`},
		},
		Cues: append(englishStructure(), append(englishNouns(), englishSignals()...)...),
	}
}

func englishStructure() []Words {
	return []Words{
		{Article, "the a an our your my his her their its this that these those some any each every another all both"},
		{Pronoun, `i we you he she it they me us him them i'm i'll i've i'd we're we'll we've we'd you're you'll you've you'd
			he's she's he'll she'll it's it'll they're they'll they've that's there's here's let's there here everyone everybody
			anyone someone nobody who what`},
		{Verb, `is are am be been being was were will would shall should can could may might must has have had having do does
			did isn't aren't wasn't won't don't doesn't didn't can't cannot hasn't haven't get gets got go goes going went come
			comes coming came join joins joining bring take takes taking hold holds holding held host hosts hosting hosted give
			gives giving given make makes made see know let need needs want wants like love hope invite invites invited attend
			announce remind confirm confirms confirmed scheduled booked planned set fixed starts start starting begins begin
			beginning ends meets runs running falls follows happens happening returns opens continues resumes kicks celebrate
			celebrating forget remember save mark put find found look looking wear send sent says said told tell think wanted
			presents presented featuring features includes include arrive arrives leaves leave moved rescheduled postponed
			cancelled canceled changed pushed registered reserved enrolled entered signed welcome called offering offer expect
			expected lock grab keep try works suits visiting staying heading takes_place take_place taking_place bringing seeing
			doing getting putting lands wraps kicking wrap raised adjourned is_off_to`},
		{Prep, `on by from after before during about around into over under between since per as than via off out up down near
			behind within without towards toward across along outside inside night_before day_before
			evening_before`},
		{Prep | Clause, "due_to owing_to because_of"},
		{And, "and plus"},
		{Or, "or either alternatively"},
		{Clause, "but so because if when while which although though unless where then however whether"},
		{Filler, `following upcoming please also just now still again very really only too not no yes ok okay finally already
			well even soon always never quick next last officially instead back maybe perhaps sorry thanks happy pleased excited
			delighted glad thrilled ready sure sharp promptly approximately currently originally unfortunately how why anyway oh
			hey or_otherwise`},
		{At, "at in outside in_front_of"},
		{Joins, "with of for to vs v versus against"},
		{Until | End, "until till til through thru"},
		{Abbrev, `dr mr mrs ms prof st ave rd blvd vs no approx rm bldg dept univ jr sr mt ft inc ste apt ext rev fr gr
			appt`},
		{Person, "dr mr mrs ms miss prof professor coach doctor rev"},
		{Modal, "will we'll i'll you'll they'll he'll she'll can could should must please let's we i they"},
		{Deed, "see seeing visiting staying bringing taking coming going heading"},
		{Presents, `hold holds holding host hosts hosting celebrate celebrating presents throwing join invite invited invites
			booked registered reserved enrolled entered signed down tickets ticket seats spot spots place booking attend announce
			entitled titled registering confirming putting_on`},
		{Others, "his her their he she he's she's he'll she'll"},
		{Greeting, `dear hi hello hey hiya alright greetings regards sincerely cheers warmly thanks thank_you best_wishes good_morning
			good_afternoon good_evening g'day folks happy have_a_great have_a_good have_a_nice have_a_lovely enjoy_your`},
	}
}
