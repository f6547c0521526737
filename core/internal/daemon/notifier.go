package daemon

import (
	"context"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

// parting is how long a notice that is being sent may delay the end.
const parting = 5 * time.Second

// startNotifier comes before any mail is read, as a tool hears only of what happens once it is known.
func (s *service) startNotifier(during *stage, pageURL string) {
	notifier := s.host.Notifier(s.agent, func(warning string) { s.host.Log.Warn(plain.Line(warning)) })
	if err := notifier.Open(during.ctx, pageURL); err != nil {
		s.host.Log.Error("notices will lack their links", "error", plain.Line(err.Error()))
	}
	during.Go(func() { notifier.Watch(during.ctx, s.failing) })
	during.Go(func() {
		sending, hangUp := context.WithCancel(context.Background())
		defer hangUp()
		defer context.AfterFunc(during.ctx, func() { time.AfterFunc(parting, hangUp) })()
		notifier.Run(during.ctx, sending)
	})
}

func (s *service) failing(ctx context.Context) (alarms []store.Alarm, _ error) {
	report, err := s.checkHealth(ctx)
	for _, problem := range report.Problems {
		alarms = append(alarms, store.Alarm{Part: problem.Part, Detail: problem.Detail})
	}
	return alarms, err
}
