package journal

// AddMigration makes up a next format, for the rest of the process.
func AddMigration(schema, records string) {
	migrations = append(migrations, migration{schema, records})
}
