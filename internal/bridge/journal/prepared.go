package journal

import (
	"context"
	"database/sql"
)

// maxPrepared is far more statements than this package has.
const maxPrepared = 100

// connection is a connection that prepares each statement with arguments only once.
// Parsing them anew would take longer than a decision's fsync. It is used by one goroutine at a time.
type connection struct {
	*sql.Conn
	prepared map[string]*sql.Stmt
}

func newConnection(pool *sql.DB) (*connection, error) {
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	return &connection{Conn: conn, prepared: map[string]*sql.Stmt{}}, nil
}

// statement returns nil for a query that is to be run as text. One that cannot be prepared then fails there.
func (c *connection) statement(ctx context.Context, query string, args []any) *sql.Stmt {
	if c.prepared[query] == nil && len(args) > 0 && len(c.prepared) < maxPrepared {
		c.prepared[query], _ = c.PrepareContext(ctx, query) //nolint:sqlclosecheck // Close does
	}
	return c.prepared[query]
}

// ExecContext implements [executor].
func (c *connection) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if statement := c.statement(ctx, query, args); statement != nil { //nolint:sqlclosecheck // Close does
		return statement.ExecContext(ctx, args...)
	}
	return c.Conn.ExecContext(ctx, query, args...)
}

// QueryRowContext implements [executor].
func (c *connection) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	if statement := c.statement(ctx, query, args); statement != nil { //nolint:sqlclosecheck // Close does
		return statement.QueryRowContext(ctx, args...)
	}
	return c.Conn.QueryRowContext(ctx, query, args...)
}

// Close closes the statements, and then the connection.
func (c *connection) Close() error {
	for _, statement := range c.prepared {
		if statement != nil {
			statement.Close()
		}
	}
	return c.Conn.Close()
}
