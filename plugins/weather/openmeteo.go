package main

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

const (
	endpoint = "https://api.open-meteo.com/v1/forecast"
	// maxReply is a hundred times what one day's forecast takes.
	maxReply = 64 << 10
)

// lastDay is the last that has a forecast. Open-Meteo counts its 16 days from
// midnight UTC, so east of there the user's sixteenth is at times a day too far.
func lastDay(now time.Time) string { return now.UTC().AddDate(0, 0, 15).Format(time.DateOnly) }

func (q query) url() string {
	values := url.Values{
		"latitude":   {q.latitude},
		"longitude":  {q.longitude},
		"start_date": {q.date},
		"end_date":   {q.date},
		"timezone":   {"auto"}, // the place's own day; without it, days are UTC's
		"daily":      {"weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max"},
	}
	if q.fahrenheit {
		values.Set("temperature_unit", "fahrenheit")
	}
	return endpoint + "?" + values.Encode()
}

func fetch(ctx context.Context, q query) (forecast, error) {
	if deadline, ok := ctx.Deadline(); ok {
		// Give up a little early, while there is still time to say who was slow.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/10*9)
		defer cancel()
	}
	status, body, err := get(ctx, q.url())
	if err != nil {
		return forecast{}, explain(err)
	}
	if status != http.StatusOK {
		return forecast{}, refusal(status, body)
	}
	return parseReply(body, q)
}

func get(ctx context.Context, address string) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, nil, err
	}
	response, err := sdk.HTTPClient().Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	return response.StatusCode, body, err
}

// explain words a failure to get any answer.
func explain(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the address has the user's coordinates, which do not belong in a log
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("no answer from Open-Meteo within the tool's timeout")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the certificate shown for Open-Meteo is not trusted (%w); if your network inspects TLS, name its authority in the tool's ca_file", err)
	}
	return fmt.Errorf("cannot reach Open-Meteo: %w", err)
}

func refusal(status int, body []byte) error {
	message := fmt.Sprintf("no forecast: Open-Meteo answered %d %s", status, http.StatusText(status))
	var reply struct {
		Reason string `json:"reason"`
	}
	if json.Unmarshal(body, &reply) == nil && reply.Reason != "" {
		message += fmt.Sprintf(": %.200q", reply.Reason)
	}
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		message += "; try again later"
	}
	return errors.New(message)
}

func parseReply(body []byte, q query) (forecast, error) {
	var reply struct {
		Daily struct {
			Dates         []string `json:"time"`
			Code          series   `json:"weather_code"`
			Low           series   `json:"temperature_2m_min"`
			High          series   `json:"temperature_2m_max"`
			Precipitation series   `json:"precipitation_probability_max"`
		} `json:"daily"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return forecast{}, fmt.Errorf("the reply from Open-Meteo is not a forecast: %w", err)
	}
	daily := reply.Daily
	day := slices.Index(daily.Dates, q.date)
	code, hasCode := daily.Code.at(day, 0, 99)
	low, hasLow := daily.Low.at(day, -150, 150)
	high, hasHigh := daily.High.at(day, -150, 150)
	if !hasCode || !hasLow || !hasHigh {
		return forecast{}, fmt.Errorf("no forecast: Open-Meteo has no values for %s at that place", q.date)
	}
	// Not every weather model gives a chance; a forecast is of use without one.
	chance, hasChance := daily.Precipitation.at(day, 0, 100)
	return forecast{code: code, low: low, high: high, fahrenheit: q.fahrenheit, chance: chance, hasChance: hasChance}, nil
}

// A series has a value, or null, for each day.
type series []*float64

// at returns a day's value, rounded, if there is one within reason.
func (s series) at(day int, least, most float64) (int, bool) {
	if day < 0 || day >= len(s) || s[day] == nil || *s[day] < least || *s[day] > most {
		return 0, false
	}
	return int(math.Round(*s[day])), true
}
