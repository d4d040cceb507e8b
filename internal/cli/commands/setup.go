package commands

// Setup is what the options of package pipeline/cli set.
type Setup struct {
	Examples map[string]string

	// App, if not nil, comes from a program that has catalogs to choose from. That
	// program binds the shared flags and reports errors, for its own commands too.
	App *App
}
