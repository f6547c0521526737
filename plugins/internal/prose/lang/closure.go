package lang

import "slices"

var closures = KeysOf("closed closure closing geschlossen schließung schulfrei fermé fermée fermeture cerrado cerrada cierre")

// IsClosure reports whether a title names a time when something is shut, which is an event and no cancellation.
func IsClosure(title Keys) bool {
	return title.Shared(closures) > 0 || slices.Equal(title, Keys{"no", "school"})
}
