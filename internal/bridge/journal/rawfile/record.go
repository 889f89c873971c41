package rawfile

// cursor reads bytes that cannot be trusted. Reading past the end marks it broken.
type cursor struct {
	rest   []byte
	broken bool
}

func (c *cursor) take(count int64) []byte {
	if count < 0 || count > int64(len(c.rest)) {
		c.rest, c.broken = nil, true
		return nil
	}
	taken := c.rest[:count]
	c.rest = c.rest[count:]
	return taken
}

// number reads an unsigned big-endian number.
func (c *cursor) number(width int64) (value int64) {
	for _, b := range c.take(width) {
		value = value<<8 | int64(b)
	}
	return value
}

// varint reads SQLite's own variable-length number, which is not that of encoding/binary.
func (c *cursor) varint() (value int64) {
	for range 8 {
		b := c.number(1)
		if value = value<<7 | b&0x7f; b < 0x80 {
			return value
		}
	}
	return value<<8 | c.number(1)
}

// decode reads a record: the length of its header, a code for each value, and then the values.
func decode(record []byte) (types string, values []any, ok bool) {
	body := cursor{rest: record}
	headerSize := body.varint()
	codes := cursor{rest: body.take(headerSize - int64(len(record)-len(body.rest)))}
	var letters []byte
	for len(codes.rest) > 0 && !body.broken {
		letter, value := body.value(codes.varint())
		letters, values = append(letters, letter), append(values, value)
	}
	return string(letters), values, !codes.broken && !body.broken && len(body.rest) == 0
}

func (c *cursor) value(code int64) (letter byte, value any) {
	switch {
	case code == 0:
		return 'n', nil
	case code >= 1 && code <= 6:
		width := [...]int64{1, 2, 3, 4, 6, 8}[code-1]
		unused := 64 - 8*width
		return 'i', c.number(width) << unused >> unused // the shifts extend the sign
	case code == 8 || code == 9:
		return 'i', code - 8
	case code >= 12 && code%2 == 0:
		return 'b', c.take((code - 12) / 2)
	case code >= 13:
		return 't', string(c.take((code - 13) / 2))
	default: // a float, which no table of ours has, or no valid code
		c.broken = true
		return 'n', nil
	}
}
