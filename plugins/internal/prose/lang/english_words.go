package lang

func englishNouns() []Words {
	return []Words{
		{Occasion, `meeting appointment appt party concert recital rehearsal practice game match tournament lesson class course
			workshop seminar webinar lecture talk colloquium symposium conference presentation session interview call lunch
			luncheon dinner supper breakfast brunch coffee drinks potluck banquet reception gala ball dance disco prom festival
			fair fete fayre fest carnival bazaar parade show performance play musical pantomime panto nativity screening movie
			film cinema exhibition exhibit expo showcase assembly ceremony graduation commencement wedding funeral memorial
			baptism christening mitzvah shower birthday anniversary celebration reunion gathering get-together meetup social mixer
			playdate sleepover trip excursion incursion outing tour visit hike walk run race ride marathon camp campout retreat
			picnic barbecue bbq cookout training orientation induction tryout try-outs audition trial scrimmage fixture regatta
			championship competition contest quiz trivia bingo raffle auction fundraiser exam test testing assessment checkup
			check-up cleaning consultation consult physical examination vaccination surgery procedure scan x-ray mri ultrasound
			therapy physio massage haircut fitting inspection installation repair service tune-up viewing signing hearing review
			demo briefing standup stand-up sync kickoff kick-off offsite all-hands catch-up one-on-one 1:1 retro retrospective
			panel forum summit convention defense defence oral discussion debate reading storytime club flight train ferry
			reservation booking night evening day break holiday vacation recess half-term cleanup clean-up swap drive photos
			pictures agm vigil mass worship launch premiere gig karaoke tasting clinic event follow-up tutoring tutorial yoga
			pilates swimming choir dentist sing-along singalong hunt weigh-in bee olympics walkathon workday hackathon keynote
			matinee opera ballet dismissal election mot handover walkthrough walk-through open_house open_day bake_sale book_sale
			plant_sale yard_sale garage_sale rummage_sale jumble_sale cake_sale car_boot_sale car_wash town_hall_meeting no_school
			school_closed schools_closed early_release half_day half_term back_to_school back-to-school meet_the_teacher
			meet_and_greet happy_hour working_bee sausage_sizzle swim_meet track_meet first_day_of_school last_day_of_school
			first_day_of_term last_day_of_term oil_change blood_draw field_trip field_day sports_day pupil_free_day spirit_week
			trunk_or_treat show_and_tell move-in catch_up closed closure shutoff outage maintenance visiting afternoon_tea
			morning_tea coffee_morning night_out barbie married liturgy procession poker squash tennis golf soccer football
			basketball baseball softball volleyball netball cricket rugby hockey lacrosse gymnastics karate judo bowling skating
			delivery pickup_game band orchestra scouts jamboree potluck_dinner housewarming sleepovers chat huddle onboarding
			retirement farewell send-off roundtable masterclass bootcamp intensive seder iftar shabbat caroling carols fireworks
			bonfire sale_day jab jabs booster shots filling extraction mammogram colonoscopy infusion grooming pedicure manicure
			facial appraisal closing photoshoot shoot ceilidh recitals meal babysitting shift fundraising conferences cruise
			voyage drill unveiling dedication confirmation_class communion close_early closing_early closes_early no_classes
			visiting_hours calling_hours admission meet_vs away_meet home_meet late_start delayed_opening minimum_day in-service
			inset services group stay sleep_over tee_time sailing jury_duty jury_service tea babysit moving_day term_ends
			term_starts term_begins prize_giving school_starts school_resumes classes_resume treatment adjustment evaluation
			screenings testing_day potluck_lunch bash invitational fittings inspection_visit retakes parents'_evening classes
			hiking camping baptisms relays residential tidy preview open_mic open_gym open_studio open_studios open_evening
			open_morning open_swim open_night leaving_do works_do stag_do hen_do symphony read-a-thon readathon jog-a-thon
			telethon pageant revue cabaret spectacular extravaganza exchange roundup round-up expedition outreach commemoration
			observance remembrance blessing ordination eucharist evensong vespers devotional bible_study sunday_school feast fry
			roast cook-off bake-off cookoff tailgate luau fiesta hoedown shindig soiree mingle 5k 10k triathlon duathlon relay
			derby playoff semifinal semi-final quarterfinal finals doubleheader tourney sparring grading climbing cycling rowing
			skiing kayaking paddle ramble stroll swim pickleball badminton zumba barre meditation crafts demonstration taster
			symposia q&a ama debrief vaccine flu_shot immunization immunisation bloodwork blood_test biopsy endoscopy
			echocardiogram ekg ecg sonogram dialysis acupuncture physiotherapy counseling counselling root_canal spay neuter
			blowout waxing servicing sweep detailing test_drive open_home rally homecoming handout turn-in portraits awards
			nuptials send_off gender_reveal stargazing trek safari pilgrimage story_time storytelling rhyme_time playgroup
			play_date volunteering litter_pick planting fun_run photographs showing survey skin_check health_check investiture
			blood_work cardiologist dermatologist orthodontist optometrist optician pediatrician paediatrician
			last_day_of first_day_of end_of_year end_of_term end_of_season plumber electrician airport_pickup airport_run pint
			pints beers tuning upgrade production boil rodeo lock-in foray new_appointment`},
		{Venue, `room rm hall gym gymnasium auditorium cafeteria library center centre park field pool school church chapel
			temple synagogue mosque cathedral theater theatre studio office building bldg lounge atrium lobby campus stadium arena
			rink court playground garden museum gallery zoo farm orchard beach lake hotel inn restaurant cafe bakery bar pub
			taproom brewery tavern grill bistro kitchen diner pizzeria trattoria hospital station airport terminal classroom
			clubhouse pavilion oval ground pitch wing floor suite lab annex basement courtyard quad blacktop plaza square complex
			commons ballroom boardroom lodge branch house college university academy salon trailhead marina pier shelter sanctuary
			venue mpr canteen online parking_lot car_park our_place my_place ours fields gardens courts rooms grounds studios
			offices lanes home funeral_home staffroom rectory landing rec barn hut loft patio mezzanine terrace deck lawn
			harbor harbour ballpark sportsplex fieldhouse dojo garage backyard shop castle halls manor fairgrounds picturehouse amphitheater
			amphitheatre diamond stage war_memorial cottage porch holiday_park campsite campground vestry back_room`},
		{Street, `street st road rd avenue ave lane ln drive boulevard blvd way parkway pkwy court ct close crescent terrace
			place highway hwy circle square hill row trail grove gardens mews parade esplanade sq pl dr ter cres`},
		{Numbered, `room rm grade year age aged size page pp chapter unit suite ste apt level week wk gate seat platform row
			number ext version volume vol issue step item bus route box field court pitch lane table section policy track cabin
			floor district ward precinct troop pack den score scored won lost beat rated rating flight train order part act psalm verse ratio ages`},
		{Measure, `cup cups inch inches lb lbs oz gal mile miles feet ft percent dollars pounds people persons guests kids
			children students players adults years year yr yrs olds months weeks days hours minutes mins times tsp tbsp stars
			points pages tickets seats spots graders win loss victory`},
		{Generic, `reminder upcoming important date dates diary calendar schedule event news newsletter update note notice
			announcement info information details week weekly month ahead coming glance save mark happening what's key invitation
			invite confirmation confirmed re fw fwd subject time looking further next new friendly quick question hello summary
			agenda program programme following follows below things change term fall autumn spring summer winter day morning
			afternoon evening night today year attention urgent fyi appointment appt visit session booking reservation thing one
			everything plan free party_of table_for e-ticket eticket ticket tickets itinerary need issue arrangements few couple
			classes sessions hi hey other more version good fine easier better new_appointment two three four five six
			seven eight nine ten eleven twelve`},
		{Evening, `dinner supper drinks night evening tonight party concert gala dance disco movie film show pub bar trivia
			quiz karaoke gig banquet recital performance pizza beer wine cocktail bbq barbecue poker theatre theater table
			club pint pints`},
		{Morning, `breakfast brunch coffee morning drop-off sunrise bus school assembly appointment standup run hike dentist
			golf tee_time before_work before_school`},
		{Outdoor, `picnic barbecue bbq cookout hike hiking walk parade race marathon camp campout camping park field beach
			playground garden farm orchard zoo lake outdoor outdoors outside soccer football baseball softball cricket rugby
			lacrosse tennis golf regatta carnival fete blacktop oval pitch trail trailhead stadium lawn courtyard fireworks sled
			sledding ski kayak turf patio backyard field_day sports_day car_wash yard_sale garage_sale working_bee rain_or_shine
			weather_permitting sunscreen parking_lot rain_date fun_run`},
		{Indoor, `room hall gym gymnasium auditorium cafeteria library classroom theater theatre studio office indoor indoors
			online virtual webinar restaurant cafe museum rink clinic hospital dental lounge trampoline call hotel taproom`},
		{LabelWhat, `what event title topic subject occasion activity visit_type appointment_type service reason class course
			session show program programme type event_name treatment procedure reason_for_visit description opponent fixture
			meeting workshop film movie performance tour experience exam services route journey against opponents opposition
			matchup sign_up paper module svc job purpose`},
		{LabelWhen, `when date dates time times day days date_and_time date_&_time date/time day/time start_time start_date
			starts start begins schedule new_date new_time appointment_date appointment_time event_date kickoff kick-off
			new_date_and_time showtime valid_for valid_on visit_date tip-off first_pitch puck_drop face-off scheduled_for
			arrival_window time_slot start/end meets`},
		{LabelWhere, `where location place venue address room field site meeting_point meet_at clinic ground court new_location
			facility pitch restaurant theater theatre cinema office rink gym pool arena building start_line destination`},
		{LabelFrom, "from origin"},
		{LabelTo, "to destination"},
		{LabelOther, `who cost price fee bring dress rsvp contact speaker host ages patient provider name phone email guests
			party_size total notes note tickets seats seat duration abstract doctor with staff stylist instructor teacher
			passcode password meeting_id reference confirmation booking_reference confirmation_number snack wk week why author
			sponsor organizer organiser passenger guest attendees customer status dress_code parking to cc from therapist
			practitioner clinician technician vehicle pet student order advisor`},
	}
}

func englishSignals() []Words {
	return []Words{
		{Announce, `takes_place take_place taking_place be_held is_held being_held join_us invited invite invites invitation
			scheduled booked confirmed reserved registered enrolled see_you save_the_date mark_your_calendar mark_your_calendars
			hosting host hosts holding falls is_on are_on set_for fixed_for come meet meets reminder don't_forget signed_up
			all_set will_happen happens happening is_back open_to scheduled_for confirming celebrate stop_by come_by drop_by swing_by pop_by assemble
			gather`},
		{Past, `was were had did went came held_on took won ago met saw got_back thanks_for thank_you_for thanks_to
			thank_you_to congratulations wrote said left enjoyed good_to great_to lovely_to nice_to missed since was_great
			got_in got_home drove flew spent ran saw_you brought_home raised adjourned good_work great_work well_done
			good_job great_job`},
		{Past, each("great good lovely nice loved", "to_see_you to_meet_you seeing_you meeting_you")},
		{Future, `will we'll i'll you'll it'll they'll he'll she'll going_to let's upcoming is are am be has have we've i've
			you've`},
		{Deadline, `due deadline rsvp r.s.v.p no_later_than closes close_on respond reply cutoff cut-off last_day_to last_chance
			cancel_by cancel_before free_cancellation submit let_me_know_by let_us_know_by registration_opens on_sale
			close_of_play close_of_business end_of_day eod cob last_date final_date closing_date check-in_opens bookings_open
			sign-ups_open cancel cancellations refundable last_call nominations_close entries_close orders_close
			applications_close bookings_close sales_close must_be_received must_be_in must_be_returned must_be_back`},
		{Latest, "by before after"},
		{Clerical, `invoice statement billing billed payment paid charged charge receipt expires expire expired expiry
			expiration renews renew renewal valid effective as_of issued purchased ordered posted updated revised printed
			generated dob born date_of_birth password new_sign-in login logged verification subscription autopay balance
			transaction refund refunded warranty unsubscribe order_date order_placed booked_on booking_date stops_working
			published submitted debited deposited withdrawn minimum_payment free_trial your_trial premium terms_of_service
			privacy_policy bill account_ending amount_due policy_period coverage statement_period average deductible claim
			processed plan_year approved authorization was_marked min_read minute_read takes_effect`},
		{Parcel, "shipped delivered delivery parcel package tracking dispatched shipment shipping courier estimated"},
		{Sale, `sale discount coupon promo %_off shop_now deal deals clearance savings offer_ends free_shipping use_code
			limited_time while_supplies_last while_stocks_last buy_now order_now black_friday cyber_monday bonus_points checkout
			sitewide storewide doorbusters fares book_by blackout terms_apply save_up_to from_$ book_now subject_to_availability
			prices_correct offer_expires shop_the in_theaters in_cinemas find_tickets claim_my claim_your you_might_also_like
			you_may_also_like recommended_for_you picked_for_you`},
		{Hours, `opening_hours office_hours business_hours our_hours hours: store_hours opening_times are_open is_open
			we're_open open_daily hours_are regular_hours summer_hours holiday_hours lines_are open_until open_from m-f m-th m-sat
			days_a_week helpline is_staffed customer_service member_services lunch_menu they're_open it's_open find_us_open`},
		{Routine, `daily usually normally every_day each_day every_morning each_morning every_night school_days weekdays
			weekends regular routine always typically open office: hours 24/7 nothing ordinary normal`},
		{Absence, `out_of_the_office out_of_office on_leave annual_leave on_vacation on_holiday on_call i'm_away am_away
			be_away ooo bye currently_away currently_out will_return i'm_off`},
		{AutoReply, "automatic_reply auto-reply autoreply auto_reply out_of_office out_of_the_office undeliverable"},
		{Cancel, `cancelled canceled called_off call_off cancelling canceling have_to_cancel need_to_cancel had_to_cancel
			decided_to_cancel must_cancel to_cancel_our to_cancel_the is_off scrapped rained_out cancellation_of no_practice
			no_rehearsal no_class no_lesson no_meeting no_training calling_off call_it_off calling_it_off washed_out snowed_out
			decision_to_cancel forced_to_cancel pull_the_plug pulled_the_plug scrubbed withdrawn no_game no_match no_session`},
		{Cancel, each("not won't can't cannot no_longer not_going_to isn't_going_to", "happen run meet proceed take_place go_ahead go_forward be_held")},
		{Cancel, each("not not_be won't_be isn't aren't no_longer no_longer_be", "happening running meeting proceeding taking_place going_ahead going_forward")},
		{Cancel, each("not not_be won't_be no_longer no_longer_be", "hold holding host hosting")},
		{Move, `moved moving move rescheduled rescheduling reschedule postponed postpone postponing pushed push changed shifted
			switched rearranged brought_forward new_date new_time instead now correction rebooked bumped new_date_and_time make_it
			make_that same_time bump shift_the switch_to delayed brought_back put_back small_change slight_change time_change
			change_of_time change_of_date change_of_plan same_day pushing same_room same_place same_venue new_appointment
			rearrange retimed preponed swapped new_slot changing switching`},
		{Delay, "postponed postpone postponing to_be_rescheduled will_be_rescheduled"},
		{Former, `instead_of rather_than originally previously original previous formerly was_planned was_scheduled was_due
			was_going_to_be was_supposed_to was_to_be was_set old_date old_time was: was_| scratch replaces in_place_of`},
		{Deny | Agree, each("not not_be not_been not_being not_going_to_be won't_be isn't aren't hasn't_been", "cancelled canceled moved postponed rescheduled called_off")},
		{Deny, "not no isn't aren't won't never cannot can't don't"},
		{None, "no"},
		{Condition, `if unless in_case in_the_event should_it rain_date backup_date back-up_date reserve_date otherwise
			weather_date snow_date`},
		{Propose, `how_about what_about could_do could_we can_we shall_we could_you_do can_you_do would_you_be are_you_free
			are_you_available are_you_around which_suits which_works what_works works_best work_for_you works_for_you suit_you
			suits_you would_work i'm_free am_free i'm_available am_available availability propose suggest maybe perhaps options
			pick_one choose prefer can_offer could_offer any_of_these either_of any_chance fancy following_slots following_times
			can_do openings whichever which_one tell_me_which`},
		{Agree, `works works_for_me works_for_us that_works sounds_good sounds_great perfect great yes yep yeah sure confirmed
			see_you deal count_me_in count_us_in i'm_in we're_in fine suits_me be_there ok okay let's_do it_is booked lovely
			i'll_take we'll_take go_with`},
		{Decline, `can't_make cannot_make can't_do can't_come cannot_come won't_be_able not_able_to unable_to doesn't_work
			won't_work does_not_work no_good fell_through have_to_pass rain_check i'm_busy we're_busy is_out can't_attend
			can_no_longer`},
		{Tentative, `tentative tentatively provisional provisionally tbc to_be_confirmed pencil pencilled penciled probably
			weather_permitting`},
		{Except, `except excluding skipping skip apart_from no_class no_classes no_lesson no_lessons no_session no_practice
			no_meeting no_rehearsal no_training not_meet break_on`},
		{Begin, `start starts starting begin begins beginning commencing commences check-in check_in opens from first kickoff
			kick-off kicks_off showtime curtain drop-off drop_off in: kicking_off`},
		{End, `end ends ending finish finishes finishing check-out check_out checkout back_at back_by back_around return_at
			return_by returning wrap_up wraps_up concludes done_by over_by pick-up pickup pick_up collect collection last_class
			last_session last_lesson final_session final_class end_time end_date back_at_school return_to_school last_practice
			final_lesson final_visit last_visit final_one the_last_on last_time
			last_meeting last_rehearsal last_one last_week_is final_practice returns_by returns_at concluding out:`},
		{Depart, `depart departs departure departing leaves leave leaving dep outward outbound inbound return: return_journey lv
			flies_home flies_back goes_home heads_home`},
		{Arrive, "arrive arrives arrival arriving lands arr gets_here get_here gets_in flies_in fly_in ar"},
		{Aside, `doors door gates refreshments coffee cookies tea snacks registration sign-in set_up setup set-up warm-up
			warm-ups warmups warm_up boarding boards reception be_there check-in check_in arrive arrival followed_by afterwards
			call_time get_into seating doors_open gates_open`},
	}
}
