package notify

import (
	"context"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A page is the address of the user's page, or empty if that is not known.
type page string

func (p page) link(section string, id int64) string {
	if p == "" || id == 0 {
		return string(p)
	}
	return fmt.Sprintf("%s%s/%d", p, section, id)
}

func (n *Notifier) page(ctx context.Context) (page, error) {
	url, err := n.Store.Read(ctx).PageURL()
	return page(url), err
}

// complete turns posts into notices with links. It leaves out what no longer
// waits, or has been overtaken by a mail that has a notice of its own.
func (n *Notifier) complete(ctx context.Context, posts []store.Post) (notices []sdk.Notice, _ error) {
	page, err := n.page(ctx)
	if err != nil {
		return nil, err
	}
	items := map[int64]ledger.Item{}
	if slices.ContainsFunc(posts, func(p store.Post) bool { return p.Kind == sdk.NoticeWaiting }) {
		waiting, err := n.Ledger.Waiting(ctx)
		if err != nil {
			return nil, err
		}
		for _, item := range waiting {
			items[item.ID] = item
		}
	}
	for _, post := range posts {
		notice := post.Notice
		switch post.Kind {
		case sdk.NoticeWaiting:
			item, waits := items[post.Subject]
			if !waits {
				continue
			}
			notice = n.waiting(item, page)
			notice.ID, notice.Time = post.ID, post.Time
		case sdk.NoticeFailing, sdk.NoticeRecovered:
			notice.URL = page.link("mails", post.Subject)
		default:
			notice.URL = page.link("events", post.Subject)
		}
		notices = append(notices, notice)
	}
	return notices, nil
}

func (n *Notifier) waiting(item ledger.Item, page page) sdk.Notice {
	notice := sdk.Notice{
		Kind: sdk.NoticeWaiting, Event: calendar.Brief(item.Event), Verb: item.Verb(), Reason: item.Reason, URL: page.link("review", item.ID),
	}
	notice.Event.Sender, notice.Event.Subject = item.Sender, item.Subject
	notice.Event.Label = n.Config.Rules.Label(config.FactsOf(notice.Event, n.Now()))
	if item.Current != nil {
		notice.Was = calendar.Brief(*item.Current)
	}
	return notice
}

// titled comes after the hook's expressions, which see the title without its label.
func titled(notice sdk.Notice) sdk.Notice {
	notice.Was.Label = notice.Event.Label
	notice.Event, notice.Was = calendar.Titled(notice.Event), calendar.Titled(notice.Was)
	return notice
}
