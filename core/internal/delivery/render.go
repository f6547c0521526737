package delivery

import (
	"context"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// Render returns events as one calendar, made by the first write tool that has
// no egress and so can do nothing but answer. It stores nothing.
func Render(ctx context.Context, settings *config.Config, tools Tools, events []sdk.Event) (file []byte, warnings []string, _ error) {
	hooks := settings.On(sdk.HookWrite)
	i := slices.IndexFunc(hooks, func(hook *config.Hook) bool { return !hook.Tool.Online() })
	if i < 0 {
		return nil, nil, fmt.Errorf("%s has no write tool without egress to render the calendar", settings.Name())
	}
	hook := hooks[i]
	argv, wanted, err := hook.Argv(config.Facts{})
	if err != nil {
		return nil, nil, err
	}
	var merger vdir.Merger
	for series := BySeries(events); wanted && len(series) > 0; {
		batch := series[:batchSize(series)]
		series = series[len(batch):]
		result, err := tools.Call(ctx, hook.Tool, sdk.Call{Trace: tool.NewTrace(), Hook: hook.Name, Argv: argv, Series: batch}, &tool.Budget{})
		if err != nil {
			return nil, nil, err
		}
		warnings = append(warnings, result.Warnings...)
		for _, written := range result.Written {
			if written.Refusal != "" {
				warnings = append(warnings, fmt.Sprintf("the event with the UID %.80q was left out: %s", written.UID, written.Refusal))
				continue
			}
			if err = vdir.Check(written.File); err == nil {
				err = merger.Add(written.File)
			}
			if err != nil {
				return nil, nil, fmt.Errorf("tool %q made a bad file: %w", hook.Tool.Name, err)
			}
		}
	}
	return merger.Bytes(), warnings, nil
}

// BySeries groups events by UID, keeping the newest version of each.
func BySeries(events []sdk.Event) []sdk.Series {
	var series []sdk.Series
	versions := map[string][]calendar.Version{}
	for _, e := range events {
		if versions[e.UID] == nil {
			series = append(series, sdk.Series{UID: e.UID})
		}
		versions[e.UID] = append(versions[e.UID], calendar.Version{Event: e})
	}
	for i, s := range series {
		for _, v := range calendar.Winners(versions[s.UID]) {
			series[i].Events = append(series[i].Events, v.Event)
		}
	}
	return series
}
