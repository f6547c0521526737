package airport

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// otherNames gives what travellers call the city of an airport, in the four
// languages and in its own, where the table has another name.
const otherNames = `AGP malaga|AMS schiphol|ANR antwerpen,anvers,amberes|ARN estocolmo,arlanda|ATH athen,athenes,atenas|BCN barcelone|BEG belgrad,beograd,belgrado
	|BER tegel,schonefeld|BGY bergamo|BOD bordeaux,burdeos|BOM bombay|BRU brussel,bruxelles,bruselas|BSL basel,bale,basilea,mulhouse
	|CAI kairo,le caire,el cairo|CDG roissy,charles de gaulle|CGN koln,colonia,bonn|CPH kopenhagen,copenhague,kobenhavn
	|CPT kapstadt,le cap,ciudad del cabo|CVG cincinnati|DEL delhi|DFW dallas,fort worth|DRS dresde|EDI edimbourg,edimburgo
	|EZE buenos aires|FCO rom,roma,fiumicino|FLR florence,florenz,firenze,florencia|FRA frankfurt,francfort|GOA genoa,genua,genes,genova
	|GOT goteborg,gothenburg|GVA genf,geneve,ginebra|HAJ hanover,hanovre,hannover|HAM hambourg,hamburgo|HND tokio|IST estambul
	|JFK nueva york,nyc|KRK krakau,cracovie,cracovia,cracow|LHR londres|LIS lissabon,lisbonne,lisboa|LPA las palmas,gran canaria
	|LUX luxemburg,luxemburgo|LYS lyon|MEX mexiko,ciudad de mexico|MRS marsella|MSP st paul|MUC munchen,munich|MXP mailand,milano,milan
	|NAP neapel,napoli,naples,napoles|NCE nizza,niza|NUE nurnberg,nuremberg|OPO oporto|ORD ohare|OTP bukarest,bucarest,bucuresti
	|PEK peking,pekin|PMI palma,mallorca,majorca,majorque|PRG prag,praha,praga|RDU raleigh,durham|SIN singapur,singapour
	|SVO moskau,moscou,moscu|SVQ sevilla,seville|SXB strassburg,estrasburgo|TFS tenerife,teneriffa|TRN turin,torino
	|VCE venice,venedig,venise,venezia,venecia|VIE wien,vienne,viena|WAW warschau,varsovie,varsovia,warszawa|ZRH zurich`

// longestName is the most words by which an airport is looked up.
const longestName = 4

// byName indexes the airports by city, by other names, and by what a name such
// as London Heathrow adds to its city.
var byName = sync.OnceValue(func() map[string][]Match {
	index := make(map[string][]Match, len(all()))
	add := func(name string, m Match) { index[name] = append(index[name], m) }
	for _, a := range all() {
		city := key(a.City)
		add(city, Match{Airport: a, byTown: true})
		if a.rank > 0 && a.name != "" {
			add(strings.TrimSpace(strings.Replace(key(a.name), city, "", 1)), Match{Airport: a})
		}
	}
	for entry := range strings.SplitSeq(otherNames, "|") {
		code, names, _ := strings.Cut(strings.TrimSpace(entry), " ")
		a, _ := ByCode(code)
		for name := range strings.SplitSeq(names, ",") {
			add(key(name), Match{Airport: a, byTown: true})
		}
	}
	return index
})

// key spells a name so that Düsseldorf is Duesseldorf, and Saint-Louis St. Louis.
func key(name string) string {
	words := strings.FieldsFunc(lang.Fold(name), func(r rune) bool { return !unicode.IsLetter(r) })
	name = strings.Join(words, " ")
	for _, spelling := range [...][2]string{{"ue", "u"}, {"oe", "o"}, {"ß", "ss"}, {"saint ", "st "}} {
		name = strings.ReplaceAll(name, spelling[0], spelling[1])
	}
	return name
}

// A Match is an airport that some words may name, or whose city they may.
type Match struct {
	Airport
	// Score grows with the words that fit and with the airport's rank. From
	// [Notable] on, the name is a well-known one or is borne out by others.
	Score  int
	byTown bool
}

// The parts of a score.
const (
	perWord = 3
	Notable = perWord + 3
)

// Named returns the airports that text may name, the likeliest first.
func Named(text string) (matches []Match) {
	const mostWords = 16
	words := strings.Fields(key(text))
	words = words[:min(len(words), mostWords)]
	capitals := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	for from := range words {
		for to := min(from+longestName, len(words)); to > from; to-- {
			name := strings.Join(words[from:to], " ")
			if len(name) < 3 {
				continue
			}
			for _, m := range byName()[name] {
				m.Score = m.score(words, words[from:to], capitals)
				matches = append(matches, m)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}

// InTown is like [Named] for a station or a street, whose "Midway" or "City" is no airport's.
func InTown(text string) []Match {
	return slices.DeleteFunc(Named(text), func(m Match) bool { return !m.byTown })
}

// score rates a for words, in which name led to it. asWritten may hold a region's code.
func (a Airport) score(words, name, asWritten []string) int {
	own := slices.Concat(name, strings.Fields(key(a.City+" "+a.name)))
	score := a.rank
	for _, word := range words {
		if len(word) > 2 && slices.Contains(own, word) {
			score += perWord
		}
	}
	for region := range strings.FieldsSeq(a.region) {
		if slices.Contains(asWritten, region) {
			score += 2 * perWord
		}
	}
	return score
}
