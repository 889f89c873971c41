package readonly

import (
	"errors"
	"slices"
	"strings"
)

// fileTools list, print and compare files.
var fileTools = []program{
	{
		// -T takes a number on GNU, which then counts as a file. -L follows links.
		names: "ls",
		flags: `-1 -A -a -B -b -C -c -d -e -F -f -G -g -H -h -i -k -l -m -n -O -o -p -Q -q -R -r -S -s -T -t -U -u -v -X -x -@
			--all --almost-all --directory --full-time --group-directories-first --human-readable --inode --recursive --reverse --size`,
		optional: "--color --classify",
		texts:    "--sort --time --time-style --ignore --hide",
		operands: filesOrHere,
	},
	{names: "cat", flags: "-A -b -E -e -n -s -T -t -u -v --number --number-nonblank --show-all --show-ends --show-tabs --squeeze-blank", operands: files},
	{names: "head", flags: "-q -v --quiet --verbose", numbers: "-n -c --lines --bytes", counts: true, operands: files},
	{names: "tail", flags: "-f -F -q -r -v --quiet --verbose", numbers: "-n -c --lines --bytes", counts: true, operands: files},
	{names: "wc", flags: "-c -L -l -m -w --bytes --chars --lines --max-line-length --words", operands: files},
	{names: "tac rev", operands: files},
	{names: "nl", flags: "-p", numbers: "-i -v -w", texts: "-b -n -s", operands: files},
	{names: "fold", flags: "-b -s", numbers: "-w", operands: files},
	{names: "expand", numbers: "-t", operands: files},
	{names: "strings", flags: "-a", numbers: "-n", operands: files, check: noArgumentFiles},
	{names: "cut", flags: "-s --complement --only-delimited", texts: "-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter", operands: files},
	{names: "paste", flags: "-s --serial", texts: "-d --delimiters", operands: files},
	{names: "column", flags: "-t -x", numbers: "-c", texts: "-s", operands: files},
	{names: "comm", flags: "-1 -2 -3 -i", operands: files},
	{
		names: "sort",
		flags: `-b -C -c -d -f -g -h -i -M -n -R -r -s -u -V -z
			--human-numeric-sort --ignore-case --numeric-sort --reverse --stable --unique --version-sort`,
		texts:    "-k -t --key --field-separator",
		operands: files,
	},
	{names: "uniq", flags: "-c -d -i -u --count --ignore-case --repeated --unique", numbers: "-f -s -w", operands: files, check: noOutputOperand},
	{
		names: "diff",
		flags: `-a -B -b -c -d -i -N -p -q -r -s -t -u -w -y --brief --ignore-all-space --ignore-blank-lines --ignore-case --ignore-space-change
			--new-file --recursive --report-identical-files --side-by-side --strip-trailing-cr --suppress-common-lines --text`,
		optional: "--color --context --unified",
		numbers:  "-C -U -W --width",
		texts:    "-I -x --exclude --label",
		paths:    "-X --exclude-from",
		anyOrder: true, operands: text, check: checkDiff,
	},
	{names: "tar jar", operands: unparsed, check: listsArchive},
	{names: "unzip", flags: "-l", needs: "-l", operands: files, check: oneArchive},
	{names: "zipinfo", flags: "-1", operands: files, check: oneArchive},
	{names: "cmp", flags: "-b -l -s --quiet --silent", numbers: "-n", operands: files},
	// xxd has no clusters: it reads -ps as -p, and takes any word that starts with -r as -r.
	{names: "xxd", flags: "-a -b -e -i -p -ps -u", numbers: "-c -g -l -s", oneDash: true, operands: files, check: noOutputOperand},
	{names: "od", flags: "-a -b -c -d -o -v -x", numbers: "-j -N", texts: "-A -t", operands: files},
	{names: "hexdump", flags: "-b -C -c -d -o -v -x", numbers: "-n -s", operands: files},
	// -c reads whichever files a list names.
	{names: "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum", flags: "-b -t --tag", operands: files},
	{names: "shasum", flags: "-b -t", numbers: "-a --algorithm", operands: files},
	{names: "md5", flags: "-q -r", operands: files},
	// -i takes the input file on macOS and no value on GNU, so it is left to be an operand.
	{names: "base64", flags: "-D -d --decode", optional: "-i", numbers: "-w --wrap", operands: files, check: checkBase64},
	{
		// -f and -t take a format only on macOS, so that word counts as a file.
		names: "stat", flags: "-L -l -s -t -x", optional: "-f", texts: "-c --format --printf", operands: files,
	},
	{names: "file", flags: "-b -h -I -i -L --brief --mime --mime-encoding --mime-type", operands: files},
	{
		names: "du", flags: "-A -a -b -c -h -k -m -s -x --all --apparent-size --human-readable --summarize --total",
		numbers: "-d --max-depth", texts: "--exclude", operands: filesOrHere,
	},
	{names: "df", flags: "-H -h -i -k -l -m -P --human-readable", operands: files},
	{names: "realpath", flags: "-e -m -q -s", paths: "--relative-to", operands: files},
	{names: "readlink", flags: "-e -f -m -n", operands: files},
	{
		// tree takes a flag's value from the next word even in a cluster. -R and -o write files.
		names:    "tree",
		flags:    "-a -C -D -d -F -f -h -i -J -n -p -r -s -t --dirsfirst --du --gitignore --noreport --prune",
		numbers:  "-L --filelimit",
		texts:    "-I -P --charset",
		anyOrder: true, operands: unparsed, check: checkTree,
	},
}

func noOutputOperand(c *call) error {
	if len(c.words) > 1 || c.hasLateFlag() {
		return errors.New("a word after the input names a file to write")
	}
	return nil
}

// listsArchive takes only the form tar -tzf FILE, since tar has many ways to run a program.
func listsArchive(c *call) error {
	if len(c.args) != 2 || c.hasUnknown() || !has("tf tvf tzf tvzf tzvf ztf ztvf tjf tJf", strings.TrimPrefix(c.args[0], "-")) {
		return errors.New("only read-only as -tf FILE")
	}
	c.words, c.dashes = c.args[1:], -1
	c.reads(c.words...)
	return oneArchive(c)
}

// oneArchive refuses HOST:FILE, which tar fetches, and the patterns that unzip fills in by itself.
func oneArchive(c *call) error {
	if len(c.words) != 1 || c.hasLateFlag() || c.dashes >= 0 || strings.ContainsAny(c.words[0], ":*?[@") || looksLikeFlag(c.words[0]) {
		return errors.New("only read-only with the plain name of one archive, as its last word")
	}
	return nil
}

func noArgumentFiles(c *call) error {
	for _, word := range c.words {
		if len(word) > 0 && word[0] == '@' {
			return errors.New("@FILE takes more arguments from a file")
		}
	}
	return nil
}

// checkDiff counts every operand as a tree: given a folder, diff prints its files even without -r.
func checkDiff(c *call) error {
	c.readsTrees(c.words...)
	return nil
}

func checkBase64(c *call) error {
	if slices.ContainsFunc(c.values("-i"), func(value string) bool { return value != "" }) {
		return errors.New("-i with more letters differs between systems")
	}
	// Some versions write to a second operand.
	if len(c.words) > 1 {
		return notCovered("a second operand")
	}
	return nil
}

func checkTree(c *call) error {
	args := c.args
	if err := c.readByTable(); err != nil {
		return err
	}
	for _, arg := range args {
		if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' && !only(arg[1:], "aCDdFfhiJnprst") {
			return notCovered(arg)
		}
	}
	c.reads(orHere(c.words)...)
	return nil
}
