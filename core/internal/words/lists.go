package words

import "strings"

// idle words tell no event from another: grammar, and what says when.
var idle = list(`
	s a an the and or at by for from in of on to with our your my his her their its it is are be we you i this that there here what
	let all next new re fwd fw reminder mr mrs ms miss dr am pm today tonight tomorrow week weekend
	monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat
	january february march april may june july august september october november december jan feb apr jun jul aug sep sept oct nov dec

	der die das den dem des ein eine und fur mit im um vom von zum zur unser unsere ihr ihre sie herr herrn frau uhr heute morgen erinnerung
	montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar marz mai juni juli oktober dezember

	le la les l d de du un une et au aux pour avec votre vos notre nos mme demain rappel
	lundi mardi mercredi jeudi vendredi samedi dimanche janvier fevrier mars avril juin juillet aout septembre octobre novembre decembre

	el los las del al una y en con para por su sus tu nuestra nuestro sr sra hoy manana recordatorio
	lunes martes miercoles jueves viernes sabado domingo enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre`)

// vague are the words that could stand for almost any of one sender's events.
var vague = Of(`appointment booking class event lesson meet meeting practice session visit
	kurs stunde termin training treffen cours rendez vous réunion séance cita clase reunión sesión`)

// beforeName are the words after which capitals begin a name.
var beforeName = list("for fur pour para mr mrs ms miss dr herr herrn frau mme sr sra")

func list(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		words[word] = true
	}
	return words
}
