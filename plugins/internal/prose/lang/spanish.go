package lang

func spanish() Table {
	return Table{
		DayFirst: true, Clock24: true,
		FutureEndings: []string{"ara", "dra", "remos", "aran", "dran", "iran"},
		Sooner:        []string{"antes", "adelanta", "adelantado", "adelantada", "adelantamos", "adelantar", "temprano", "anterior"},
		Due:           "Plazo",
		Terms: []Terms{
			{"MONTH", 1, `enero ene. | febrero feb. | marzo mar. | abril abr. | mayo may. | junio jun. | julio jul. | agosto ago.
				| septiembre setiembre sept. sep. | octubre oct. | noviembre nov. | diciembre dic.`},
			{"WEEKDAY", 1, "lunes | martes | miércoles | jueves | viernes | sábado | domingo"},
			{"WD", 1, "lun. | mar. | mié. | jue. | vie. | sáb. | dom."},
			{"WEEKDAYS", 6, "sábados | domingos"},
			{"OFFSET", -1, "ayer | hoy | mañana | pasado_mañana"},
			{"WHICH", -1, "pasado pasada | este esta | próximo próxima que_viene"},
			{"PART", 1, "por_la_mañana | por_la_tarde | por_la_noche"},
			{"MERIDIEM", 1, "am a.m. de_la_mañana de_la_madrugada | pm p.m. de_la_tarde de_la_noche del_mediodía"},
			{"NTH", 1, "primer primeros | segundo segundos | tercer terceros | cuarto cuartos | último últimos"},
			{"SPELT", 1, "una un | dos | tres | cuatro | cinco | seis | siete | ocho | nueve | diez | once | doce"},
			{"UNIT", 1, "minutos min | hora horas | día días | semana semanas | mes meses"},
		},
		Grammar: []Rule{
			{"ordinal", `~.? ~o|º|°|ro|er`},
			{"to", `a|al|hasta las|la|el?`},
			{"and", `y|& el?`},
			{"near", `<relative> ,? dia`},
			{"year", `de|del YYYY`},
			{"calendar", `
				DAY <ordinal>? de? MONTH <year>?
				primero =day:1 de MONTH <year>?
				MONTH !<times> DAY $ <year>?
				el|en <holiday> =holiday`},
			{"holiday", `
				nochebuena =month:12 =day:24
				dia de navidad =month:12 =day:25
				nochevieja =month:12 =day:31
				dia de reyes =month:1 =day:6
				viernes santo =easter =offset:-2
				domingo de pascua|resurreccion =easter`},
			{"day", `
				WEEKDAY dia? !<clock> DAY $
				el dia? DAY de este mes
				el dia !<clock> DAY $ !de`},
			{"relative", `
				este WEEKDAY PART? =which:0
				proximo WEEKDAY PART? =which:2
				WEEKDAY proximo =which:2
				WEEKDAY que viene =which:2
				pasado WEEKDAY =which:-1
				WEEKDAY pasado =which:-1
				WEEKDAY de la semana WHICH =inweek
				WEEKDAY de la WHICH semana =inweek
				esta tarde =offset:0 =part:2
				esta noche =offset:0 =part:3
				esta manana =offset:0 =part:1
				la manana =offset:-1
				al|el dia siguiente =offset:1 =onward =weak
				en|dentro de? COUNT|SPELT dias =unit:3 =offset:0 =weak
				en|dentro de? COUNT|SPELT semana|semanas =unit:4 =offset:0 =weak`},
			{"week", `
				semana WHICH
				WHICH semana
				WHICH fin de semana =weekday:6
				semana del <calendar>`},
			{"clock", `
				<hour>|<spelt> <fraction>? MERIDIEM
				<hour> h|hs|hrs
				HOUR ~: ~MINUTE h|hs|hrs|horas MERIDIEM?
				HOUR ~. ~MINUTE horas
				HOUR ~h ~MINUTE
				HOUR ~,|' ~MINUTE h|hs|hrs|horas
				mediodia =hour:12
				medianoche =hour:0`},
			{"times", `HOUR ~, ~MINUTE <to> =thru <clock>`},
			{"spelt", `=ashour SPELT`},
			{"fraction", `
				y media =minute:30
				y cuarto =minute:15
				menos cuarto =minute:-15`},
			{"times", `
				entre las? <clock>|<hour> y las? =thru <clock>|<hour>
				las <times>`},
			{"loose", `
				las <hour>|<spelt> <fraction>? horas? $
				la una =hour:13 <fraction>?
				de <hour> a =thru <hour> horas? $`},
			{"repeat", `
				cada|los <weekdays>
				todos los <weekdays>
				el|los|cada NTH WEEKDAY|WEEKDAYS de|del cada? mes =unit:5
				cada ano el =unit:7
				cada semana =weak`},
			{"amount", `
				media hora =count:30 =unit:1
				cuarto de hora =count:15 =unit:1
				hora y media =count:90 =unit:1
				quince dias =count:2 =unit:4
				dia siguiente|anterior =count:1 =unit:3
				semana siguiente|anterior =count:1 =unit:4`},
			{"length", `
				duracion|dura|durara :? aproximada? COUNT|SPELT UNIT
				COUNT|SPELT sesiones|clases|semanas =unit:6`},
		},
		Cues: []Words{
			{Article, `el la los las un una unos unas nuestro nuestra nuestros su sus tu tus mi mis vuestro este esta estos todos
				todas todo toda`},
			{Pronoun, "yo nosotros usted ustedes le les os nos te me se lo"},
			{Verb, `es son será serán está están fue ha han hemos he hay habrá tiene tienes tienen tenemos tendrá tendremos lugar
				celebrará celebra celebraremos celebramos celebrar realizará invitamos invito recordamos informamos confirmamos
				confirmada confirmado programada programado prevista previsto empieza comienza comenzará empezará quedamos vemos
				esperamos queda vamos iremos irán haremos cancelado cancelada aplazado aplazada suspendido suspendida traslada sido
				puede convoca`},
			{Prep, "a por sobre desde entre tras antes después durante sin hacia partir"},
			{Prep | Clause, "debido_a debido_al a_causa_de"},
			{And, "y e"},
			{Or, "o u"},
			{Clause, "pero que si porque cuando aunque así"},
			{Filler, "no también ya muy favor gracias próximo próxima finalmente día lamentablemente final oye"},
			{At, "en"},
			{Joins, "de del con para contra al"},
			{Until | End, "hasta"},
			{Abbrev, "dr dra sr sra srta avda av prof"},
			{Person, "dr dra sr sra doctor doctora"},
			{Presents, `celebraremos celebramos celebrará celebrar organiza organizamos invitamos invito haremos tendremos
				realizaremos entradas inscrito inscrita`},
			{Greeting, `hola apreciable estimado estimada estimados estimadas querido querida queridos queridas saludo saludos atentamente
				abrazo besos buenos_días buenas_tardes`},
			{Occasion, `reunión cita fiesta festival concierto ensayo entrenamiento partido torneo clase curso taller seminario
				webinar charla conferencia asamblea junta entrevista comida cena almuerzo desayuno merienda café excursión viaje
				visita salida carrera jornada vacaciones exposición mercadillo feria carnaval misa boda cumpleaños cumple bautizo
				comunión consulta revisión examen vacunación sesión tutoría vuelo tren reserva graduación función actuación obra
				barbacoa campamento puertas_abiertas festivo no_lectivo cerrado limpieza análisis ceremonia presentación cine
				no_hay_clase no_habrá_clase cenar comer desayunar no_hay_clases no_habrá_clases asado`},
			{Venue, `sala salón aula gimnasio colegio escuela instituto iglesia parroquia centro parque patio jardín clínica
				hospital piscina estación aeropuerto restaurante bar cafetería hotel teatro museo biblioteca comedor polideportivo
				pabellón campo casa oficina auditorio granja ayuntamiento salones`},
			{Street, "calle avenida avda plaza paseo camino carretera ronda"},
			{Numbered, "sala aula curso página vía coche asiento número talla planta consulta"},
			{Measure, "años personas niños minutos días semanas meses plazas"},
			{Generic, `cita reserva recordatorio invitación fecha agenda importante información confirmación re rv fwd asunto
				semana calendario aviso circular boletín próximas próximos evento actividades`},
			{Evening, "cena noche copas cenar"},
			{Outdoor, `excursión parque patio jardín campo barbacoa carrera playa picnic granja campamento fútbol senderismo`},
			{Indoor, "sala salón aula gimnasio clínica restaurante museo pabellón"},
			{LabelWhat, "qué asunto evento título motivo tema servicio actividad especialidad prueba estudio trámite"},
			{LabelWhen, "cuándo fecha hora día fecha_y_hora inicio nueva_fecha"},
			{LabelWhere, "dónde lugar dirección ubicación centro sala"},
			{LabelFrom, "origen"},
			{LabelTo, "destino"},
			{LabelOther, "quién precio nombre paciente profesional médico teléfono contacto duración localizador"},
			{Announce, `tendrá_lugar celebrará celebraremos celebramos realizará invitamos invito recordamos confirmada
				confirmado programada quedamos esperamos convoca nos_vemos sí_se_mantiene se_mantiene`},
			{Past, "fue fueron estuvo tuvo celebró gracias_por escribió estaba estábamos"},
			{Future, "será serán tendrá habrá es son"},
			{Deadline, "antes_del plazo fecha_límite vence vencimiento a_más_tardar"},
			{Clerical, "factura pago cargo importe válido válida caduca extracto contraseña pedido recibo suscripción"},
			{Parcel, "paquete envío entrega entregado enviado"},
			{Sale, "rebajas descuento oferta ofertas promoción cupón"},
			{Hours, "horario_de_atención abierto abrimos horario_de_oficina"},
			{Routine, "todos_los_días normalmente diariamente"},
			{Absence, "fuera_de_la_oficina ausente de_vacaciones"},
			{AutoReply, "respuesta_automática fuera_de_la_oficina"},
			{Deny | Agree, each("no_se", "cancela suspende aplaza")},
			{Cancel, `cancelamos suspendemos anulamos cancelado cancelada cancela suspendido suspendida suspende anulado anulada cancelación_de que_cancelar
				no_se_celebrará`},
			{Move, `aplazado aplazada aplaza pospuesto pospuesta pospone traslada trasladado trasladada cambiado cambiada cambia
				pasa reprogramada nueva_fecha adelanta finalmente recorre ahora: modificado modificada`},
			{Delay, "aplazado aplazada aplaza pospuesto pospuesta"},
			{Former, "inicialmente en_lugar_de en_lugar_del en_vez_de en_vez_del fecha_anterior antes: teníamos"},
			{Deny, "no"},
			{Condition, "si en_caso"},
			{Propose, `qué_tal te_parece te_viene le_viene te_va podría podríamos propongo quizás prefiere prefieres ofrecer`},
			{Agree, "vale perfecto de_acuerdo genial me_viene_bien me_va_bien"},
			{Decline, "no_puedo no_podré no_podemos imposible"},
			{Tentative, "provisional por_confirmar"},
			{Except, "excepto salvo"},
			{Begin, `a_partir desde inicio empieza comienza comenzará empezará entrada empezamos comenzamos empezaremos
				comenzaremos`},
			{End, "fin termina finaliza terminará regreso vuelta volveremos"},
			{Depart, "salida saldremos sale ida vuelta:"},
			{Arrive, "llegada"},
			{Aside, "apertura_de_puertas embarque"},
		},
	}
}
