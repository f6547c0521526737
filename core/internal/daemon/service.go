package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/net/netutil"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/delivery"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/inbox"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/core/internal/web"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// drainTime is how long mails under way may take to finish. One that is cut
	// off stays queued.
	drainTime      = 30 * time.Second
	hangUpTime     = 3 * time.Second // for clients that stay connected
	maxConnections = 64
)

// A service is the daemon under one configuration.
type service struct {
	host                 *host.Host
	runner               *tool.Runner
	agent                *agent.Agent
	drop                 *inbox.Drop
	sockets              sockets
	pageToken, feedToken string
	health               *health

	stop func()
}

// prepare opens all that a configuration needs, and starts nothing.
func prepare(ctx context.Context, settings *config.Config, log hclog.Logger, renewTokens bool, running sockets) (_ *service, err error) {
	s := &service{host: &host.Host{Config: settings, Log: log}, sockets: sockets{}, health: &health{dataDir: settings.DataDir, log: log}}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := settings.Require(sdk.HookMail, sdk.HookWrite); err != nil {
		return nil, err
	}
	if s.runner, err = s.host.Runner(); err != nil {
		return nil, err
	}
	for _, t := range settings.Tools {
		_, _, err := t.Settings()
		if _, missing := s.runner.Catalog.Find(t.Plugin); len(t.Hooks) > 0 && cmp.Or(err, missing) != nil {
			return nil, cmp.Or(err, missing)
		}
	}
	if s.agent, err = s.host.Agent(ctx); err != nil {
		return nil, err
	}
	if err := s.agent.Store.Check(ctx); err != nil {
		return nil, err
	}
	s.drop = s.newDrop()
	return s, errors.Join(
		s.drop.Prepare(),
		s.sockets.listen("web", settings.Web.Listen, running),
		s.sockets.listen("feed", settings.Feed.Listen, running),
		s.sockets.listen("smtp", settings.SMTP.Listen, running),
		s.agent.Store.Update(ctx, func(tx store.Tx) (err error) {
			if s.pageToken, err = tx.Token("page", renewTokens); err == nil {
				s.feedToken, err = tx.Token("feed", renewTokens)
			}
			return err
		}))
}

func (s *service) newDrop() *inbox.Drop {
	return &inbox.Drop{
		Dir:    filepath.Join(s.host.Config.DataDir, "drop"),
		Status: func(err error) { s.health.set("drop", err) },
		Log:    s.host.Log,
		Store:  s.agent.Store,
		Accept: func(ctx context.Context, source string, raw []byte, also func(store.Tx, store.Mail) error) error {
			_, err := s.agent.Accept(ctx, agent.Arrival{Raw: raw, Way: store.Handed, Source: source, Also: also})
			return err
		},
	}
}

func (s *service) close() {
	s.sockets.close()
	s.host.Close()
}

// A server takes connections until it is shut down.
type server interface {
	Serve(net.Listener) error
	Shutdown(context.Context) error
}

// A stage is the parts that are stopped together.
type stage struct {
	ctx    context.Context
	cancel func()
	sync.WaitGroup
}

func newStage() *stage {
	ctx, cancel := context.WithCancel(context.Background())
	return &stage{ctx: ctx, cancel: cancel}
}

func (s *stage) stop() {
	s.cancel()
	s.Wait()
}

// start runs every part, prints where each is, and sets s.stop. The parts stop
// in the order in which a mail meets them, so the page answers to the last.
func (s *service) start(out io.Writer) {
	taking, delivering, showing := newStage(), newStage(), newStage()
	working, stopWorking := context.WithCancel(context.Background())
	where := func(what, place string) { fmt.Fprintf(out, "%-9s %s\n", what, place) }
	settings, calendar := s.host.Config, vdir.In(s.host.Config.DataDir)
	readerSuspect := s.health.resume(settings)

	page := &web.Page{Agent: s.agent, Token: s.pageToken, Health: s.checkHealth}
	s.startNotifier(delivering, page.URL(s.sockets["web"].Addr()))
	keeper := s.newKeeper()
	s.agent.Changed = keeper.Changed.Raise
	delivering.Go(func() { keeper.Run(delivering.ctx, working) })
	taking.Go(func() { s.agent.Work(taking.ctx, working) })
	taking.Go(func() { s.agent.WatchReaders(taking.ctx, readerSuspect, s.health.of(sdk.HookMail)) })
	taking.Go(func() { s.agent.KeepPruning(taking.ctx) })
	taking.Go(func() { s.runner.KeepWarm(taking.ctx) })
	taking.Go(func() { s.drop.Run(taking.ctx) })
	where("drop", s.drop.Dir)
	where("calendar", string(calendar))
	for _, hook := range settings.On(sdk.HookPoll) {
		name, status := hook.Tool.Name, s.health.of(sdk.HookPoll)
		taking.Go(func() { s.agent.Poll(taking.ctx, hook, func(err error) { status(name, err) }) })
		where("polling", name)
	}
	if socket, on := s.sockets["smtp"]; on {
		s.serve(taking, "smtp", s.newSMTP(working))
		where("smtp", socket.Addr().String())
	}
	if socket, on := s.sockets["feed"]; on {
		feed := web.Feed{Dir: calendar, Token: s.feedToken}
		page.FeedURL = feed.URL(socket.Addr())
		s.serve(showing, "feed", s.newHTTP(feed))
		where("feed", page.FeedURL)
	}
	s.serve(showing, "web", s.newHTTP(page.Handler()))
	if settings.Web.URL != "" {
		where("local", page.LocalURL(s.sockets["web"].Addr()))
	}
	where("page", page.URL(s.sockets["web"].Addr()))

	s.stop = func() {
		defer time.AfterFunc(drainTime, stopWorking).Stop()
		taking.stop()
		delivering.stop()
		showing.stop()
		stopWorking()
		s.close()
	}
}

// serve runs a block's server for as long as a stage lasts.
func (s *service) serve(during *stage, block string, srv server) {
	open, hangUp := context.WithCancel(context.Background())
	listener := netutil.LimitListener(hangingUp{s.sockets[block], open}, maxConnections)
	during.Go(func() {
		if err := srv.Serve(listener); during.ctx.Err() == nil {
			s.health.set(block, fmt.Errorf("the listener has stopped: %w", err))
		}
	})
	during.Go(func() {
		<-during.ctx.Done()
		defer hangUp()
		defer listener.Close() // go-smtp misses one whose Serve has only just begun
		ctx, cancel := context.WithTimeout(open, hangUpTime)
		defer cancel()
		_ = srv.Shutdown(ctx) // whoever is still there is hung up on
	})
}

func (s *service) newKeeper() delivery.Keeper {
	log := s.host.Log
	return delivery.Keeper{
		Courier: s.host.Courier(s.agent, func(warning string) { log.Warn(plain.Line(warning)) }),
		Changed: pace.NewSignal(),
		Status: func(hook sdk.Hook, part string, err error) {
			if s.health.of(hook)(part, err); err != nil {
				log.Error("cannot write the calendar yet", "part", part, "error", plain.Line(err.Error()))
			}
		},
	}
}

func (s *service) newSMTP(ctx context.Context) server {
	way := store.Unvetted
	if s.host.Config.SMTP.BehindMTA {
		way = store.Relayed
	}
	return inbox.SMTP{
		SMTP:   s.host.Config.SMTP,
		Spool:  s.host.Config.DataDir,
		Status: func(err error) { s.health.set("smtp", err) },
		Log:    s.host.Log,
		Accept: func(source string, raw []byte) error {
			_, err := s.agent.Accept(ctx, agent.Arrival{Raw: raw, Way: way, Source: source})
			return err
		},
	}.Server()
}

func (s *service) newHTTP(handler http.Handler) server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, WriteTimeout: 3 * time.Minute,
		IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: s.host.Log.StandardLogger(&hclog.StandardLoggerOptions{ForceLevel: hclog.Debug}),
	}
}
