package store

import "github.com/emaildrop/emaildrop/sdk"

// State returns what a tool left, unless it then ran another plugin.
func (t Tx) State(tool, plugin string) (sdk.State, error) {
	return orZero(one(t, single[[]byte], `SELECT state FROM states WHERE tool = ? AND plugin = ?`, tool, plugin))
}

// SaveState replaces a tool's state.
func (t Tx) SaveState(tool, plugin string, state sdk.State) error {
	return t.exec(`INSERT OR REPLACE INTO states VALUES (?, ?, ?)`, tool, plugin, []byte(state))
}
