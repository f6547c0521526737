package lang

import (
	"math/bits"
	"strings"
)

// A Cue is a set of things that a word or phrase suggests.
type Cue uint64

// Has reports whether c has any of the cues.
func (c Cue) Has(cues Cue) bool { return c&cues != 0 }

// Cues for the words that hold a sentence together.
const (
	Article  Cue = 1 << iota // the, our, this
	Pronoun                  // we, it's
	Verb                     // is, bring
	Prep                     // on, after
	And                      // and, &
	Or                       // or, either
	Clause                   // but, so, because: a new clause begins
	Filler                   // please, also
	At                       // at, in: may lead to a place
	Joins                    // with, of: may continue a name
	Until                    // until, through
	Abbrev                   // Dr, St: its full stop ends no sentence
	Occasion                 // concert, appointment
	Venue                    // gym, park
	Street                   // road, avenue
	Numbered                 // room, grade: the number after it is no date
	Measure                  // cups, years: the number before it is no date
	Generic                  // upcoming, reminder: tells no event from another
	Greeting                 // dear, regards
	Person                   // Dr, Mrs
	Modal                    // will, we: a verb comes next
	Deed                     // a verb that says what happens, unlike "is" and "starts"
	Presents                 // hosting, tickets: the name of an event comes next

	Announce  // takes place, you are invited
	Past      // was, thanks for
	Future    // will
	Deadline  // due, RSVP
	Latest    // by: just before a date, makes it a deadline
	Clerical  // invoice, expires
	Parcel    // shipped, delivery
	Sale      // discount, shop now
	Hours     // opening hours
	Routine   // daily, usually
	Absence   // out of office
	AutoReply // automatic reply
	Cancel    // called off
	Move      // rescheduled
	Delay     // postponed: a move that may have no new date
	Former    // instead of, originally
	Deny      // not, no
	None      // no: before the name of an event, cancels it
	Condition // if, in case
	Propose   // how about, could do
	Agree     // works for me
	Decline   // can't make it
	Tentative // provisional
	Except    // except, no class
	Begin     // starts, check-in
	End       // ends, check-out
	Depart    // departs
	Arrive    // arrives
	Aside     // doors, refreshments: a time beside the event's own
	Others    // his, their
	Evening   // dinner
	Morning   // breakfast
	Outdoor   // picnic, park
	Indoor    // gym, online

	LabelWhat  // Event:
	LabelWhen  // Date:
	LabelWhere // Location:
	LabelFrom  // From:
	LabelTo    // To:
	LabelOther // Cost:

	// Dated is set by the date grammar on the tokens of a date or time.
	Dated
)

// Unions of cues.
const (
	// Function words are never the heart of a name.
	Function = Article | Pronoun | Verb | Prep | And | Or | Clause | Filler | At | Joins | Until
	Label    = LabelWhat | LabelWhen | LabelWhere | LabelOther
)

// cueNames follow the order of the cues.
var cueNames = strings.Fields(`article pronoun verb prep and or clause filler at joins until abbrev occasion venue street
	numbered measure generic greeting person modal deed presents announce past future deadline latest clerical parcel sale
	hours routine absence autoreply cancel move delay former deny none condition propose agree decline tentative except
	begin end depart arrive aside others evening morning outdoor indoor what when where from to other dated`)

// String names the first cue of the set.
func (c Cue) String() string {
	if c == 0 {
		return "nothing"
	}
	return cueNames[bits.TrailingZeros64(uint64(c))]
}
