package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

const (
	target = "api.open-meteo.com:443"
	picnic = "forecast --date 2026-09-19 --lat 40.71 --lon -74.01"
	credit = " (weather data by Open-Meteo.com)"
)

// standIn returns a chamber in which handler, on loopback, plays Open-Meteo.
func standIn(handler http.HandlerFunc) *sdktest.Chamber {
	return &sdktest.Chamber{Plugin: plugin(), Egress: []string{target}, Handlers: map[string]http.Handler{target: handler}}
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func reply(code, low, high, chance string) string {
	return fmt.Sprintf(`{"latitude":40.71,"timezone":"America/New_York","daily":{"time":["2026-09-19"],"weather_code":[%s],
		"temperature_2m_min":[%s],"temperature_2m_max":[%s],"precipitation_probability_max":[%s]}}`, code, low, high, chance)
}

func ask(ctx context.Context, chamber *sdktest.Chamber, argv string) (*sdk.Result, error) {
	return chamber.Call(ctx, sdk.Call{Hook: sdk.HookEvent, Argv: strings.Fields(argv), Zone: "Europe/Berlin"})
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n\x1b") || strings.Contains(err.Error(), "40.71") {
		t.Errorf("got %q, want one line with %q and no coordinates", err, want)
	}
}

func TestNote(t *testing.T) {
	tests := []struct{ units, reply, want string }{
		{"", reply("61", "11.5", "18.4", "60"), "light rain, 12 to 18 °C, 60% chance of precipitation"},
		{"imperial", reply("0", "55", "71.9", "0"), "clear, 55 to 72 °F, 0% chance of precipitation"},
		{"metric", reply("73", "-7.6", "-0.3", "null"), "snow, -8 to 0 °C"},
		{"metric", reply("4", "1", "2", ""), "1 to 2 °C"},
	}
	for _, test := range tests {
		chamber := standIn(answer(http.StatusOK, test.reply))
		chamber.Settings = map[string]string{"units": test.units}
		want := "Forecast: " + test.want + credit
		if got, err := ask(t.Context(), chamber, picnic); err != nil || !slices.Equal(got.Notes, []string{want}) || got.Text != want+"\n" {
			t.Errorf("got %+v, %v; want %q", got, err, want)
		}
	}
}

func TestOnlyTheDateAndPlaceAreSent(t *testing.T) {
	requests := make(chan *http.Request, 1)
	chamber := standIn(func(w http.ResponseWriter, r *http.Request) {
		requests <- r
		fmt.Fprint(w, reply("0", "1", "2", "3"))
	})
	chamber.Settings = map[string]string{"units": "imperial"}
	if _, err := ask(t.Context(), chamber, picnic); err != nil {
		t.Fatal(err)
	}
	request := <-requests
	want := url.Values{
		"latitude": {"40.71"}, "longitude": {"-74.01"}, "start_date": {"2026-09-19"}, "end_date": {"2026-09-19"},
		"timezone": {"auto"}, "temperature_unit": {"fahrenheit"},
		"daily": {"weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max"},
	}
	if request.URL.Path != "/v1/forecast" || !reflect.DeepEqual(request.URL.Query(), want) {
		t.Errorf("asked for %s", request.URL)
	}
	for name := range request.Header {
		if !slices.Contains([]string{"User-Agent", "Accept-Encoding", "Connection"}, name) {
			t.Errorf("sent the header %s", name)
		}
	}
}

func TestTheLastDayIsCountedInUTC(t *testing.T) {
	morningInTokyo := time.Date(2026, time.September, 3, 22, 0, 0, 0, time.UTC) // the 4th there
	for now, wantCalls := range map[time.Time]int{morningInTokyo: 0, morningInTokyo.Add(2 * time.Hour): 1} {
		chamber := standIn(answer(http.StatusOK, reply("61", "12", "18", "60")))
		result, err := chamber.Call(t.Context(), sdk.Call{
			Hook: sdk.HookEvent, Now: now, Zone: "Asia/Tokyo", Argv: strings.Fields("forecast --date 2026-09-19 --lat 35.68 --lon 139.69"),
		})
		if err != nil || len(chamber.Dialed()) != wantCalls || len(result.Notes) != wantCalls {
			t.Errorf("at %v: got %+v, %v", now, result, err)
		}
	}
}

func TestBadAnswers(t *testing.T) {
	tests := map[string]struct {
		status     int
		body, want string
	}{
		"refused":      {400, `{"error":true,"reason":"out of\nrange\u001b"}`, `400 Bad Request: "out of\nrange\x1b"`},
		"rate limit":   {429, `{"error":true,"reason":"Limit exceeded"}`, `429 Too Many Requests: "Limit exceeded"; try again later`},
		"down":         {502, "<html>", "502 Bad Gateway; try again later"},
		"nulls":        {200, reply("null", "null", "null", "null"), "no values for 2026-09-19"},
		"one null":     {200, reply("1", "null", "20", "5"), "no values"},
		"short series": {200, reply("1", "10", "", "5"), "no values"},
		"absurd value": {200, reply("1", "10", "1e300", "5"), "no values"},
		"another day":  {200, strings.Replace(reply("1", "2", "3", "4"), "09-19", "09-20", 1), "no values"},
		"not JSON":     {200, "<html>", "not a forecast"},
		"huge":         {200, strings.Repeat(" ", maxReply) + reply("1", "2", "3", "4"), "not a forecast"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := ask(t.Context(), standIn(answer(test.status, test.body)), picnic)
			wantError(t, err, test.want)
		})
	}
}

func TestUntrustedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(answer(http.StatusOK, reply("0", "1", "2", "3")))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = new(sdktest.Chamber).TLSConfig() // the right name, from another authority
	server.StartTLS()
	defer server.Close()
	chamber := &sdktest.Chamber{Plugin: plugin(), Egress: []string{target}, Servers: map[string]string{target: server.Listener.Addr().String()}}
	_, err := ask(t.Context(), chamber, picnic)
	wantError(t, err, "is not trusted")
}

func TestHang(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := ask(ctx, standIn(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }), picnic)
	wantError(t, err, "no answer from Open-Meteo")
}

func TestDeniedEgress(t *testing.T) {
	_, err := ask(t.Context(), &sdktest.Chamber{Plugin: plugin()}, picnic)
	wantError(t, err, target+" is denied")
}

func TestBadCallDialsNothing(t *testing.T) {
	chamber := standIn(answer(http.StatusOK, ""))
	for argv, want := range map[string]string{
		"":                                   "unknown command",
		"forecast --date 2026-09-19 --lat 1": "coordinate is missing",
		"forecast --lat 1 --lon 2":           "not a date",
		picnic + " --date 2026-02-30":        "not a date",
		picnic + " --lat 90.1":               "from -90 to 90",
		picnic + " --lon NaN":                "from -180 to 180",
		picnic + " --title picnic":           "-title",
		picnic + " more":                     `unexpected "more"`,
	} {
		_, err := ask(t.Context(), chamber, argv)
		wantError(t, err, want)
	}
	chamber.Settings = map[string]string{"units": "kelvin"}
	_, err := ask(t.Context(), chamber, picnic)
	wantError(t, err, `"metric" or "imperial"`)
	if dialed := chamber.Dialed(); len(dialed) > 0 {
		t.Errorf("dialled %v", dialed)
	}
}

func FuzzParseReply(f *testing.F) {
	f.Add([]byte(reply("61", "11.5", "18.4", "null")))
	f.Fuzz(func(t *testing.T, body []byte) {
		if day, err := parseReply(body, query{date: "2026-09-19"}); err == nil && len(day.note()) > 130 {
			t.Errorf("the note is %q", day.note())
		}
	})
}

func FuzzParseArgv(f *testing.F) {
	f.Add(picnic)
	f.Fuzz(func(t *testing.T, argv string) {
		if q, err := parseArgv(strings.Fields(argv)); err == nil && strings.Trim(q.date+q.latitude+q.longitude, "-.0123456789") != "" {
			t.Errorf("would send %+v", q)
		}
	})
}
