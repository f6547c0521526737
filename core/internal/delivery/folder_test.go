package delivery

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func TestOnlyOneMissingFileIsADeletion(t *testing.T) {
	uids := []string{"a", "b", "c"}
	for name, c := range map[string]struct {
		lose    func(*rig)
		deleted string
	}{
		"one file":   {func(r *rig) { r.remove("a") }, "a"},
		"two files":  {func(r *rig) { r.remove("a", "b") }, ""},
		"every file": {func(r *rig) { r.remove(uids...) }, ""},
		"the folder": {func(r *rig) { check(r.t, os.RemoveAll(string(r.folder()))) }, ""},
	} {
		for _, noticedBy := range []string{"a survey", "an update"} {
			t.Run(name+"/"+noticedBy, func(t *testing.T) {
				t.Parallel()
				r := newRig(t, remoteWriter)
				r.mail(uids...)
				r.deliver()
				if c.lose(r); noticedBy == "a survey" {
					check(t, r.Survey(t.Context()))
				} else {
					r.mail("a")
				}
				r.deliver()
				r.deliver() // the remote lane may have been through before the loss was noticed

				var removed string
				for _, call := range r.called("remote") {
					if i := slices.IndexFunc(call.Series, func(s sdk.Series) bool { return len(s.Events) == 0 }); i >= 0 {
						removed = call.Series[i].UID
					}
				}
				if removed != c.deleted {
					t.Errorf("%q was removed from the server, want %q", removed, c.deleted)
				}
				for _, uid := range uids {
					if (r.file(uid) == "") != (uid == c.deleted) {
						t.Errorf("%s: %q", uid, r.file(uid))
					}
				}
				mishaps, err := r.Store.Read(t.Context()).Mishaps(time.Now())
				check(t, err)
				if told := len(mishaps) == 1 && len(r.warnings) == 1; told != (c.deleted == "") {
					t.Errorf("mishaps: %v; warnings: %q", mishaps, r.warnings)
				}
			})
		}
	}
}

func TestLostFileThatComesBackIsStillOurs(t *testing.T) {
	r := newRig(t)
	r.mail("a", "b")
	r.deliver()
	old := r.file("a")
	r.remove("a", "b")
	check(t, r.Survey(t.Context()))
	check(t, os.WriteFile(r.folder().Path("a"), []byte(old), 0o600))
	r.mail("a")
	if r.deliver(); !strings.Contains(r.file("a"), "SUMMARY:a 2") {
		t.Errorf("the file: %q; warnings: %q", r.file("a"), r.warnings)
	}
}

func TestSlowRemovalSparesAnEventThatIsBack(t *testing.T) {
	r := newRig(t, remoteWriter)
	r.mail("swim")
	r.deliver()
	check(t, r.Ledger.Delete(t.Context(), 1))
	local, remote := r.Config.On(sdk.HookWrite)[0], r.Config.On(sdk.HookWrite)[1]
	r.tools["remote"] = func(ctx context.Context, call sdk.Call) (*sdk.Result, error) {
		if len(call.Series[0].Events) == 0 {
			check(t, r.Ledger.Undo(ctx, 1))
			check(t, r.write(ctx, local))
		}
		return upload(ctx, call)
	}
	if check(t, r.write(t.Context(), remote)); r.file("swim") == "" {
		t.Error("the file has gone")
	}
}

func TestACommandListsTheFolderOnlyIfItWasTouched(t *testing.T) {
	r := newRig(t)
	listed := func() time.Time {
		check(t, r.Survey(t.Context()))
		survey, err := r.Store.Read(t.Context()).Survey()
		check(t, err)
		return survey.Listed
	}
	first := listed()
	r.mail("a", "b")
	r.deliver()
	if !listed().Equal(first) {
		t.Error("it was listed again after emaildrop's own writing")
	}

	r.remove("a")
	r.mail("c") // whose writing must not hide the loss
	r.deliver()
	listed()
	entries, err := r.Ledger.Coming(t.Context())
	check(t, err)
	if len(entries) != 2 {
		t.Errorf("%d events are left", len(entries))
	}
}
