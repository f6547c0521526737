package main

import (
	"math"
	"time"
)

// A place is in degrees north and east.
type place struct{ latitude, longitude float64 }

type daylight struct {
	rise, set             time.Time
	neverRises, neverSets bool
}

const (
	degree = math.Pi / 180
	// horizon is the height of the sun's centre when its rim is seen to touch a
	// level horizon, refraction allowed for.
	horizon = -0.833 * degree
)

// daylightAround returns the sunrise before, and the sunset after, the solar
// noon that is nearest to t.
func daylightAround(t time.Time, at place) daylight {
	hourAngle, _ := sunAt(t, at)
	noon := t.Add(-turn(hourAngle))
	if _, cosine := sunAt(noon, at); math.Abs(cosine) > 1 {
		return daylight{neverRises: cosine > 0, neverSets: cosine < 0}
	}
	return daylight{rise: crossing(noon, at, -1), set: crossing(noon, at, +1)}
}

// crossing finds when the sun meets the horizon on the given side of noon. It
// moves among the stars meanwhile, so the estimate is refined.
func crossing(noon time.Time, at place, side float64) time.Time {
	t := noon
	for range 3 {
		hourAngle, cosine := sunAt(t, at)
		step := side*math.Acos(max(-1, min(cosine, 1))) - hourAngle
		t = t.Add(turn(math.Remainder(step, 2*math.Pi)))
	}
	return t
}

// sunAt returns how far the sun is past the meridian, and the cosine of the
// angle at which it would touch the horizon. These are the Astronomical
// Almanac's low-precision formulas.
func sunAt(t time.Time, at place) (hourAngle, cosine float64) {
	days := float64(t.Unix()-time.Date(2000, time.January, 1, 12, 0, 0, 0, time.UTC).Unix()) / 86400
	anomaly := (357.528 + 0.9856003*days) * degree
	longitude := (280.460 + 0.9856474*days + 1.915*math.Sin(anomaly) + 0.020*math.Sin(2*anomaly)) * degree
	tilt := (23.439 - 0.0000004*days) * degree

	ascension := math.Atan2(math.Cos(tilt)*math.Sin(longitude), math.Cos(longitude))
	declination := math.Asin(math.Sin(tilt) * math.Sin(longitude))
	sidereal := (280.46061837 + 360.98564736629*days + at.longitude) * degree

	latitude := at.latitude * degree
	cosine = (math.Sin(horizon) - math.Sin(latitude)*math.Sin(declination)) / (math.Cos(latitude) * math.Cos(declination))
	return math.Remainder(sidereal-ascension, 2*math.Pi), cosine
}

// turn returns the time in which the Earth turns by angle.
func turn(angle float64) time.Duration {
	return time.Duration(angle / (2 * math.Pi) * float64(24*time.Hour))
}
