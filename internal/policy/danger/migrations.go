package danger

const (
	resetsDatabase = "resets a database"
	undoesSchema   = "rolls back database migrations"
)

const (
	django = "manage.py django-admin django"
	// taskRunners run a project's own tasks, which are commonly named as those of Rails are.
	taskRunners = "rails rake npm pnpm yarn bun make just task mise composer"
	resetTasks  = "db:drop*|db:reset*|db:purge*|db:wipe|db:nuke|db:truncate*|db:schema:load*|db:structure:load|db:migrate:reset|db:seed:replant|" +
		"db-drop|db-reset|drop-db|reset-db|reset:db|dropdb|resetdb|migrate:reset|migrate:fresh|prisma:reset"
)

// migrations are the database commands of frameworks.
var migrations = []sign{
	{harm: resetsDatabase, programs: taskRunners + " sequelize sequelize-cli", words: "** " + resetTasks},
	{harm: resetsDatabase, programs: "prisma", words: "migrate reset"},
	{harm: resetsDatabase, programs: "prisma", words: "db push", with: "--force-reset|--accept-data-loss"},
	{harm: resetsDatabase, programs: "drizzle-kit", words: "push*", with: "--force"},
	{harm: resetsDatabase, programs: django, words: "flush|reset_db|reset_schema"},
	{harm: resetsDatabase, programs: "artisan ace", words: "migrate:fresh|migrate:refresh|migrate:reset|migration:fresh|migration:refresh|migration:reset|db:wipe"},
	{harm: resetsDatabase, programs: "console symfony", words: "** doctrine:*:drop"},
	{harm: resetsDatabase, programs: "typeorm* mikro-orm", words: "schema:drop|schema:fresh|migration:fresh"},
	{harm: resetsDatabase, programs: "mix", words: "** ecto.drop|ecto.reset"},
	{harm: resetsDatabase, programs: "flyway", words: "** clean"},
	{harm: resetsDatabase, programs: "mvn mvnw gradle gradlew", words: "** flyway:clean|*flywayclean|liquibase:dropall"},
	{harm: resetsDatabase, programs: "liquibase", words: "drop-all|dropall"},
	{harm: resetsDatabase, programs: "supabase diesel sqlx wp", words: "db|database reset|drop|clean"},
	{harm: resetsDatabase, programs: "dotnet", words: "ef database drop"},
	{harm: resetsDatabase, programs: "goose dbmate migrate", words: "** reset|drop"},
	{harm: resetsDatabase, programs: "atlas", words: "schema clean"},
	{harm: resetsDatabase, programs: "heroku", words: "pg:reset|pg:backups:restore|pg:copy"},
	{harm: resetsDatabase, programs: "drush", words: "sql-drop|sql:drop"},

	{harm: undoesSchema, programs: taskRunners + " sequelize sequelize-cli", words: "** db:rollback*|db:migrate:down|db:migrate:redo|db:migrate:undo*"},
	{harm: undoesSchema, programs: django, words: "migrate * zero"},
	{harm: undoesSchema, programs: "artisan ace knex typeorm*", words: "migrate:rollback|migrate:down|migration:rollback|migration:revert"},
	{harm: undoesSchema, programs: "alembic", words: "downgrade", unless: "--sql"},
	{harm: undoesSchema, programs: "flask", words: "db downgrade", unless: "--sql"},
	{harm: undoesSchema, programs: "mix", words: "ecto.rollback"},
	{harm: undoesSchema, programs: "flyway liquibase", words: "undo|rollback|rollback-count|rollbackcount"},
	{harm: undoesSchema, programs: "diesel sqlx", words: "migration|migrate revert|redo"},
	{harm: undoesSchema, programs: "dotnet", words: "ef database update 0"},
	{harm: undoesSchema, programs: "goose dbmate migrate", words: "** down|down-to|rollback"},

	{harm: deletesRows, programs: "rails", words: "runner|r|console|c", code: ".delete_all .destroy_all"},
	{harm: deletesRows, programs: django, words: "shell*", code: ".all().delete("},
	{harm: deletesRows, programs: "artisan", words: "tinker", code: "truncate("},
}
