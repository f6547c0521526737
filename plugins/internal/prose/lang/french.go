package lang

func french() Table {
	return Table{
		DayFirst: true, Clock24: true,
		FutureEndings: []string{"era", "ira", "dra", "rons", "ront", "erez"},
		Sooner:        []string{"tot", "avance", "avancee", "avancer", "avancons", "avant", "veille"},
		Due:           "Date limite",
		Terms: []Terms{
			{"MONTH", 1, `janvier janv. | février févr. fév. | mars | avril avr. | mai | juin | juillet juil. | août
				| septembre sept. | octobre oct. | novembre nov. | décembre déc.`},
			{"WEEKDAY", 1, "lundi | mardi | mercredi | jeudi | vendredi | samedi | dimanche"},
			{"WD", 1, "lun. | mar. | mer. | jeu. | ven. | sam. | dim."},
			{"WEEKDAYS", 1, "lundis | mardis | mercredis | jeudis | vendredis | samedis | dimanches"},
			{"OFFSET", -1, "hier | aujourd'hui | demain | après-demain"},
			{"WHICH", -1, "dernier dernière passé | ce cette | prochain prochaine"},
			{"PART", 1, "matin | après-midi | soir"},
			{"MERIDIEM", 1, "du_matin | du_soir de_l'après-midi"},
			{"NTH", 1, "premier premiers 1er | deuxième deuxièmes 2e | troisième troisièmes 3e | quatrième 4e | dernier derniers"},
			{"SPELT", 1, "un une | deux | trois | quatre | cinq | six | sept | huit | neuf | dix | onze | douze"},
			{"UNIT", 1, "minutes min | heure heures | jour jours | semaine semaines | mois"},
		},
		Grammar: []Rule{
			{"ordinal", `~er`},
			{"to", `
				au|a
				jusqu' au|a`},
			{"and", `et|& le?`},
			{"calendar", `
				DAY <ordinal>? MONTH <year>?
				premier =day:1 MONTH <year>?
				le <holiday> =holiday`},
			{"holiday", `
				jour de noel =month:12 =day:25
				jour de l' an =month:1 =day:1
				dimanche|jour de paques =easter
				lundi de paques =easter =offset:1
				jeudi de l' ascension =easter =offset:39
				lundi de pentecote =easter =offset:50`},
			{"day", `
				WEEKDAY !<clock> DAY <ordinal>? $
				le !<clock> DAY $ =weak`},
			{"relative", `
				ce WEEKDAY PART? =which:0
				WEEKDAY PART? prochain =which:2
				WEEKDAY dernier =which:-1
				WEEKDAY de la semaine WHICH =inweek
				WEEKDAY en huit =count:1 =unit:4
				ce|cet PART =offset:0
				le lendemain PART? =offset:1 =onward =weak
				COUNT|SPELT jours apres OFFSET =unit:3
				dans COUNT|SPELT jours =unit:3 =offset:0 =weak
				dans COUNT|SPELT semaine|semaines =unit:4 =offset:0 =weak`},
			{"week", `
				semaine WHICH
				WHICH week - end =weekday:6
				semaine du <calendar>`},
			{"clock", `
				HOUR h MINUTE? MERIDIEM?
				HOUR|<spelt> heures|heure et quart =minute:15
				HOUR|<spelt> heures|heure moins le quart =minute:-15
				HOUR|<spelt> heures|heure MINUTE? !de|d'|avant|a MERIDIEM?
				HOUR|<spelt> heures|heure MERIDIEM
				HOUR|<spelt> heures|heure et demie =minute:30 MERIDIEM?
				midi =hour:12
				midi et demi =hour:12 =minute:30
				minuit =hour:0`},
			{"spelt", `=ashour SPELT`},
			{"times", `
				entre <clock>|<hour> et =thru <clock>
				HOUR heures <to> =thru <clock>
				a HOUR heures`},
			{"repeat", `
				chaque <weekdays> PART?
				tous les <weekdays> PART?
				un WEEKDAY sur deux =every:2
				le|chaque|les NTH WEEKDAY|WEEKDAYS du|de chaque? mois =unit:5
				chaque annee le =unit:7
				chaque semaine =weak`},
			{"amount", `
				demi - heure =count:30 =unit:1
				quart d' heure =count:15 =unit:1
				quinze jours =count:2 =unit:4
				lendemain|veille =count:1 =unit:3
				semaine suivante =count:1 =unit:4`},
			{"length", `
				duree|dure :? environ? COUNT|SPELT UNIT
				COUNT|SPELT seances|semaines =unit:6`},
		},
		Cues: []Words{
			{Article, `le la les l' un une des notre nos votre vos mon ma mes ton ta son sa ses leur ce cet cette ces tous
				toutes`},
			{Pronoun, "je j' nous vous tu il elle on ils elles c' se s' te t' me m' y"},
			{Verb, `est sont sera seront était ont avons avez ai aura auront lieu tiendra déroulera organise organisons invitons
				invite invités conviés rappelons confirmons confirmé confirmée prévu prévue fixé fixée commence débute venez viens
				venir retrouve retrouvons reporté reportée annulé annulée déplacé déplacée avancé avancée fête_ses fêter peut pouvez
				êtes suis serons partiront iront attendons inviter informons propose proposons réservé réservée faire fait va`},
			{Prep, "par sur sous vers après avant depuis dès entre pendant en partir"},
			{Prep | Clause, "en_raison_de en_raison_d' en_raison_du à_cause_de"},
			{And, "et"},
			{Or, "ou soit"},
			{Clause, "mais que qu' qui si car donc puis quand"},
			{Filler, `ne n' pas bien aussi merci très déjà prochain prochaine plaisir malheureusement finalement oui non donc`},
			{At, "à au aux dans chez en sur sous"},
			{Joins, "de d' du des avec pour contre au"},
			{Until | End, "jusqu'"},
			{Abbrev, "dr mme mlle st av bd pr"},
			{Person, "dr docteur mme madame monsieur"},
			{Presents, "organise organisons invitons invite invités conviés inviter fêter billets inscrit inscrite inscription"},
			{Greeting, "bonjour bonsoir salut coucou cher chers chère chères cordialement bises bisous amicalement"},
			{Occasion, `réunion rendez-vous rdv fête kermesse concert spectacle répétition entraînement match tournoi cours atelier
				séminaire webinaire conférence assemblée conseil entretien déjeuner dîner repas apéro apéritif goûter brunch
				pique-nique sortie voyage visite randonnée course journée soirée vacances exposition marché brocante vide-grenier loto
				carnaval messe mariage anniversaire baptême consultation contrôle examen vaccination séance stage formation vol train
				réservation photo portes_ouvertes rentrée cérémonie gala audition bal boum barbecue fermé fermée fermeture
				intervention cinéma vernissage pot rencontre cross compétition bilan détartrage crémaillère chorale
				pas_d'école pas_de_classe relevé_des_compteurs ramonage pas_classe pas_école passage_de_grades`},
			{Venue, `salle gymnase école collège lycée église mairie centre parc cour jardin cabinet clinique hôpital piscine gare
				aéroport restaurant café hôtel théâtre musée bibliothèque médiathèque cantine stade préau maison bureau ferme
				auditorium conservatoire brasserie salle_des_fêtes espace dojo auberge bistro bistrot chalet garage salle_polyvalente
				réfectoire`},
			{Street, "rue avenue av boulevard bd place chemin allée impasse quai route"},
			{Numbered, "salle classe page voie voiture place numéro taille étage"},
			{Measure, "ans personnes enfants minutes jours semaines mois places"},
			{Generic, `rendez-vous rdv réservation rappel invitation date agenda important info information confirmation re tr
				fwd objet semaine programme calendrier retenir noter venir lettre`},
			{Evening, "soir soirée dîner apéro"},
			{Outdoor, `kermesse pique-nique randonnée parc jardin cour stade barbecue cross brocante vide-grenier plage ferme
				carnaval foot`},
			{Indoor, "salle gymnase cabinet clinique restaurant musée visio"},
			{LabelWhat, "quoi objet événement titre motif thème prestation activité"},
			{LabelWhen, "quand date heure horaire date_et_heure jour début nouvelle_date"},
			{LabelWhere, "où lieu adresse salle"},
			{LabelFrom, "de"},
			{LabelTo, "à destination"},
			{LabelOther, "qui prix tarif nom patient praticien téléphone contact durée référence"},
			{Announce, `aura_lieu auront_lieu tiendra déroulera invitons invite invités inviter conviés organise organisons
				confirmé confirmée confirmons rappelons prévu prévue fixé fixée venez retrouve`},
			{Past, "était étaient eu_lieu merci_pour merci_à écrit"},
			{Future, "sera seront aura auront est sont"},
			{Deadline, "avant_le au_plus_tard date_limite échéance réponse répondre d'ici"},
			{Clerical, "facture paiement prélèvement prélevé montant valable expire relevé mot_de_passe commande abonnement"},
			{Parcel, "colis livraison livré expédié"},
			{Sale, "soldes promo promotion réduction remise offre profitez"},
			{Hours, "horaires ouvert ouverte permanence ouverture joignable"},
			{Routine, "tous_les_jours habituellement chaque_jour"},
			{Absence, "absent absente en_congé en_congés"},
			{AutoReply, "réponse_automatique absence_du_bureau"},
			{Deny | Agree, each("pas", "annulé annulée reporté reportée")},
			{Cancel, "annuler annulons annule supprimé supprimée annulé annulée annulés annulées annulation_de d'annuler pas_lieu"},
			{Move, `avançons déplaçons reportons décalons reporté reportée report déplacé déplacée décalé décalée avancé avancée nouvelle_date finalement décaler
				reporter`},
			{Delay, "reporté reportée"},
			{Former, "initialement au_lieu_de au_lieu_du ancienne_date avant:"},
			{Deny, "pas non"},
			{None, "pas_de pas_d'"},
			{Condition, "si en_cas sinon"},
			{Propose, `que_dirais que_diriez te_dit conviendrait convient_le_mieux proposer dispo disponible peut-être préférez
				préfères`},
			{Agree, "d'accord parfait oui ok ça_marche me_va me_convient entendu"},
			{Decline, "ne_peux_pas ne_pourrai_pas ne_pourrons_pas impossible"},
			{Tentative, "sous_réserve à_confirmer provisoire"},
			{Except, "sauf hors pas_de_cours"},
			{Begin, "à_partir dès début commence débute"},
			{End, "fin termine retour"},
			{Depart, "départ aller retour:"},
			{Arrive, "arrivée"},
			{Aside, "accueil ouverture_des_portes embarquement suivi suivie"},
		},
	}
}
