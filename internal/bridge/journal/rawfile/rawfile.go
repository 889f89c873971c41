// Package rawfile reads rows straight from the pages of an SQLite file. SQLite
// itself reads nothing below a damaged page, and nothing at all without the
// first one, while each page that holds rows can be read on its own.
//
// The format is described at https://www.sqlite.org/fileformat2.html.
package rawfile

import (
	"encoding/binary"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
)

// PageSize is SQLite's default, and the only size that this package reads.
const PageSize = 4096

// The first byte of a page says what it is.
const (
	indexInterior = 0x02
	indexLeaf     = 0x0a
	tableLeaf     = 0x0d
)

// Row is a row of a table, or an entry of an index. A page does not say which
// table it belongs to, so the caller must tell that from the values.
type Row struct {
	// InIndex is also set for the rows of a WITHOUT ROWID table.
	InIndex bool
	ID      int64
	// Types has a letter for each value: n for NULL, i for an int64, t for a
	// string and b for a []byte.
	Types  string
	Values []any
}

// pages is a database as of its last commit.
type pages struct {
	main, log *os.File
	// logged gives the offset in the log of each page that is newer there.
	logged map[uint32]int64
	// followed counts the times that each page has been read as the rest of a long row.
	followed map[uint32]int
}

// Rows yields every row that can be read, in no order. The write-ahead log may be nil.
// Whatever the files contain, its time and memory grow only in step with their size.
func Rows(main, log *os.File) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		p := pages{main: main, log: log, followed: map[uint32]int{}}
		if log != nil {
			p.logged = committedPages(log)
		}
		numbers := p.numbers()
		free, page := p.freePages(numbers), make([]byte, PageSize)
		for _, number := range numbers {
			if !free[number] && p.read(number, page) && !p.eachRow(page, yield) {
				return
			}
		}
	}
}

// numbers lists the pages that the files have, but for the first, which has only the schema.
func (p pages) numbers() []uint32 {
	numbers := slices.Collect(maps.Keys(p.logged))
	if info, err := p.main.Stat(); err == nil {
		for before := range uint32(info.Size() / PageSize) {
			numbers = append(numbers, before+1)
		}
	}
	slices.Sort(numbers)
	return slices.DeleteFunc(slices.Compact(numbers), func(number uint32) bool { return number < 2 })
}

// read reports whether the whole page could be read.
func (p pages) read(number uint32, page []byte) bool {
	var from io.ReaderAt = p.main
	offset, logged := p.logged[number]
	if logged {
		from = p.log
	} else {
		offset = (int64(number) - 1) * PageSize
	}
	_, err := from.ReadAt(page, offset)
	return err == nil
}

// freePages finds the pages that are out of use, and may still have deleted rows
// or old versions of rows. The pages that list them are known by their form, since
// the header that leads to them may be lost: two small numbers, where any other
// page has its kind or text.
func (p pages) freePages(numbers []uint32) map[uint32]bool {
	free, page := map[uint32]bool{}, make([]byte, PageSize)
	for _, number := range numbers {
		if !p.read(number, page) || page[0] != 0 {
			continue
		}
		if listed := binary.BigEndian.Uint32(page[4:]); listed <= PageSize/4-2 {
			for i := range listed {
				free[binary.BigEndian.Uint32(page[8+4*i:])] = true
			}
		}
	}
	return free
}

// eachRow returns false if yield did.
func (p pages) eachRow(page []byte, yield func(Row) bool) bool {
	kind, header := page[0], 8
	switch kind {
	case tableLeaf, indexLeaf:
	case indexInterior:
		header = 12
	default:
		return true
	}
	offsets := cursor{rest: page[header:]}
	for range min(binary.BigEndian.Uint16(page[3:]), PageSize/2) {
		offset := offsets.number(2)
		if offsets.broken || offset < int64(header) || offset >= PageSize {
			continue
		}
		if row, ok := p.cell(kind, page[offset:]); ok && !yield(row) {
			return false
		}
	}
	return true
}

func (p pages) cell(kind byte, data []byte) (row Row, ok bool) {
	cell := cursor{rest: data}
	if kind == indexInterior {
		cell.take(4) // the page of its left child
	}
	size := cell.varint()
	if row.InIndex = kind != tableLeaf; !row.InIndex {
		row.ID = cell.varint()
	}
	if size < 0 {
		return row, false
	}
	record := append([]byte(nil), cell.take(sizeInCell(size, row.InIndex))...)
	if int64(len(record)) < size {
		record = p.appendOverflow(record, uint32(cell.number(4)), size)
	}
	if cell.broken || int64(len(record)) < size {
		return row, false
	}
	row.Types, row.Values, ok = decode(record)
	return row, ok
}

// sizeInCell is how much of a record is kept on its own page, by the format's rule.
func sizeInCell(size int64, inIndex bool) int64 {
	const least = (PageSize-12)*32/255 - 23
	most := int64(PageSize - 35)
	if inIndex {
		most = (PageSize-12)*64/255 - 23
	}
	if size <= most {
		return size
	}
	if kept := least + (size-least)%(PageSize-4); kept <= most {
		return kept
	}
	return least
}

// A page belongs to one chain, but a damaged row may lead to it too, and must not take
// it from its owner. Allowing a few visits still ends a chain that goes round in a circle.
const maxVisits = 3

// appendOverflow follows a chain of pages until the record has its size, or the chain breaks.
func (p pages) appendOverflow(record []byte, next uint32, size int64) []byte {
	page := make([]byte, PageSize)
	for int64(len(record)) < size && p.followed[next] < maxVisits && p.read(next, page) {
		p.followed[next]++
		next = binary.BigEndian.Uint32(page)
		record = append(record, page[4:4+min(PageSize-4, size-int64(len(record)))]...)
	}
	return record
}
