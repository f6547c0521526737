package sdktest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

// fetch is the plugin under test. It prints the page that its argument names.
var fetch = sdk.Plugin{Run: func(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, call.Argv[0], nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	return &sdk.Result{Text: string(page)}, err
}}

var client = sdk.HTTPClient()

func page(text string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) })
}

func Example() {
	chamber := sdktest.Chamber{
		Plugin:   fetch,
		Egress:   []string{"tides.example:443"},
		Handlers: map[string]http.Handler{"tides.example:443": page("High water at 14:05")},
	}
	for _, url := range []string{"https://tides.example/", "https://ads.example/"} {
		if result, err := chamber.Call(context.Background(), sdk.Call{Argv: []string{url}}); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(result.Text)
		}
	}
	fmt.Println("dialed", chamber.Dialed(), "refused", chamber.Refused())
	// Output:
	// High water at 14:05
	// Get "https://ads.example/": egress to ads.example:443 is denied: not in the tool's egress list
	// dialed [tides.example:443] refused [ads.example:443]
}
