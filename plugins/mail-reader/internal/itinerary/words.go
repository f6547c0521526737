package itinerary

import (
	"strings"
	"sync"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A sense is a set of things that a word or phrase means on a ticket.
type sense uint64

const (
	// These say what the next time, day or place is.
	departs sense = 1 << iota
	arrives
	origin
	destination
	checkIn
	checkOut
	pickUp
	dropOff
	// aside is a time that is no departure or arrival: of boarding, of payment, a duration.
	aside
	// terse narrows departs and arrives to a word that stands right before a time.
	terse

	// These tell the kind of booking. With numbered, the service's number may follow.
	byAir
	byRail
	byRoad
	bySea
	lodging
	hiring
	numbered
	// brand is a kind of train, which is part of its number.
	brand
	// ofName marks a word that can be part of the name of a station or a house.
	ofName
	// carrier is part of the name of an airline.
	carrier

	// booked is said only of what has been booked, and bookable of anything that can be.
	booked
	bookable
	// reference comes before a booking's reference, and qualifier between the two.
	reference
	qualifier
	cancelled
	// former heads the times that no longer hold.
	former
	// advert is said of what is not yet booked.
	advert
	// travel is said of any journey, and not of a parcel or a play.
	travel
	// night counts the length of a stay.
	night

	// detail heads something that is no place: a seat, a fare, a person.
	detail
	// heading is no place either, but one may follow it.
	heading
	// houseName and address head those of a hotel.
	houseName
	address

	roles = departs | arrives | origin | destination | checkIn | checkOut | pickUp | dropOff | aside
	modes = byAir | byRail | byRoad | bySea
)

// vocabulary is in English, German, French and Spanish at once, as tickets mix
// them. An underscore stands for a space.
var vocabulary = [...]struct {
	sense sense
	list  string
}{
	{departs, `depart departs departure departures departing dep dept leave leaves leaving lv sails take-off takeoff
		abflug abflugzeit abfahrt abfahrtszeit abreise décollage salida sale`},
	{arrives, `arrive arrives arrival arrivals arriving arr ar arrv lands landing
		ankunft ankunftszeit anreise arrivée atterrissage llegada llega`},
	{departs | terse, "ab"},
	{arrives | terse, "an"},
	{origin, "from origin von abflugort origine origen desde"},
	{destination, "to destination nach ziel vers destino hasta hacia"},
	{checkIn, "check-in checkin check_in anreisetag anreisedatum entrada"},
	{checkOut, "check-out checkout check_out abreisetag abreisedatum"},
	{pickUp, "pick-up pickup pick_up abholung anmietung prise_en_charge retrait recogida"},
	{dropOff, "drop-off dropoff drop_off rückgabe restitution devolución"},
	{aside, `boarding boards closes close closing opens open duration travel_time flight_time flying_time journey_time layover
		connection_time stopover elapsed bag_drop booked issued issue ticketed purchased purchase sold paid payment printed created
		sent made expires expiration until before cancellation booking_date confirmation_date order_date daily
		valid gültig valable válido gekauft cancel latest_check-in last_check-in arrive_at_the arrive_by be_at täglich présentez-vous tous_les_jours todos_los_días
		einstieg einsteigen dauer reisedauer flugdauer flugzeit fahrzeit reisezeit umsteigezeit gebucht buchungsdatum erfolgte
		ausgestellt gesendet meldeschluss annahmeschluss spätestens
		embarquement fin_enregistrement heure_limite durée émis émission limite avant envoyé commande_du date_de_réservation
		embarque duración emisión compra cierre antes enviado fecha_de_reserva`},

	{byAir | numbered, "flight flt flug flugnummer flugnr vol vuelo"},
	{byAir, "flights flüge hinflug rückflug fluginformationen flugdaten vols vuelos boarding_pass bordkarte"},
	{byAir | ofName, "airport flughafen aéroport aeropuerto"},
	{byAir | carrier, "airline air aerolíneas"},
	{byAir | carrier | numbered, `airlines airways air_lines aer_lingus condor delta easyjet emirates eurowings finnair iberia jetblue
		klm lufthansa qantas ryanair transavia vueling westjet`},
	{byRail | numbered, "train zug zugnummer tren"},
	{byRail, "trains rail railway railways railcard sleeper amtrak bahn bahncard gleis platform bahnsteig sncf voiture renfe trenes coche"},
	{byRail | ofName, "hbf hauptbahnhof bahnhof gare"},
	{byRail | brand, "ice ic ec ece re rb ire rj rjx nj tgv inoui ter ouigo lyria thalys eurostar intercités ave avlo alvia avant flx"},
	{byRoad | numbered, "bus coach fernbus autocar autobús"},
	{byRoad, "flixbus greyhound megabus driver"},
	{byRoad | ofName, "bus_station coach_station busbahnhof zob gare_routière estación_de_autobuses"},
	{bySea | numbered, "ferry fähre"},
	{bySea, "ferries sailing crossing vessel überfahrt traversée travesía barco"},
	{lodging, `stay room rooms guest guests accommodation aufenthalt zimmer doppelzimmer einzelzimmer unterkunft
		séjour chambre hébergement estancia habitación alojamiento`},
	{lodging | night, "night nights nacht nächte übernachtung übernachtungen nuit nuits noche noches"},
	{lodging | ofName, `hotel hotels hostel hostels motel inn lodge resort suites cottage chalet cabins apartment apartments guesthouse
		campground state_park holiday_park b&b pension gasthof gasthaus ferienwohnung jugendherberge auberge gîte hostal parador apartamento apartamentos`},
	{hiring, "rental car_hire hire_car rent_a_car mietwagen autovermietung location_de_voiture alquiler"},

	{booked, `e-ticket e-tickets eticket etickets e-billet online-ticket electronic_ticket your_ticket your_tickets your_itinerary
		your_booking your_reservation flight_itinerary travel_itinerary itinerary_receipt for_booking is_confirmed booking_confirmation
		reservation_confirmation confirmation_of_booking booking_confirmed reservation_confirmed boarding_pass
		ihre_buchung deine_buchung ihre_reservierung buchungsbestätigung reservierungsbestätigung fahrkarte ihr_ticket dein_ticket
		ihre_reiseverbindung reiseplan bordkarte votre_réservation votre_billet vos_billets votre_commande carte_d'embarquement
		su_reserva tu_reserva su_billete tu_billete sus_billetes tus_billetes reserva_confirmada tarjeta_de_embarque`},
	{bookable, `booking reservation confirmation confirmed itinerary ticket tickets your_flight your_trip your_train your_journey
		your_stay buchung reservierung bestätigung bestätigt ihr_flug ihre_reise billet billets confirmée itinéraire votre_voyage
		votre_vol billete billetes reserva confirmación itinerario tu_viaje su_viaje tu_vuelo su_vuelo`},
	{reference, `booking reservation confirmation itinerary reference ref locator pnr conf order your_booking your_reservation your_trip
		booking_confirmation reservation_confirmation ticket e-ticket eticket your_ticket
		buchung ihre_buchung reservierung ihre_reservierung bestellnummer buchungsnummer buchungscode buchungsreferenz buchungsnr auftragsnummer auftragsnr auftrag
		reservierungsnummer reservierungscode bestätigungsnummer dossier dossier_voyage votre_réservation localizador reserva su_reserva tu_reserva
		confirmación`},
	{qualifier, "number no nr n num code id is ist lautet est es numéro número nummer código"},
	{cancelled, `been_cancelled been_canceled is_cancelled is_canceled was_cancelled was_canceled booking_cancelled booking_canceled
		reservation_cancelled reservation_canceled flight_cancelled flight_canceled cancellation_confirmation cancellation_confirmed
		wurde_storniert wurde_annulliert stornierungsbestätigung été_annulé été_annulée est_annulé est_annulée
		confirmation_d'annulation sido_cancelado sido_cancelada reserva_cancelada vuelo_cancelado`},
	{former, `old previous previously original originally was bisher bisherige bisheriger ursprünglich ursprüngliche
		ursprünglicher alter ancien ancienne initial anterior`},
	{advert, "sale deals fares newsletter angebot angebote promo soldes oferta ofertas quote options"},
	{travel, `outbound outward inbound journey itinerary passenger passengers traveler travelers traveller travellers fare baggage luggage
		hinfahrt rückfahrt fahrt reise reisende reisender fahrgast fahrkarte gepäck aller trajet voyage voyageur voyageurs passager passagers
		ida viaje trayecto pasajero pasajeros viajero viajeros equipaje`},

	{detail, `terminal gate seat seats class cabin economy business premium fare price total status passenger passengers traveler
		traveller travelers travellers name adult adults child children baggage bag bags meal aircraft equipment airbus boeing
		operated nonstop non-stop direct stops vehicle car mr mrs ms dear hi hello tel phone telephone fax usd eur gbp chf
		sitzplatz sitz platz wagen wg klasse tarif preis gepäck durchgeführt passagier reisender erwachsener herr frau nichtraucher
		siège place classe prix passager voyageur opéré bagage voie asiento plaza clase precio pasajero operado equipaje`},
	{heading, `outbound outward inbound homebound return returning out back going connecting connection route date time day local
		trip journey details next service leg hinfahrt rückfahrt hinreise rückreise datum zeit uhrzeit uhr halt strecke
		aller retour trajet heure ida vuelta regreso fecha hora trayecto`},
	{houseName, "hotel_name property property_name hotelname ihr_haus ihr_hotel your_hotel votre_hôtel établissement"},
	{address, "address hotel_address location adresse anschrift lage dirección ubicación"},
}

// A phrase is what follows the first word of an entry.
type phrase struct {
	rest  []string
	sense sense
}

var phrases = sync.OnceValue(func() map[string][]phrase {
	byFirstWord := make(map[string][]phrase, 600)
	for _, words := range vocabulary {
		for first, rest := range lang.Entries(words.list) {
			byFirstWord[first] = append(byFirstWord[first], phrase{rest, words.sense})
		}
	}
	return byFirstWord
})

// senseAt returns the sense of the longest phrase that begins at a token, and its length.
func senseAt(tokens lang.Tokens, i int) (found sense, length int) {
	for _, p := range phrases()[tokens[i].Word] {
		if n := len(p.rest) + 1; n >= length && tokens.Follow(i+1, p.rest) {
			if n > length {
				found, length = 0, n
			}
			found |= p.sense
		}
	}
	return found, length
}

// zoneNames may follow a time. Some are also the codes of airports.
var zoneNames = strings.Fields("et ct mt pt est edt cst cdt mst mdt pst pdt gmt utc bst cet cest mez mesz aest aedt")

// smallWords may stand within a name.
var smallWords = strings.Fields("de du des la le les del di do da d' l' sur en am im upon of hl n")

func (s sense) has(some sense) bool { return s&some != 0 }
