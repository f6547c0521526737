package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestAnInvitationThatTheProviderFiledCountsAsWritten(t *testing.T) {
	for body, status := range map[string]int{
		"<C:unique-scheduling-object-resource/>": http.StatusForbidden,          // Cyrus
		"<C:no-uid-conflict/>":                   http.StatusConflict,           // RFC 4791
		"":                                       http.StatusPreconditionFailed, // iCloud
	} {
		chamber := chamberFor(&fakeServer{intercept: func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodPut {
				http.Error(w, body, status)
			}
			return r.Method == http.MethodPut
		}})
		receipt := send(t, chamber, series("Swim", nil), "")
		receipt = send(t, chamber, series("Dive", receipt), "")
		send(t, chamber, series("", receipt), "")
	}
}

func TestAHomeOnAnotherHostIsFollowedWithinTheDomain(t *testing.T) {
	for home, want := range map[string]string{"p12.dav.example:443": "p12.dav.example:443", "other.example": "dav.example"} {
		chamber := chamberFor(&fakeServer{intercept: func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != "/dav/ann/" {
				return false
			}
			w.WriteHeader(http.StatusMultiStatus)
			fmt.Fprintf(w, `<multistatus xmlns="DAV:"><response><href>/dav/ann/</href><propstat><prop><calendar-home-set xmlns="urn:ietf:params:xml:ns:caldav">`+
				`<href xmlns="DAV:">https://%s%s</href></calendar-home-set></prop><status>HTTP/1.1 200 OK</status></propstat></response></multistatus>`, home, homePath)
			return true
		}}, "url", "https://dav.example/")
		chamber.Egress = append(chamber.Egress, "p12.dav.example:443")
		chamber.Handlers["p12.dav.example:443"] = new(fakeServer)
		if result, err := call(t, chamber, "check"); err != nil || !strings.Contains(result.Text, "https://"+want+homePath) {
			t.Errorf("%s: got %+v, %v", home, result, err)
		}
	}
}
