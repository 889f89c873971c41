package journal

import (
	"io/fs"
	"os"
)

// fault is what can be wrong with an open journal.
type fault int

const (
	noFault fault = iota
	sideFilesGone
	damaged
	overwritten
	removed
	replaced
)

func (f fault) describe(subject string) string {
	switch f {
	case removed:
		return subject + " was deleted"
	case sideFilesGone:
		return subject + " lost its write-ahead log"
	case replaced:
		return subject + " was replaced by another file"
	case overwritten:
		return subject + " was damaged or overwritten by another program"
	default:
		return subject + " was damaged"
	}
}

// knownFiles notices when the files of an open journal are deleted, replaced or
// overwritten. SQLite does not: it goes on writing to a deleted file without an error.
type knownFiles struct {
	openFiles
	index  fs.FileInfo
	writer *connection
	// known is the main file as our last checkpoint left it.
	known fingerprint
	// foreignCommits changes when another program writes through SQLite, which may rightly change the main file.
	foreignCommits int64
}

// fingerprint shows when a file is overwritten in place, as cp does.
type fingerprint struct {
	size   int64
	header [100]byte
}

func knowFiles(path string, writer *connection) (*knownFiles, error) {
	index, err := os.Stat(path + indexSuffix)
	if err != nil {
		return nil, err
	}
	files, err := openRaw(path)
	if err != nil {
		return nil, err
	}
	k := &knownFiles{openFiles: files, index: index, writer: writer}
	k.remember()
	return k, nil
}

// remember must follow each checkpoint, which is the only time that we change the main file.
func (k *knownFiles) remember() {
	k.known = k.fingerprint()
	k.foreignCommits, _ = pragma(k.writer, "data_version") // the next write meets the same error
}

func (k *knownFiles) fingerprint() (f fingerprint) {
	if info, err := k.main.Stat(); err == nil {
		f.size = info.Size()
	}
	_, _ = k.main.ReadAt(f.header[:], 0) // a short file leaves zeros
	return f
}

// fault must be asked before and after every commit.
func (k *knownFiles) fault() fault {
	switch {
	case !isAt(k.path, k.main):
		if isMissing(k.path) {
			return removed
		}
		return replaced
	case k.isOverwritten():
		return overwritten
	case !isAt(k.path+logSuffix, k.log) || !isSame(k.path+indexSuffix, k.index):
		return sideFilesGone
	default:
		return noFault
	}
}

func (k *knownFiles) isOverwritten() bool {
	if k.fingerprint() == k.known {
		return false
	}
	commits, err := pragma(k.writer, "data_version")
	return err != nil || commits == k.foreignCommits
}

// areBothGone reports whether neither the main file nor its log is in the folder any longer.
func (k *knownFiles) areBothGone() bool {
	return !isAt(k.path, k.main) && !isAt(k.path+logSuffix, k.log)
}
