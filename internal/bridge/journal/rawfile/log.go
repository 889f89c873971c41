package rawfile

import (
	"encoding/binary"
	"io"
	"maps"
)

const (
	logHeaderSize   = 32
	frameHeaderSize = 24
)

// committedPages returns where the newest version of each page is in a
// write-ahead log. As in SQLite, the log ends at the last commit before a frame
// whose checksum is wrong.
func committedPages(log io.ReaderAt) map[uint32]int64 {
	committed, pending := map[uint32]int64{}, map[uint32]int64{}
	header, frame := make([]byte, logHeaderSize), make([]byte, frameHeaderSize+PageSize)
	if _, err := log.ReadAt(header, 0); err != nil {
		return nil
	}
	sum := startChecksum(header)
	for offset := int64(logHeaderSize); ; offset += int64(len(frame)) {
		if _, err := log.ReadAt(frame, offset); err != nil {
			return committed
		}
		sum.addFrame(frame)
		if sum.first != binary.BigEndian.Uint32(frame[16:]) || sum.second != binary.BigEndian.Uint32(frame[20:]) {
			return committed
		}
		pending[binary.BigEndian.Uint32(frame)] = offset + frameHeaderSize
		if isCommit := binary.BigEndian.Uint32(frame[4:]) != 0; isCommit {
			maps.Copy(committed, pending)
			clear(pending)
		}
	}
}

// checksum runs on from the log's header through each of its frames.
type checksum struct {
	order         binary.ByteOrder
	first, second uint32
}

func startChecksum(header []byte) checksum {
	sum := checksum{order: binary.LittleEndian}
	if header[3]&1 == 1 {
		sum.order = binary.BigEndian
	}
	sum.add(header[:24])
	return sum
}

func (c *checksum) addFrame(frame []byte) {
	c.add(frame[:8])
	c.add(frame[frameHeaderSize:])
}

func (c *checksum) add(data []byte) {
	for ; len(data) > 0; data = data[8:] {
		c.first += c.order.Uint32(data) + c.second
		c.second += c.order.Uint32(data[4:]) + c.first
	}
}
