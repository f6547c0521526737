package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

// maxListed is how many notices a message spells out.
const maxListed = 10

// news is the message for a batch of notices, those that need the user first.
func news(call *sdk.Call) message {
	notices := slices.Clone(call.Notices)
	slices.SortStableFunc(notices, func(a, b sdk.Notice) int { return cmp.Compare(urgency(b), urgency(a)) })
	m := message{title: tally(notices, call.Omitted), link: call.Page, urgent: slices.ContainsFunc(notices, isOutage)}
	if len(notices) == 1 && call.Omitted == 0 {
		m.title, m.link = headline(notices[0]), notices[0].URL
		m.lines = details(notices[0], call)
		return m
	}
	listed := notices[:min(len(notices), maxListed)]
	for _, notice := range listed {
		m.lines = slices.Concat(m.lines, []string{headline(notice)}, details(notice, call), []string{""})
	}
	if rest := len(notices) - len(listed) + call.Omitted; rest > 0 {
		m.lines = append(m.lines, fmt.Sprintf("And %d more.", rest), call.Page)
	}
	return m
}

// urgency keeps a part's failure and its recovery in their order.
func urgency(n sdk.Notice) int {
	switch n.Kind {
	case sdk.NoticeFailing, sdk.NoticeRecovered:
		return 2
	case sdk.NoticeWaiting:
		return 1
	default:
		return 0
	}
}

// isOutage is false for one bad mail, by which a stranger could raise the alarm.
func isOutage(n sdk.Notice) bool { return n.Kind == sdk.NoticeFailing && !isFailedMail(n) }

func isFailedMail(n sdk.Notice) bool {
	return n.Kind == sdk.NoticeFailing && n.Part == "mail" && n.Event.Subject != ""
}

func tally(notices []sdk.Notice, omitted int) string {
	var kinds []sdk.NoticeKind
	counts := map[sdk.NoticeKind]int{}
	for _, notice := range notices {
		if counts[notice.Kind]++; counts[notice.Kind] == 1 {
			kinds = append(kinds, notice.Kind)
		}
	}
	var parts []string
	for _, kind := range kinds {
		parts = append(parts, fmt.Sprint(counts[kind], " ", kind))
	}
	if omitted > 0 {
		parts = append(parts, fmt.Sprint(omitted, " more"))
	}
	return "emaildrop: " + strings.Join(parts, ", ")
}

func headline(n sdk.Notice) string {
	switch title := titleOf(n.Event); {
	case isFailedMail(n):
		return "A mail could not be read: " + inline(n.Event.Subject, 100)
	case n.Kind == sdk.NoticeFailing:
		return "emaildrop needs you: " + inline(n.Part, 40) + " fails"
	case n.Kind == sdk.NoticeRecovered:
		return inline(n.Part, 40) + " works again"
	case n.Kind == sdk.NoticeWaiting && n.Verb == "cancel":
		return "Cancel this? " + title
	case n.Kind == sdk.NoticeWaiting && n.Verb == "update":
		return "Change this? " + title
	case n.Kind == sdk.NoticeWaiting && n.Verb == "add":
		return "Add this? " + title
	case n.Kind == sdk.NoticeWaiting:
		return "Check this: " + title
	case n.Kind == sdk.NoticeAdded:
		return "Added: " + title
	case n.Kind == sdk.NoticeCancelled:
		return "Cancelled: " + title
	default:
		return "Changed: " + title
	}
}

func details(n sdk.Notice, call *sdk.Call) (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+text)
		}
	}
	if e := n.Event; !e.Start.IsZero() {
		at := when(e, call)
		if !n.Was.Start.IsZero() && !n.Was.Start.Instant().Equal(e.Start.Instant()) {
			at += " (was " + when(n.Was, call) + ")"
		}
		add("When: ", at)
	}
	add("Where: ", inline(n.Event.Location, 80))
	add("From: ", inline(n.Event.Sender, 80))
	add("Why: ", inline(n.Reason, 300))
	add("", n.URL)
	return lines
}
