package main

import "fmt"

// A forecast is the weather of one day.
type forecast struct {
	code       int
	low, high  int
	fahrenheit bool
	// chance is that of precipitation, in per cent.
	chance    int
	hasChance bool
}

// note is made of numbers and our own words, so no text of the server's can
// reach a calendar. The data's licence, CC BY 4.0, asks for the credit.
func (f forecast) note() string {
	note, unit := "Forecast: ", "°C"
	if f.fahrenheit {
		unit = "°F"
	}
	if sky := describe(f.code); sky != "" {
		note += sky + ", "
	}
	note += fmt.Sprintf("%d to %d %s", f.low, f.high, unit)
	if f.hasChance {
		note += fmt.Sprintf(", %d%% chance of precipitation", f.chance)
	}
	return note + " (weather data by Open-Meteo.com)"
}

// describe words those codes of WMO table 4677 that Open-Meteo uses.
func describe(code int) string {
	return map[int]string{
		0: "clear", 1: "mainly clear", 2: "partly cloudy", 3: "overcast",
		45: "fog", 48: "freezing fog",
		51: "light drizzle", 53: "drizzle", 55: "heavy drizzle",
		56: "light freezing drizzle", 57: "freezing drizzle",
		61: "light rain", 63: "rain", 65: "heavy rain",
		66: "light freezing rain", 67: "freezing rain",
		71: "light snow", 73: "snow", 75: "heavy snow", 77: "snow grains",
		80: "light showers", 81: "showers", 82: "violent showers",
		85: "light snow showers", 86: "heavy snow showers",
		95: "thunderstorms", 96: "thunderstorms with hail", 99: "thunderstorms with heavy hail",
	}[code]
}
