package itinerary

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A clock is a time of day. Package when reads those of prose, where 7:25 may be
// in the evening, "10:00 London" names a zone and 0745 is a number; a timetable differs in each.
type clock struct {
	sinceMidnight time.Duration
	// exact is set if the way it is written rules out the other half of the day.
	exact bool
}

// clockAt reads 7:45, 7.45 pm, 7h45, 7 pm, 745P and 0745.
func (p *page) clockAt(_ cell, s span) *fact {
	ts := p.tokens[:s.to]
	digits := ts[s.from].Word
	if ts[s.from].Kind != lang.Number || len(digits) > 4 || continuesCode(ts, s.from) {
		return nil
	}
	hour, _ := strconv.Atoi(digits)
	minute, to, mark := 0, s.from+1, ""
	if minutes := ts.At(to + 1); len(digits) > 2 {
		hour, minute = hour/100, hour%100
	} else if isMinutes(ts.At(to), minutes) {
		minute, _ = strconv.Atoi(minutes.Word)
		mark, to = ts[to].Word, to+2
	}
	if ts.Follow(to, []string{":", "00"}) {
		to += 2
	}
	half, unit, to := clockSuffix(ts, to)
	next, military := ts.At(to), len(digits) == 4
	var isTime bool
	switch {
	case hour > 24, minute > 59, runsOn(ts, to, mark == ":" || half != ""):
	case slices.Contains([]string{"m", "min", "mn", "mins"}, next.Word): // a duration
	case half != "":
		isTime = hour <= 12 || mark != ""
	case mark == "h" && len(digits) == 1 && hour < 5: // far more often a duration than a time
		isTime = p.isAnnounced(s.from)
	case mark == ":", mark == "h", unit == "uhr":
		isTime = true
	case mark == ".":
		isTime = unit != "" || !next.OneOf(".") && p.isAnnounced(s.from)
	case military:
		isTime = unit != "" || p.isAnnounced(s.from) || p.followsTicketDate(s.from)
	}
	if !isTime {
		return nil
	}
	exact := half+unit != "" || hour > 12 || digits[0] == '0' || military || mark == "h"
	if half != "" && hour <= 12 {
		if hour %= 12; half == "p" {
			hour += 12
		}
	}
	if next.Case == lang.Upper && slices.Contains(zoneNames, next.Word) {
		to++
	}
	return &fact{span: span{s.from, to}, kind: isClock, clock: clock{time.Duration(hour*60+minute) * time.Minute, exact}}
}

// continuesCode reports whether a number is the later part of a code, a date or a price.
func continuesCode(ts lang.Tokens, i int) bool {
	before := ts.At(i - 1)
	afterWord := before.Kind == lang.Word && before.Word != "t"
	afterNumber := before.OneOf(":.,/+$") && ts.At(i-2).Kind == lang.Number
	return ts[i].Gap == lang.Joined && (afterWord || afterNumber)
}

// runsOn reports whether what ends before a token is only the start of a code, a date or a time stamp.
func runsOn(ts lang.Tokens, i int, mayBeginRange bool) bool {
	switch next, then := ts.At(i), ts.At(i+1); {
	case next.Gap != lang.Joined:
		return false
	case next.OneOf(":"):
		return then.Gap == lang.Joined
	case next.OneOf("./-"):
		return then.Kind == lang.Number && !mayBeginRange
	default:
		return next.Kind <= lang.Number
	}
}

func isMinutes(mark, minutes lang.Token) bool {
	spaced := mark.Word == "h" && mark.Gap == lang.Space // "7 h 45"
	return (mark.OneOf(":.") || mark.Word == "h") && minutes.Kind == lang.Number && len(minutes.Word) == 2 &&
		(spaced || mark.Gap == lang.Joined && minutes.Gap == lang.Joined)
}

// clockSuffix reads what follows a time's digits: "a" or "p" for a half of the day, or else a unit.
func clockSuffix(ts lang.Tokens, i int) (half, unit string, end int) {
	switch t := ts.At(i); t.Word {
	case "am", "pm":
		if german := t.Case == lang.Lower && ts.At(i+1).Kind == lang.Number && ts.At(i+2).OneOf("."); !german { // "7:45 am 3. Mai"
			return t.Word[:1], "", i + 1
		}
	case "a", "p":
		if ts.Follow(i+1, []string{".", "m"}) {
			return t.Word, "", i + 3
		}
		if t.Gap == lang.Joined && (len(ts[i-1].Word) > 2 || ts.At(i-2).OneOf(":")) { // 14A is a seat
			return t.Word, "", i + 1
		}
	case "h", "hrs", "hs", "uhr":
		return "", t.Word, i + 1
	}
	return "", "", i
}

// isAnnounced reports whether a token follows a word such as "Departs:".
func (p *page) isAnnounced(i int) bool {
	if p.tokens.At(i - 1).OneOf(":.|") {
		i--
	}
	return p.sense(i - 1).has(departs | arrives)
}

// followsTicketDate reports whether four digits come soon after a date such as
// 12MAR, as times do in a travel agent's printout.
func (p *page) followsTicketDate(i int) bool {
	const reach = 12
	if before := p.tokens.At(i - 1); before.Case == lang.Upper && len(before.Word) == 2 {
		return false // a flight's number
	}
	for at := i - 1; at > 0 && at > i-reach && !p.beginsLine(at+1); at-- {
		if month := p.tokens[at]; month.Gap == lang.Joined && month.Case == lang.Upper && len(month.Word) == 3 && p.tokens[at-1].Kind == lang.Number {
			mayBeYear := at == i-1 && p.tokens[i].Word[:2] == "20" && len(p.tokens.At(i+1).Word) != 4
			return !mayBeYear
		}
	}
	return false
}

func (p *page) beginsLine(i int) bool {
	return i == 0 || strings.Contains(p.text[p.tokens[i-1].End:p.tokens[i].Start], "\n")
}
