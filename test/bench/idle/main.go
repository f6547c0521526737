// Command idle is a plugin that does nothing, the baseline for what a real one costs.
package main

import (
	"context"

	"github.com/emaildrop/emaildrop/sdk"
)

func main() {
	sdk.Serve(sdk.Plugin{Run: func(context.Context, *sdk.Call) (*sdk.Result, error) { return &sdk.Result{}, nil }})
}
