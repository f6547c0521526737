package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/core/internal/words"
	"github.com/emaildrop/emaildrop/sdk"
)

// A tie is how a mail's sender stands to the owner of an event.
type tie int

const (
	stranger  tie = iota
	quoter        // a stranger whose mail names the owner
	colleague     // of the same organisation
	owner
)

// wording is what a mention or a known event says, ready to be compared.
type wording struct {
	title, place, names words.Set
	// all has those, and the words around them.
	all words.Set
	// marks are those that may single an event out: all but the common words around it.
	marks            words.Set
	numbers          words.Numbers
	reference, quote string
}

func wordingOf(title, place, reference string, people []string, evidence string, subjects ...string) wording {
	names := append(words.Names(title, evidence), words.Of(people...)...)
	slices.Sort(names)
	return wording{
		title: words.Of(title), place: words.Of(place), names: slices.Compact(names),
		all:     words.Of(slices.Concat([]string{title, place, evidence}, people, subjects)...),
		marks:   words.Of(slices.Concat([]string{title, place}, people, words.Capitalised(evidence))...),
		numbers: words.NumbersOf(title), reference: words.Squash(reference), quote: words.Squash(evidence),
	}
}

// A Candidate is a known event as one mail sees it.
type Candidate struct {
	Known
	wording
	// text is where a reference may stand that the reader did not pick out.
	text     string
	tie      tie
	inThread bool
	// again says that this very mail told of it before, and OnlyHere that no other did.
	again, OnlyHere bool
}

// Own reports whether the event belongs to the mail's sender, or to their organisation.
func (c *Candidate) Own() bool { return c.tie >= colleague }

// Candidate prepares k, which must have an event, for [Matcher.Find].
func (m *Matcher) Candidate(k Known) *Candidate {
	c, e := &Candidate{Known: k, tie: m.tieTo(k.Owner), OnlyHere: true}, k.Events[0]
	var subjects []string
	for _, source := range k.Sources {
		subjects = append(subjects, source.Subject)
		here := source.Mail == m.mail.ID
		c.again, c.OnlyHere = c.again || here, c.OnlyHere && here
		c.inThread = c.inThread || !here && (slices.Contains(m.mail.Thread, source.Mail) || answers(m.mail.Subject, source.Subject))
	}
	c.OnlyHere = c.OnlyHere && c.again
	// The newest version may quote a mere "see you then".
	for _, earlier := range k.Earlier {
		subjects = append(subjects, earlier.Evidence)
	}
	c.wording = wordingOf(e.Title, e.Location, e.Reference, e.People, e.Evidence, subjects...)
	if len(subjects) > 0 {
		c.numbers = words.NumbersOf(e.Title, subjects[0])
	}
	c.text = words.Squash(strings.Join(append(subjects, e.Title, e.Evidence), " "))
	return c
}

func (m *Matcher) tieTo(address string) tie {
	const telling = 8 // a shorter name may be any word
	organisation := trust.Organisation(address)
	name, _, _ := strings.Cut(organisation, ".")
	name = words.Squash(name)
	switch {
	case address == m.mail.Sender:
		return owner
	case address == "":
		return stranger
	case organisation == trust.Organisation(m.mail.Sender):
		return colleague
	case strings.Contains(m.squashed, words.Squash(address)), organisation != address && len(name) >= telling && strings.Contains(m.squashed, name):
		return quoter
	}
	return stranger
}

var replyPrefix = regexp.MustCompile(`(?i)^(\s*(re|aw|fwd?|wg|tr|rv)\s*:)+`)

// answers reports whether one subject is a reply to the other, or a forward of it.
func answers(a, b string) bool {
	bareA, bareB := replyPrefix.ReplaceAllString(a, ""), replyPrefix.ReplaceAllString(b, "")
	return (bareA != a || bareB != b) && words.Squash(bareA) != "" && words.Squash(bareA) == words.Squash(bareB)
}

// clues are a mention, ready to be compared.
type clues struct {
	sdk.Change
	told wording
	// passedOn says that the mail's sender may only be passing on what another wrote.
	passedOn bool
}

func (m *Matcher) clues(c sdk.Change) *clues {
	t := c.Target
	return &clues{
		Change: c, told: wordingOf(t.Words, t.Place, t.Reference, t.People, c.Evidence, m.mail.Subject),
		passedOn: m.mail.Sender == "" || m.IsReply(),
	}
}

// An accord is whether a mention and an event agree on something that both may leave out.
type accord int

const (
	clash accord = iota - 1
	silent
	agree
)

// evidence is all that speaks for and against one mention being about one known event.
type evidence struct {
	*clues
	*Candidate
	spot
	// arrived says that the event already is where a move would put it, and
	// sameNewDay that it is on that day.
	arrived, sameNewDay bool
	sameUID, off        bool
	// alike titles have most words in common. named is the share of the mention's
	// words that are in the title, and around that in all that is known of the
	// event. quoted is the share of the title that is in the mention's quote.
	alike                        bool
	named, around, quoted        float64
	booking, venue, people, kind accord
	numberClash                  bool
	// sameQuote says that both were read from the same words.
	sameQuote bool
	// singling counts the words of the mention that mark this event and no rival.
	singling int
}

// singleOut counts, among events that are much alike, the words that tell them
// apart: the opponent, the doctor, the child.
func singleOut(rivals []evidence) {
	marked := map[string]int{}
	for _, e := range rivals {
		for _, word := range e.marks {
			marked[word]++
		}
	}
	for i, e := range rivals {
		for _, word := range e.marks {
			if e.Own() && marked[word] == 1 && e.told.all.Has(word) {
				rivals[i].singling++
			}
		}
	}
}

func (m *Matcher) gather(c *clues, k *Candidate) (e evidence, ok bool) {
	e = evidence{clues: c, Candidate: k}
	if e.spot, ok = locate(c.Change, k.Known, m.now); !ok {
		return e, false
	}
	e.booking = referenceAccord(c.told.reference, k)
	e.sameUID = k.Own() && c.Otherwise.UID == e.event.UID && c.Otherwise.UID != ""
	e.sameQuote = k.again && c.told.quote != "" && k.quote != "" && (strings.Contains(k.quote, c.told.quote) || strings.Contains(c.told.quote, k.quote))
	if Announces(c.Change) && e.when == otherDay && e.booking != agree && !e.sameUID && !e.sameQuote {
		return e, false
	}
	newTiming := compareTimes(e.event.Start, c.New.Start, m.now.Location())
	if c.Intent == sdk.Move {
		e.arrived = newTiming >= sameDate && (e.former || e.when == untold) || newTiming >= sameDay && e.former
		e.sameNewDay = newTiming != otherDay && newTiming != untold
	}
	e.off = e.event.Status == sdk.Cancelled
	e.alike = words.Alike(c.told.title, k.title)
	e.named, e.around, e.quoted = c.told.title.Share(k.title), c.told.title.Share(k.all), k.title.Share(c.told.all)
	e.venue, e.people, e.kind = placeAccord(c.told.place, k.place), peopleAccord(c.told, k.wording), kindAccord(c.Change, e.event)
	e.numberClash = c.told.numbers.Clash(k.numbers) && !c.told.title.Within(k.title)
	return e, true
}

func referenceAccord(told string, k *Candidate) accord {
	const telling = 5
	switch {
	case told == "":
		return silent
	case told == k.reference && (k.Own() || len(told) >= telling), len(told) >= telling && strings.Contains(k.text, told):
		return agree
	case k.reference != "":
		return clash
	}
	return silent
}

func placeAccord(told, known words.Set) accord {
	switch {
	case len(told) == 0 || len(known) == 0:
		return silent
	case words.Alike(told, known):
		return agree
	}
	return clash
}

// peopleAccord finds a clash if each names someone whom the other never mentions, as two siblings' lessons do.
func peopleAccord(told, known wording) accord {
	switch shared := told.names.Share(known.all); {
	case shared < 1 && len(told.names) > 0 && len(known.names) > 0 && !known.names.Within(told.all):
		return clash
	case shared > 0:
		return agree
	}
	return silent
}

// kindAccord is silent for a change that brings no event, and so states no kind, and a deadline.
func kindAccord(c sdk.Change, known sdk.Event) accord {
	switch {
	case calendar.KindOf(c.Otherwise) == calendar.KindOf(known):
		return agree
	case c.Otherwise.Start.IsZero():
		return silent
	}
	return clash
}
