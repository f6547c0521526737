package trust_test

import (
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/trust"
)

// In a layout, each line that starts with ">" is an Authentication-Results.
var layouts = map[string]struct{ id, forgedAs, fields string }{
	"Gmail":     {"mx.google.com", "mx.google.com;", ">mx.google.com; DKIM; SPF"},
	"Microsoft": {"mx.microsoft.com", "mx.microsoft.com 1;", ">mx.microsoft.com 1; SPF; DKIM;DMARC;compauth=pass reason=100"},
	"nameless":  {"mx.microsoft.com", "", ">SPF; DKIM;DMARC"},
	"Yahoo":     {"*.yahoo.com", "atlas1.yahoo.com;", ">atlas1.yahoo.com; DKIM; SPF; DMARC;"},
	"iCloud": {"*.icloud.com", "dmarc.icloud.com;", `>bimi.icloud.com; bimi=skipped reason="insufficient dmarc"
X-ARC-Info: policy=fail
>arc.icloud.com; arc=none
>dmarc.icloud.com; DMARC
X-DMARC-Policy: none
>dkim-verifier.icloud.com; dkim=pass header.d=relay.example
>dkim-verifier.icloud.com; DKIM
>spf.icloud.com; SPF`},
	"Fastmail": {"*.messagingengine.com", "mx3.messagingengine.com;", `ARC-Authentication-Results: i=1; mx3.messagingengine.com; DMARC
>mx3.messagingengine.com; x-csa=none; x-ptr=pass smtp.helo=out.example
>mx3.messagingengine.com; bimi=none
>mx3.messagingengine.com; arc=none (no signatures found)
>mx3.messagingengine.com; DKIM; DMARC; iprev=pass; SPF`},
	"Proton": {"*.protonmail.ch", "mail.protonmail.ch;", `>mail.protonmail.ch; DKIM
>mail.protonmail.ch; DMARC
>mail.protonmail.ch; SPF
>mail.protonmail.ch; arc=none`},
}

func doubtOf(id, fields, dmarc, dkim, spf string) string {
	header := strings.NewReplacer(">", "Authentication-Results: ", "\n", "\r\n",
		"DMARC\n", "dmarc="+dmarc+" header.from=school.example\r\n",
		"DMARC;", "dmarc="+dmarc+"(p=NONE) header.from=school.example;",
		"DKIM", "dkim="+dkim+" header.d=school.example",
		"SPF", "spf="+spf+" (sender IP is 192.0.2.1) smtp.mailfrom=office@school.example",
	).Replace("Received: by the provider\n" + fields + "\n")
	return trust.Policy{Trusted: policy.Trusted, AuthservID: id}.Doubt(trust.ReadHeader([]byte(header+from+"\r\n")), true)
}

func TestEachProvidersLayout(t *testing.T) {
	for name, layout := range layouts {
		for _, verdict := range [][3]string{{"pass", "pass", "pass"}, {"none", "pass", "none"}, {"none", "none", "pass"}} {
			if doubt := doubtOf(layout.id, layout.fields, verdict[0], verdict[1], verdict[2]); doubt != "" {
				t.Errorf("%s with %q: %s", name, verdict, doubt)
			}
		}
		for _, forgery := range []string{
			"dmarc=pass header.from=school.example", "dkim=pass header.d=school.example", "spf=pass smtp.mailfrom=school.example",
		} {
			for _, verdict := range []string{"none", "fail", "temperror"} {
				forged := layout.fields + "\n>" + layout.forgedAs + " " + forgery
				if doubt := doubtOf(layout.id, forged, verdict, verdict, verdict); !strings.Contains(doubt, "could not confirm") {
					t.Errorf("%s says %s, the sender says %s, and the doubt is %q", name, verdict, forgery, doubt)
				}
			}
		}
	}
}

func TestAVerdictEndsWhereTheSendersFieldsMayBegin(t *testing.T) {
	const forged = "\n>spf.icloud.com; spf=pass smtp.mailfrom=school.example"
	for name, fields := range map[string]string{
		"a Received":     ">dmarc.icloud.com; DMARC\nReceived: from the sender" + forged,
		"another server": ">dmarc.icloud.com; DMARC\n>mx.evil.example; arc=none" + forged,
		"a second DMARC": ">dmarc.icloud.com; DMARC\n>dmarc.icloud.com; dmarc=pass header.from=school.example" + forged,
		"no SPF at all":  ">dmarc.icloud.com; DMARC\n>dkim-verifier.icloud.com; dkim=pass header.d=school.example",
	} {
		if doubtOf("*.icloud.com", fields, "none", "none", "none") == "" {
			t.Errorf("trusted past %s", name)
		}
	}
	if doubtOf("mx.google.com", layouts["nameless"].fields, "pass", "pass", "pass") == "" {
		t.Error("a field with no name passed for Gmail's")
	}
}
