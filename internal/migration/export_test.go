package migration

// The tables, for the tests that hold them against catalogs and tools.
var (
	Migrations      = migrations
	AllJobChanges   = jobChanges
	ChangedDefaults = changedDefaults
)

type PassOption = passOption
