package rawfile

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // writes the files that are read here
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

var longText = strings.Repeat("long ", 2000)

// written returns the files of a database that has a long row, and a row that is only in its log.
func written(tb testing.TB) (main, log []byte) {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "db")
	db, err := sql.Open("sqlite", path)
	must(tb, err)
	defer db.Close()
	_, err = db.ExecContext(tb.Context(), `CREATE TABLE t (a, b); INSERT INTO t VALUES (-70000, ?), (NULL, x'00ff');
		PRAGMA journal_mode = WAL; INSERT INTO t VALUES (1, 'logged')`, longText)
	must(tb, err)
	main, err = os.ReadFile(path)
	must(tb, err)
	log, err = os.ReadFile(path + "-wal")
	must(tb, err)
	return main, log
}

func rowsOf(tb testing.TB, main, log []byte) []Row {
	tb.Helper()
	folder := tb.TempDir()
	open := func(name string, content []byte) *os.File {
		path := filepath.Join(folder, name)
		must(tb, os.WriteFile(path, content, 0o600))
		file, err := os.Open(path)
		must(tb, err)
		tb.Cleanup(func() { file.Close() })
		return file
	}
	return slices.Collect(Rows(open("db", main), open("db-wal", log)))
}

// withChecksums makes a log's frames valid whatever they contain, which chance never would.
func withChecksums(log []byte) []byte {
	log = bytes.Clone(log)
	if len(log) < logHeaderSize {
		return log
	}
	sum := startChecksum(log)
	for frame := range slices.Chunk(log[logHeaderSize:], frameHeaderSize+PageSize) {
		if len(frame) == frameHeaderSize+PageSize {
			sum.addFrame(frame)
			binary.BigEndian.PutUint32(frame[16:], sum.first)
			binary.BigEndian.PutUint32(frame[20:], sum.second)
		}
	}
	return log
}

func TestRowsAreThoseOfTheLastCommit(t *testing.T) {
	t.Parallel()
	main, log := written(t)
	want := []Row{
		{ID: 1, Types: "it", Values: []any{int64(-70000), longText}},
		{ID: 2, Types: "nb", Values: []any{nil, []byte{0, 0xff}}},
		{ID: 3, Types: "it", Values: []any{int64(1), "logged"}},
	}
	if got := rowsOf(t, main, log); !reflect.DeepEqual(got, want) {
		t.Errorf("the rows are %.40v", got)
	}
	log[len(log)-1]++
	if got := rowsOf(t, main, log); !reflect.DeepEqual(got, want[:2]) {
		t.Errorf("with a torn commit, the rows are %.40v", got)
	}
}

// circular has one row that claims a terabyte, in a chain whose only page leads to itself.
func circular() []byte {
	main := make([]byte, 3*PageSize)
	const cellAt, size = 100, 1 << 40
	leaf := main[PageSize:]
	copy(leaf, []byte{tableLeaf, 0, 0, 0, 1, 0, 0, 0, 0, cellAt})
	start := []byte{0xa0, 0x80, 0x80, 0x80, 0x80, 0, 1} // its size and its id
	copy(leaf[cellAt:], start)
	binary.BigEndian.PutUint32(leaf[cellAt+len(start)+int(sizeInCell(size, false)):], 3)
	binary.BigEndian.PutUint32(main[2*PageSize:], 3)
	return main
}

func FuzzRows(f *testing.F) {
	main, log := written(f)
	f.Add(main, log)
	f.Add(main[:2*PageSize+7], log[:logHeaderSize+9])
	lastPage := bytes.Clone(log)
	binary.BigEndian.PutUint32(lastPage[logHeaderSize:], math.MaxUint32)
	f.Add(main, lastPage)
	f.Add(circular(), lastPage)
	f.Fuzz(func(t *testing.T, main, log []byte) {
		for _, row := range rowsOf(t, main, withChecksums(log)) {
			if len(row.Types) != len(row.Values) {
				t.Errorf("a row of the types %q has %d values", row.Types, len(row.Values))
			}
		}
	})
}
