package commands

import (
	"context"

	"github.com/spf13/cobra"
)

type appKey struct{}

// Own has the commands that are mounted on parent run on a. That suits a program
// with catalogs to choose from, which binds the shared flags and reports errors itself.
func (a *App) Own(parent *cobra.Command) {
	parent.SetContext(context.WithValue(context.Background(), appKey{}, a))
}

// AppOf returns the App that owns parent, or nil.
func AppOf(parent *cobra.Command) *App {
	if parent.Context() == nil {
		return nil
	}
	app, _ := parent.Context().Value(appKey{}).(*App)
	return app
}
