package danger

import (
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

const (
	dropsData      = "drops a database or a part of one"
	deletesRows    = "deletes data in bulk"
	updatesRows    = "overwrites data in bulk"
	deletesStreams = "deletes a queue or its messages"
)

const (
	sqlTools = "psql pgcli mysql mariadb mycli mysqlsh sqlite sqlite3 litecli sqlite-utils duckdb sqlcmd sqlplus usql cqlsh " +
		"clickhouse clickhouse-client cockroach snowsql snow bq trino presto spark-sql beeline hive influx " +
		"wrangler turso supabase prisma pscale heroku wp manage.py"
	mongoTools = "mongo mongosh"
	redisTools = "redis-cli valkey-cli keydb-cli"
)

var databases = []sign{
	{harm: dropsData, programs: sqlTools, when: sqlDrops},
	{harm: deletesRows, programs: sqlTools, when: sqlDeletesRows},
	{harm: updatesRows, programs: sqlTools, when: sqlUpdatesRows},

	{harm: dropsData, programs: "dropdb dropuser pg_dropcluster pg_resetwal"},
	{harm: dropsData, programs: "pg_restore", with: "-c|--clean", unless: "-l|--list|--file"},
	{harm: dropsData, programs: "mysqladmin mariadb-admin", words: "drop"},
	{harm: dropsData, programs: "mongorestore mongoimport", with: "--drop"},
	{harm: dropsData, programs: "influx", words: "bucket delete"},

	{harm: dropsData, programs: mongoTools, code: ".dropdatabase( .drop( .dropuser( .dropallusers("},
	{harm: deletesRows, programs: mongoTools, code: ".deletemany({}) .deletemany() .remove({})"},
	{harm: updatesRows, programs: mongoTools, code: ".updatemany({},"},

	{harm: deletesRows, programs: redisTools, when: flushesRedis},
	{harm: deletesRows, programs: redisTools, words: "del|unlink", when: takesUnknownList},
	{harm: deletesRows, programs: "etcdctl", words: "del", with: "--prefix|--from-key"},
	{harm: deletesRows, programs: "influx", words: "delete"},
	{harm: deletesRows, programs: "cypher-shell", code: "detachdelete"},

	{harm: deletesStreams, programs: "kafka-topics* kafka-consumer-groups*", with: "--delete"},
	{harm: deletesStreams, programs: "kafka-delete-records*"},
	{harm: deletesStreams, programs: "rabbitmqctl rabbitmqadmin celery", words: "purge*|delete*|reset|force_reset"},
	{harm: deletesStreams, programs: "rpk nats", words: "topic|stream delete|rm|purge"},
}

func flushesRedis(c shell.Command) bool {
	const flush = "flushall|flushdb"
	if hasWords(c.Args, flush) {
		return true
	}
	c.Args = nil // what is left is its input
	for line := range strings.Lines(strings.Join(textsOf(c), "\n")) {
		if hasWords(strings.Fields(line), flush) {
			return true
		}
	}
	return false
}
