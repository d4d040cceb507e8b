package migration

// The tables, for the tests that hold them against catalogs and tools.
var (
	Migrations      = migrations
	ChangedDefaults = changedDefaults
)

type PassOption = passOption
