package agent

import (
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

func TestAModelCannotPassForAnInvitation(t *testing.T) {
	r := newRig(t)
	r.Config.On(sdk.HookMail)[0].Tool.Plugin = "model"
	r.process(r.arrive(store.Handed))
	items, err := r.Ledger.Waiting(t.Context())
	check(t, err)
	if len(items) != 1 || items[0].Codes[0] != ledger.ByModel {
		t.Errorf("waiting: %+v", items)
	}
}
